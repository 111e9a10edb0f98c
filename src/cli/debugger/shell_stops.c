// What the user sees when the program stops:
//
//     changed $t0: 3 -> 4, $t1: 6 -> 10
//     Breakpoint 1, sum.s:9 in main, after 22 instructions
//         9 | store:  sw $t1, total
//          => 0x00400034  3c011001  lui $at, 0x1001
//             0x00400038  ac290000  sw $t1, 0($at)

#include "cli/debugger/shell_parts.h"
#include "hilo/trace.h"

void say_where(Shell *shell, uint32_t address) {
    Position position = debugger_position(shell->debugger, address);
    if (position.file) {
        column_position(shell->out, position, 0);
    } else {
        format_address(shell->out, shell_process(shell)->image, address);
    }
}

static void say_time(Shell *shell, uint64_t time) {
    say(shell, "after %llu instruction%s", (unsigned long long)time, time == 1 ? "" : "s");
}

void show_source_line(Shell *shell, Position position, bool is_current) {
    enum { WIDEST = 200 };
    Slice text =
        sources_line(debugger_target(shell->debugger)->sources, position.file, position.line);
    say(shell, "%5u %c%s", position.line, is_current ? '>' : '|', text.length ? " " : "");
    buffer_append_printable(shell->out,
                            (Slice){text.start, text.length < WIDEST ? text.length : WIDEST});
    say(shell, "\n");
}

static void show_line_at(Shell *shell, uint32_t address) {
    Position position = image_position(shell_process(shell)->image, address);
    Sources *sources = debugger_target(shell->debugger)->sources;
    if (position.file && sources_line(sources, position.file, position.line).length) {
        show_source_line(shell, position, false);
    }
}

void show_instruction(Shell *shell, uint32_t address) {
    const Process *process = shell_process(shell);
    uint64_t word = 0;
    say(shell, "     ");
    say_styled(shell, "1;32", address == shell_pc(shell) ? "=>" : "  ");
    if (!machine_read(process->machine, address, 4, &word) &&
        !image_section_at(process->image, address)) {
        say(shell, " 0x%08x  (there is no memory here)\n", address);
        return;
    }
    word = traced_word(process, address);
    say(shell, " 0x%08x  %08x  ", address, (uint32_t)word);
    format_instruction(shell->out, process->image, word, address);
    say(shell, "\n");
}

static void show_expansion(Shell *shell) {
    enum { BEFORE = 3 * 4, IN_ALL = 8 * 4 };
    uint32_t pc = shell_pc(shell);
    Access extent = debugger_line_extent(shell->debugger, pc);
    uint32_t start =
        extent.size > IN_ALL && pc - extent.address > BEFORE ? pc - extent.address - BEFORE : 0;
    for (uint32_t offset = start; offset < extent.size && offset < start + IN_ALL; offset += 4) {
        show_instruction(shell, extent.address + offset);
    }
    if (start + IN_ALL < extent.size) {
        say(shell, "        ...\n");
    }
}

void show_present(Shell *shell, const char *cause) {
    const Symbol *procedure = debugger_procedure(shell->debugger);
    say_styled(shell, "1", cause);
    say_where(shell, shell_pc(shell));
    if (procedure) {
        say(shell, " in ");
        column_text(shell->out, procedure->name, 0);
    }
    say(shell, ", ");
    say_time(shell, debugger_timeline(shell->debugger).now);
    say(shell, "\n");
    show_line_at(shell, shell_pc(shell));
    show_expansion(shell);
    show_displays(shell);
    shell->listed.file = NULL;
}

// ---- What happened on the way ----

// A round double such as 1.5 has a low half of zero, so only the odd register may have changed.
static void add_double_reading(Shell *shell, Buffer *out, Change change) {
    if (change.place.kind == PLACE_REGISTER && change.place.type == TYPE_FLOAT &&
        change.place.number % 2 == 1) {
        Place pair = {PLACE_REGISTER, change.place.number - 1, .type = TYPE_DOUBLE};
        TypedValue value = {0};
        debugger_read(shell->debugger, pair, &value);
        buffer_format(out, " (so %s.d is ", place_name(pair));
        format_value(out, shell->debugger, value, 0);
        buffer_append_byte(out, ')');
    }
}

