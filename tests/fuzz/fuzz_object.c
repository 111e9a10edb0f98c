// Any bytes as an object, executable, shared library or archive: alone, and then with a caller.

#include "fuzz.h"

static const char CALLER[] = "main: jal f\n li $v0, 10\n syscall\n";

static bool build_and_run(Source **files, size_t count, Sources *sources) {
    Object *image = build_image(files, count, sources, (BuildOptions){0});
    bool is_built = image != NULL;
    if (is_built) {
        LoadOptions load = small_load();
        run_image(image, sources, &load, files[0]->length % 8 == 1);
    }
    object_free(image);
    return is_built;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Sources sources = {0};
    Source *files[] = {sources_add(&sources, "fuzz.o", data, size),
                       sources_add(&sources, "caller.s", CALLER, strlen(CALLER))};
    if (file_kind(files[0]) != FILE_SOURCE && !build_and_run(files, 1, &sources)) {
        build_and_run(files, 2, &sources);
    }
    sources_free(&sources);
    return 0;
}
