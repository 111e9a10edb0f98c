// Works out the value on each wire in one cycle.
//
// The timing model says which instruction is in each stage, and which values it forwards. The
// machine has left a record of what each one read and loaded. All the rest is computed here as the
// hardware would, a stage at a time. In cycle 4 of this program, where $t0 was 0 before:
//
//     addiu $t0, $zero, 7     MEM   EX/MEM holds the result, 7
//     addu  $t1, $t0, $t0     EX    ID/EX holds 0 and 0, which ID read too early. ForwardA and
//                                   ForwardB are 10, so the ALU takes 7 and 7, and gives 14
//
// The single-cycle datapath is the same five steps, with one instruction in all of them.

#include "timing/datapath/cycle.h"

// The instruction in one stage, cut into its fields.
typedef struct {
    const TimedInstruction *timed; // NULL if there is none, or the drawing has no path for it.
    Signals signals;
    AluOperation operation;
    Register rs, rt, rd;
    uint32_t extended;
    bool extends_with_zeros;
    bool reads_rs, reads_rt;
} Fields;

static Fields fields_in(const Cycle *cycle, Stage stage) {
    const ChartRow *row = cycle->rows[stage];
    if (!row || !row->timed.number || cycle->datapath->stages[stage].kind == OCCUPANT_UNDRAWN) {
        return (Fields){0};
    }
    uint32_t word = row->timed.word;
    Operation operation = operation_of(word);
    Control control = control_for(operation);
    Signals signals = *control.signals;
    bool is_unsigned = operation_has_operand(operation, OPERAND_UNSIGNED);
    return (Fields){.timed = &row->timed,
                    .signals = signals,
                    .operation = control.operation,
                    .rs = operand_value(OPERAND_RS, word),
                    .rt = operand_value(OPERAND_RT, word),
                    .rd = operand_value(OPERAND_RD, word),
                    .extended =
                        operand_value(is_unsigned ? OPERAND_UNSIGNED : OPERAND_SIGNED, word),
                    .extends_with_zeros = is_unsigned,
                    .reads_rs = !signals.jump && control.operation != ALU_UPPER,
                    .reads_rt = signals.alu_src == 0 || signals.mem_write};
}

static void drive(const Cycle *cycle, WireName name, uint32_t value, bool is_used) {
    cycle->datapath->wires[name] = (Wire){value, true, is_used};
}

static void set_signal(const Cycle *cycle, WireName name, uint32_t value) {
    drive(cycle, name, value, value != 0 && value != DONT_CARE);
}

static bool is_pipelined(const Cycle *cycle) {
    return cycle->datapath->is_pipelined;
}

static Stage branch_stage(const Cycle *cycle) {
    return is_pipelined(cycle) ? cycle->datapath->config->branch_stage : STAGE_EX;
}

static bool is_stalled(const Cycle *cycle) {
    const ChartRow *row = cycle->rows[STAGE_ID];
    return is_pipelined(cycle) && row && cycle->tick + 1 < row->timed.starts[STAGE_EX];
}

// ---- Values that pass from stage to stage ----

// What the register file gives in `tick` to an instruction that needs the value `wanted`. It is an
// older value if an earlier instruction is still on its way to WB.
static Wire read_register(const Cycle *cycle, const Fields *reader, Register source,
                          uint32_t wanted, uint64_t tick) {
    for (size_t i = 0; is_pipelined(cycle) && source != REGISTER_ZERO; i++) {
        const TimedInstruction *writer = &cycle->chart->rows.items[i].timed;
        if (writer == reader->timed) {
            break;
        }
        if (writer->values.destination == source && writer->starts[STAGE_WB] > tick) {
            return (Wire){writer->values.overwritten, writer->values.knows_overwritten, false};
        }
    }
    return (Wire){wanted, true, true};
}

const Forward *forward_into(const TimedInstruction *timed, Register source, Stage stage) {
    for (unsigned i = 0; i < timed->forward_count; i++) {
        if (timed->forwards[i].value == source && timed->forwards[i].to == stage) {
            return &timed->forwards[i];
        }
    }
    return NULL;
}

