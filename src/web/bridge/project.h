// A program as the page gives it, and the image that is built from that.

#ifndef HILO_WEB_PROJECT_H
#define HILO_WEB_PROJECT_H

#include "hilo/timing.h"
#include "web/bridge/disk.h"

typedef struct {
    Disk disk;
    BuildOptions build;
    LoadOptions load;
    bool is_timed;
    TimingConfig timing;
    uint64_t checked_instructions; // How many the checker is to see.
    bool checks_overflow;

    Diagnostics diagnostics;
    Sources sources;
    Object *image;
} Project;

Project *project_new(void);
// Settings are named as the command line's options are. A bad value fails the build.
void project_set(Project *project, const char *name, const char *value);
bool project_build(Project *project);
void project_free(Project *project); // Takes NULL.

#endif
