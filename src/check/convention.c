// The findings at a return: `callee-saved`, `stack` and `return-address`.

#include "check/checker.h"

const char *procedure_text(Checker *checker, const Activation *call) {
    return image_symbol_at(checker->image, call->procedure) || call->site
               ? name_text(checker, call->procedure)
               : "the program";
}

// A procedure that has made a frame loads its saved registers just before it pops that frame.
static void note_pop(Checker *checker, Register number) {
    enum { NEARBY = 16 * 4 };
    uint32_t pop = checker->state.writers[REGISTER_SP];
    uint32_t writer = checker->state.writers[number];
    uint32_t jump = checker->state.transfer.site;
    if (jump - pop < NEARBY &&
        !(code_at(checker, writer).class == CLASS_LOAD && jump - writer < NEARBY)) {
        note_line(checker, pop, "the frame is popped here, but %s has not been loaded from it",
                  register_name(number));
    }
}

void report_saved_registers(Checker *checker, const Activation *call, RegisterSet changed) {
    const uint32_t *writers = checker->state.writers;
    if (!begin_finding(checker, FINDING_CALLEE_SAVED, checker->state.transfer.site)) {
        return;
    }
    RegisterList list = {0};
    while (changed) {
        list_register(&list, take_register(&changed));
    }
    const char *names = registers_text(checker, &list);
    describe_finding(
        checker, "%s returns without restoring %s, changed at %s%s", procedure_text(checker, call),
        names, line_text(checker, writers[list.items[0]]),
        writers[list.items[0]] == writers[list.items[list.count - 1]] ? "" : " and elsewhere");
    for (unsigned i = 0; i < list.count; i++) {
        Register number = list.items[i];
        note_line(checker, writers[number], "%s was 0x%08x at the call, and became 0x%08x here",
                  register_name(number), value_at_call(call, number),
                  register_value(checker, number));
    }
    note_pop(checker, list.items[0]);
    finish_finding(checker, arena_format(&checker->words,
                                         "callers rely on %s: save to the stack on entry, and load "
                                         "from the same place before every return",
                                         names));
}

void report_stack_pointer(Checker *checker, Activation *call) {
    if (!begin_finding(checker, FINDING_STACK, checker->state.transfer.site)) {
        return;
    }
    uint32_t before = call->registers[REGISTER_SP];
    uint32_t now = checker->state.stack_pointer;
    uint32_t writer = checker->state.writers[REGISTER_SP];
    describe_finding(checker, "%s returns with $sp %s %s than at the call; it last moved at %s",
                     procedure_text(checker, call),
                     bytes_text(checker, now < before ? before - now : now - before),
                     now < before ? "lower" : "higher", line_text(checker, writer));
    note_line(checker, writer, "$sp was 0x%08x at the call, and became 0x%08x here", before, now);
    call->has_stack_finding = true;
    if (call > checker->calls.items) {
        call[-1].has_stack_finding = true;
    }
    finish_finding(checker, "on every path to a return, add back to $sp just what was subtracted");
}

void report_return_address(Checker *checker, const Activation *call) {
    const Transfer *transfer = &checker->state.transfer;
    if (!begin_finding(checker, FINDING_RETURN_ADDRESS, transfer->site)) {
        return;
    }
    uint32_t writer = checker->state.writers[REGISTER_RA];
    Decoded written_by = code_at(checker, writer);
    describe_finding(checker, "%s returns to %s, not to its caller, because $ra was changed at %s",
                     procedure_text(checker, call), line_text(checker, transfer->target),
                     line_text(checker, writer));
    note_line(checker, writer,
              is_link(&written_by) ? "this call overwrote $ra" : "$ra was set here");
    note_pop(checker, REGISTER_RA);
    note_line(checker, call->site, "it should have gone back to just after this call");
    derail(checker);
    finish_finding(
        checker, written_by.class == CLASS_LOAD
                     ? "load $ra from where it was saved, and check that $sp is the same as then "
                       "and that nothing has overwritten it"
                     : "a procedure that changes $ra, as every jal does, must save it on the stack "
                       "first and load it again before jr $ra");
}
