// Puts a program's arguments on its stack. From $sp up there are argc, argv and a null, an empty
// environment, for Linux the auxiliary vector, and then the strings.

#include "system/services.h"

#define STACK_TOP 0x7ffffffcU
#define LONE_NAME_PAGE 0x8ffff000U

// Linux's keys for the auxiliary vector.
enum {
    AT_NULL = 0,
    AT_PHDR = 3,
    AT_PHENT = 4,
    AT_PHNUM = 5,
    AT_PAGESZ = 6,
    AT_ENTRY = 9,
    AT_CLKTCK = 17,
    AT_SECURE = 23,
    AT_RANDOM = 25,
    AT_EXECFN = 31
};
enum { PROGRAM_HEADER_BYTES = 32 };

typedef Array(uint32_t) Words;

static uint32_t push_bytes(Process *process, const void *bytes, uint32_t size) {
    uint32_t *stack_pointer = &process->machine->processor.registers[REGISTER_SP];
    *stack_pointer -= size;
    if (!memory_write(&process->machine->memory, *stack_pointer, bytes, size)) {
        end_process(process, PROCESS_LIMITED, ENDING_MEMORY_LIMIT);
    }
    return *stack_pointer;
}

static void write_words(Machine *machine, uint32_t address, const Words *words) {
    for (size_t i = 0; i < words->count; i++) {
        uint8_t bytes[4];
        write_number(bytes, 4, machine->big_endian, words->items[i]);
        if (memory_permissions(&machine->memory, address + 4 * i)) {
            memory_poke(&machine->memory, address + 4 * i, bytes, 4);
        }
    }
}

static uint32_t push_words(Process *process, const Words *words, uint32_t alignment) {
    uint32_t *stack_pointer = &process->machine->processor.registers[REGISTER_SP];
    *stack_pointer = (*stack_pointer - 4 * words->count) & -alignment;
    write_words(process->machine, *stack_pointer, words);
    return *stack_pointer;
}

static void add_auxiliary_vector(Process *process, Words *words) {
    // Not random at all, so that a run can be repeated.
    uint32_t random_bytes = push_bytes(process, "hilo is not Linux", 16);
    const Object *image = process->image;
    const uint32_t pairs[][2] = {{AT_PHDR, image->program_headers},
                                 {AT_PHENT, PROGRAM_HEADER_BYTES},
                                 {AT_PHNUM, image->program_header_count},
                                 {AT_PAGESZ, PAGE_BYTES},
                                 {AT_ENTRY, image->entry},
                                 {AT_CLKTCK, 100},
                                 {AT_SECURE, 0},
                                 {AT_RANDOM, random_bytes},
                                 {AT_EXECFN, words->items[1]},
                                 {AT_NULL, 0}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        array_push(words, pairs[i][0]);
        array_push(words, pairs[i][1]);
    }
}

// With no arguments, $sp stays where the textbook says it starts. argc is then the stack's top
// word, and a lone argv[0] lies above it, unless kernel text is there.
static bool fits_above_stack(const Process *process, const LoadOptions *options) {
    const Dialect *dialect = process->dialect;
    return options->arguments.count == 0 && !dialect->follows_c_convention &&
           !(dialect->name_is_first_argument && image_section_at(process->image, STACK_END));
}

static uint32_t place_lone_name(Process *process, const char *name) {
    Memory *memory = &process->machine->memory;
    memory_map(memory, LONE_NAME_PAGE, PAGE_BYTES, MAY_READ | MAY_WRITE);
    memory_poke(memory, LONE_NAME_PAGE, name, strnlen(name, PAGE_BYTES - 1));
    return LONE_NAME_PAGE;
}

static uint32_t push_string(Process *process, const char *text) {
    return push_bytes(process, text, strlen(text) + 1);
}

void place_arguments(Process *process, const LoadOptions *options) {
    const Dialect *dialect = process->dialect;
    uint32_t *registers = process->machine->processor.registers;
    bool is_above = fits_above_stack(process, options);
    const char *name = options->name ? options->name : "";
    uint32_t first_pointer = options->dialect ? dialect->stack_pointer : STACK_TOP;
    registers[REGISTER_SP] = STACK_TOP + (first_pointer < STACK_TOP); // MARS's strings end there.
    if (first_pointer < process->stack_start) {                       // One of its compact layouts.
        memory_map(&process->machine->memory, first_pointer, 4, MAY_READ | MAY_WRITE);
        registers[REGISTER_SP] = first_pointer + 1;
    }

    Words words = {0};
    uint32_t count = options->arguments.count + dialect->name_is_first_argument;
    array_push(&words, count);
    if (dialect->name_is_first_argument) {
        array_push(&words, is_above && !options->dialect ? place_lone_name(process, name)
                                                         : push_string(process, name));
    }
    for (size_t i = 0; i < options->arguments.count; i++) {
        array_push(&words, push_string(process, options->arguments.items[i]));
    }
    array_push(&words, 0);
    if (dialect->name_is_first_argument) {
        array_push(&words, 0); // MARS's programs have no environment at all.
    }

    // A dialect's own $sp leaves room above it for the strings, and is where the words end.
    uint32_t words_end = first_pointer + (is_above ? 0 : 4);
    if (words_end < registers[REGISTER_SP]) {
        registers[REGISTER_SP] = words_end;
    }
    uint32_t vector = registers[REGISTER_SP];
    if (process->image->is_linux) {
        add_auxiliary_vector(process, &words);
        push_words(process, &words, 16);
    } else if (!is_above) {
        vector = push_words(process, &words, 4);
    } else if (count > 0) {
        write_words(process->machine, vector, &words);
    }
    if (!process->image->is_linux && count > 0) {
        registers[REGISTER_A0] = count;
        registers[REGISTER_A1] = vector + 4;
        registers[REGISTER_A2] = dialect->name_is_first_argument ? vector + 4 * (count + 2) : 0;
        if (dialect->follows_c_convention) {
            push_words(process, &words, 8); // A copy: C may overwrite the 16 bytes above its $sp.
        }
    }
    array_free(&words);
}
