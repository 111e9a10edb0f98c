// The commands that show the program: its calls, stack, source, instructions and labels.

#include "cli/debugger/shell_parts.h"

#include <stdlib.h>

// ---- Calls ----

static void show_frame_heading(Shell *shell, const StackFrame *frame, uint64_t number) {
    say(shell, "#%-2llu ", (unsigned long long)number);
    say_styled(shell, "1", frame->procedure ? frame->procedure->name : "the first code");
    say(shell, " at ");
    say_where(shell, frame->frame.address);
    say(shell, "\n");
}

static void say_word_notes(Shell *shell, const StackFrame *frame, uint32_t address) {
    const Process *process = shell_process(shell);
    const uint32_t *registers = process->machine->processor.registers;
    for (size_t i = 0; i < frame->saved_count; i++) {
        if (frame->saved[i].address == address) {
            say(shell, "  saved %s", register_name(frame->saved[i].number));
        }
    }
    say(shell, "%s%s", address == registers[REGISTER_SP] ? "  <- $sp" : "",
        address == registers[REGISTER_FP] ? "  <- $fp" : "");
}

static void show_word(Shell *shell, const StackFrame *frame, uint32_t address) {
    enum { WIDTH = 24 };
    TypedValue value = {0};
    Place word = {PLACE_MEMORY, address, .type = TYPE_INT};
    bool exists = !debugger_read(shell->debugger, word, &value);
    say(shell, "    0x%08x | ", address);
    size_t start = shell->out->length;
    if (exists) {
        format_value(shell->out, shell->debugger, value, 0);
    } else {
        say(shell, "(no memory)");
    }
    if (shell->out->length - start > WIDTH) { // Its label is too long for the box.
        shell->out->length = start;
        say(shell, "0x%08x", (uint32_t)value.bits);
    }
    column_end(shell->out, start, WIDTH + 2);
    say(shell, "|");
    say_word_notes(shell, frame, address);
    say(shell, "\n");
}

// Addresses rise down the page, so that the frames come in the order of a backtrace.
static void draw_frame(Shell *shell, const StackFrame *frame) {
    enum { SHOWN_AT_EACH_END = 12 * 4 };
    static const char EDGE[] = "               +---------------------------+\n";
    uint32_t size = (frame->top - frame->bottom) & ~3U;
    say(shell, "%s", size ? EDGE : "    (it has nothing on the stack)\n");
    for (uint32_t offset = 0; offset < size; offset += 4) {
        if (offset == SHOWN_AT_EACH_END && size > 3 * SHOWN_AT_EACH_END) {
            say(shell, "               | ... %u words\n", (size - 2 * offset) / 4);
            offset = size - SHOWN_AT_EACH_END;
        }
        show_word(shell, frame, frame->bottom + offset);
    }
    say(shell, "%s", size ? EDGE : "");
}

static const char *show_frames(Shell *shell, const char *operands, uint64_t usual, bool draws) {
    uint64_t most = 0;
    const char *problem = read_count(shell, operands, usual, &most);
    StackFrames frames = {0};
    debugger_frames(shell->debugger, &frames);
    uint64_t number = 0;
    for (size_t i = 0; !problem && i < frames.count; i++, number++) {
        const StackFrame *frame = &frames.items[i];
        if (i >= most && i + 1 < frames.count) {
            say(shell, "%s", i == most ? "    ...\n" : "");
            number += frame->frame.skipped;
            continue;
        }
        if (frame->frame.skipped) {
            say(shell, "    ... %u calls that are no longer known\n", frame->frame.skipped);
            number += frame->frame.skipped;
        }
        show_frame_heading(shell, frame, number);
        if (draws) {
            draw_frame(shell, frame);
        }
    }
    array_free(&frames);
    return problem;
}

const char *show_backtrace(Shell *shell, const char *operands) {
    return show_frames(shell, operands, 40, false);
}

const char *show_stack(Shell *shell, const char *operands) {
    return show_frames(shell, operands, 8, true);
}

