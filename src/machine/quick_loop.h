// The quick loop runs the same behaviours as run_loop.h, but only in their usual cases. At anything
// else it leaves, with the instruction not yet run: a syscall, an exception, a slow path, a word
// that is not decoded. That lets it save work in three ways. It runs two instructions in one go
// (routes.h), it postpones floating-point flags (fpu.h), and it counts only at jumps.
//
// For that it keeps a deadline: the place in the array of decoded instructions at which the budget
// would end, if the program never jumped again. A jump moves the deadline as far as it moves the
// cursor. With a budget of 100:
//
//                                after it has run:   cursor   deadline   so there remain
//     10  loop:  addi $t0, $t0, -1                   11       110        99
//     11         sw   $t0, 0($sp)                    12       110        98
//     12         bnez $t0, loop                      10       107        97
//
// Only a jump looks at whether the deadline has passed. Straight code comes to the end of its page
// within QUICK_MARGIN instructions, so that many are held back for the run loop.

#define QUICK true

#include "machine/batch_log.h"
#include "machine/execute_control.h"
#include "machine/execute_float.h"
#include "machine/execute_integer.h"
#include "machine/execute_memory.h"
#include "machine/execute_system.h"
#include "machine/execute_vector.h"
#include "machine/routes.h"

// The compiler keeps this in the host's registers.
typedef struct {
    Cursor cursor;
    uintptr_t deadline; // For the cursor's `next`, which moves by one even into a delay slot.
} Run;

typedef enum { GOES_ON, GOES_TO_SLOT, HAS_JUMPED, MUST_LEAVE } Progress;

ALWAYS_INLINE intptr_t bytes_to_deadline(const Run *run) {
    return (intptr_t)(run->deadline - (uintptr_t)run->cursor.next);
}

ALWAYS_INLINE void log_if_wanted(Machine *machine, const Cursor *cursor, const Decoded *decoded,
                                 InstructionClass class, Outcome outcome, Access access) {
    if (LOGGED) {
        log_step(&internals(machine)->log, cursor, decoded, class, outcome, access);
    }
}

ALWAYS_INLINE Progress run_one(Machine *machine, Run *run, Operation operation,
                               InstructionClass class, unsigned bytes, Behaviour *behaviour) {
    Cursor *cursor = &run->cursor;
    const Decoded *decoded = cursor->current;
    const Instruction *instruction = &decoded->instruction;
    Access access = LOGGED ? access_made(machine, decoded, operation, bytes, RS, RT) : (Access){0};
    Outcome outcome = behaviour(machine, instruction);
    if (UNLIKELY(outcome == OUTCOME_DECLINED)) {
        return MUST_LEAVE;
    }
    if (outcome == OUTCOME_NEXT || outcome == OUTCOME_NOT_TAKEN) {
        move_on(machine, cursor, outcome);
        log_if_wanted(machine, cursor, decoded, class, outcome, access);
        return GOES_ON;
    }
    run->deadline -= (uintptr_t)(cursor->next + 1);
    move_on(machine, cursor, outcome);
    run->deadline += (uintptr_t)cursor->next;
    log_if_wanted(machine, cursor, decoded, class, outcome, access);
    if (UNLIKELY(bytes_to_deadline(run) < 0)) {
        return MUST_LEAVE;
    }
    return machine->delay_slots && outcome != OUTCOME_SKIP_SLOT ? GOES_TO_SLOT : HAS_JUMPED;
}

ALWAYS_INLINE intptr_t leave(Machine *machine, const Run *run) {
    publish_pc(machine, &run->cursor);
    return bytes_to_deadline(run);
}

// Makes run_ADD and the rest.
#define GROUP(title)
#define INSTRUCTION(name, mnemonic, bits, operands, writes, reads, class, bytes, behaviour, ...)   \
    ALWAYS_INLINE Progress run_##name(Machine *machine, Run *run) {                                \
        return may_be_quick(OP_##name, CLASS_##class)                                              \
                   ? run_one(machine, run, OP_##name, CLASS_##class, bytes, execute_##behaviour)   \
                   : MUST_LEAVE;                                                                   \
    }
#include "hilo/tables/instructions.def"
#undef INSTRUCTION

#if ROUTES_ARE_FUNCTIONS

// Each route is a function that ends by calling the next, which the compiler turns into a jump. The
// host predicts each of those jumps separately. C does not promise that it will, so a run is kept
// short enough for the stack.
enum { LONGEST_QUICK_RUN = 2048 };

// The table is passed along because clang is slow to compile functions that all refer to each
// other.
typedef struct Routes Routes;
typedef intptr_t Route(Machine *machine, const Decoded *current, const Decoded *next,
                       uintptr_t deadline, const Routes *routes);
struct Routes {
    Route *functions[ROUTE_COUNT];
};

#define ROUTE(name)                                                                                \
    static intptr_t route_##name(Machine *machine, const Decoded *current, const Decoded *next,    \
                                 uintptr_t deadline, const Routes *routes __attribute__((unused)))

