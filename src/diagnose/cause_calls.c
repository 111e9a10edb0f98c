// Traces mistakes in calling and returning: a $ra that is not the caller's, and a $sp that is not
// put back.

#include "diagnose/cause.h"

static uint32_t call_length(const Cause *cause) {
    return cause->process->machine->delay_slots ? 8 : 4;
}

static Instruction instruction_at(const Cause *cause, uint32_t address) {
    return instruction_decode(machine_word(cause->process->machine, address), address);
}

// Where the call that is running `event` saved its $ra. Sets `is_known` if the whole call is in
// view.
static const Event *find_saved_return_address(const Trail *trail, const Event *event,
                                              bool *is_known) {
    *is_known = true;
    for (const Event *save = event; save > trail->events.items;) {
        if ((--save)->depth < event->depth) {
            return NULL;
        }
        if (save->depth == event->depth && save->instruction.operation == OP_SW &&
            save->instruction.rt == REGISTER_RA) {
            return save;
        }
    }
    *is_known = trail->has_beginning;
    return NULL;
}

// ---- Returning twice to one call ----
//
//     main:   jal  sum         $ra now points to the next line
//             move $s0, $v0
//             jr   $ra         so this goes there, again and again

static bool is_called(const Cause *cause, uint32_t address) {
    const Symbol *label = image_symbol_at(cause->image, address);
    const Section *section = image_section_at(cause->image, address);
    if (!label || label->value != address) {
        return false;
    }
    uint32_t call =
        instruction_encode(OP_JAL, (int32_t[MAX_OPERANDS]){(int32_t)(address & 0x0ffffffc)});
    for (uint32_t offset = 0; offset + 4 <= section->bytes.length; offset += 4) {
        if (section_word(cause->image, section, offset) == call) {
            return true;
        }
    }
    return false;
}

// Code that follows a jump, and has no label, can only be meant to run when a call returns.
static bool has_dead_code_after(const Cause *cause, const Event *jump) {
    uint32_t next = jump->instruction.address + call_length(cause);
    const Symbol *label = image_symbol_at(cause->image, next);
    return label && label->value != next && image_position(cause->image, next).line &&
           !image_is_built_in(cause->image, next);
}

static bool note_running_on(Cause *cause, const Event *event) {
    uint32_t next = event[1].instruction.address;
    if (next != event->instruction.address + 4 || event_is_call(event) || !is_called(cause, next)) {
        return false;
    }
    if (event->outcome == OUTCOME_SYSCALL && event->inputs[0] != 10) {
        ADD_CAUSE(cause, event,
                  "after this syscall %d, the program runs on into %s with no call. Is an exit or "
                  "a jr $ra missing?",
                  (int32_t)event->inputs[0], name_code(cause, next));
    } else {
        ADD_CAUSE(cause, event,
                  "after this line, the program runs on into %s with no call. Is an exit or a jr "
                  "$ra missing?",
                  name_code(cause, next));
    }
    return true;
}

// Looks after `since`, in the call that `last` belongs to, for a procedure entered with no call.
static bool note_entry_without_call(Cause *cause, const Event *since, const Event *last,
                                    bool may_be_jump) {
    enum { MOST_EXAMINED = 512 };
    size_t examined = 0;
    for (const Event *event = since + 1; event < last && examined < MOST_EXAMINED; event++) {
        if (event->depth != last->depth) {
            continue;
        }
        examined++;
        uint32_t target = event->instruction.immediate;
        if (may_be_jump && event->instruction.operation == OP_J &&
            (has_dead_code_after(cause, event) || is_called(cause, target))) {
            ADD_CAUSE(cause, event, "j does not set $ra. To call %s, use jal",
                      name_code(cause, target));
            return true;
        }
        if (note_running_on(cause, event)) {
            return true;
        }
    }
    return false;
}

void note_missing_return(Cause *cause, const Event *failure) {
    const Event *first = cause->trail.events.items + cause->trail.first_unbroken;
    const Event *since = failure;
    while (since > first && since->depth >= failure->depth) {
        since--;
    }
    if (!is_from_compiler(cause, failure)) {
        note_entry_without_call(cause, since, failure, false);
    }
}

static uint32_t place_of_return_address(const Trail *trail, const Event *jump) {
    const Event *writer = writer_of(trail, use_of(jump, REGISTER_RA));
    return writer && class_of(writer) == CLASS_LOAD ? writer->access.address : 0;
}

// The earlier return that has already used the $ra of this one, or NULL.
static const Event *find_first_return(const Cause *cause, const Event *jump) {
    const Trail *trail = &cause->trail;
    uint32_t target = jump->inputs[0];
    const Event *earlier = jump;
    do {
        if (earlier == trail->events.items + trail->first_unbroken ||
            (event_is_call(--earlier) && earlier->results[0] == target)) {
            return NULL;
        }
    } while (!event_is_return(earlier) || earlier->inputs[0] != target);
    // The calls of a recursion all return to one place, but each loads a $ra of its own.
    uint32_t place = place_of_return_address(trail, jump);
    Operation call = instruction_at(cause, target - call_length(cause)).operation;
    bool is_recursion = place && place != place_of_return_address(trail, earlier);
    return is_recursion || (call != OP_JAL && call != OP_JALR) ? NULL : earlier;
}

// Whether the procedure that made the call had put its own $ra on the stack.
static bool had_saved_return_address(const Trail *trail, const Event *jump) {
    const Event *call = writer_of(trail, use_of(jump, REGISTER_RA));
    bool is_known = false;
    return call && event_is_call(call) && find_saved_return_address(trail, call, &is_known);
}

