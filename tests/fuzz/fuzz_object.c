// Any bytes as an object, executable, shared library or archive.

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Sources sources = {0};
    Source *file = sources_add(&sources, "fuzz.o", data, size);
    if (file_kind(file) != FILE_SOURCE) {
        build_and_run(file, &sources, (BuildOptions){0}, small_load());
    }
    sources_free(&sources);
    return 0;
}
