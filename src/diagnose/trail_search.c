// Follows a value back along a trail. Suppose that the last of these instructions fails:
//
//     1   lw   $t0, values      writes $t0
//     2   sw   $t0, 4($sp)      stores it
//     3   jal  sort
//     4   lw   $t1, 4($sp)      loads it again
//     5   move $a0, $t1         moves it
//     6   lw   $t2, 0($a0)      uses it as an address
//
// The writer of $a0 is line 5, which only copies. So do lines 4 and 2. The origin is line 1.

#include "diagnose/trail.h"

// ---- One event ----

static int place_in(const uint8_t *list, Register number) {
    for (int i = 0; list[i]; i++) {
        if (list[i] == number) {
            return i;
        }
    }
    return -1;
}

bool event_reads(const Event *event, Register number) {
    return place_in(event->registers.reads, number) >= 0;
}

bool event_writes(const Event *event, Register number) {
    return place_in(event->registers.writes, number) >= 0;
}

Use use_of(const Event *event, Register number) {
    unsigned place = place_in(event->registers.reads, number);
    return (Use){event, number, place < INPUTS_KEPT ? event->inputs[place] : 0};
}

uint32_t result_in(const Event *event, Register number) {
    unsigned place = place_in(event->registers.writes, number);
    return place < RESULTS_KEPT ? event->results[place] : 0;
}

bool event_is_call(const Event *event) {
    return (event->outcome == OUTCOME_TAKEN || event->outcome == OUTCOME_INDIRECT) &&
           event->registers.writes[0] != REGISTER_ZERO;
}

bool event_is_return(const Event *event) {
    return event->instruction.operation == OP_JR && event->instruction.rs == REGISTER_RA;
}

bool adds_immediate(const Event *event) {
    return event->instruction.operation == OP_ADDI || event->instruction.operation == OP_ADDIU;
}

bool adds_registers(const Event *event) {
    Operation operation = event->instruction.operation;
    return operation == OP_ADD || operation == OP_ADDU || operation == OP_SUB ||
           operation == OP_SUBU;
}

Register copied_register(const Event *event) {
    Instruction instruction = event->instruction;
    Operation operation = instruction.operation;
    bool has_one_input = event->registers.reads[0] && !event->registers.reads[1];
    bool is_copy = adds_immediate(event) || operation == OP_ORI
                       ? instruction.immediate == 0 && instruction.rs != REGISTER_AT
                       : operation == OP_ADD || operation == OP_ADDU || operation == OP_OR;
    return is_copy && has_one_input ? event->registers.reads[0] : REGISTER_NONE;
}

// ---- Going back ----

const Event *latest_writer(const Trail *trail, const Event *before, Register number) {
    for (const Event *event = before; event > trail->events.items;) {
        if (event_writes(--event, number)) {
            return event;
        }
    }
    return NULL;
}

const Event *writer_of(const Trail *trail, Use use) {
    const Event *writer = use.number ? latest_writer(trail, use.event, use.number) : NULL;
    return writer && result_in(writer, use.number) == use.value ? writer : NULL;
}

// Where the trail is thinned, a later store to the same place may be missing.
const Event *latest_store(const Trail *trail, const Event *before, Access access) {
    for (const Event *event = before; event > trail->events.items;) {
        Access stored = (--event)->access;
        if (event->is_store && (access.address - stored.address < stored.size ||
                                stored.address - access.address < access.size)) {
            return event;
        }
    }
    return NULL;
}

const Event *earlier_run(const Trail *trail, const Event *event) {
    for (const Event *earlier = event; earlier > trail->events.items;) {
        if ((--earlier)->instruction.address == event->instruction.address) {
            return earlier;
        }
    }
    return NULL;
}

const Event *latest_call(const Trail *trail, const Event *before, uint32_t depth) {
    for (const Event *event = before; event > trail->events.items;) {
        if ((--event)->depth == depth && event_is_call(event)) {
            return event;
        }
    }
    return NULL;
}

// Whether rs holds $gp, or the upper half of an address.
static bool has_fixed_base(const Trail *trail, const Event *event) {
    Register base = event->instruction.rs;
    if (base == REGISTER_GP || base == REGISTER_ZERO) {
        return true;
    }
    const Event *writer = writer_of(trail, use_of(event, base));
    return writer && writer->instruction.operation == OP_LUI &&
           writer->instruction.address + 4 == event->instruction.address;
}

bool sets_constant(const Trail *trail, const Event *event) {
    if (adds_immediate(event) || event->instruction.operation == OP_ORI) {
        return has_fixed_base(trail, event);
    }
    return class_of(event) == CLASS_ALU && !event->registers.reads[0];
}

bool is_direct_load(const Trail *trail, const Event *event) {
    return class_of(event) == CLASS_LOAD && has_fixed_base(trail, event);
}

// The store that saved what this event loads from the stack.
static const Event *find_save(const Trail *trail, const Event *load) {
    Register base = load->instruction.rs;
    if (load->instruction.operation != OP_LW || (base != REGISTER_SP && base != REGISTER_FP)) {
        return NULL;
    }
    const Event *store = latest_store(trail, load, load->access);
    bool is_save = store && store->instruction.operation == OP_SW &&
                   use_of(store, store->instruction.rt).value == load->results[0];
    return is_save ? store : NULL;
}

Origin find_origin(const Trail *trail, Use use) {
    Origin origin = {use, writer_of(trail, use), NULL};
    while (origin.writer) {
        const Event *save = find_save(trail, origin.writer);
        Register source = copied_register(origin.writer);
        if (save && save->instruction.rt != REGISTER_ZERO) {
            origin.use = use_of(save, save->instruction.rt);
        } else if (source != REGISTER_NONE && source != REGISTER_GP) {
            if (!origin.move) {
                origin.move = origin.writer;
            }
            origin.use = use_of(origin.writer, source);
        } else {
            break;
        }
        origin.writer = writer_of(trail, origin.use);
    }
    return origin;
}