__attribute__((noinline, cold)) ROUTE(DECLINED) {
    return leave(machine, &(Run){{current, next}, deadline});
}

#define FOLLOW(route) (route)(machine, run.cursor.current, run.cursor.next, run.deadline, routes)
#define CARRY_ON(progress)                                                                         \
    ((progress) == GOES_ON        ? FOLLOW(routes->functions[run.cursor.current->route])           \
     : (progress) == HAS_JUMPED   ? FOLLOW(routes->functions[run.cursor.current->route])           \
     : (progress) == GOES_TO_SLOT ? FOLLOW(routes->functions[run.cursor.current->lone_route])      \
                                  : FOLLOW(route_DECLINED))

// NOLINTBEGIN(bugprone-branch-clone): a branch has one jump for when it is taken, and one for not.
#define INSTRUCTION(name, ...)                                                                     \
    ROUTE(name) {                                                                                  \
        Run run = {{current, next}, deadline};                                                     \
        Progress progress = run_##name(machine, &run);                                             \
        return CARRY_ON(progress);                                                                 \
    }
#include "hilo/tables/instructions.def"
#undef INSTRUCTION

#define PAIR(first, second)                                                                        \
    ROUTE(first##_##second) {                                                                      \
        (void)next; /* A pair never starts in a delay slot. */                                     \
        Run run = {{current, current + 1}, deadline};                                              \
        Progress progress = run_##first(machine, &run);                                            \
        if (progress == GOES_ON || progress == GOES_TO_SLOT) {                                     \
            progress = run_##second(machine, &run);                                                \
        }                                                                                          \
        return CARRY_ON(progress);                                                                 \
    }
EACH_PAIR
#undef PAIR
// NOLINTEND(bugprone-branch-clone)

#define INSTRUCTION(name, ...) [OP_##name] = route_##name,
#define PAIR(first, second) [ROUTE_##first##_##second] = route_##first##_##second,
static const Routes ROUTES = {{[ROUTE_DECLINED] = route_DECLINED,
#include "hilo/tables/instructions.def"
                               EACH_PAIR}};

ALWAYS_INLINE intptr_t follow_routes(Machine *machine, Run run) {
    const Routes *routes = &ROUTES;
    return FOLLOW(routes->functions[run.cursor.current->lone_route]);
}

#else

enum { LONGEST_QUICK_RUN = 1 << 24 };

// Browsers compile this much better by itself, with its own copy of the Run and one way out.
// NOLINTNEXTLINE(readability-function-size): it has a case for each row of the table.
static __attribute__((noinline)) intptr_t follow_routes(Machine *machine, Run start) {
    Run run = start;
    for (;;) {
        switch (run.cursor.current->lone_route) {
#define INSTRUCTION(name, ...)                                                                     \
    case OP_##name:                                                                                \
        if (run_##name(machine, &run) == MUST_LEAVE) {                                             \
            goto left;                                                                             \
        }                                                                                          \
        break;
#include "hilo/tables/instructions.def"
        case ROUTE_DECLINED:
            goto left;
        default:
            __builtin_unreachable();
        }
    }
left:
    return leave(machine, &run);
}

#endif

static uint64_t run_quickly(Machine *machine, uint64_t budget) {
    uint64_t done = 0;
    decide_on_postponing(machine);
    for (intptr_t spare = -1; spare < 0 && budget - done > QUICK_MARGIN;) {
        intptr_t allowed = (intptr_t)least(budget - done - QUICK_MARGIN, LONGEST_QUICK_RUN);
        Run run = {.cursor = cursor_at_pc(machine)};
        run.deadline = (uintptr_t)run.cursor.next + allowed * sizeof(Decoded);
        spare = follow_routes(machine, run) / (intptr_t)sizeof(Decoded);
        done += allowed - spare;
    }
    machine->processor.instructions += done;
    if (machine->processor.float_status.cause & FLAGS_POSTPONED) {
        settle_flags(machine);
    }
    return done;
}