static uint32_t alu_input_b(const Fields *fields) {
    return fields->signals.alu_src ? fields->extended : fields->timed->values.rt;
}

static uint32_t alu_result(const Fields *fields) {
    return alu_compute(fields->operation, fields->timed->values.rs, alu_input_b(fields));
}

static Register destination(const Fields *fields) {
    return fields->signals.reg_dst ? fields->rd : fields->rt;
}

// The machine keeps no record of what it loads into $zero.
static Wire loaded(const Fields *fields) {
    return (Wire){fields->timed->values.written, fields->rt != REGISTER_ZERO, true};
}

static uint32_t branch_target(const Fields *fields) {
    return fields->timed->address + 4 + (fields->extended << 2);
}

static bool is_taken(const Fields *fields) {
    bool wants_equal = operation_of(fields->timed->word) == OP_BEQ;
    return fields->signals.branch && (alu_result(fields) == 0) == wants_equal;
}

// ---- The stages ----

static void drive_fetch(const Cycle *cycle) {
    const ChartRow *row = cycle->rows[STAGE_IF];
    if (row) {
        drive(cycle, WIRE_PC, row->timed.address, true);
        drive(cycle, WIRE_PC_PLUS_4, row->timed.address + 4, true);
        drive(cycle, WIRE_INSTRUCTION, row->timed.word, true);
    }
}

static void drive_branch_adder(const Cycle *cycle, const Fields *fields) {
    if (fields->signals.branch) {
        drive(cycle, WIRE_BRANCH_BASE, fields->timed->address + 4, true);
        drive(cycle, WIRE_BRANCH_WORDS, fields->extended, true);
        drive(cycle, WIRE_BRANCH_BYTES, fields->extended << 2, true);
        drive(cycle, WIRE_BRANCH_TARGET, branch_target(fields), is_taken(fields));
    }
}

// A branch that is decided in ID compares its operands there, once they are ready.
static void drive_comparator(const Cycle *cycle, const Fields *fields) {
    const TimedInstruction *timed = fields->timed;
    if (forward_into(timed, fields->rs, STAGE_ID)) {
        drive(cycle, WIRE_MEM_TO_COMPARED_1, timed->values.rs, true);
    }
    if (forward_into(timed, fields->rt, STAGE_ID)) {
        drive(cycle, WIRE_MEM_TO_COMPARED_2, timed->values.rt, true);
    }
    drive(cycle, WIRE_COMPARED_1, timed->values.rs, true);
    drive(cycle, WIRE_COMPARED_2, timed->values.rt, true);
    set_signal(cycle, WIRE_EQUAL, timed->values.rs == timed->values.rt);
    drive_branch_adder(cycle, fields);
}

static void drive_decode(const Cycle *cycle, const Fields *fields) {
    enum { OPCODE_SHIFT = 26, IMMEDIATE_BITS = 0xffff };
    const TimedInstruction *timed = fields->timed;
    const Signals *signals = &fields->signals;
    Wire *wires = cycle->datapath->wires;
    drive(cycle, WIRE_OPCODE, timed->word >> OPCODE_SHIFT, true);
    drive(cycle, WIRE_ID_CONTROL, 0, !is_stalled(cycle));
    set_signal(cycle, WIRE_JUMP, signals->jump);
    if (signals->jump) {
        uint32_t low_bits = operand_value(OPERAND_JUMP, timed->word);
        drive(cycle, WIRE_JUMP_FIELD, low_bits >> 2, true);
        drive(cycle, WIRE_JUMP_TARGET, ((timed->address + 4) & 0xf0000000) | low_bits, true);
        return;
    }
    drive(cycle, WIRE_ID_PC_PLUS_4, timed->address + 4, signals->branch);
    drive(cycle, WIRE_RS, fields->rs, fields->reads_rs);
    drive(cycle, WIRE_RT, fields->rt, fields->reads_rt);
    wires[WIRE_READ_1] = read_register(cycle, fields, fields->rs, timed->values.rs, cycle->tick);
    wires[WIRE_READ_2] = read_register(cycle, fields, fields->rt, timed->values.rt, cycle->tick);
    wires[WIRE_READ_1].is_active &= fields->reads_rs;
    wires[WIRE_READ_2].is_active &= fields->reads_rt;
    drive(cycle, WIRE_IMMEDIATE, timed->word & IMMEDIATE_BITS, true);
    drive(cycle, WIRE_EXTENDED, fields->extended, signals->alu_src || signals->branch);
    drive(cycle, WIRE_NUMBERS, 0, true);
    cycle->datapath->extends_with_zeros = fields->extends_with_zeros;
    if (signals->branch && branch_stage(cycle) == STAGE_ID && !is_stalled(cycle)) {
        drive_comparator(cycle, fields);
    }
}

