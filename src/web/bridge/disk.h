// The files that a program in the page can reach: the editor's, and those that it writes itself.

#ifndef HILO_WEB_DISK_H
#define HILO_WEB_DISK_H

#include "hilo/system.h"

typedef struct {
    const char *name; // NULL once it is removed.
    Buffer contents;
    bool is_source;   // To be assembled,
    bool is_included; // unless another file includes it.
    bool was_written; // By the program.
} File;

typedef struct {
    File *file; // NULL if the handle is free.
    size_t position;
    bool appends;
} Handle;

typedef struct {
    Array(File *) files;
    Array(Handle) handles;
    size_t growth; // How many bytes the program has added.
    Arena arena;
} Disk;

File *disk_add(Disk *disk, const char *name, Slice contents);
Sources disk_sources(Disk *disk); // The disk must then stay where it is.
// Serves a request that is about a file, not the console or the clock.
int64_t disk_serve(Disk *disk, const HostRequest *request);
void disk_free(Disk *disk);

#endif