static void show_changes(Shell *shell) {
    enum { MOST_SHOWN = 12, WIDTH = 78 };
    Changes changes = {0};
    bool is_complete = debugger_changes(shell->debugger, &changes, MOST_SHOWN);
    Buffer item = {0};
    for (size_t i = 0, column = 0; i < changes.count; i++) {
        item.length = 0;
        format_change(&item, shell->debugger, changes.items[i]);
        add_double_reading(shell, &item, changes.items[i]);
        bool wraps = i > 0 && column + item.length > WIDTH;
        if (i == 0) {
            say_styled(shell, "36", "changed ");
        } else {
            say(shell, wraps ? ",\n        " : ", ");
        }
        buffer_append(shell->out, item.bytes, item.length);
        if (wraps) {
            column = 0;
        }
        column += item.length + strlen(", ");
    }
    buffer_free(&item);
    say(shell, "%s", changes.count == 0 ? "" : is_complete ? "\n" : ", and more\n");
    array_free(&changes);
}

static void show_writer(Shell *shell, Place place, const Writer *writer) {
    if (writer->kind == WRITER_NOBODY) {
        say(shell, "Nothing has written ");
        format_place(shell->out, shell->debugger, place);
        say(shell, " since the program was loaded.\n");
        return;
    }
    format_change(shell->out, shell->debugger, (Change){place, writer->before, writer->after});
    if (writer->kind == WRITER_USER) {
        say(shell, ", set by you ");
    } else {
        say(shell, ", written by ");
        say_where(shell, writer->address);
        say(shell, " ");
    }
    say_time(shell, writer->time);
    say(shell, "\n");
    if (writer->kind == WRITER_INSTRUCTION) {
        show_line_at(shell, writer->address);
    }
}

void shell_show_watchpoint(Shell *shell, const StopEvent *stop, Buffer *out) {
    shell->out = out;
    const Breakpoint *watchpoint = NULL;
    for (size_t i = 0; (watchpoint = debugger_breakpoint(shell->debugger, i)); i++) {
        if (watchpoint->number == stop->breakpoint) {
            say_styled(shell, "1",
                       arena_format(&shell->arena, "Watchpoint %u, ", stop->breakpoint));
            show_writer(shell, watchpoint->place, &stop->writer);
        }
    }
}

static void show_ending(Shell *shell) {
    const Process *process = shell_process(shell);
    if (process->state.status == PROCESS_EXITED) {
        say(shell, "The program exited with status %d, ", process->state.exit_status);
        say_time(shell, debugger_timeline(shell->debugger).now);
        say(shell, ". You can go back, or run it again.\n");
        return;
    }
    show_present(shell, "Stopped at ");
}

static const char *cause_of(Shell *shell, const StopEvent *stop) {
    switch (stop->reason) {
    case REASON_BREAKPOINT:
        return arena_format(&shell->arena, "Breakpoint %u, ", stop->breakpoint);
    case REASON_FINDING:
        return "Stopped just after it, at ";
    case REASON_BEGINNING:
        return "At the beginning, ";
    case REASON_INTERRUPTED:
        return "Interrupted at ";
    default:
        return "";
    }
}

void show_stop(Shell *shell, const StopEvent *stop) {
    if (shell->motion.kind == MOTION_WHO && stop->reason == REASON_ARRIVED) {
        show_writer(shell, shell->motion.place, &stop->writer);
        return;
    }
    if (stop->reason != REASON_ENDED || shell_process(shell)->state.status != PROCESS_EXITED) {
        show_changes(shell);
    }
    debugger_format_trouble(shell->out, shell->debugger, stop, shell->colour);
    if (stop->reason == REASON_ENDED) {
        show_ending(shell);
        return;
    }
    if (stop->problem) {
        say(shell, "The condition of %u cannot be worked out: %s\n", stop->breakpoint,
            stop->problem);
    }
    if (stop->reason == REASON_WATCHPOINT) {
        shell_show_watchpoint(shell, stop, shell->out);
    }
    if (stop->was_unwound) {
        say(shell, "The procedure did not return: the program jumped out of it\n");
    } else if (stop->reason == REASON_ARRIVED && shell->motion.kind == MOTION_FINISH) {
        say(shell, "Returned with ");
        print_value(shell, "$v0");
    }
    show_present(shell, cause_of(shell, stop));
}
