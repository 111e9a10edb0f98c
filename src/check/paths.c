// Follows every path that control may take from an instruction, without running anything. It is a
// depth-first search of the control-flow graph. To ask if Lo may be read after the mult:
//
//           mult $t0, $t1
//           beqz $t2, skip    both ways are tried
//           mult $t0, $t0     this path ends, because Lo is replaced
//     skip: mflo $v0          found
//
// A search that meets a jump table, or grows too long, says that it is unsure.

#include "check/checker.h"
#include "hilo/runtime.h"

enum { MOST_VISITED = 600 };

// ---- Kinds of instruction ----

bool always_jumps(const Decoded *decoded) {
    const Instruction *jump = &decoded->instruction;
    switch (jump->operation) {
    case OP_BEQ:
        return jump->rs == jump->rt;
    case OP_BGEZ:
    case OP_BLEZ:
        return jump->rs == REGISTER_ZERO;
    default:
        return decoded->class == CLASS_JUMP && !is_link(decoded);
    }
}

bool has_fixed_target(const Decoded *decoded) {
    Operation operation = decoded->instruction.operation;
    return decoded->class == CLASS_BRANCH || operation == OP_J || operation == OP_JAL;
}

bool is_return_jump(const Decoded *decoded) {
    return decoded->instruction.operation == OP_JR && decoded->instruction.rs == REGISTER_RA;
}

// A syscall that the lines just above it make an exit.
bool is_exit(const Checker *checker, const Decoded *decoded) {
    enum { FARTHEST = 8, EXIT = 10, EXIT_WITH_STATUS = 17 };
    uint32_t address = decoded->instruction.address;
    if (decoded->instruction.operation != OP_SYSCALL) {
        return false;
    }
    if (machine_peek_word(checker->machine, address) == END_OF_TEXT_WORD) {
        return true;
    }
    for (int i = 0; i < FARTHEST; i++) {
        address -= 4;
        Decoded before = code_at(checker, address);
        uint32_t service = before.instruction.immediate;
        if (lists_register(before.registers.writes, REGISTER_V0)) {
            return is_constant(&before) && (service == EXIT || service == EXIT_WITH_STATUS);
        }
        if (before.class == CLASS_JUMP || before.class == CLASS_SYSTEM) {
            break;
        }
    }
    return false;
}

uint32_t after_jump(const Checker *checker, uint32_t address) {
    return address + (checker->machine->delay_slots ? 8 : 4);
}

// ---- The search ----

typedef struct {
    Outline *outline;
    uint32_t visited[MOST_VISITED];
    uint16_t waiting[MOST_VISITED]; // Indexes into `visited`.
    unsigned visited_count, waiting_count;
    bool is_unsure;
} Walk;

static void add_path(Walk *walk, uint32_t address) {
    CodeFacts *facts = facts_at(walk->outline, address);
    if (!facts || walk->visited_count == MOST_VISITED) {
        walk->is_unsure = true;
    } else if (!facts->is_visited) {
        facts->is_visited = true;
        walk->waiting[walk->waiting_count++] = walk->visited_count;
        walk->visited[walk->visited_count++] = address;
    }
}

static void add_successors(Checker *checker, Walk *walk, const Decoded *jump, bool crosses_calls) {
    uint32_t target = jump->instruction.immediate;
    if (!always_jumps(jump)) {
        add_path(walk, after_jump(checker, jump->instruction.address));
    }
    if (is_link(jump)) {
        if (crosses_calls && !has_fixed_target(jump)) {
            walk->is_unsure = true;
        } else if (crosses_calls && !is_built_in_code(checker, target)) {
            add_path(walk, target);
        }
    } else if (has_fixed_target(jump)) {
        add_path(walk, target);
    } else if (!is_return_jump(jump)) {
        walk->is_unsure = true;
    } else if (crosses_calls) {
        for (size_t i = 0; i < walk->outline->calls.count && !walk->is_unsure; i++) {
            add_path(walk, after_jump(checker, walk->outline->calls.items[i]));
        }
    }
}

// A jump is visited together with its delay slot.
static bool finds_at(Checker *checker, Walk *walk, uint32_t address, Search search) {
    Decoded decoded = code_at(checker, address);
    bool is_jump = operation_has_delay_slot(decoded.instruction.operation);
    PathVerdict verdict = search.visit(checker, &decoded, search.context);
    if (verdict == PATH_GOES_ON && is_jump && checker->machine->delay_slots) {
        Decoded slot = code_at(checker, address + 4);
        verdict = search.visit(checker, &slot, search.context);
    }
    if (verdict == PATH_GOES_ON && is_jump) {
        add_successors(checker, walk, &decoded, search.crosses_calls);
    } else if (verdict == PATH_GOES_ON && decoded.instruction.operation != OP_BREAK &&
               !is_exit(checker, &decoded)) {
        add_path(walk, address + 4);
    }
    return verdict == PATH_FOUND;
}

SearchResult search_paths(Checker *checker, uint32_t start, Search search) {
    Walk walk;
    walk.outline = &checker->outline;
    walk.visited_count = walk.waiting_count = 0;
    walk.is_unsure = false;
    add_path(&walk, start);
    bool is_found = false;
    while (walk.waiting_count > 0 && !is_found) {
        uint32_t address = walk.visited[walk.waiting[--walk.waiting_count]];
        is_found = finds_at(checker, &walk, address, search);
    }
    for (unsigned i = 0; i < walk.visited_count; i++) {
        facts_at(walk.outline, walk.visited[i])->is_visited = false;
    }
    if (is_found) {
        return SEARCH_FOUND;
    }
    return walk.is_unsure ? SEARCH_UNSURE : SEARCH_NOTHING;
}

// ---- Two questions ----

static PathVerdict find_return(Checker *checker, const Decoded *decoded, void *context) {
    (void)checker;
    (void)context;
    return is_return_jump(decoded) ? PATH_FOUND : PATH_GOES_ON;
}

SearchResult search_return(Checker *checker, uint32_t start) {
    return search_paths(checker, start, (Search){.visit = find_return});
}

bool may_return(Checker *checker, uint32_t start) {
    return search_return(checker, start) == SEARCH_FOUND;
}

// What a syscall or a call may read, though its instruction does not say so.
static bool may_pass_on(const Checker *checker, const Decoded *decoded, Register number) {
    RegisterSet passed = 0;
    uint32_t target = decoded->instruction.immediate;
    if (decoded->instruction.operation == OP_SYSCALL) {
        passed = ARGUMENT_REGISTERS | register_bit(REGISTER_V0);
    } else if (is_link(decoded) && !(flags_at(&checker->outline, target) & IS_HAND_WRITTEN)) {
        passed = ARGUMENT_REGISTERS;
    } else if (is_return_jump(decoded)) { // The caller may be a test, or compiled code.
        passed = ~TEMPORARY_REGISTERS | checker->options.results;
    }
    return passed & register_bit(number);
}

static PathVerdict find_read(Checker *checker, const Decoded *decoded, void *context) {
    Register number = *(Register *)context;
    if (lists_register(decoded->registers.reads, number) || may_pass_on(checker, decoded, number)) {
        return PATH_FOUND;
    }
    return lists_register(decoded->registers.writes, number) ? PATH_ENDS : PATH_GOES_ON;
}

bool may_be_read(Checker *checker, uint32_t start, Register number) {
    Search search = {find_read, &number, .crosses_calls = true};
    return search_paths(checker, start, search) != SEARCH_NOTHING;
}
