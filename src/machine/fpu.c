// The FPU's unusual cases, and its control registers.

#include "machine/fpu.h"

static FloatContext context_of(const Machine *machine) {
    const FloatStatus *status = &machine->processor.float_status;
    return (FloatContext){.rounding = status->rounding, .flush_to_zero = status->flush_to_zero};
}

static uint64_t calculate(FloatContext *context, FloatOperation operation, FloatFormat format,
                          uint64_t a, uint64_t b) {
    switch (operation) {
    case FLOAT_ADD:
        return soft_add(context, format, a, b);
    case FLOAT_SUBTRACT:
        return soft_subtract(context, format, a, b);
    case FLOAT_MULTIPLY:
        return soft_multiply(context, format, a, b);
    case FLOAT_DIVIDE:
        return soft_divide(context, format, a, b);
    case FLOAT_SQUARE_ROOT:
        return soft_square_root(context, format, a);
    case FLOAT_CONVERT:
        return soft_convert(context, format,
                            format == FORMAT_SINGLE ? FORMAT_DOUBLE : FORMAT_SINGLE, a);
    default:
        return soft_from_integer(context, format, (int64_t)a);
    }
}

FloatResult operate_in_software(const Machine *machine, FloatOperation operation,
                                FloatFormat format, uint64_t a, uint64_t b) {
    FloatContext context = context_of(machine);
    uint64_t bits = calculate(&context, operation, format, a, b);
    if (machine->quirks.single_nan && isnan(float_value(format, bits))) {
        bits = format == FORMAT_DOUBLE ? machine->quirks.double_nan : machine->quirks.single_nan;
    }
    return (FloatResult){bits, .flags = context.flags};
}

// A second step of the same instruction may have added its own "inexact".
void settle_flags(Machine *machine) {
    uint8_t *cause = &machine->processor.float_status.cause;
    const uint64_t *operands = internals(machine)->postponed;
    FloatOperation operation = (*cause & ~FLAGS_POSTPONED) >> POSTPONED_OPERATION_SHIFT;
    FloatFormat format = *cause >> POSTPONED_FORMAT_SHIFT & 1;
    *cause &= FLAG_INEXACT;
    *cause |= float_operate(machine, operation, format, operands[0], operands[1]).flags;
}

FloatResult to_integer_in_software(const Machine *machine, FloatFormat format, uint64_t a,
                                   unsigned function, unsigned bits) {
    const Quirks *quirks = &machine->quirks;
    FloatContext context = context_of(machine);
    context.rounding = rounding_of_conversion(machine, function);
    double value = float_value(format, a);
    if (!is_cvt(function) && context.rounding == ROUND_TO_NEAREST && quirks->round_adds_half) {
        context.rounding = ROUND_TOWARD_ZERO;
        a = float_bits(format, value + 0.5);
    }
    uint64_t integer = soft_to_integer(&context, format, a, bits);
    if (context.flags & FLAG_INVALID &&
        (quirks->conversions_overflow_to_minimum || (quirks->conversions_saturate && value < 0))) {
        integer = ~integer;
    }
    return (FloatResult){integer, .flags = context.flags};
}

// ---- Control registers ----

// FCSR holds everything. The three before it are views of its parts.
enum { IMPLEMENTATION = 0, CONDITIONS = 25, EXCEPTIONS = 26, ENABLES = 28 };
enum { EXCEPTION_BITS = 0x3f07c, ENABLE_BITS = 0xf83, FLUSH_BIT = 1 << 24 };

static uint32_t condition_codes(const Processor *processor) {
    uint32_t codes = 0;
    for (unsigned i = 0; i < 8; i++) {
        codes |= (uint32_t)(processor->registers[REGISTER_FCC0 + i] != 0) << i;
    }
    return codes;
}

static void set_condition_codes(Processor *processor, uint32_t codes) {
    for (unsigned i = 0; i < 8; i++) {
        processor->registers[REGISTER_FCC0 + i] = codes >> i & 1;
    }
}

static uint32_t whole_status(const Processor *processor) {
    const FloatStatus *status = &processor->float_status;
    uint32_t codes = condition_codes(processor);
    return status->rounding | status->flags << 2 | status->enables << 7 | status->cause << 12 |
           (codes & 1) << 23 | status->flush_to_zero << 24 | codes >> 1 << 25;
}

static void set_whole_status(Processor *processor, uint32_t value) {
    processor->float_status = (FloatStatus){.rounding = value & 3,
                                            .flags = value >> 2 & 0x1f,
                                            .enables = value >> 7 & 0x1f,
                                            .cause = value >> 12 & 0x3f,
                                            .flush_to_zero = value & FLUSH_BIT};
    set_condition_codes(processor, (value >> 23 & 1) | value >> 25 << 1);
}

uint32_t machine_float_control(const Machine *machine, unsigned number) {
    const Processor *processor = &machine->processor;
    switch (number) {
    case IMPLEMENTATION:
        return 0x00330000; // It has the single, double, word and long formats.
    case CONDITIONS:
        return condition_codes(processor);
    case EXCEPTIONS:
        return whole_status(processor) & EXCEPTION_BITS;
    case ENABLES:
        return (whole_status(processor) & ENABLE_BITS) | processor->float_status.flush_to_zero << 2;
    case FLOAT_CONTROL_STATUS:
        return whole_status(processor);
    default:
        return processor->spare_float_controls[number];
    }
}

void machine_set_float_control(Machine *machine, unsigned number, uint32_t value) {
    Processor *processor = &machine->processor;
    uint32_t old = whole_status(processor);
    switch (number) {
    case CONDITIONS:
        set_condition_codes(processor, value);
        break;
    case EXCEPTIONS:
        set_whole_status(processor, (old & ~EXCEPTION_BITS) | (value & EXCEPTION_BITS));
        break;
    case ENABLES:
        set_whole_status(processor, (old & ~(ENABLE_BITS | FLUSH_BIT)) | (value & ENABLE_BITS) |
                                        (value & 4 ? FLUSH_BIT : 0));
        break;
    case FLOAT_CONTROL_STATUS:
        set_whole_status(processor, value);
        break;
    default:
        processor->spare_float_controls[number] = value;
    }
}
