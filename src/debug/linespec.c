// From a location as the user types it, which gdb calls a linespec, to addresses.
//
//     1          .data
//     2  total:  .word 0           `break 2` is refused: data never runs
//     3          .macro bump
//     4          addi $t0, $t0, 1  `break 4` has two addresses, one for each use
//     5          .end_macro
//     6          .text             `break 6` means line 7, the next that has code
//     7  main:   bump
//     8          bump

#include "debug/debugger.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_ADDRESSES = 4096 }; // Each stop looks through them all.

// ---- Files and lines ----

static const char *line_digits(const char *location) {
    const char *colon = strrchr(location, ':');
    return colon ? colon + 1 : location;
}

bool location_is_line(const char *location) {
    const char *digits = line_digits(location);
    return *location != '*' && *digits && digits[strspn(digits, "0123456789")] == '\0';
}

static bool file_matches(const char *file, Slice name) {
    size_t length = strlen(file);
    if (length < name.length) {
        return false;
    }
    const char *tail = file + length - name.length;
    return slice_is(name, tail) && (tail == file || tail[-1] == '/');
}

const char *debugger_find_line(Debugger *debugger, const char *location, Position *position) {
    const char *digits = line_digits(location);
    *position = (Position){.line = least(strtoull(digits, NULL, 10), UINT32_MAX)};
    if (digits == location) {
        position->file = present_file(debugger);
        return position->file ? NULL : "the program has no line table; name a label or *ADDRESS";
    }
    const Names *files = &debugger->target.process->image->files;
    Slice name = {location, digits - 1 - location};
    const char *other = NULL;
    for (size_t i = 0; i < files->count; i++) {
        if (slice_is(name, files->items[i])) {
            position->file = files->items[i];
            return NULL;
        }
        if (file_matches(files->items[i], name)) {
            other = position->file;
            position->file = files->items[i];
        }
    }
    if (other) {
        return debugger_problem(debugger, "%.*s could mean %s or %s", (int)name.length, name.start,
                                other, position->file);
    }
    return position->file
               ? NULL
               : debugger_problem(debugger, "the program has no code from a file called %.*s",
                                  (int)name.length, name.start);
}

// ---- What the lines around one became ----

typedef struct {
    const Object *image;
    Position wanted;
    uint32_t next_code, first_address; // The first line of code from `wanted` on, or 0.
    uint32_t last_code;                // The last before it, or 0.
    uint32_t next_data, last_data;     // Likewise, except that both may be `wanted` itself.
} Neighbours;

static bool is_in_file(const Neighbours *near, const Line *line) {
    return line->line && near->image->files.items[line->file] == near->wanted.file;
}

static void note_data(Neighbours *near, uint32_t line) {
    if (line <= near->wanted.line && line > near->last_data) {
        near->last_data = line;
    }
    if (line >= near->wanted.line && (!near->next_data || line < near->next_data)) {
        near->next_data = line;
    }
}

static void note_line(Neighbours *near, const Section *section, const Line *line) {
    if (section->is_built_in || !is_in_file(near, line)) {
        return;
    }
    if (!section_is_code(section)) {
        note_data(near, line->line);
    } else if (line->line < near->wanted.line) {
        if (line->line > near->last_code) {
            near->last_code = line->line;
        }
    } else if (!near->next_code || line->line < near->next_code) {
        near->next_code = line->line;
        near->first_address = section->address + line->offset;
    }
}

static Neighbours find_neighbours(const Object *image, Position wanted) {
    Neighbours near = {.image = image, .wanted = wanted};
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        for (size_t j = 0; j < section->lines.count; j++) {
            note_line(&near, section, &section->lines.items[j]);
        }
        for (size_t j = 0; j < section->expanded_lines.count; j++) {
            note_line(&near, section, &section->expanded_lines.items[j]);
        }
    }
    for (size_t i = 0; i < image->symbols.count; i++) { // A label may have a line to itself.
        const Symbol *symbol = &image->symbols.items[i];
        if (symbol->section >= 0 && !section_is_code(&image->sections.items[symbol->section]) &&
            is_in_file(&near, &(Line){0, symbol->file, symbol->line})) {
            note_data(&near, symbol->line);
        }
    }
    return near;
}

uint32_t debugger_line_with_code(const Debugger *debugger, Position position) {
    return find_neighbours(debugger->target.process->image, position).next_code;
}

