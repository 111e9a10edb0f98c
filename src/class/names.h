// What the names of a download's entries say.

#ifndef HILO_CLASS_NAMES_H
#define HILO_CLASS_NAMES_H

#include "hilo/class.h"

// ---- Paths (paths.c) ----

bool ends_in(const char *path, const char *endings); // One of "s|asm", in either case.
bool is_archive_name(const char *path);              // Of any kind, though only zip is opened.
size_t part_length(const char *path);                // Up to its first slash.
// A stored path with '/' between its parts, and none that is empty, "." or "..", and with no
// control character. It stops before a part that a tool made, such as .git or __MACOSX, so it may
// be a folder's path, or empty.
char *tidy_path(Arena *arena, const char *stored);
char *lower_case_copy(Arena *arena, const char *text);

// ---- The sites' ways to name a file (sites.c) ----

typedef struct {
    const char *start; // The part of the path that names the student.
    Slice name;        // With `id`, it tells this student from every other.
    Slice id;
    bool is_late;
    bool name_has_id;
    HandedFile file; // All but its entry.
} SiteName;

// Finds the first part of a tidy path that is named as that site would name it.
bool read_site_name(ClassLayout site, const char *path, SiteName *found);
// median.s for median-2.s, as Canvas calls a second upload. Else `path` itself.
const char *name_before_upload(Arena *arena, const char *path);
// The same for "median (2).s" and median(2).s, as browsers and the other sites call one.
const char *name_before_copy(Arena *arena, const char *path);

// ---- What students type into a page (text_box.c) ----

void append_typed_text(Buffer *out, HandedKind kind, const char *page);
Slice receipt_username(const char *receipt); // Empty if it names none.
bool looks_like_assembly(Slice text);        // A NUL must follow it.

#endif
