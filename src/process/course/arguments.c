// Gives a course's program its arguments. From $sp up there are argc, argv and a null, an empty
// environment, and then the strings.

#include "process/course/course.h"

#define LONE_NAME_PAGE 0x8ffff000U

// With no arguments, $sp stays where the textbook says it starts. argc is then the stack's top
// word, and a lone argv[0] lies above it, unless kernel text is there.
static bool fits_above_stack(const Process *process, const LoadOptions *options) {
    const Dialect *dialect = process->dialect;
    return options->arguments.count == 0 && !dialect->follows_c_convention &&
           !(dialect->name_is_first_argument && image_section_at(process->image, STACK_END));
}

// Returns the address of argv[0], or 0 if the dialect does not pass the program's name.
static uint32_t place_name(Process *process, const LoadOptions *options) {
    const char *name = options->name ? options->name : "";
    Memory *memory = process->machine->memory;
    if (!process->dialect->name_is_first_argument) {
        return 0;
    }
    if (options->dialect || !fits_above_stack(process, options)) {
        return push_string(process, name);
    }
    memory_map(memory, LONE_NAME_PAGE, PAGE_BYTES, DATA_PERMISSIONS);
    memory_poke(memory, LONE_NAME_PAGE, name, strnlen(name, PAGE_BYTES - 1));
    return LONE_NAME_PAGE;
}

void place_arguments(Process *process, const LoadOptions *options) {
    const Dialect *dialect = process->dialect;
    uint32_t *registers = process->machine->processor.registers;
    bool is_above = fits_above_stack(process, options);
    uint32_t first_pointer = options->dialect ? dialect->stack_pointer : STACK_TOP;
    registers[REGISTER_SP] = STACK_TOP + (first_pointer < STACK_TOP); // MARS's strings end there.
    if (first_pointer < process->stack_start) {                       // One of its compact layouts.
        memory_map(process->machine->memory, first_pointer, 4, MAY_READ | MAY_WRITE);
        registers[REGISTER_SP] = first_pointer + 1;
    }

    StackWords words = push_arguments(process, place_name(process, options), &options->arguments);
    uint32_t count = words.items[0];
    if (dialect->name_is_first_argument) {
        array_push(&words, 0); // MARS's programs have no environment at all.
    }

    // A dialect's own $sp leaves room above it for the strings, and is where the words end.
    uint32_t words_end = first_pointer + (is_above ? 0 : 4);
    if (words_end < registers[REGISTER_SP]) {
        registers[REGISTER_SP] = words_end;
    }
    uint32_t vector = registers[REGISTER_SP];
    if (!is_above) {
        vector = push_words(process, &words, 4);
    } else if (count > 0) {
        write_words(process->machine, vector, &words);
    }
    if (count > 0) {
        registers[REGISTER_A0] = count;
        registers[REGISTER_A1] = vector + 4;
        registers[REGISTER_A2] = dialect->name_is_first_argument ? vector + 4 * (count + 2) : 0;
        if (dialect->follows_c_convention) {
            push_words(process, &words, 8); // A copy: C may overwrite the 16 bytes above its $sp.
        }
    }
    array_free(&words);
}
