// Prints the assembler's words, one on each line, for grammar.js. It runs only during the build.

#include "hilo/asm.h"
#include "hilo/isa.h"

#include <stdio.h>

static void print_mnemonics(void) {
    for (Operation operation = OP_INVALID + 1; operation < OPERATION_COUNT; operation++) {
        puts(INSTRUCTION_FORMS[operation].mnemonic);
    }
    Arena arena = {0};
    for (DialectName dialect = 0; dialect < DIALECT_COUNT; dialect++) {
        size_t count = 0;
        const Pseudoinstruction *list = pseudoinstruction_list(dialect, &arena, &count);
        for (size_t i = 0; i < count; i++) {
            puts(list[i].mnemonic);
        }
    }
    arena_free(&arena);
}

// A register has several names, such as $fp, $s8 and $30, and only the parser knows them all. So
// it is asked about every short word that starts with `name`.
static void print_registers(char *name, size_t length, size_t room) {
    if (register_parse((Slice){name, length}) != REGISTER_NONE) {
        printf("%.*s\n", (int)length, name);
    }
    for (const char *next = "abcdefghijklmnopqrstuvwxyz0123456789"; length < room && *next;
         next++) {
        name[length] = *next;
        print_registers(name, length + 1, room);
    }
}

int main(void) {
    print_mnemonics();
    for (size_t i = 0; directive_help(i); i++) {
        puts(directive_help(i)->name);
    }
    char longest[] = "$zero";
    print_registers(longest, 1, strlen(longest));
    return 0;
}
