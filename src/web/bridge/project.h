// A program as the page gives it, and the image that is built from that.

#ifndef HILO_WEB_PROJECT_H
#define HILO_WEB_PROJECT_H

#include "web/bridge/assignment.h"

typedef struct {
    Disk disk;
    Names inputs; // The files to assemble or link.
    Settings settings;
    uint64_t checked_until; // If this is not 0, the checker watches only so many instructions.
    Assignment assignment;
    Arena arena;

    Diagnostics diagnostics;
    Sources sources;
    Object *image;
} Project;

Project *project_new(void);
void project_add_file(Project *project, const char *name, Slice contents, bool is_input);
// Takes a row of the table of settings, `arguments`, `debugged-test` or `debugged-step`, and
// passes over any other name. Returns
// false after appending the reason to `problem`.
bool project_set(Project *project, const char *name, const char *value, Buffer *problem);
bool project_build(Project *project);
void project_free(Project *project); // Takes NULL.

#endif