// One of the two multiplexors in front of the ALU: its inputs, and the signal that chooses.
typedef struct {
    WireName from_registers, from_mem, from_wb, signal;
} ForwardingMux;

static Wire choose_operand(const Cycle *cycle, const Fields *fields, ForwardingMux mux,
                           Register source, uint32_t wanted, bool is_needed) {
    enum { FROM_WB = 1, FROM_MEM = 2 };
    Wire *wires = cycle->datapath->wires;
    const Forward *forward = is_needed ? forward_into(fields->timed, source, STAGE_EX) : NULL;
    wires[mux.from_registers] =
        read_register(cycle, fields, source, wanted, fields->timed->read_tick);
    wires[mux.from_registers].is_active &= is_needed;
    if (!forward) {
        return wires[mux.from_registers];
    }
    bool is_from_mem = forward->from == STAGE_EX; // It names the stage before the latch.
    set_signal(cycle, mux.signal, is_from_mem ? FROM_MEM : FROM_WB);
    drive(cycle, is_from_mem ? mux.from_mem : mux.from_wb, wanted, true);
    return (Wire){wanted, true, true};
}

static void drive_alu(const Cycle *cycle, const Fields *fields) {
    static const ForwardingMux A = {WIRE_EX_READ_1, WIRE_MEM_TO_A, WIRE_WB_TO_A, WIRE_FORWARD_A};
    static const ForwardingMux B = {WIRE_EX_READ_2, WIRE_MEM_TO_B, WIRE_WB_TO_B, WIRE_FORWARD_B};
    enum { FUNCT_BITS = 0x3f };
    const TimedInstruction *timed = fields->timed;
    const Signals *signals = &fields->signals;
    Wire *wires = cycle->datapath->wires;
    Wire a = choose_operand(cycle, fields, A, fields->rs, timed->values.rs, fields->reads_rs);
    Wire b = choose_operand(cycle, fields, B, fields->rt, timed->values.rt, fields->reads_rt);
    wires[WIRE_ALU_A] = a;
    wires[WIRE_REGISTER_B] = (Wire){b.value, b.has_value, !signals->alu_src};
    wires[WIRE_EX_STORED] = (Wire){b.value, signals->mem_write && b.has_value, signals->mem_write};
    drive(cycle, WIRE_IMMEDIATE_B, fields->extended, signals->alu_src);
    drive(cycle, WIRE_ALU_B, signals->alu_src ? fields->extended : b.value, true);
    drive(cycle, WIRE_FUNCT, timed->word & FUNCT_BITS, signals->reg_dst == 1);
    set_signal(cycle, WIRE_ALU_CONTROL, fields->operation);
    uint32_t result = alu_compute(fields->operation, a.value, wires[WIRE_ALU_B].value);
    drive(cycle, WIRE_ALU_RESULT, result, !signals->branch);
    set_signal(cycle, WIRE_ZERO, result == 0);
}

static void drive_execute(const Cycle *cycle, const Fields *fields) {
    const Signals *signals = &fields->signals;
    drive(cycle, WIRE_EX_CONTROL, 0, true);
    set_signal(cycle, WIRE_REG_DST, signals->reg_dst);
    set_signal(cycle, WIRE_ALU_SRC, signals->alu_src);
    set_signal(cycle, WIRE_ALU_OP, signals->alu_op);
    set_signal(cycle, WIRE_EX_MEM_READ, signals->mem_read);
    set_signal(cycle, WIRE_FORWARD_A, 0);
    set_signal(cycle, WIRE_FORWARD_B, 0);
    if (signals->jump || (signals->branch && branch_stage(cycle) == STAGE_ID)) {
        return; // Its work was done in ID.
    }
    drive_alu(cycle, fields);
    drive_branch_adder(cycle, fields);
    if (signals->reg_write) {
        drive(cycle, WIRE_EX_RT, fields->rt, !signals->reg_dst);
        drive(cycle, WIRE_EX_RD, fields->rd, signals->reg_dst);
        drive(cycle, WIRE_EX_DESTINATION, destination(fields), true);
    }
}

