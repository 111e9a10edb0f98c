// The real world, as a Host: the console, the disk and the clock.

#ifndef HILO_CLI_REAL_HOST_H
#define HILO_CLI_REAL_HOST_H

#include "cli/cli.h"
#include "cli/terminal_display.h"
#include "hilo/disk.h"
#include "hilo/process.h"

typedef struct {
    const Confinement *confinement;
    Machine *machine;       // Is asked to stop when a signal comes or the output fails.
    int input;              // The host's descriptor for the program's console input.
    Buffer *pending_errors; // Written to standard error before anything else, to keep the order.
    bool line_is_open;      // The program's output does not end with a newline.
    bool output_failed, has_refused;
    int64_t idle_since; // When the keyboard was last found to have nothing; 0 if it had a key.
    TerminalDisplay *display; // Or NULL.

    bool is_linux;  // The program is a Linux executable, and so it also has these:
    char *sysroot;  // With no links in it. NULL if it is not there.
    Disk temporary; // Its own /tmp.
} RealHost;

Host real_host(RealHost *host);

// ---- host_paths.c ----

enum { FIRST_TEMPORARY_HANDLE = 1 << 24 }; // Far above the system's descriptors.

void real_host_prepare(RealHost *host, const Process *process); // Once it is loaded.
void real_host_free(RealHost *host);
void note_temporary_files(const RealHost *host); // That the user may expect to find afterwards.
int64_t serve_path(RealHost *host, const HostRequest *request);
int64_t serve_temporary(RealHost *host, HostRequest request);
FileStatus status_from(const FileFacts *facts);

#endif
