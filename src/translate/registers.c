// Finds guest registers, wherever they are pinned or kept, and moves values between them.

#include "translate/compiler.h"

// ---- Integers ----

Place register_home(Register number) {
    Place place = IN_FRAME(registers);
    place.number += 4 * (int)number;
    return place;
}

Place guest_register(const Compiler *compiler, Register number) {
    if (number == REGISTER_ZERO) {
        return constant(0);
    }
    int pin = pin_of(&compiler->now.pins, number);
    return pin >= 0 ? in_register(PINNED_HOST_REGISTERS[pin]) : register_home(number);
}

HostRegister held_in_register(Compiler *compiler, Place value, HostRegister spare) {
    if (value.kind == IN_REGISTER) {
        return value.base;
    }
    x86_move(CODE, in_register(spare), value);
    return spare;
}

Place not_constant(Compiler *compiler, Place value, HostRegister spare) {
    return value.kind == CONSTANT ? in_register(held_in_register(compiler, value, spare)) : value;
}

void move_value(Compiler *compiler, Place to, Place from) {
    if (to.kind == CONSTANT || same_place(to, from)) {
        return;
    }
    if (is_in_memory(to) && is_in_memory(from)) {
        from = in_register(held_in_register(compiler, from, RAX));
    }
    x86_move(CODE, to, from);
}

Place result_register(Place destination) {
    return destination.kind == IN_REGISTER ? destination : EAX;
}

void compare_values(Compiler *compiler, Place a, Place b) {
    if (a.kind == CONSTANT || (a.kind == IN_MEMORY && b.kind == IN_MEMORY)) {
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
    HostRegister pin = compiler->plan.float_pins[number & ~1U];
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
    HostRegister pin = compiler->plan.float_pins[number & ~1U];
    if (!pin) {
        x86_binary(CODE, precision | SSE_STORE, XMM0, register_home(REGISTER_F0 + number));
        return;
    }
    // Between registers, a load of a single leaves the rest of its destination alone.
    unsigned single = is_upper_half(precision, number) ? SSE_INTERLEAVE : SINGLE | SSE_LOAD;
    x86_binary(CODE, precision == DOUBLE ? SSE_COPY : single, pin, in_register(XMM0));
}
