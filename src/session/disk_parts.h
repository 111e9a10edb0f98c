// What the parts of the in-memory disk share.

#ifndef HILO_SESSION_DISK_PARTS_H
#define HILO_SESSION_DISK_PARTS_H

#include "hilo/disk.h"

#define DISK_WORKING_FOLDER "/hilo" // Where a Linux program is told that its relative paths start.

enum { LONGEST_PATH = 4096 };

// ---- disk_names.c ----

typedef struct {
    char text[LONGEST_PATH];
    size_t length;
} PlainPath;

// The result is empty if the path is too long, or is the root or the working folder.
Slice make_plain(PlainPath *plain, const char *path);
Slice folder_part(const PlainPath *path);
DiskFile *entry_named(const Disk *disk, Slice name); // Or a folder that a program has made.
DiskFile *find_in_any_folder(const Disk *disk, const char *path);
void set_name(Disk *disk, size_t index, Slice name);
int64_t claim_name(Disk *disk, const char *path, Slice name); // 0 if a program may use this name.

// ---- disk.c ----

DiskFile *make_file(Disk *disk, Slice name, FileType type, unsigned permissions);
void remove_from_disk(Disk *disk, DiskFile *file);

// ---- disk_folders.c ----

bool disk_has_folder(const Disk *disk, Slice name);
bool folder_is_empty(const Disk *disk, Slice name);
int64_t rename_contents(Disk *disk, Slice folder, Slice new_folder);
int64_t serve_folder(Disk *disk, const HostRequest *request);

#endif