// It is data, or it lies between two lines of data with no code between them.
static bool is_data(const Neighbours *near) {
    return near->next_code != near->wanted.line && near->last_data > near->last_code &&
           near->next_data && (!near->next_code || near->next_data < near->next_code);
}

static bool starts_with_word(Slice line, const char *words) {
    while (line.length && isspace((unsigned char)*line.start)) {
        line = (Slice){line.start + 1, line.length - 1};
    }
    size_t length = 0;
    while (length < line.length && !isspace((unsigned char)line.start[length]) &&
           line.start[length] != '#') {
        length++;
    }
    return length && place_among((Slice){line.start, length}, words) >= 0;
}

// The line that ends the macro which `position` is in, or 0. A macro that made no code has left
// nothing in the image, so only its text can tell.
static uint32_t end_of_macro(Sources *sources, Position position) {
    const char *problem = NULL;
    Source *source = sources ? sources_open(sources, position.file, true, &problem) : NULL;
    if (!source || !source_make_text(source)) {
        return 0;
    }
    source_line(source, 1); // This finds where its lines start.
    unsigned depth = 0;
    for (uint32_t line = 1; line <= source->line_starts.count && (line <= position.line || depth);
         line++) {
        Slice text = source_line(source, line);
        depth += starts_with_word(text, ".macro");
        if (depth > 0 && starts_with_word(text, ".end_macro|.endm") && --depth == 0 &&
            line >= position.line) {
            return line;
        }
    }
    return 0;
}

// ---- Addresses ----

static void add_expansions(const Neighbours *near, Addresses *addresses) {
    for (size_t i = 0; i < near->image->sections.count; i++) {
        const Section *section = &near->image->sections.items[i];
        for (size_t j = 0; j < section->expanded_lines.count; j++) {
            const Line *line = &section->expanded_lines.items[j];
            if (line->line == near->next_code && is_in_file(near, line)) {
                array_push(addresses, section->address + line->offset);
            }
        }
    }
}

static const char *find_line_addresses(Debugger *debugger, Position line, Addresses *addresses) {
    Neighbours near = find_neighbours(debugger->target.process->image, line);
    if (is_data(&near)) {
        return debugger_problem(
            debugger, "line %u of %s is data, which never runs; 'watch' stops when data changes",
            line.line, line.file);
    }
    uint32_t macro_end = end_of_macro(debugger->target.sources, line);
    if (macro_end && (!near.next_code || near.next_code > macro_end)) {
        return debugger_problem(
            debugger,
            "line %u of %s is in a macro, and no code is known to come from it; "
            "stop at a line that uses the macro",
            line.line, line.file);
    }
    if (!near.next_code) {
        return debugger_problem(debugger, "%s has no code at or after line %u", line.file,
                                line.line);
    }
    add_expansions(&near, addresses);
    if (addresses->count == 0) {
        array_push(addresses, near.first_address);
    }
    if (addresses->count > MOST_ADDRESSES) {
        return debugger_problem(debugger, "that line is used %zu times, and the limit is %d",
                                addresses->count, MOST_ADDRESSES);
    }
    return NULL;
}

const char *find_addresses(Debugger *debugger, const char *location, Addresses *addresses) {
    addresses->count = 0;
    if (location_is_line(location)) {
        Position line;
        const char *problem = debugger_find_line(debugger, location, &line);
        return problem ? problem : find_line_addresses(debugger, line, addresses);
    }
    TypedValue value = {0};
    const char *problem = debugger_evaluate(debugger, location + (*location == '*'), &value);
    if (problem) {
        return problem;
    }
    uint32_t address = value.bits;
    unsigned permissions = memory_permissions(debugger->machine->memory, address);
    if (address % 4 != 0 || !(permissions & MAY_EXECUTE)) {
        return debugger_problem(debugger, "there is no instruction at 0x%08x%s", address,
                                permissions & MAY_WRITE ? "; 'watch' stops when data changes" : "");
    }
    array_push(addresses, address);
    return NULL;
}

const char *debugger_find_location(Debugger *debugger, const char *location, uint32_t *address) {
    Addresses addresses = {0};
    const char *problem = find_addresses(debugger, location, &addresses);
    if (!problem && addresses.count) {
        *address = addresses.items[0];
    }
    array_free(&addresses);
    return problem;
}
