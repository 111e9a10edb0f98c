// What each system's folder provides for the files beside it, and the reverse.

#ifndef HILO_PLATFORM_COMMON_H
#define HILO_PLATFORM_COMMON_H

#include "hilo/platform.h"

void add_folder_entries(const char *folder, Names *names, Arena *arena); // In any order.

extern const char LIST_SEPARATOR; // Between the entries of a variable such as PATH.

// Starts a program that may outlive hilo. `words` ends with NULL. Returns false if it cannot start,
// or soon fails.
bool start_program(const char *const *words);
bool open_in_usual_browser(const char *path, const char *url);

enum { LAUNCH_PATIENCE_MILLISECONDS = 1500 }; // A browser that lasts this long has started.

bool is_plain_shell_word(const char *word); // No shell needs it quoted.

// For join_screen: plain colours, all rows scroll, the cursor shows, and what is below it is
// erased.
#define JOINING_ESCAPES "\033[m\0337\033[r\0338\033[?25h\033[J"

#endif
