// Turns the page's files and settings into an image.

#include "web/bridge/project.h"

#include <stdlib.h>

// The checker makes a program several times slower, and most mistakes show early.
enum { USUALLY_CHECKED = 2000000 };
// The history may need as much again, and a browser's tab has little to spare.
enum { MOST_MEMORY = 256 << 20, MOST_WRITTEN = 64 << 20 };

Project *project_new(void) {
    Project *project = allocate(sizeof *project);
    project->disk.room = MOST_WRITTEN;
    project->settings = default_settings();
    project->settings.load.limits.memory = MOST_MEMORY;
    project->settings.build.assembly.goes_on_after_errors = true;
    project->settings.is_checked = true;
    project->checked_until = USUALLY_CHECKED;
    return project;
}

void project_free(Project *project) {
    if (project) {
        object_free(project->image);
        sources_free(&project->sources);
        diagnostics_free(&project->diagnostics);
        array_free(&project->settings.load.arguments);
        array_free(&project->inputs);
        array_free(&project->included);
        arena_free(&project->arena);
        disk_free(&project->disk);
        free(project);
    }
}

void project_add_file(Project *project, const char *name, Slice contents, bool is_input) {
    disk_put(&project->disk, name, contents);
    if (is_input) {
        array_push(&project->inputs, arena_copy_text(&project->arena, name));
        project->settings.load.name = project->inputs.items[0];
    }
}

// ---- Settings ----

static void set_arguments(Project *project, char *words) {
    for (char *word; (word = strsep(&words, " "));) {
        if (*word) {
            array_push(&project->settings.load.arguments, word);
        }
    }
}

bool project_set(Project *project, const char *name, const char *value, Buffer *problem) {
    char *kept = arena_copy_text(&project->arena, value);
    if (strcmp(name, "arguments") == 0) {
        set_arguments(project, kept);
    } else if (strcmp(name, "check") == 0) {
        project->checked_until = 0;
    }
    Setting setting;
    bool is_good =
        !find_setting(name, &setting) || settings_set(&project->settings, &setting, kept, problem);
    Limits *limits = &project->settings.load.limits;
    limits->memory = least(limits->memory, MOST_MEMORY);
    return is_good;
}

// ---- Building ----

static const char *read_source(void *context, const char *path, bool is_include, Buffer *contents) {
    Project *project = context;
    array_push(&project->included, arena_copy_text(&project->arena, path));
    return disk_sources(&project->disk).read(&project->disk, path, is_include, contents);
}

static bool is_included(const Project *project, const char *name) {
    for (size_t i = 0; i < project->included.count; i++) {
        if (disk_find(&project->disk, project->included.items[i]) ==
            disk_find(&project->disk, name)) {
            return true;
        }
    }
    return false;
}

static void build_once(Project *project) {
    object_free(project->image);
    diagnostics_free(&project->diagnostics);
    sources_free(&project->sources);
    project->sources = (Sources){.read = read_source, .context = project};
    // Each is a copy apart from `sources`, so that read_source hears of it if it is also included.
    Sources copies = {0};
    SourceList files = {0};
    for (size_t i = 0; i < project->inputs.count; i++) {
        const char *name = project->inputs.items[i];
        Buffer *text = &disk_find(&project->disk, name)->contents;
        if (!is_included(project, name)) {
            array_push(&files, sources_add(&copies, name, buffer_text(text), text->length));
        }
    }
    project->image =
        program_build(&files, &project->sources, &project->settings.build, &project->diagnostics);
    array_free(&files);
    sources_free(&copies);
}

// A file that another includes is not also assembled by itself, and only building shows which.
bool project_build(Project *project) {
    build_once(project);
    if (project->included.count) {
        build_once(project);
    }
    return project->image && project->diagnostics.error_count == 0;
}
