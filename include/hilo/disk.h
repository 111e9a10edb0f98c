// Files in memory, for the grader's tests, the workbench and the library. No path leads out of a
// disk, so a program can neither read nor harm anything real.

#ifndef HILO_DISK_H
#define HILO_DISK_H

#include "hilo/host.h"

enum { START_OF_TIME = 946684800 }; // The first second of 2000, when every file was last changed.

typedef struct {
    const char *name; // NULL once it is removed.
    Buffer contents;
    uint64_t
        changed_at;    // The disk's `changes` when the program last changed it; 0 if it never has.
    unsigned openings; // How many handles it has now.
    FileStatus status; // All but its size.
} DiskFile;

typedef struct {
    DiskFile *file; // NULL if the handle is free.
    uint64_t position;
    bool appends;
} DiskHandle;

// Zeroed, it is empty and has no room.
typedef struct {
    Array(DiskFile *) files;
    uint64_t room;    // By how many more bytes a program may make the files grow.
    uint64_t changes; // Goes up whenever a program writes, makes, renames or removes a file.
    // It is a program's own /tmp: a file can be made only in a folder that is there, and a path
    // must match in full.
    bool is_temporary;
    int64_t now; // In seconds since 1970, for the files that change. 0 means START_OF_TIME.

    Array(DiskHandle) handles;
    Map by_name;
    size_t names_made; // By programs.
    Arena arena;
} Disk;

// Adds a file or replaces one, whatever room there is.
DiskFile *disk_put(Disk *disk, const char *path, Slice contents);
// The file that has exactly this path, however that is spelt; or NULL.
DiskFile *disk_find(const Disk *disk, const char *path);
// Sources that are read from the disk, which must then stay where it is.
Sources disk_sources(Disk *disk);

// Whether a request is about a file, and not the console or the clock.
bool is_disk_request(const HostRequest *request);
int64_t disk_serve(Disk *disk, const HostRequest *request);
void disk_free(Disk *disk);

// For any host's answers to HOST_LIST and HOST_FULL_PATH. The second gives the part of `bytes` that
// the request asks for, and returns its length.
void append_folder_entry(Buffer *list, FileType type, Slice name);
int64_t answer_with(const HostRequest *request, Slice bytes);

// ---- A world in memory ----

// A disk, a console, a fixed clock and a fixed seed. It gives the same answers on every run.
typedef struct {
    Disk disk;
    Slice input; // What is left of it. It is borrowed.
    Buffer output, errors;
    uint64_t slept; // In nanoseconds. Sleeping moves the clock, and takes no time.
    uint64_t clock_readings;
    // Optional: where a Linux program's dlopen finds the libraries that are not on the disk.
    const char *sysroot;
    Sources *system_files;
} Sandbox;

Host sandbox_host(Sandbox *sandbox);
void sandbox_free(Sandbox *sandbox); // It is then as if zeroed.

#endif
