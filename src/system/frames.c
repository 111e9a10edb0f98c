// Turns the machine's chain of calls into the lines that end a report.

#include "system/library.h"

static bool is_built_in(const Object *image, uint32_t address) {
    const Section *section = image_section_at(image, address);
    return section && section->is_built_in;
}

void process_frames(const Process *process, uint32_t address, Frames *frames) {
    const CallChain *chain = &process->machine->processor.chain;
    size_t first = frames->count;
    uint32_t skipped = 0;
    for (uint32_t depth = chain->depth; depth-- > 0;) {
        const Call *call = call_chain_at(chain, depth);
        if (!call) {
            // All from here down to the outermost half have been overwritten too.
            uint32_t resume = depth < CALLS_KEPT / 2 ? depth : CALLS_KEPT / 2;
            skipped += depth + 1 - resume;
            depth = resume;
            continue;
        }
        array_push(frames, (Frame){call->procedure, address, call->stack_pointer, skipped});
        address = call->site;
        skipped = 0;
    }
    if (frames->count == first || !is_built_in(process->image, address)) {
        array_push(frames, (Frame){process->image->entry, address, STACK_END, skipped});
    }
}

static void name_procedure(Buffer *out, const Object *image, const Frame *frame) {
    // A compiler's tail calls are not in the chain, but its functions say where they lie.
    const Symbol *around = image_symbol_at(image, frame->address);
    if (around && around->type == SYMBOL_FUNCTION) {
        buffer_append_text(out, around->name);
    } else if (!image_format_address(out, image, frame->procedure)) {
        bool is_first = frame->procedure == image->entry;
        buffer_format(out, is_first ? "the program's first code" : "0x%08x", frame->procedure);
    }
}

static void name_call(Buffer *out, const Object *image, const Frame *caller) {
    Position position = image_position(image, caller->address);
    if (position.file) {
        buffer_format(out, "called from %s:%u in ", position.file, position.line);
    } else {
        buffer_format(out, "called from 0x%08x in ", caller->address);
    }
    name_procedure(out, image, caller);
}

static bool is_same_call(const Frame *a, const Frame *b) {
    return a->procedure == b->procedure && a->address == b->address;
}

void process_report_calls(const Process *process, uint32_t address, Diagnostics *diagnostics) {
    enum { INNER_SHOWN = 8, OUTER_SHOWN = 4 };
    Frames frames = {0};
    Names lines = {0};
    Arena arena = {0};
    process_frames(process, address, &frames);
    for (size_t i = 1; i < frames.count; i++) {
        Buffer line = {0};
        buffer_append_text(&line, "in ");
        name_procedure(&line, process->image, &frames.items[i - 1]);
        buffer_append_text(&line, ", ");
        name_call(&line, process->image, &frames.items[i]);
        uint64_t times = 1 + (uint64_t)frames.items[i].skipped;
        while (i + 1 < frames.count && is_same_call(&frames.items[i], &frames.items[i + 1])) {
            times += 1 + (uint64_t)frames.items[++i].skipped;
        }
        if (times > 1) {
            buffer_format(&line, " (%llu calls deep)", (unsigned long long)times);
        }
        array_push(&lines, arena_copy(&arena, line.bytes, line.length));
        buffer_free(&line);
    }
    for (size_t i = 0; i < lines.count; i++) {
        if (i < INNER_SHOWN || i + OUTER_SHOWN >= lines.count) {
            report_call(diagnostics, "%s", lines.items[i]);
        } else if (i == INNER_SHOWN) {
            report_call(diagnostics, "...");
        }
    }
    if (lines.count == 0 && image_symbol_at(process->image, frames.items[0].procedure)) {
        Buffer name = {0};
        name_procedure(&name, process->image, &frames.items[0]);
        report_call(diagnostics, "in %s", buffer_text(&name));
        buffer_free(&name);
    }
    array_free(&frames);
    array_free(&lines);
    arena_free(&arena);
}

static bool is_in_library(Position position) {
    return position.file && strncmp(position.file, LIBRARY_FOLDER, strlen(LIBRARY_FOLDER)) == 0;
}

// What goes wrong in the built-in library is the fault of the line that called it. Returns that
// line, or `position` itself.
static Position blame_caller(const Process *process, uint32_t address, Position position) {
    Frames frames = {0};
    process_frames(process, address, &frames);
    Position caller = position;
    for (size_t i = 1; i < frames.count && is_in_library(caller); i++) {
        caller = image_position(process->image, frames.items[i].address);
    }
    array_free(&frames);
    return caller.file ? caller : position;
}

void process_report(const Process *process, Diagnostics *diagnostics, const char *kind,
                    const char *format, ...) {
    uint32_t address = process->machine->processor.pc;
    Position position = image_position(process->image, address);
    Position blamed = is_in_library(position) ? blame_caller(process, address, position) : position;
    va_list arguments;
    va_start(arguments, format);
    report_v(diagnostics, SEVERITY_ERROR, kind, blamed, format, arguments);
    va_end(arguments);
    if (blamed.file != position.file) {
        report_note_at(diagnostics, position, "this happened inside the built-in library");
    }
    if (!position.file) {
        report_note(diagnostics, "the program is at 0x%08x", address);
    }
    process_report_calls(process, address, diagnostics);
}
