// Follows each path through a procedure, knowing a value only as "what a register held at the
// start, plus a number". A constant is $zero plus a number.
//
//     fib:    blt $a0, 2, out         the frame's top is $sp, and the return address is in $ra
//             addi $sp, $sp, -8       $sp is now its first value - 8, so the top is $sp + 8
//             sw $ra, 4($sp)          the return address is at top - 4 too
//             jal fib                 and from here on only there
//             ...
//     out:    jr $ra                  as on the first line, by either path
//
// Where paths with different frames meet, the first one to get there decides.

#include "object/unwind.h"

#include <stdlib.h>

const uint8_t PRESERVED_REGISTERS[PRESERVED_COUNT] = {16, 17, 18, 19,          20,
                                                      21, 22, 23, REGISTER_FP, REGISTER_RA};

typedef struct {
    Register first; // REGISTER_NONE if the value is not known.
    uint32_t plus;
} Symbolic;

static const Symbolic UNKNOWN = {REGISTER_NONE, 0};

typedef struct {
    uint32_t index; // Of the next instruction.
    bool has_just_called;
    const UnwindRow *row; // An earlier instruction's that still holds, or NULL.
    Symbolic registers[32];
    UnwindRule saves[PRESERVED_COUNT];
} Path;

typedef struct {
    const Object *image;
    const Section *section;
    uint32_t address, count;
    UnwindRow *rows;
    Array(Path) waiting;
    bool has_switch;
    Path at_switch; // After a `jr` that is no return.
} Walk;

// ---- One instruction ----

static bool is_first_value(Symbolic value, Register number) {
    return value.first == number && value.plus == 0;
}

static Symbolic sum(Symbolic a, Symbolic b) {
    if (a.first != REGISTER_ZERO && b.first != REGISTER_ZERO) {
        return UNKNOWN;
    }
    return (Symbolic){a.first == REGISTER_ZERO ? b.first : a.first, a.plus + b.plus};
}

static Symbolic loaded(const Path *path, Symbolic address) {
    for (size_t i = 0; address.first == REGISTER_SP && i < PRESERVED_COUNT; i++) {
        if (path->saves[i].kind == KEPT_IN_FRAME && path->saves[i].where == (int32_t)address.plus) {
            return (Symbolic){PRESERVED_REGISTERS[i], 0};
        }
    }
    return UNKNOWN;
}

static Symbolic result_of(const Path *path, Instruction instruction) {
    Symbolic rs = path->registers[instruction.rs], rt = path->registers[instruction.rt];
    Symbolic immediate = {REGISTER_ZERO, instruction.immediate};
    switch (instruction.operation) {
    case OP_LUI:
        return (Symbolic){REGISTER_ZERO, instruction.immediate << 16};
    case OP_ORI:
        return rs.first == REGISTER_ZERO ? (Symbolic){rs.first, rs.plus | immediate.plus} : UNKNOWN;
    case OP_ADDI:
    case OP_ADDIU:
        return sum(rs, immediate);
    case OP_OR: // As `move`.
        return instruction.rs == 0 || instruction.rt == 0 ? sum(rs, rt) : UNKNOWN;
    case OP_ADD:
    case OP_ADDU:
        return sum(rs, rt);
    case OP_SUB:
    case OP_SUBU:
        return rt.first == REGISTER_ZERO ? (Symbolic){rs.first, rs.plus - rt.plus} : UNKNOWN;
    case OP_LW:
        return loaded(path, sum(rs, immediate));
    default:
        return UNKNOWN;
    }
}

static void follow_store(Path *path, Instruction store) {
    Symbolic address = sum(path->registers[store.rs], (Symbolic){REGISTER_ZERO, store.immediate});
    for (size_t i = 0; address.first == REGISTER_SP && i < PRESERVED_COUNT; i++) {
        if (is_first_value(path->registers[store.rt], PRESERVED_REGISTERS[i])) {
            path->saves[i] = (UnwindRule){KEPT_IN_FRAME, (int32_t)address.plus};
            path->row = NULL;
        }
    }
}

// Rows tell only of $s0 to $s7, $sp, $fp and $ra, so most instructions leave the row as it was.
static bool shows_in_rows(Symbolic value) {
    return (value.first >= REGISTER_S0 && value.first < REGISTER_S0 + 8) ||
           (value.first >= REGISTER_SP && value.first <= REGISTER_RA);
}

