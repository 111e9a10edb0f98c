// The table of the built-in library.

#include "hilo/system.h"

const char *library_routine(size_t index) {
    static const char *const ROUTINES[] = {"printf", "puts", "putchar", "getchar", "scanf",
                                           "malloc", "free", "exit",    "atoi",    "abs"};
    return index < COUNT_OF(ROUTINES) ? ROUTINES[index] : NULL;
}
