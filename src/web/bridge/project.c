// Turns the page's files and settings into an image.

#include "web/bridge/project.h"

#include <stdlib.h>

// The checker makes a program several times slower, and most mistakes show early.
enum { USUALLY_CHECKED = 2000000 };
// The history may need as much again, and a browser's tab has little to spare.
enum { MOST_MEMORY = 256 << 20 };

Project *project_new(void) {
    Project *project = allocate(sizeof *project);
    project->build.link.layout = DEFAULT_LAYOUT;
    project->load.limits = DEFAULT_LIMITS;
    project->load.limits.memory = MOST_MEMORY;
    project->timing = DEFAULT_TIMING;
    project->checked_instructions = USUALLY_CHECKED;
    project->sources = disk_sources(&project->disk);
    return project;
}

void project_free(Project *project) {
    if (project) {
        object_free(project->image);
        sources_free(&project->sources);
        diagnostics_free(&project->diagnostics);
        array_free(&project->load.arguments);
        disk_free(&project->disk);
        free(project);
    }
}

// ---- Settings ----

static const char *set_base(uint32_t *base, const char *value) {
    char *end = NULL;
    unsigned long long address = strtoull(value, &end, 0);
    *base = address;
    return *end || address > UINT32_MAX || address % 4
               ? "it takes a multiple of 4, such as 0x10000000"
               : NULL;
}

static const char *set_dialect(Project *project, const char *value) {
    AssemblyOptions *assembly = &project->build.assembly;
    assembly->has_dialect = dialect_parse(value, &assembly->dialect);
    project->load.dialect = dialect_settings(assembly->dialect);
    return assembly->has_dialect ? NULL : "it takes spim, mars or gnu";
}

static void set_arguments(Project *project, char *words) {
    for (char *word; (word = strsep(&words, " "));) {
        if (*word) {
            array_push(&project->load.arguments, word);
        }
    }
}

static const char *set_timing(Project *project, Slice name, const char *value, Buffer *problem) {
    for (unsigned i = 0; i < TIMING_SETTING_COUNT; i++) {
        if (slice_is(name, timing_setting(i)->name) &&
            !timing_set(&project->timing, name.start, value, problem)) {
            return buffer_text(problem);
        }
    }
    return NULL;
}

// Returns what is wrong, or NULL. The project keeps `value`.
static const char *apply(Project *project, Slice name, char *value, Buffer *problem) {
    AssemblyOptions *assembly = &project->build.assembly;
    bool is_on = strcmp(value, "off") != 0;
    if (slice_is(name, "dialect")) {
        return set_dialect(project, value);
    }
    if (slice_is(name, "text-base")) {
        return set_base(&project->build.link.layout.text, value);
    }
    if (slice_is(name, "data-base")) {
        return set_base(&project->build.link.layout.data, value);
    }
    if (slice_is(name, "entry")) {
        project->build.link.entry = value;
    } else if (slice_is(name, "arguments")) {
        set_arguments(project, value);
    } else if (slice_is(name, "delay-slots")) {
        assembly->slots = is_on ? SLOTS_AS_WRITTEN : SLOTS_AS_THE_FILE_NEEDS;
    } else if (slice_is(name, "big-endian")) {
        assembly->big_endian = is_on;
    } else if (slice_is(name, "bare")) {
        assembly->bare = is_on;
    } else if (slice_is(name, "writable-text")) {
        project->load.writable_text = is_on;
    } else if (slice_is(name, "timed")) {
        project->is_timed = is_on;
    } else if (slice_is(name, "check")) {
        project->checked_instructions = is_on ? NO_LIMIT : 0;
        project->checks_overflow = strcmp(value, "overflow") == 0;
    } else if (slice_is(name, "bitmap")) {
        Bitmap bitmap;
        project->load.no_devices = !bitmap_parse(value, &bitmap) && bitmap.base == DEVICE_BASE;
    }
    return set_timing(project, name, value, problem);
}

void project_set(Project *project, const char *name, const char *value) {
    Buffer words = {0};
    char *kept = arena_copy_text(&project->disk.arena, value);
    const char *problem = apply(project, slice_of(name), kept, &words);
    if (problem) {
        report_error(&project->diagnostics, (Position){0}, "the setting %s cannot be %s: %s", name,
                     value, problem);
    }
    buffer_free(&words);
}

// ---- Building ----

static void check_timing(Project *project) {
    Buffer problem = {0};
    if (!timing_check(&project->timing, &problem)) {
        report_error(&project->diagnostics, (Position){0}, "%s", buffer_text(&problem));
    }
    buffer_free(&problem);
}

static bool is_assembled(const File *file) {
    return file->is_source && !file->is_included;
}

static size_t count_assembled(const Disk *disk) {
    size_t count = 0;
    for (size_t i = 0; i < disk->files.count; i++) {
        count += is_assembled(disk->files.items[i]);
    }
    return count;
}

static void build_once(Project *project) {
    object_free(project->image);
    diagnostics_free(&project->diagnostics);
    sources_free(&project->sources);
    project->sources = disk_sources(&project->disk);
    // Each is a copy apart from `sources`, so that the disk hears of it if it is also included.
    Sources copies = {0};
    SourceList files = {0};
    for (size_t i = 0; i < project->disk.files.count; i++) {
        File *file = project->disk.files.items[i];
        if (is_assembled(file)) {
            Buffer *text = &file->contents;
            array_push(&files, sources_add(&copies, file->name, buffer_text(text), text->length));
            project->load.name = files.count == 1 ? file->name : project->load.name;
        }
    }
    project->image =
        program_build(&files, &project->sources, &project->build, &project->diagnostics);
    array_free(&files);
    sources_free(&copies);
}

// A file that another includes is not also assembled by itself, and only building shows which.
bool project_build(Project *project) {
    check_timing(project);
    if (project->diagnostics.error_count) {
        return false;
    }
    size_t count = count_assembled(&project->disk);
    build_once(project);
    size_t remaining = count_assembled(&project->disk);
    if (remaining && remaining != count) {
        build_once(project);
    }
    return project->image != NULL;
}

// ---- In place of libelf ----

Object *object_read(const Source *file, Diagnostics *diagnostics) {
    report_error(diagnostics, (Position){.file = file->name},
                 "the page takes only source; objects and archives need the hilo command");
    return NULL;
}

bool archive_read(const Source *file, Objects *members, Diagnostics *diagnostics) {
    (void)members;
    return object_read(file, diagnostics) != NULL;
}
