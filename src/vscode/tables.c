// Prints what build.js needs of hilo's tables. It runs only during the build.
//
// A word of the assembler has a line to itself. A setting's line has tabs between its columns.

#include "hilo/asm.h"
#include "hilo/isa.h"
#include "hilo/settings.h"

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

// Those that `hilo run` takes. The last column says whether `hilo lsp` takes it too.
static void print_settings(void) {
    for (size_t i = 0; i < setting_count(); i++) {
        Setting row = setting_at(i);
        if (row.step <= STEP_RUN) {
            printf("%s\t%s%s\t%s\t%s\n", row.name, row.value_is_optional ? "on|" : "",
                   row.form ? row.form : "", row.help,
                   row.step == STEP_ASSEMBLE ? "assembler" : "program");
        }
    }
}

int main(void) {
    print_settings();
    print_mnemonics();
    for (size_t i = 0; directive_help(i); i++) {
        puts(directive_help(i)->name);
    }
    char longest[] = "$zero";
    print_registers(longest, 1, strlen(longest));
    return 0;
}
