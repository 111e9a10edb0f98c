// Chooses each instruction's route through the quick loop.

#include "machine/routes.h"

static bool writes_to_zero(const Decoded *decoded) {
    const Instruction *instruction = &decoded->instruction;
    if (instruction->operation == OP_MUL) {
        return instruction->rd == REGISTER_ZERO; // It may list Hi and Lo as well.
    }
    return INSTRUCTION_FORMS[instruction->operation].writes[0] != OPERAND_NONE &&
           decoded->registers.writes[0] == REGISTER_ZERO;
}

static bool is_wanted(const Machine *machine, const Decoded *decoded) {
    for (const Observer *each = internals(machine)->observers; each; each = each->next) {
        if (each->wants && each->wants(each, decoded)) {
            return true;
        }
    }
    return false;
}

static unsigned lone_route(const Machine *machine, const Decoded *decoded) {
    Operation operation = decoded->instruction.operation;
    bool is_quick = may_be_quick(operation, decoded->class) && !writes_to_zero(decoded) &&
                    !is_wanted(machine, decoded);
    return is_quick ? operation : ROUTE_DECLINED;
}

// Gives an instruction the route of the pair that it makes with the next, if there is one.
static void pair_up(Decoded *first) {
#define ROW(first) [OP_##first] = ROUTE_##first##_LW,
#define COLUMN(first, second) [OP_##second] = 1 + ROUTE_##first##_##second - ROUTE_##first##_LW,
    static const uint16_t ROWS[OPERATION_COUNT] = {EACH_FIRST(ROW)};
    static const uint8_t COLUMNS[OPERATION_COUNT] = {EACH_SECOND(COLUMN, LW)}; // From 1.
    unsigned row = ROWS[first[0].lone_route];
    unsigned column = COLUMNS[first[1].lone_route];
    first->route = row && column ? row + column - 1 : first->lone_route;
}

void choose_route(const Machine *machine, Decoded *decoded) {
    decoded->lone_route = lone_route(machine, decoded);
    pair_up(decoded);
    if (decoded->instruction.address % PAGE_BYTES != 0) {
        pair_up(decoded - 1);
    }
}

static void choose_routes_in(const Machine *machine, const PageNumbers *numbers) {
    for (size_t i = 0; i < numbers->count; i++) {
        Decoded *code = machine->memory->pages[numbers->items[i]].code;
        for (size_t word = 0; code && word < PAGE_WORDS; word++) {
            if (code[word].instruction.operation != OP_INVALID) {
                choose_route(machine, &code[word]);
            }
        }
    }
}

void choose_all_routes(Machine *machine) {
    choose_routes_in(machine, &machine->memory->touched);
    choose_routes_in(machine, &machine->memory->mirrored_code);
    internals(machine)->routes_are_stale = false;
}
