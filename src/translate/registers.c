// Register allocation. MIPS has 32 registers, and x86-64 has only ten to spare. The ten busiest are
// pinned: each has the same host register in all translated code, so nothing is loaded or saved
// between blocks, even across calls. The others stay in the Processor, where an x86 instruction can
// use them directly. With $t0 in ebx and $t1 in edx, but $s5 not pinned:
//
//     addu $t0, $t0, $t1    add ebx, edx
//     addu $t0, $t0, $s5    add ebx, [rbp + where $s5 is]
//
// "Busiest" comes from samples of the running code, in which a read counts 1 and a write counts 2.
// Floating-point registers are pinned in pairs, because a double lies in a pair.

#include "translate/compiler.h"

// ---- Choosing pins ----

static const HostRegister INTEGER_PINS[] = {RBX, RDX, RSI, RDI, R8, R9, R10, R11, R12, R13};

enum { FIRST_FLOAT_PIN = XMM5, FLOAT_PINS = 11 };

// A change means translating everything again, so a register that is pinned has an advantage.
static uint64_t priority(const Plan *plan, const uint32_t *weights, Register number) {
    uint64_t weight = weights[number];
    if (is_float_register(number) && number % 2 == 0) {
        weight += weights[number + 1];
    } else if (is_float_register(number) || number > REGISTER_LO) {
        weight = 0;
    }
    return plan->pins[number] ? 3 * weight + 1 : 2 * weight;
}

// Marks up to `count` registers of one kind.
static void choose(const Plan *plan, const uint32_t *weights, bool floats, size_t count,
                   bool is_chosen[REGISTER_COUNT]) {
    for (size_t i = 0; i < count; i++) {
        Register best = REGISTER_ZERO; // Whose priority is 0.
        for (Register number = 0; number < REGISTER_COUNT; number++) {
            if (is_float_register(number) == floats && !is_chosen[number] &&
                priority(plan, weights, number) > priority(plan, weights, best)) {
                best = number;
            }
        }
        is_chosen[best] = true;
    }
}

void choose_pins(Plan *plan, const uint32_t weights[REGISTER_COUNT]) {
    bool is_chosen[REGISTER_COUNT] = {0};
    choose(plan, weights, false, COUNT_OF(INTEGER_PINS), is_chosen);
    choose(plan, weights, true, FLOAT_PINS, is_chosen);
    const HostRegister *next_integer = INTEGER_PINS;
    HostRegister next_float = (HostRegister)FIRST_FLOAT_PIN;
    for (Register number = REGISTER_AT; number < REGISTER_COUNT; number++) {
        if (!is_chosen[number]) {
            plan->pins[number] = 0;
        } else if (is_float_register(number)) {
            plan->pins[number] = next_float++;
        } else {
            plan->pins[number] = *next_integer++;
        }
    }
}

// ---- Integers ----

Place register_home(Register number) {
    Place place = IN_MACHINE(processor.registers);
    place.number += 4 * (int)number;
    return place;
}

Place guest_register(const Compiler *compiler, Register number) {
    HostRegister pin = compiler->plan.pins[number];
    if (number == REGISTER_ZERO) {
        return constant(0);
    }
    return pin ? in_register(pin) : register_home(number);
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

Place result_register(Place destination) {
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

// ---- Floating point ----

static bool is_upper_half(unsigned precision, unsigned number) {
    return precision == SINGLE && number % 2 == 1;
}

void read_float(Compiler *compiler, unsigned precision, HostRegister to, unsigned number) {
    HostRegister pin = compiler->plan.pins[REGISTER_F0 + (number & ~1U)];
    if (!pin) {
        x86_binary(CODE, precision | SSE_LOAD, to, register_home(REGISTER_F0 + number));
        return;
    }
    x86_binary(CODE, SSE_COPY, to, in_register(pin));
    if (is_upper_half(precision, number)) {
        x86_with_byte(CODE, SSE_SHIFT_RIGHT, in_register(to), 32);
    }
}

void write_float(Compiler *compiler, unsigned precision, unsigned number) {
    HostRegister pin = compiler->plan.pins[REGISTER_F0 + (number & ~1U)];
    if (!pin) {
        x86_binary(CODE, precision | SSE_STORE, XMM0, register_home(REGISTER_F0 + number));
        return;
    }
    // Between registers, a load of a single leaves the rest of its destination alone.
    unsigned single = is_upper_half(precision, number) ? SSE_INTERLEAVE : SINGLE | SSE_LOAD;
    x86_binary(CODE, precision == DOUBLE ? SSE_COPY : single, pin, in_register(XMM0));
}
