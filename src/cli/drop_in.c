// What the two drop-ins share: running, exit statuses, and the pieces of their listings.

#include "cli/drop_in.h"

// MIPS leaves it open what a taken branch does in another's delay slot. SPIM and MARS both run the
// second one's slot, and then go where the first one leads.
typedef struct {
    Observer observer;
    uint32_t slot; // Of the latest step, if that was a taken branch. Else 0.
} BranchWatcher;

static void watch_branches(Observer *observer, Machine *machine, const Step *step) {
    BranchWatcher *watcher = (BranchWatcher *)observer;
    bool is_taken = step->outcome == OUTCOME_TAKEN || step->outcome == OUTCOME_INDIRECT;
    machine->stop_requested |= is_taken && watcher->slot;
    watcher->slot = is_taken ? step->decoded->instruction.address + 4 : 0;
}

void drop_in_run(Run *run) {
    Processor *processor = &run->session.machine->processor;
    BranchWatcher watcher = {.observer.after_step = watch_branches};
    if (run->session.machine->delay_slots) {
        machine_add_observer(run->session.machine, &watcher.observer);
    }
    while (run_to_stop(run) == PROCESS_PAUSED && watcher.slot && !run->interruption) {
        processor->next_pc = processor->pc;
        processor->pc = watcher.slot;
    }
    machine_remove_observer(run->session.machine, &watcher.observer);
}

int drop_in_status(const Run *run, int on_error) {
    enum { STATUS_INTERRUPTED = 130 };
    if (run->host.output_failed) {
        return STATUS_FAILED;
    }
    if (run->interruption) {
        return STATUS_INTERRUPTED;
    }
    const SystemState *state = &run->session.process.state;
    return state->status == PROCESS_EXITED ? state->exit_status : on_error;
}

void format_hilo_explanation(Buffer *out, Run *run) {
    Diagnostics diagnostics = {0};
    process_explain(&run->session.process, &diagnostics);
    diagnostics_format(out, &diagnostics, &run->program.sources, false);
    diagnostics_free(&diagnostics);
}

bool asks_for_help(int argc, char **argv) {
    return argc > 1 && strcmp(argv[1], "--help") == 0;
}

void disassemble_in_style(Buffer *out, const DisassemblyStyle *style, uint32_t word,
                          uint32_t address) {
    Operation operation = operation_of(word);
    if (operation == OP_INVALID) {
        disassemble(out, word, address, NULL);
        return;
    }
    buffer_append_text(out, INSTRUCTION_FORMS[operation].mnemonic);
    const char *separator = " ";
    for (unsigned i = 0; i < operand_count(operation); i++) {
        Operand operand = INSTRUCTION_FORMS[operation].operands[i];
        int32_t value = operand_value(operand, word);
        Notation notation = OPERAND_FORMS[operand].notation;
        if (OPERAND_FORMS[operand].optional && value == operand_default(operand)) {
            continue;
        }
        if (notation == NOTATION_BASE) {
            buffer_format(out, "($%d)", value);
        } else if (notation == NOTATION_REGISTER || notation == NOTATION_COPROCESSOR) {
            buffer_format(out, "%s$%d", separator, value);
        } else if (notation == NOTATION_SINGLE || notation == NOTATION_DOUBLE) {
            buffer_format(out, "%s$f%d", separator, value);
        } else {
            buffer_append_text(out, separator);
            style->format_number(out, operand, value, address);
        }
        separator = style->separator;
    }
}

bool begins_source_line(const Object *image, uint32_t address) {
    Position here = image_position(image, address);
    Position before = image_position(image, address - 4);
    return here.line && (here.line != before.line || here.file != before.file);
}

void pad_to_column(Buffer *out, size_t line_start, size_t column) {
    size_t width = out->length - line_start;
    buffer_append_repeated(out, ' ', width < column ? column - width : 0);
}
