// Any bytes as an object, executable, shared library or archive. It is shown as `hilo dump` shows
// it, run alone, and then run with a caller. A dynamically linked executable for Linux gets the
// same bytes as its loader, and as each of its libraries.

#include "cli/dump_views.h"
#include "sandboxed.h"

static const char CALLER[] = "main: jal f\n li $v0, 10\n syscall\n";

static const char *read_library(void *bytes, const char *path, bool is_include, Buffer *contents) {
    (void)path;
    if (is_include) {
        return "there is no such file";
    }
    buffer_append(contents, ((Slice *)bytes)->start, ((Slice *)bytes)->length);
    return NULL;
}

static void dump(const Source *file, Sources *sources) {
    static const bool VIEWS[VIEW_COUNT] = {true, true, true, true, true, true};
    Diagnostics diagnostics = {0};
    Object *object = file_kind(file) == FILE_ELF ? object_read(file, &diagnostics) : NULL;
    Buffer text = {0};
    if (object && is_small(object)) {
        dump_object(&text, NULL, object, VIEWS, sources);
    }
    buffer_free(&text);
    object_free(object);
    diagnostics_free(&diagnostics);
}

static bool build_and_run(Source **files, size_t count, Sources *sources) {
    Object *image = build_image(files, count, sources, (BuildOptions){0});
    bool is_built = image != NULL;
    if (is_built && files[0]->length % 2 == 0) {
        run_in_sandbox(image, sources, default_settings());
    } else if (is_built) {
        LoadOptions load = small_load();
        run_image(image, sources, &load, true);
    }
    object_free(image);
    return is_built;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Slice bytes = {(const char *)data, size};
    Sources sources = {.read = read_library, .context = &bytes};
    Source *files[] = {sources_add(&sources, "fuzz.o", data, size),
                       sources_add(&sources, "caller.s", CALLER, strlen(CALLER))};
    dump(files[0], &sources);
    if (file_kind(files[0]) != FILE_SOURCE && !build_and_run(files, 1, &sources)) {
        build_and_run(files, 2, &sources);
    }
    sources_free(&sources);
    return 0;
}
