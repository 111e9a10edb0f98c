// Turns the machine's chain of calls into the lines that end a report.

#include "diagnose/cause.h"
#include "hilo/program.h"

uint32_t procedure_behind(const Object *image, uint32_t called, uint32_t address) {
    const Symbol *stub = image_is_built_in(image, called) ? image_symbol_at(image, called) : NULL;
    Slice name = stub ? imported_name(image, stub) : slice_of("");
    const Symbol *procedure =
        name.length && !image_is_built_in(image, address) ? object_find_symbol(image, name) : NULL;
    return procedure ? procedure->value : called;
}

// longjmp and exceptions leave calls that never return, and outside the debugger those stay in the
// chain. In a compiled function, which is at `address` with `stack_pointer`, they are the calls
// that were made deeper in the stack, or by that function itself.
static bool was_unwound(const Object *image, const Call *call, uint32_t address,
                        uint32_t stack_pointer) {
    const Symbol *function = image_symbol_at(image, address);
    if (!function || function->type != SYMBOL_FUNCTION || call->stack_pointer > stack_pointer) {
        return false;
    }
    if (function == image_symbol_at(image, call->site)) {
        return call->stack_pointer < stack_pointer || function->value != call->procedure;
    }
    return call->stack_pointer < stack_pointer && function->value != call->procedure;
}

void process_frames(const Process *process, uint32_t address, Frames *frames) {
    const CallChain *chain = &process->machine->processor.chain;
    size_t first = frames->count;
    uint32_t skipped = 0;
    uint32_t stack_pointer = process->machine->processor.registers[REGISTER_SP];
    for (uint32_t depth = chain->depth; depth-- > 0;) {
        const Call *call = call_chain_at(chain, depth);
        if (!call) {
            // All from here down to the outermost half have been overwritten too.
            uint32_t resume = depth < CALLS_KEPT / 2 ? depth : CALLS_KEPT / 2;
            skipped += depth + 1 - resume;
            depth = resume;
            continue;
        }
        if (was_unwound(process->image, call, address, stack_pointer)) {
            skipped = 0;
            continue;
        }
        // In hand-written code, the only sign of an unwound call is that its frame is popped.
        if (call->stack_pointer < stack_pointer) {
            uint32_t remaining = calls_in_progress(chain, depth + 1, address, stack_pointer);
            if (remaining <= depth) {
                depth = remaining;
                skipped = 0;
                continue;
            }
        }
        uint32_t procedure = procedure_behind(process->image, call->procedure, address);
        array_push(frames, (Frame){procedure, address, call->stack_pointer, skipped});
        address = call->site;
        stack_pointer = call->stack_pointer;
        skipped = 0;
    }
    if (frames->count == first || !image_is_built_in(process->image, address)) {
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

static bool is_in_library(Position position) {
    return position.file && find_library_file(position.file);
}

// What goes wrong in the built-in library is the fault of the line that called it. So the latest
// diagnostic moves to that line, and the library's own becomes its first note.
static void blame_caller(const Object *image, const Frames *frames, Diagnostics *diagnostics) {
    if (diagnostics->dropping || diagnostics->list.count == 0) {
        return;
    }
    Diagnostic *latest = array_last(&diagnostics->list);
    Position caller = latest->position;
    for (size_t i = 1; i < frames->count && is_in_library(caller); i++) {
        caller = image_position(image, frames->items[i].address);
    }
    if (!is_in_library(latest->position) || !caller.file || is_in_library(caller)) {
        return;
    }
    report_note_at(diagnostics, latest->position, "this happened inside the built-in library");
    Note note = *array_last(&latest->notes);
    memmove(latest->notes.items + 1, latest->notes.items, (latest->notes.count - 1) * sizeof note);
    latest->notes.items[0] = note;
    latest->position = caller;
    latest->position.file = arena_copy_text(&diagnostics->arena, caller.file);
}

// Of the calls inside Linux's libraries, only the one that the program made means anything to its
// author. Nor do the calls that lead to main.
static void hide_library_frames(const Object *image, Frames *frames) {
    size_t kept = 0;
    for (size_t i = 0; i < frames->count; i++) {
        Frame frame = frames->items[i];
        const Symbol *function = image_symbol_at(image, frame.address);
        if (i + 1 == frames->count || !image_is_built_in(image, frame.address) ||
            !image_is_built_in(image, frames->items[i + 1].address)) {
            frames->items[kept++] = frame;
        }
        if (function && strcmp(function->name, "main") == 0 && i + 1 < frames->count &&
            image_is_built_in(image, frames->items[i + 1].address)) {
            break;
        }
    }
    frames->count = kept;
}

// Linux's libraries have no lines, so the latest diagnostic goes to the line that called one.
static void blame_line_that_called(const Object *image, const Frames *frames,
                                   Diagnostics *diagnostics) {
    if (diagnostics->dropping || diagnostics->list.count == 0) {
        return;
    }
    Diagnostic *latest = array_last(&diagnostics->list);
    for (size_t i = 1; i < frames->count && !latest->position.file; i++) {
        Position caller = image_position(image, frames->items[i].address);
        // C++ puts much of its library into the program, from headers in the sysroot.
        if (caller.file && !slice_starts_with(slice_of(caller.file), image->dynamic.sysroot)) {
            latest->position = caller;
            latest->position.file = arena_copy_text(&diagnostics->arena, caller.file);
        }
    }
}

void process_report_calls(const Process *process, uint32_t address, Diagnostics *diagnostics) {
    enum { INNER_SHOWN = 8, OUTER_SHOWN = 4 };
    Frames frames = {0};
    Names lines = {0};
    Arena arena = {0};
    process_frames(process, address, &frames);
    blame_caller(process->image, &frames, diagnostics);
    if (process->image->dynamic.loader) {
        hide_library_frames(process->image, &frames);
        blame_line_that_called(process->image, &frames, diagnostics);
    }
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
    // After one return too many, the chain says that the user's code is the startup routine.
    bool is_lost = image_is_built_in(process->image, frames.items[0].procedure) &&
                   !image_is_built_in(process->image, address);
    if (lines.count == 0 && !is_lost &&
        image_symbol_at(process->image, frames.items[0].procedure)) {
        Buffer name = {0};
        name_procedure(&name, process->image, &frames.items[0]);
        report_call(diagnostics, "in %s", buffer_text(&name));
        buffer_free(&name);
    }
    array_free(&frames);
    array_free(&lines);
    arena_free(&arena);
}

void process_report(const Process *process, Diagnostics *diagnostics, const char *kind,
                    const char *format, ...) {
    uint32_t address = process->machine->processor.pc;
    Position position = image_position(process->image, address);
    va_list arguments;
    va_start(arguments, format);
    report_v(diagnostics, SEVERITY_ERROR, kind, position, format, arguments);
    va_end(arguments);
    if (!position.file) {
        report_note(diagnostics, "the program is at 0x%08x", address);
    }
    if (!process_has_ended(process)) {
        Cause cause = {.process = process, .image = process->image};
        trace_endless_run(&cause, LOOP_MAY_BE_SLOW);
        report_cause(&cause, diagnostics);
        cause_free(&cause);
    }
    process_report_calls(process, address, diagnostics);
}
