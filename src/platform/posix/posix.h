// What the files for Linux, macOS and other POSIX systems share.

#ifndef HILO_PLATFORM_POSIX_H
#define HILO_PLATFORM_POSIX_H

#include "platform/common.h"

// Sets a signal's handler, unless it has one or is ignored, as under nohup.
void handle_if_default(int number, void (*handler)(int), int flags);

#endif