static void drive_memory(const Cycle *cycle, const Fields *fields) {
    const Signals *signals = &fields->signals;
    drive(cycle, WIRE_MEM_CONTROL, 0, true);
    set_signal(cycle, WIRE_MEM_READ, signals->mem_read);
    set_signal(cycle, WIRE_MEM_WRITE, signals->mem_write);
    if (signals->branch && branch_stage(cycle) == STAGE_MEM) {
        drive(cycle, WIRE_MEM_BRANCH_TARGET, branch_target(fields), is_taken(fields));
    }
    if (signals->jump || signals->branch) {
        return;
    }
    drive(cycle, WIRE_ADDRESS, alu_result(fields), signals->mem_read || signals->mem_write);
    drive(cycle, WIRE_MEM_RESULT, alu_result(fields), signals->mem_to_reg == 0);
    if (signals->mem_read) {
        cycle->datapath->wires[WIRE_LOADED] = loaded(fields);
    }
    if (signals->mem_write) {
        drive(cycle, WIRE_STORED, fields->timed->values.rt, true);
    } else {
        drive(cycle, WIRE_MEM_DESTINATION, destination(fields), true);
    }
    if (forward_into(fields->timed, fields->rt, STAGE_MEM)) {
        drive(cycle, WIRE_WB_TO_STORED, fields->timed->values.rt, true);
    }
}

static void drive_write_back(const Cycle *cycle, const Fields *fields) {
    const Signals *signals = &fields->signals;
    Wire *wires = cycle->datapath->wires;
    set_signal(cycle, WIRE_MEM_TO_REG, signals->mem_to_reg);
    set_signal(cycle, WIRE_REG_WRITE, signals->reg_write);
    if (signals->reg_write) {
        if (signals->mem_read) {
            wires[WIRE_WB_LOADED] = loaded(fields);
        }
        drive(cycle, WIRE_WB_RESULT, alu_result(fields), !signals->mem_to_reg);
        drive(cycle, WIRE_WRITE_REGISTER, destination(fields), true);
        wires[WIRE_WRITE_DATA] = wires[signals->mem_to_reg ? WIRE_WB_LOADED : WIRE_WB_RESULT];
    }
}

// ---- The hazard unit, and the next PC ----

// A bubble is an instruction whose signals are all 0.
static void drive_bubbles(const Cycle *cycle) {
    static const struct {
        Stage stage;
        WireName signal;
    } CLEARED[] = {{STAGE_EX, WIRE_REG_DST},    {STAGE_EX, WIRE_ALU_SRC},
                   {STAGE_EX, WIRE_ALU_OP},     {STAGE_EX, WIRE_FORWARD_A},
                   {STAGE_EX, WIRE_FORWARD_B},  {STAGE_EX, WIRE_EX_MEM_READ},
                   {STAGE_MEM, WIRE_MEM_READ},  {STAGE_MEM, WIRE_MEM_WRITE},
                   {STAGE_WB, WIRE_MEM_TO_REG}, {STAGE_WB, WIRE_REG_WRITE}};
    for (size_t i = 0; i < COUNT_OF(CLEARED); i++) {
        if (!cycle->rows[CLEARED[i].stage]) {
            set_signal(cycle, CLEARED[i].signal, 0);
        }
    }
}

static bool is_flushing(const Cycle *cycle) {
    const ChartRow *row = cycle->rows[STAGE_IF];
    return row && !row->timed.number && row->timed.starts[STAGE_COUNT] == cycle->tick + 1;
}

