// The frames of the calls in progress. Hand-written code has no unwind data, so the calls and their
// saved registers come from a log of what ran (call_log.c). After
//
//     main:  jal f            # with $sp = 0x7ffffff0
//     f:     subu $sp, $sp, 8
//            sw $ra, 4($sp)
//
// f's frame reaches from the present $sp, 0x7fffffe8, up to the $sp that f was called with. The log
// says that this call stored $ra at 0x7fffffec, so that word is named until something changes it.

#include "debug/debugger.h"
#include "hilo/diagnose.h"

// A procedure may keep $a0 to $a3 in the four words above its frame.
enum { ARGUMENT_SLOTS = 16 };

// The log, whatever the machine has been set to stop for.
static const CallLog *present_log(Debugger *debugger) {
    Inserted inserted = suspend_inserted(debugger);
    const CallLog *log = call_log_now(&debugger->call_logs, &debugger->history);
    restore_inserted(debugger, &inserted);
    return log;
}

// The machine's own chain is quicker to ask, but it forgets the middle of a deep recursion.
bool find_present_call(Debugger *debugger, Call *call) {
    uint32_t depth = call_depth(debugger->machine);
    if (depth == 0) {
        return false;
    }
    *call = debugger->machine->processor.chain.calls[call_slot(depth - 1)];
    if (call->depth != depth - 1) {
        *call = call_log_at(present_log(debugger), depth)->call;
    }
    return true;
}

// A compiler's tail calls are not calls to the machine, but its functions say where they lie.
static const Symbol *procedure_of(const Object *image, uint32_t called, uint32_t address) {
    const Symbol *around = image_symbol_at(image, address);
    if (around && around->type == SYMBOL_FUNCTION) {
        return around;
    }
    return image_symbol_at(image, procedure_behind(image, called, address));
}

const Symbol *debugger_procedure(Debugger *debugger) {
    const Object *image = debugger->target.process->image;
    Call call = {.procedure = image->entry};
    find_present_call(debugger, &call);
    return procedure_of(image, call.procedure, debugger->machine->processor.pc);
}

uint32_t debugger_call_site(Debugger *debugger) {
    Call call = {0};
    find_present_call(debugger, &call);
    return call.site;
}

// ---- Saved registers ----

static bool is_save(Debugger *debugger, const StackFrame *frame, StackStore store) {
    bool is_compiled = frame->procedure && frame->procedure->type == SYMBOL_FUNCTION;
    bool is_result = store.number == REGISTER_V0 || store.number == REGISTER_V1;
    // A compiler's locals pass through $v0 and $v1, and an assembler's constants through $at.
    if (store.number <= REGISTER_AT || (is_result && is_compiled)) {
        return false;
    }
    return store.address >= frame->bottom &&
           store.address < (uint64_t)frame->top + ARGUMENT_SLOTS && store.address % 4 == 0 &&
           machine_peek_data(debugger->machine, store.address) == store.value;
}

static void add_saved_registers(Debugger *debugger, StackFrame *frame, const Activation *call) {
    for (size_t i = call->stores.count; i-- > 0;) {
        StackStore store = call->stores.items[i];
        if (is_save(debugger, frame, store)) {
            array_push(&debugger->saved_registers, (SavedRegister){store.number, store.address});
            frame->saved_count++;
        }
    }
}

// ---- Frames ----

static Call first_call(const Debugger *debugger) {
    const Processor *first = &debugger->history.checkpoints.items[0]->processor;
    return (Call){.procedure = debugger->target.process->image->entry,
                  .stack_pointer = first->registers[REGISTER_SP]};
}

// The calls that the startup routine made before the history began are only in the machine's chain.
static Call call_at(const Debugger *debugger, const CallLog *log, uint32_t depth) {
    if (depth == 0) {
        return first_call(debugger);
    }
    if (depth <= log->lowest && depth <= OUTER_CALLS) {
        return debugger->machine->processor.chain.calls[depth - 1];
    }
    return call_log_at(log, depth)->call;
}

static bool is_c_main(const Process *process, const Symbol *procedure) {
    return process_has_own_runtime(process) && procedure && strcmp(procedure->name, "main") == 0;
}

static void add_frames(Debugger *debugger, const CallLog *log, StackFrames *frames) {
    const Object *image = debugger->target.process->image;
    uint32_t address = debugger->machine->processor.pc;
    uint32_t bottom = debugger->machine->processor.registers[REGISTER_SP];
    for (uint32_t depth = call_depth(debugger->machine), skipped = 0;; depth--, skipped = 0) {
        if (!call_log_at(log, depth)) {
            skipped = depth - (OUTER_CALLS - 1);
            depth = OUTER_CALLS - 1;
            const Call *next = &debugger->machine->processor.chain.calls[depth];
            address = next->site;
            bottom = next->stack_pointer;
        }
        Call call = call_at(debugger, log, depth);
        StackFrame frame = {.frame = {call.procedure, address, call.stack_pointer, skipped},
                            .procedure = procedure_of(image, call.procedure, address),
                            .bottom = least(bottom, call.stack_pointer),
                            .top = call.stack_pointer};
        add_saved_registers(debugger, &frame, call_log_at(log, depth));
        array_push(frames, frame);
        address = call.site;
        bottom = frame.top;
        // What is left is startup code: hilo's, or the C library's.
        if (depth == 0 || (depth == 1 && image_is_built_in(image, address)) ||
            is_c_main(debugger->target.process, frame.procedure)) {
            return;
        }
    }
}

void debugger_frames(Debugger *debugger, StackFrames *frames) {
    size_t first = frames->count;
    debugger->saved_registers.count = 0;
    array_reserve(&debugger->saved_registers, 1);
    add_frames(debugger, present_log(debugger), frames);
    const SavedRegister *saved = debugger->saved_registers.items; // It has now stopped growing.
    for (size_t i = first; i < frames->count; i++) {
        frames->items[i].saved = saved;
        saved += frames->items[i].saved_count;
    }
}
