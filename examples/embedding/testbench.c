// hilo as the reference model of a CPU's testbench: both run the same words, one at a time, and
// their registers are compared after each.
//
//     cc testbench.c $(pkg-config --cflags --libs hilo) -o testbench && ./testbench

#include <hilo/machine.h>

#include <stdio.h>

enum { START = 0x00400000 };

static const uint32_t PROGRAM[] = {
    0x24080005, // addiu $t0, $zero, 5
    0x01084821, // addu  $t1, $t0, $t0
    0x252affff, // addiu $t2, $t1, -1
};

// Stands for the design under test, such as a Verilator model. It knows two instructions, and has a
// bug for the testbench to find: it does not extend the sign of an immediate.
static void design_step(uint32_t registers[32], uint32_t word) {
    uint32_t rs = word >> 21 & 31;
    uint32_t rt = word >> 16 & 31;
    if (word >> 26 == 0) {
        registers[word >> 11 & 31] = registers[rs] + registers[rt];
    } else {
        registers[rt] = registers[rs] + (word & 0xffff);
    }
}

static bool registers_agree(const uint32_t design[32], const Machine *reference) {
    for (Register number = 0; number < 32; number++) {
        uint32_t right = reference->processor.registers[number];
        if (design[number] != right) {
            printf("  %s is 0x%08x, but should be 0x%08x\n", register_name(number), design[number],
                   right);
            return false;
        }
    }
    return true;
}

int main(void) {
    Machine *reference = machine_new();
    memory_map(&reference->memory, START, sizeof PROGRAM, MAY_READ | MAY_EXECUTE);
    memory_poke(&reference->memory, START, PROGRAM, sizeof PROGRAM);
    machine_jump(reference, START);

    uint32_t design[32] = {0};
    bool agree = true;
    for (size_t step = 0; agree && step < COUNT_OF(PROGRAM); step++) {
        uint32_t address = reference->processor.pc;
        uint32_t word = machine_word(reference, address);
        Buffer text = {0};
        disassemble(&text, word, address, NULL);
        printf("%08x  %s\n", address, buffer_text(&text));
        buffer_free(&text);

        design_step(design, word);
        agree = machine_run(reference, 1) == STOP_BUDGET && registers_agree(design, reference);
    }
    machine_free(reference);
    return agree ? 0 : 1;
}
