// hilo as the reference model of a CPU's testbench: both run the same words, one at a time, and
// their registers are compared after each.
//
//     cc testbench.c $(pkg-config --cflags --libs hilo) -o testbench && ./testbench

#include <hilo.h>

#include <stdio.h>

enum { START = 0x00400000, LENGTH = 3 };

static const uint32_t PROGRAM[LENGTH] = {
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

static bool registers_agree(const uint32_t design[32], const hilo_simulator *reference) {
    for (int number = 0; number < 32; number++) {
        uint32_t right = hilo_register(reference, number);
        if (design[number] != right) {
            printf("  %s is 0x%08x, but should be 0x%08x\n", hilo_register_name(number),
                   design[number], right);
            return false;
        }
    }
    return true;
}

int main(void) {
    hilo_simulator *reference = hilo_new();
    bool agree = hilo_load_words(reference, START, PROGRAM, LENGTH);

    uint32_t design[32] = {0};
    for (int step = 0; agree && step < LENGTH; step++) {
        uint32_t address = hilo_register(reference, HILO_PC);
        uint32_t word = 0;
        hilo_read_word(reference, address, &word);
        printf("%08x  %s\n", address, hilo_disassemble(reference, word, address));

        design_step(design, word);
        agree = hilo_step(reference) == HILO_RUNNING && registers_agree(design, reference);
    }
    fputs(hilo_message(reference), stderr);
    hilo_free(reference);
    return agree ? 0 : 1;
}
