// What the files for Linux, macOS and other POSIX systems share.

#ifndef HILO_PLATFORM_POSIX_H
#define HILO_PLATFORM_POSIX_H

#include "platform/common.h"

// Sets a signal's handler, unless it has one or is ignored, as under nohup.
void handle_if_default(int number, void (*handler)(int), int flags);

// A signal that comes just before a wait begins cannot break it. So a wait for the user is made of
// short ones, with a look for an interruption between them.
enum { MILLISECONDS_BETWEEN_LOOKS = 100 };

#endif
