// SPIM's table of all the registers, to the column.

#include "cli/spim/spim.h"

#include <math.h>

static void format_controls(Buffer *out, const Processor *processor) {
    buffer_format(out, " PC      = %08x   EPC     = %08x   Cause   = %08x   BadVAddr= %08x\n",
                  processor->pc, processor->cp0[CP0_EPC], processor->cp0[CP0_CAUSE],
                  processor->cp0[CP0_BAD_ADDRESS]);
    buffer_format(out, " Status  = %08x   HI      = %08x   LO      = %08x\n",
                  processor->cp0[CP0_STATUS], processor->registers[REGISTER_HI],
                  processor->registers[REGISTER_LO]);
}

static void format_general(Buffer *out, const Machine *machine, unsigned number, bool in_hex) {
    const char *name = number == REGISTER_ZERO ? "r0"
                       : number == REGISTER_FP ? "s8"
                                               : register_name(number) + 1;
    buffer_format(out, in_hex ? "R%-2u (%s) = %08x" : "R%-2u (%s) = %-10d", number, name,
                  machine->processor.registers[number]);
}

void format_spim_float(Buffer *out, const char *conversion, FloatFormat format, uint64_t bits) {
    if (isnan(float_value(format, bits))) {
        format_float(out, FLOATS_LIKE_C, format, bits);
    } else {
        buffer_format(out, conversion, float_value(format, bits));
    }
}

static void format_decimal(Buffer *out, unsigned number, FloatFormat format, uint64_t bits) {
    buffer_format(out, "FP%-2u = ", number);
    size_t start = out->length;
    format_spim_float(out, "%#.6g", format, bits);
    pad_to_column(out, start, 13);
}

static void format_double(Buffer *out, const Machine *machine, unsigned number, bool in_hex) {
    uint64_t bits = float_register(machine, FORMAT_DOUBLE, number);
    if (in_hex) {
        buffer_format(out, "FP%-2u=%08x,%08x", number, (uint32_t)bits, (uint32_t)(bits >> 32));
    } else {
        format_decimal(out, number, FORMAT_DOUBLE, bits);
    }
}

static void format_single(Buffer *out, const Machine *machine, unsigned number, bool in_hex) {
    uint32_t bits = float_register(machine, FORMAT_SINGLE, number);
    if (in_hex) {
        buffer_format(out, "FP%-2u=%08x", number, bits);
    } else {
        format_decimal(out, number, FORMAT_SINGLE, bits);
    }
}

typedef void Cell(Buffer *out, const Machine *machine, unsigned number, bool in_hex);

static void format_table(Buffer *out, const Machine *machine, Cell *cell, bool in_hex) {
    const char *gap = in_hex && cell == format_general ? "  " : " ";
    for (unsigned row = 0; row < 8; row += cell == format_double ? 2 : 1) {
        for (unsigned number = row; number < 32; number += 8) {
            cell(out, machine, number, in_hex);
            buffer_append_text(out, number + 8 < 32 ? gap : "\n");
        }
    }
}

void format_spim_registers(Buffer *out, const Machine *machine, bool in_hex) {
    enum { SPIM_FIR = 0x9800 };
    format_controls(out, &machine->processor);
    buffer_append_text(out, "\t\t\t\t General Registers\n");
    format_table(out, machine, format_general, in_hex);
    buffer_format(out, "\n FIR    = %08x    FCSR    = %08x   ", SPIM_FIR,
                  machine_float_control(machine, FLOAT_CONTROL_STATUS));
    buffer_append_text(out, "\t\t\t      Double Floating Point Registers\n");
    format_table(out, machine, format_double, in_hex);
    buffer_append_text(out, "\t\t\t      Single Floating Point Registers\n");
    format_table(out, machine, format_single, in_hex);
    buffer_append_byte(out, '\n');
}