// ---- Source and instructions ----

// A line need not have code to be listed.
static const char *find_position(Shell *shell, const char *location, Position *position) {
    const Object *image = shell_process(shell)->image;
    const Symbol *symbol = object_find_symbol(image, slice_of(location));
    if (symbol && symbol->line) {
        *position = symbol_position(image, symbol);
        return NULL;
    }
    if (location_is_line(location)) {
        return debugger_find_line(shell->debugger, location, position);
    }
    uint32_t address = shell_pc(shell);
    const char *problem =
        *location ? debugger_find_location(shell->debugger, location, &address) : NULL;
    *position = image_position(image, address);
    return problem || position->file ? problem : "that code has no source; try 'disassemble'";
}

const char *list_source(Shell *shell, const char *operands) {
    enum { LINES = 10 };
    Position next = shell->listed;
    if (*operands || !next.file) {
        const char *problem = find_position(shell, operands, &next);
        if (problem) {
            return problem;
        }
        if (next.line > LINES / 2) {
            next.line -= LINES / 2;
        } else {
            next.line = 1;
        }
    }
    const char *problem = NULL;
    Source *source =
        sources_open(debugger_target(shell->debugger)->sources, next.file, false, &problem);
    if (!source || !source_make_text(source)) {
        return arena_format(&shell->arena, "cannot read %s: %s", next.file,
                            problem ? problem : "it is not text");
    }
    Position present = image_position(shell_process(shell)->image, shell_pc(shell));
    source_line(source, 1);
    size_t count = source->line_starts.count;
    count -= count && source->line_starts.items[count - 1] >= source->length;
    if (next.line > count) {
        return arena_format(&shell->arena, "%s has only %zu lines", next.file, count);
    }
    for (int i = 0; i < LINES && next.line <= count; i++, next.line++) {
        show_source_line(shell, next, next.file == present.file && next.line == present.line);
    }
    shell->listed = next;
    return NULL;
}

const char *show_disassembly(Shell *shell, const char *operands) {
    enum { BEFORE = 4, COUNT = 16 };
    uint32_t address = shell_pc(shell);
    const Object *image = shell_process(shell)->image;
    const char *problem =
        *operands ? debugger_find_location(shell->debugger, operands, &address) : NULL;
    const Section *section = image_section_at(image, address);
    for (int i = 0; !*operands && section && i < BEFORE && address > section->address; i++) {
        address -= 4;
    }
    Position shown = {0};
    for (int i = 0; !problem && i < COUNT && image_section_at(image, address) == section; i++) {
        Position position = image_position(shell_process(shell)->image, address);
        const Symbol *label = image_symbol_at(image, address);
        if (label && label->value == address) {
            column_text(shell->out, label->name, 0);
            say(shell, ":\n");
        }
        if (position.file && (position.file != shown.file || position.line != shown.line)) {
            show_source_line(shell, position, false);
        }
        shown = position;
        show_instruction(shell, address);
        address += 4;
    }
    return problem;
}

// ---- Labels ----

const char *show_symbols(Shell *shell, const char *operands) {
    enum { NAME_WIDTH = 24, WORD_WIDTH = 8 };
    const Object *image = shell_process(shell)->image;
    size_t start = shell->out->length;
    for (size_t i = 0; i < image->symbols.count; i++) {
        const Symbol *symbol = &image->symbols.items[i];
        if (is_users_symbol(image, symbol) && strstr(symbol->name, operands)) {
            say(shell, "0x%08x  ", symbol->value);
            column_text(shell->out, symbol->name, NAME_WIDTH);
            column_text(shell->out, section_kind_name(image->sections.items[symbol->section].kind),
                        WORD_WIDTH);
            column_text(shell->out, binding_name(symbol->binding), symbol->line ? WORD_WIDTH : 0);
            column_position(shell->out,
                            symbol->line ? symbol_position(image, symbol) : (Position){0}, 0);
            say(shell, "\n");
        }
    }
    return shell->out->length == start ? "there are no such labels" : NULL;
}

