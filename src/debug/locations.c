// Between addresses and the lines and labels that people name them by.

#include "debug/debugger.h"

#include <ctype.h>
#include <stdlib.h>

Position debugger_position(const Debugger *debugger, uint32_t address) {
    const Object *image = debugger->target.process->image;
    const Section *section = image_section_at(image, address);
    return section && section_is_code(section) && !section->is_built_in
               ? section_position(image, section, address - section->address)
               : (Position){0};
}

static bool is_same_line(Position a, Position b) {
    return a.line == b.line && a.file == b.file;
}

Access debugger_line_extent(const Debugger *debugger, uint32_t address) {
    Position line = debugger_position(debugger, address);
    Access extent = {address, 4};
    while (line.file && is_same_line(line, debugger_position(debugger, extent.address - 4))) {
        extent = (Access){extent.address - 4, extent.size + 4};
    }
    while (line.file &&
           is_same_line(line, debugger_position(debugger, extent.address + extent.size))) {
        extent.size += 4;
    }
    return extent;
}

// ---- Following the program from line to line ----

// In code that has no lines, the program is still in the line that called it.
static LineTracker find_present_line(const Debugger *debugger) {
    const Processor *processor = &debugger->machine->processor;
    uint32_t address = processor->pc;
    if (!debugger_position(debugger, address).file && machine_in_delay_slot(debugger->machine)) {
        address = processor->next_pc; // The chain has lost a call by the slot of its return.
    }
    const Call *call = call_chain_at(&processor->chain, processor->chain.depth - 1);
    for (; call && !debugger_position(debugger, address).file;
         call = call_chain_at(&processor->chain, call->depth - 1)) {
        address = call->site;
    }
    return (LineTracker){debugger_position(debugger, address), address};
}

void line_tracker_start(Debugger *debugger) {
    debugger->tracker = find_present_line(debugger);
}

bool line_tracker_sees_start(Debugger *debugger) {
    LineTracker before = debugger->tracker;
    uint32_t pc = debugger->machine->processor.pc;
    Position line = debugger_position(debugger, pc);
    if (!line.file) {
        return !debugger->has_lines;
    }
    debugger->tracker = (LineTracker){line, pc};
    if (!is_same_line(line, before.line)) {
        return true;
    }
    // A line that jumps back to its own start has begun again.
    return pc <= before.address && !is_same_line(line, debugger_position(debugger, pc - 4));
}

// ---- Locations as the user types them ----

static bool file_matches(const char *file, Slice name) {
    size_t length = strlen(file);
    if (length < name.length) {
        return false;
    }
    const char *tail = file + length - name.length;
    return slice_is(name, tail) && (tail == file || tail[-1] == '/');
}

// The file that a bare line number is in.
static const char *present_file(const Debugger *debugger) {
    const Object *image = debugger->target.process->image;
    const char *file = find_present_line(debugger).line.file;
    const Symbol *start = object_find_symbol(image, slice_of("main"));
    return file ? file : debugger_position(debugger, start ? start->value : image->entry).file;
}

static const char *find_line(Debugger *debugger, Slice file, uint64_t wanted, uint32_t *address) {
    const Object *image = debugger->target.process->image;
    uint32_t best = 0;
    bool has_file = false;
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        bool is_users_code = section_is_code(section) && !section->is_built_in;
        for (size_t j = 0; is_users_code && j < section->lines.count; j++) {
            const Line *line = &section->lines.items[j];
            if (!line->line || !file_matches(image->files.items[line->file], file)) {
                continue;
            }
            has_file = true;
            if (line->line >= wanted && (!best || line->line < best)) {
                best = line->line;
                *address = section->address + line->offset;
            }
        }
    }
    if (!has_file) {
        return debugger_problem(debugger, "the program has no code from a file called %.*s",
                                (int)file.length, file.start);
    }
    return best ? NULL
                : debugger_problem(debugger, "%.*s has no code at or after line %llu",
                                   (int)file.length, file.start, (unsigned long long)wanted);
}

static const char *find_address(Debugger *debugger, const char *location, uint32_t *address) {
    const char *colon = strrchr(location, ':');
    const char *digits = colon ? colon + 1 : location;
    char *end = NULL;
    uint64_t line = strtoull(digits, &end, 10);
    if (*location != '*' && isdigit((unsigned char)*digits) && !*end) {
        const char *file = colon ? location : present_file(debugger);
        if (!file) {
            return "the program has no line table; name a label or *ADDRESS";
        }
        return find_line(debugger, (Slice){file, colon ? (size_t)(colon - file) : strlen(file)},
                         line, address);
    }
    TypedValue value = {0};
    const char *problem = debugger_evaluate(debugger, location + (*location == '*'), &value);
    *address = value.bits;
    return problem;
}

const char *debugger_find_location(Debugger *debugger, const char *location, uint32_t *address) {
    const char *problem = find_address(debugger, location, address);
    if (problem) {
        return problem;
    }
    unsigned permissions = memory_permissions(&debugger->machine->memory, *address);
    if (*address % 4 != 0 || !(permissions & MAY_EXECUTE)) {
        return debugger_problem(debugger, "there is no instruction at 0x%08x%s", *address,
                                permissions & MAY_WRITE ? "; 'watch' stops when data changes" : "");
    }
    return NULL;
}
