// Any bytes as an object, executable, shared library or archive.

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Sources sources = {0};
    Source *file = sources_add(&sources, "fuzz.o", data, size);
    Object *image =
        file_kind(file) == FILE_SOURCE ? NULL : build_image(file, &sources, (BuildOptions){0});
    if (image) {
        LoadOptions load = small_load();
        run_image(image, &sources, &load, size % 8 == 1);
    }
    object_free(image);
    sources_free(&sources);
    return 0;
}