static void write_register(Path *path, Register number, Symbolic value) {
    if (shows_in_rows(path->registers[number]) || shows_in_rows(value)) {
        path->row = NULL;
    }
    path->registers[number] = value;
}

// ---- Rows ----

static UnwindRule find_rule(const Path *path, size_t index) {
    Register number = PRESERVED_REGISTERS[index];
    if (is_first_value(path->registers[number], number)) {
        return (UnwindRule){KEPT_IN_REGISTER, number};
    }
    for (Register other = 0; path->saves[index].kind == KEPT_NOWHERE && other < 32; other++) {
        if (is_first_value(path->registers[other], number)) {
            return (UnwindRule){KEPT_IN_REGISTER, other};
        }
    }
    return path->saves[index];
}

static UnwindRow make_row(const Path *path) {
    UnwindRow row = {true, path->has_just_called, .base = REGISTER_SP};
    if (path->registers[REGISTER_FP].first == REGISTER_SP) { // It stays put while a loop pushes.
        row.base = REGISTER_FP;
    }
    if (path->registers[row.base].first == REGISTER_SP) {
        row.offset = (int32_t)-path->registers[row.base].plus;
        for (size_t i = 0; i < PRESERVED_COUNT; i++) {
            row.rules[i] = find_rule(path, i);
        }
    }
    return row;
}

// ---- Paths ----

static Instruction take_instruction(Walk *walk, Path *path) {
    if (!walk->rows[path->index].is_reached) {
        UnwindRow *row = &walk->rows[path->index];
        *row = path->row ? *path->row : make_row(path);
        row->follows_call = path->has_just_called;
        path->row = row;
    }
    path->has_just_called = false;
    uint32_t address = walk->address + 4 * path->index++;
    uint32_t word = section_word(walk->image, walk->section, address - walk->section->address);
    Instruction instruction = instruction_decode(word, address);
    if (instruction.operation == OP_SW) {
        follow_store(path, instruction);
    }
    Symbolic result = result_of(path, instruction);
    RegisterUse use = instruction_registers(instruction.operation, word);
    for (const uint8_t *written = use.writes; *written; written++) {
        if (*written < 32) {
            write_register(path, *written, result);
        }
    }
    return instruction;
}

static void follow_path(Walk *walk, Path path) {
    while (path.index < walk->count && !walk->rows[path.index].is_reached) {
        Instruction jump = take_instruction(walk, &path);
        if (!operation_has_delay_slot(jump.operation)) {
            continue;
        }
        if (walk->image->needs.delay_slots == DELAY_SLOTS_ON && path.index < walk->count) {
            take_instruction(walk, &path);
        }
        if (jump.operation == OP_JAL || jump.operation == OP_JALR || jump.operation == OP_BGEZAL ||
            jump.operation == OP_BLTZAL) {
            path.has_just_called = true;
            continue;
        }
        if (jump.operation == OP_JR && !is_first_value(path.registers[jump.rs], REGISTER_RA)) {
            walk->has_switch = true;
            walk->at_switch = path;
        }
        Path taken = path;
        taken.index = (jump.immediate - walk->address) / 4;
        if (jump.operation != OP_JR && taken.index < walk->count) {
            array_push(&walk->waiting, taken);
        }
        bool is_always = jump.rs == 0 &&
                         (jump.operation == OP_BGEZ || (jump.operation == OP_BEQ && jump.rt == 0));
        if (jump.operation == OP_J || jump.operation == OP_JR || is_always) {
            return;
        }
    }
}

UnwindRow *find_unwind_rows(const Object *image, const Section *section, uint32_t address,
                            uint32_t count) {
    Walk walk = {image, section, address, count, .rows = allocate(count * sizeof(UnwindRow))};
    Path start = {0};
    for (Register number = 0; number < 32; number++) {
        start.registers[number].first = number;
    }
    array_push(&walk.waiting, start);
    // What no branch leads to is taken to be a case of a jump table.
    for (uint32_t i = 0; i < count; i++) {
        if (walk.has_switch && !walk.rows[i].is_reached) {
            walk.at_switch.index = i;
            array_push(&walk.waiting, walk.at_switch);
        }
        while (walk.waiting.count) {
            follow_path(&walk, walk.waiting.items[--walk.waiting.count]);
        }
    }
    array_free(&walk.waiting);
    return walk.rows;
}
