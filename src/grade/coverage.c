// Finds the lines of a submission that no test reached.

#include "grade/trial.h"

static FileCoverage *find_file(Coverage *coverage, const char *name) {
    for (size_t i = 0; i < coverage->count; i++) {
        if (strcmp(coverage->items[i].name, name) == 0) {
            return &coverage->items[i];
        }
    }
    return NULL;
}

static void add_line(Coverage *coverage, const char *name, uint32_t line, Arena *arena) {
    enum { LAST_LINE = 1 << 22 }; // A line table may claim any number.
    if (line == 0 || line > LAST_LINE) {
        return;
    }
    FileCoverage *file = find_file(coverage, name);
    if (!file) {
        array_push(coverage, (FileCoverage){.name = arena_copy_text(arena, name)});
        file = array_last(coverage);
    }
    while (file->lines.count <= line) {
        array_push(&file->lines, LINE_NO_CODE);
    }
    if (file->lines.items[line] == LINE_NO_CODE) {
        file->lines.items[line] = LINE_MISSED;
    }
}

void coverage_add_code(Coverage *coverage, const Objects *objects, Arena *arena) {
    for (size_t i = 0; i < objects->count; i++) {
        const Object *object = objects->items[i];
        for (size_t j = 0; j < object->sections.count; j++) {
            const Section *section = &object->sections.items[j];
            for (size_t k = 0; section_is_code(section) && k < section->lines.count; k++) {
                Line line = section->lines.items[k];
                if (line.line) {
                    add_line(coverage, object->files.items[line.file], line.line, arena);
                }
            }
        }
    }
}

// ---- Watching a run ----

static void note_step(Observer *observer, Machine *machine, const Step *step) {
    (void)machine;
    const CoverageObserver *watcher = (CoverageObserver *)observer;
    uint32_t address = step->decoded->instruction.address;
    const Section *section = image_section_at(watcher->image, address);
    if (section && section_is_code(section)) {
        size_t index = section - watcher->image->sections.items;
        watcher->has_run[index][(address - section->address) / 4] = true;
    }
}

void coverage_attach(CoverageObserver *watcher, Process *process) {
    const Object *image = process->image;
    *watcher = (CoverageObserver){.observer.after_step = note_step, .image = image};
    watcher->has_run =
        (bool **)arena_allocate(&watcher->arena, image->sections.count * sizeof(bool *));
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        size_t words = section_is_code(section) ? section->size / 4 + 1 : 0;
        watcher->has_run[i] = arena_allocate(&watcher->arena, words * sizeof(bool));
    }
    machine_add_observer(process->machine, &watcher->observer);
}

void coverage_collect(CoverageObserver *watcher, Coverage *coverage) {
    const Object *image = watcher->image;
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        for (uint32_t word = 0; section_is_code(section) && word < section->size / 4; word++) {
            Position position = watcher->has_run[i][word]
                                    ? section_position(image, section, 4 * word)
                                    : (Position){0};
            FileCoverage *file = position.file ? find_file(coverage, position.file) : NULL;
            if (file && position.line < file->lines.count && file->lines.items[position.line]) {
                file->lines.items[position.line] = LINE_REACHED;
            }
        }
    }
    arena_free(&watcher->arena);
}

// ---- Showing ----

void coverage_format(Buffer *out, const Coverage *coverage, Sources *sources) {
    for (size_t i = 0; i < coverage->count; i++) {
        const FileCoverage *file = &coverage->items[i];
        size_t counts[LINE_REACHED + 1] = {0};
        for (size_t line = 0; line < file->lines.count; line++) {
            counts[file->lines.items[line]]++;
        }
        buffer_append_printable(out, slice_of(file->name));
        buffer_format(out, ": the tests reached %zu of %zu lines%s\n", counts[LINE_REACHED],
                      counts[LINE_REACHED] + counts[LINE_MISSED],
                      counts[LINE_MISSED] ? ", but not these:" : "");
        for (uint32_t line = 0; line < file->lines.count; line++) {
            if (file->lines.items[line] == LINE_MISSED) {
                buffer_format(out, "%5u | ", line);
                buffer_append_printable(out, sources_line(sources, file->name, line));
                buffer_append_byte(out, '\n');
            }
        }
    }
}