// ---- The timing model ----

const char *show_pipeline(Shell *shell, const char *operands) {
    const DebugTarget *target = debugger_target(shell->debugger);
    uint64_t count = 0;
    const char *problem = read_count(shell, operands, 8, &count);
    if (!target->timing) {
        return "nothing is being timed; start with an option such as --model pipeline";
    }
    if (count > MOST_CHARTED) {
        return arena_format(&shell->arena, "at most %d instructions can be charted", MOST_CHARTED);
    }
    if (!problem) {
        timing_format_pipeline(shell->out, target->timing, target->process->machine,
                               target->process->image, count);
    }
    return problem;
}

const char *show_tables(Shell *shell, const char *operands) {
    const DebugTarget *target = debugger_target(shell->debugger);
    if (!target->timing || !is_dynamically_scheduled(timing_config(target->timing))) {
        return "there are no tables; start with --model scoreboard, tomasulo or speculative";
    }
    uint64_t cycle = 0;
    const char *problem = read_count(shell, operands, LATEST_ISSUE, &cycle);
    if (problem) {
        return problem;
    }
    CycleTables tables = cycle_tables_make(target->timing, target->process->image, cycle);
    if (*operands && tables.cycle && tables.cycle != cycle) {
        problem = arena_format(
            &shell->arena,
            "from here the tables reach from cycle %llu to %llu; step forwards or back for others",
            (unsigned long long)tables.earliest, (unsigned long long)tables.final);
    } else {
        cycle_tables_format(shell->out, &tables);
    }
    if (!problem && tables.cycle > tables.latest_issue && !process_has_ended(target->process)) {
        say(shell, "Instructions that have not run yet are left out.\n");
    }
    cycle_tables_free(&tables);
    return problem;
}

const char *show_caches(Shell *shell, const char *operands UNUSED) {
    const DebugTarget *target = debugger_target(shell->debugger);
    if (!target->timing) {
        return "there are no caches; start with an option such as --dcache 1K:16:2";
    }
    timing_format_caches(shell->out, target->timing, target->process->image);
    return NULL;
}

// ---- info ----

static const char *show_history(Shell *shell, const char *operands UNUSED) {
    Timeline timeline = debugger_timeline(shell->debugger);
    say(shell, "At instruction %llu of %llu so far, kept in %zu checkpoints and %zu KiB.\n",
        (unsigned long long)timeline.now, (unsigned long long)timeline.furthest,
        timeline.checkpoints, timeline.bytes >> 10);
    return NULL;
}

static const char *show_findings(Shell *shell, const char *operands UNUSED) {
    const DebugTarget *target = debugger_target(shell->debugger);
    if (!target->findings) {
        return "nothing is being checked; start with --check";
    }
    diagnostics_format(shell->out, target->findings, target->sources, shell->colour);
    say(shell, "%s", target->findings->list.count ? "" : "The checker has found nothing so far.\n");
    return NULL;
}

static const struct {
    const char *name;
    Action *action;
} TOPICS[] = {{"breakpoints", show_breakpoints}, {"watchpoints", show_breakpoints},
              {"registers", show_registers},     {"displays", add_display},
              {"history", show_history},         {"frame", show_stack},
              {"findings", show_findings},       {"symbols", show_symbols}};

const char *information_topic(size_t index) {
    return index < COUNT_OF(TOPICS) ? TOPICS[index].name : NULL;
}

const char *show_information(Shell *shell, const char *operands) {
    size_t length = strcspn(operands, " \t");
    const char *known = "the topics are";
    for (size_t i = 0; i < COUNT_OF(TOPICS); i++) {
        if (strncmp(TOPICS[i].name, operands, length) == 0) {
            return TOPICS[i].action(shell, operands + length + strspn(operands + length, " \t"));
        }
        known = arena_format(&shell->arena, "%s%s %s", known, i ? "," : "", TOPICS[i].name);
    }
    return known;
}
