// A route is a piece of the quick loop. Each decoded instruction holds the number of its own.
//
// Jumping from one piece to the next costs the host more than most instructions do. So besides a
// route for each operation, there is one for each pair of the commonest, which does both:
//
//                                route         lone_route
//     lw    $t0, 0($a0)          LW_ADDU       LW
//     addu  $v0, $v0, $t0        ADDU_SW       ADDU          for a jump that lands here
//     sw    $v0, 0($a1)          SW            SW
//     syscall                    DECLINED      DECLINED
//
// A delay slot takes its lone_route, because the word after it may not be the next to run.

#ifndef HILO_MACHINE_ROUTES_H
#define HILO_MACHINE_ROUTES_H

#include "machine/internals.h"

// WebAssembly cannot jump to a function in every browser, nor can a build that is unoptimised or
// sanitized. There the routes are the cases of a switch, in which pairs gain nothing.
#if defined(__wasm__) || !defined(__OPTIMIZE__) || defined(HILO_SANITIZED)
#define ROUTES_ARE_FUNCTIONS false
#else
#define ROUTES_ARE_FUNCTIONS true
#endif

// These are nine in ten of the instructions that compiled programs run, and those that students
// write in their place.
// clang-format off
#define EACH_FIRST(X)                                                                              \
    X(LW) X(LB) X(LBU) X(SW) X(SB) X(BEQ) X(BNE) X(NOP) X(ADD) X(ADDU) X(ADDI) X(ADDIU) X(SUBU)    \
    X(MUL) X(ANDI) X(OR) X(ORI) X(XOR) X(LUI) X(SLL) X(SRL) X(SLT) X(SLTU) X(SLTI)
#define EACH_SECOND(X, a)                                                                          \
    X(a, LW) X(a, LB) X(a, LBU) X(a, SW) X(a, SB) X(a, BEQ) X(a, BNE) X(a, NOP) X(a, ADD)          \
    X(a, ADDU) X(a, ADDI) X(a, ADDIU) X(a, SUBU) X(a, MUL) X(a, ANDI) X(a, OR) X(a, ORI) X(a, XOR) \
    X(a, LUI) X(a, SLL) X(a, SRL) X(a, SLT) X(a, SLTU) X(a, SLTI) X(a, BGTZ) X(a, J) X(a, JAL)     \
    X(a, JR)
// clang-format on

// Uses PAIR(first, second) on each.
#define PAIRS_AFTER(first) EACH_SECOND(PAIR, first)
#define EACH_PAIR EACH_FIRST(PAIRS_AFTER)

enum {
    ROUTE_DECLINED = OP_INVALID,
    LAST_LONE_ROUTE = OPERATION_COUNT - 1, // Each of those has the number of its Operation.
#define PAIR(first, second) ROUTE_##first##_##second,
    EACH_PAIR
#undef PAIR
        ROUTE_COUNT
};

// The rest always need a function of their own, or see the count of instructions or the flags.
ALWAYS_INLINE bool may_be_quick(Operation operation, InstructionClass class) {
    enum { FIRST_VECTOR_OPERATION = OP_LD_B };
    return (int)operation < FIRST_VECTOR_OPERATION && class != CLASS_SYSTEM &&
           operation != OP_CFC1 && operation != OP_CTC1;
}

// For an instruction that has just been decoded.
void choose_route(const Machine *machine, Decoded *decoded);
void choose_all_routes(Machine *machine);

// Runs until it declines an instruction, or until no more than QUICK_MARGIN of the budget is left.
// Returns how many ran. The run loop must have the next turn, since an instruction that is declined
// may have begun to set the flags.
enum { QUICK_MARGIN = PAGE_WORDS + 4 };
uint64_t interpret_quickly(Machine *machine, uint64_t budget);

#endif