static void drive_hazard_unit(const Cycle *cycle) {
    bool is_redirected = cycle->next_fetch != cycle->rows[STAGE_IF] && cycle->next_fetch;
    set_signal(cycle, WIRE_PC_WRITE, !is_stalled(cycle) || is_redirected);
    set_signal(cycle, WIRE_IF_ID_WRITE, !is_stalled(cycle));
    set_signal(cycle, WIRE_BUBBLE, is_stalled(cycle));
    set_signal(cycle, WIRE_IF_FLUSH, is_flushing(cycle));
}

// Whether something that is not drawn may choose the next PC, though no later fetch shows it yet.
static bool may_go_elsewhere(const Cycle *cycle) {
    const TimingConfig *config = cycle->datapath->config;
    bool guesses = config->predictor != PREDICT_NOT_TAKEN || config->target_buffer_entries ||
                   config->return_stack_entries;
    for (Stage stage = STAGE_IF; stage <= STAGE_MEM; stage++) {
        const ChartRow *row = cycle->rows[stage];
        Operation operation = row ? operation_of(row->timed.word) : OP_NOP;
        bool is_undrawn = cycle->datapath->stages[stage].kind == OCCUPANT_UNDRAWN;
        if (is_undrawn && !is_pipelined(cycle)) {
            return true;
        }
        if (operation_has_delay_slot(operation) &&
            ((guesses && is_pipelined(cycle)) || (is_undrawn && stage != STAGE_IF))) {
            return true;
        }
    }
    return false;
}

static void drive_next_pc(const Cycle *cycle) {
    Wire *wires = cycle->datapath->wires;
    WireName target =
        branch_stage(cycle) == STAGE_MEM ? WIRE_MEM_BRANCH_TARGET : WIRE_BRANCH_TARGET;
    WireName chosen = wires[target].is_active             ? target
                      : wires[WIRE_JUMP_TARGET].is_active ? WIRE_JUMP_TARGET
                                                          : WIRE_PC_PLUS_4;
    if (is_pipelined(cycle) && !wires[WIRE_PC_WRITE].value) {
        return;
    }
    // A predictor, an exception or an instruction with no path may overrule the multiplexor.
    const ChartRow *next = is_pipelined(cycle) ? cycle->next_fetch : NULL;
    if (next ? next->timed.address != wires[chosen].value : may_go_elsewhere(cycle)) {
        wires[target].is_active = wires[WIRE_JUMP_TARGET].is_active = false;
        wires[WIRE_NEXT_PC] = (Wire){next ? next->timed.address : 0, next != NULL, next != NULL};
        return;
    }
    wires[WIRE_NEXT_PC] = wires[chosen];
    wires[WIRE_SEQUENTIAL] = wires[WIRE_PC_PLUS_4];
    wires[WIRE_SEQUENTIAL].is_active &= chosen == WIRE_PC_PLUS_4;
    wires[WIRE_NO_JUMP] = wires[chosen == target ? target : WIRE_SEQUENTIAL];
    wires[WIRE_JUMP_TARGET].is_active = chosen == WIRE_JUMP_TARGET;
    // The pipeline has one multiplexor with three inputs, where the single-cycle datapath has two.
    bool jumps = chosen == WIRE_JUMP_TARGET && is_pipelined(cycle);
    set_signal(cycle, WIRE_PC_SRC, jumps ? 2 : chosen == target);
}

void drive_wires(const Cycle *cycle) {
    static void (*const STEPS[STAGE_COUNT])(const Cycle *, const Fields *) = {
        NULL, drive_decode, drive_execute, drive_memory, drive_write_back};
    drive_fetch(cycle);
    if (is_pipelined(cycle)) {
        drive_bubbles(cycle);
        drive_hazard_unit(cycle);
    }
    for (Stage stage = STAGE_ID; stage < STAGE_COUNT; stage++) {
        Fields fields = fields_in(cycle, stage);
        if (fields.timed) {
            STEPS[stage](cycle, &fields);
        }
        if (fields.timed && stage == branch_stage(cycle)) {
            set_signal(cycle, WIRE_BRANCH, fields.signals.branch);
            cycle->datapath->inverts_zero = operation_of(fields.timed->word) == OP_BNE;
        }
    }
    drive_next_pc(cycle);
}
