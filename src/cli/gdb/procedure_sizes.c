// gdb takes any label for the start of a function, unless it lies inside a symbol that has a size.
// Without sizes it would see `loop` below as a function that has saved nothing, and its `next`,
// `finish` and `backtrace` would go wrong there.
//
//     sum:    addi $sp, $sp, -4       called, so it starts a procedure, which reaches up to max
//     loop:   ...
//             bnez $t0, loop          only branched to
//             jr $ra
//     max:    ...                     nothing leads here but a pointer, so it starts one too

#include "cli/gdb/procedure_sizes.h"

#include "hilo/isa.h"

#include <stdlib.h>

enum { IS_CALLED = 1, IS_BRANCHED_TO = 2, FOLLOWS_RETURN = 4 };

static bool is_call(Operation operation) {
    return operation == OP_JAL || operation == OP_BGEZAL || operation == OP_BLTZAL;
}

// Most words are neither a jump nor a branch, and their opcode alone shows it. Decoding them all
// would be a large part of linking.
static bool may_jump(uint32_t word) {
    enum { JR = 8, LAST_BRANCH = 7, FPU = 17, LAST_LIKELY = 23 };
    uint32_t opcode = word >> 26;
    return opcode ? opcode <= LAST_BRANCH || (opcode >= FPU && opcode <= LAST_LIKELY)
                  : word % 64 == JR;
}

// What is known of each word of the section. The caller frees it.
static uint8_t *mark_words(const Object *image, const Section *section, uint32_t words) {
    uint8_t *marks = allocate(words + 2);
    for (uint32_t i = 0; i < words; i++) {
        uint32_t word = read_number(section->bytes.bytes + 4 * i, 4, image->needs.big_endian);
        if (!may_jump(word)) {
            continue;
        }
        Instruction instruction = instruction_decode(word, section->address + 4 * i);
        Operation operation = instruction.operation;
        uint32_t target = (instruction.immediate - section->address) / 4;
        if (operation == OP_JR && instruction.rs == REGISTER_RA) {
            marks[i + 1 + (image->needs.delay_slots == DELAY_SLOTS_ON)] |= FOLLOWS_RETURN;
        } else if (operation_has_delay_slot(operation) && target < words) {
            marks[target] |= is_call(operation) ? IS_CALLED : IS_BRANCHED_TO;
        }
    }
    return marks;
}

static bool starts_procedure(const Symbol *symbol, unsigned marks) {
    return symbol->type != SYMBOL_INTERNAL &&
           (marks & IS_CALLED || marks == FOLLOWS_RETURN || symbol->type == SYMBOL_FUNCTION ||
            symbol_is_exported(symbol) || strcmp(symbol->name, "main") == 0);
}

// The symbols are in order of address, so each procedure ends where the next one starts.
static void size_in_section(Object *image, const Section *section) {
    uint32_t words = section->bytes.length / 4;
    uint8_t *marks = mark_words(image, section, words);
    uint32_t start = section->address + 4 * words, end = start;
    for (size_t i = image->symbols.count; i-- > 0;) {
        Symbol *symbol = &image->symbols.items[i];
        uint32_t word = (symbol->value - section->address) / 4;
        if (symbol->section != section - image->sections.items || word >= words ||
            !starts_procedure(symbol, marks[word])) {
            continue;
        }
        if (symbol->value != start) {
            end = start;
            start = symbol->value;
        }
        if (symbol->size == 0) {
            symbol->size = end - start;
        }
    }
    free(marks);
}

void image_size_procedures(Object *image) {
    for (size_t i = 0; image->kind == OBJECT_EXECUTABLE && i < image->sections.count; i++) {
        if (section_is_code(&image->sections.items[i])) {
            size_in_section(image, &image->sections.items[i]);
        }
    }
}
