// Finds libzip. The downloads have it inside them. But Linux systems offer it only as a shared
// library that brings OpenSSL along, and loading those takes longer than most programs run. So a
// hilo that was built there loads libzip only when it meets a zip file.

#include "cli/class/libzip.h"

#include "hilo/platform.h"

#ifdef HILO_LINKS_LIBZIP

const Libzip *find_libzip(void) {
#define ADDRESS(name) name,
    static const Libzip LINKED = {LIBZIP_FUNCTIONS(ADDRESS)};
    return &LINKED;
}

#else

const Libzip *find_libzip(void) {
    static const char *const FILES[] = {"libzip.so.5", "libzip.so.4"}; // Debian 12 has the second.
    static Libzip loaded;
    static bool is_complete;
    for (size_t i = 0; i < COUNT_OF(FILES) && !is_complete; i++) {
        is_complete = true;
#define LOAD(name) is_complete = is_complete && (loaded.name = shared_function(FILES[i], #name));
        LIBZIP_FUNCTIONS(LOAD)
    }
    return is_complete ? &loaded : NULL;
}

#endif
