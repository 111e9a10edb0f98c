// Shared libraries that are loaded late. This is a file of its own so that a static executable,
// which has no use for it, can leave it out.

#include "platform/posix/posix.h"

#include <dlfcn.h>

void *shared_function(const char *library, const char *name) {
    void *handle = dlopen(library, RTLD_LAZY); // It stays open until hilo ends.
    return handle ? dlsym(handle, name) : NULL;
}
