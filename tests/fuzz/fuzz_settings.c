// Any bytes as settings, and then as a source that runs with them. Each first line of the form
// `--name=value` is a setting, as an option, a link or the library gives it.

#include "sample.h"
#include "sandboxed.h"

static void apply(Settings *settings, char *name) {
    char *value = strchr(name, '=');
    if (value) {
        *value++ = '\0';
    }
    Setting setting;
    Buffer problem = {0};
    if (find_setting(name, &setting)) {
        bool is_set = settings_set(settings, &setting, value ? value : "on", &problem);
        require(is_set || problem.length, "a value is not refused without a reason");
        settings->is_timed |= is_set && setting.step == STEP_TIME;
    }
    buffer_free(&problem);
}

static void build_and_run(Settings *settings, Slice text) {
    Sources sources = {0};
    Diagnostics diagnostics = {0};
    sources_add(&sources, "fuzz.s", text.start, text.length);
    settings->build.assembly.memory_limit = 1 << 20;
    Object *image = session_build(settings, &(Names){(const char *[]){"fuzz.s"}, 1, 1}, NULL,
                                  &sources, &diagnostics);
    if (image) {
        run_in_sandbox(image, &sources, *settings);
    }
    object_free(image);
    format_and_free(&diagnostics, &sources);
    sources_free(&sources);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Settings settings = default_settings();
    Arena arena = {0};
    Slice rest = {(const char *)data, size};
    while (slice_starts_with(rest, "--")) {
        Slice line = take_line(&rest);
        apply(&settings, arena_copy(&arena, line.start + 2, line.length - 2));
    }
    Buffer problem = {0};
    if (settings_agree(&settings, &problem)) {
        build_and_run(&settings, rest.length ? rest : slice_of(SAMPLE));
    }
    buffer_free(&problem);
    arena_free(&arena);
    return 0;
}