static void explain_repeated_return(Cause *cause, const Event *earlier, const Event *jump) {
    uint32_t target = jump->inputs[0];
    uint32_t line = image_position(cause->image, target).line;
    if (note_entry_without_call(cause, earlier, jump, true)) {
        ADD_CAUSE(cause, jump, "so this jr $ra goes back to line %u again, after an earlier call",
                  line);
        return;
    }
    ADD_CAUSE(cause, jump, "this jr $ra goes back to line %u again, and not to the caller", line);
    add_cause(cause, target - call_length(cause), "this call overwrote $ra. %s",
              had_saved_return_address(&cause->trail, jump)
                  ? "It was saved on the stack, so load it again before jr $ra"
                  : "Save $ra on the stack before the call, and load it again before jr $ra");
}

bool note_repeated_return(Cause *cause) {
    enum { MOST_EXAMINED = 64 };
    const Event *first = cause->trail.events.items + cause->trail.first_unbroken;
    size_t examined = 0;
    for (const Event *jump = array_last(&cause->trail.events);
         jump > first && examined < MOST_EXAMINED; jump--) {
        const Event *earlier = event_is_return(jump) && !is_from_compiler(cause, jump)
                                   ? find_first_return(cause, jump)
                                   : NULL;
        if (earlier) {
            explain_repeated_return(cause, earlier, jump);
            return true;
        }
        examined += event_is_return(jump);
    }
    return false;
}

// ---- A frame that is not popped ----

// An instruction in a delay slot still belongs to the jump.
static uint32_t stack_pointer_after(const Cause *cause, const Event *jump) {
    const Event *last = array_last(&cause->trail.events);
    const Event *after = jump + call_length(cause) / 4;
    return (after < last ? after : last)->stack_pointer;
}

// Finds the first call after `since` that came back with $sp moved that way: up if `direction` is
// positive, and down if it is negative.
bool note_unbalanced_return(Cause *cause, const Event *since, int direction) {
    const Event *end = array_last(&cause->trail.events);
    Array(const Event *) calls = {0};
    bool is_found = false;
    for (const Event *event = since; event < end && !is_found; event++) {
        if (event_is_call(event)) {
            array_push(&calls, event);
        } else if (event_is_return(event) && calls.count) {
            const Event *call = calls.items[--calls.count];
            int64_t moved =
                (int64_t)stack_pointer_after(cause, event) - stack_pointer_after(cause, call);
            is_found = event->inputs[0] == call->results[0] && moved * direction > 0;
            if (is_found) {
                ADD_CAUSE(
                    cause, event,
                    "%s returns here with $sp %s %s than at its call. Pop exactly what it pushed",
                    name_code(cause, call_target(call)),
                    size_text(cause, (uint32_t)(moved < 0 ? -moved : moved)),
                    moved < 0 ? "lower" : "higher");
            }
        }
    }
    array_free(&calls);
    return is_found;
}

// ---- A $ra that is no address of code ----

static void note_moved_stack(Cause *cause, const Event *save, const Event *load) {
    int32_t moved = (int32_t)(load->stack_pointer - save->stack_pointer);
    ADD_CAUSE(cause, load,
              "this loads $ra from the wrong place: $sp is %s %s than when line %u saved $ra",
              size_text(cause, moved < 0 ? -(uint32_t)moved : (uint32_t)moved),
              moved < 0 ? "lower" : "higher", event_line(cause, save));
    if (note_unbalanced_return(cause, save, moved < 0 ? -1 : 1)) {
        return;
    }
    for (const Event *event = load; --event > save;) {
        if (event->depth == load->depth && event_writes(event, REGISTER_SP) &&
            (event->results[0] < event->stack_pointer) == (moved < 0)) {
            ADD_CAUSE(cause, event,
                      "$sp last moved %s here. Each push needs a pop of the same size",
                      moved < 0 ? "down" : "up");
            return;
        }
    }
}

static void trace_loaded_return_address(Cause *cause, const Event *load) {
    const Trail *trail = &cause->trail;
    bool is_known = false;
    const Event *save = find_saved_return_address(trail, load, &is_known);
    const Event *store = latest_store(trail, load, load->access);
    int32_t offset = (int32_t)load->instruction.immediate;
    if (!save) {
        cause->wants_longer_trail = !is_known;
        if (is_known) {
            ADD_CAUSE(
                cause, load,
                "this loads $ra, but the procedure never saved it. Put sw $ra, %d(%s) at its start",
                offset, register_name(load->instruction.rs));
        }
    } else if (save->access.address == load->access.address) {
        if (store > save) {
            ADD_CAUSE(cause, store, "this stored over the $ra that line %u had saved at %s",
                      event_line(cause, save), name_value(cause, save->access.address));
        }
    } else if (save->stack_pointer == load->stack_pointer &&
               save->instruction.rs == load->instruction.rs) {
        const char *base = register_name(load->instruction.rs);
        ADD_CAUSE(cause, load, "this loads $ra from %d(%s)", offset, base);
        ADD_CAUSE(cause, save, "but it was saved at %d(%s). Use the same offset in both",
                  (int32_t)save->instruction.immediate, base);
    } else if (save->stack_pointer != load->stack_pointer) {
        note_moved_stack(cause, save, load);
    }
}

void trace_bad_return(Cause *cause, const Event *jump) {
    Use address = use_of(jump, REGISTER_RA);
    const Event *writer = writer_of(&cause->trail, address);
    if (writer && writer->instruction.operation == OP_LW) {
        trace_loaded_return_address(cause, writer);
    }
    if (cause->notes.count == 0) {
        note_origin(cause, address);
    }
}
