// Where guest registers live. The ten busiest are pinned: each has one host register in all
// translated code, so that nothing is loaded or saved between blocks, even across calls. The rest
// stay in the Processor, where x86 instructions can use them directly.

#include "translate/compiler.h"

static const HostRegister PINNABLE[] = {RBX, RDX, RSI, RDI, R8, R9, R10, R11, R12, R13};

static bool may_be_pinned(Register number) {
    return (number > REGISTER_ZERO && number <= REGISTER_RA) || number == REGISTER_HI ||
           number == REGISTER_LO;
}

// A change means translating everything again, so a register that is pinned has an advantage.
static uint64_t merit(const Plan *plan, const uint32_t *weights, Register number) {
    return (weights[number] + 1ULL) * (plan->pins[number] ? 3 : 2);
}

void choose_pins(Plan *plan, const uint32_t weights[REGISTER_COUNT]) {
    bool is_chosen[REGISTER_COUNT] = {0};
    for (size_t i = 0; i < COUNT_OF(PINNABLE); i++) {
        Register best = REGISTER_ZERO;
        for (Register number = 0; number < REGISTER_COUNT; number++) {
            if (may_be_pinned(number) && !is_chosen[number] &&
                (!best || merit(plan, weights, number) > merit(plan, weights, best))) {
                best = number;
            }
        }
        is_chosen[best] = true;
    }
    const HostRegister *next = PINNABLE;
    for (Register number = 0; number < REGISTER_COUNT; number++) {
        plan->pins[number] = is_chosen[number] ? *next++ : RAX;
    }
}

Place register_home(Register number) {
    Place place = IN_MACHINE(processor.registers);
    place.number += 4 * (int)number;
    return place;
}

Place guest_register(const Compiler *compiler, Register number) {
    HostRegister pin = compiler->plan.pins[number];
    return number == REGISTER_ZERO ? constant(0) : pin ? in_register(pin) : register_home(number);
}

HostRegister held_in_register(Compiler *compiler, Place value, HostRegister spare) {
    if (value.kind == IN_REGISTER) {
        return value.base;
    }
    x86_move(CODE, in_register(spare), value);
    return spare;
}

void move_value(Compiler *compiler, Place to, Place from) {
    if (to.kind == CONSTANT) {
        return;
    }
    if (to.kind == IN_MEMORY && from.kind == IN_MEMORY) {
        from = in_register(held_in_register(compiler, from, RAX));
    }
    x86_move(CODE, to, from);
}

Place workplace_for(Place destination) {
    return destination.kind == IN_REGISTER ? destination : EAX;
}

void compare_values(Compiler *compiler, Place a, Place b) {
    if (a.kind == CONSTANT || b.kind == IN_MEMORY) {
        a = in_register(held_in_register(compiler, a, RCX));
    }
    if (a.kind == IN_REGISTER && same_place(b, constant(0))) {
        x86_binary(CODE, X86_TEST, a.base, a);
    } else {
        x86_arithmetic(CODE, COMPARE, a, b);
    }
}
