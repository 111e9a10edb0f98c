// Pushes what a program finds on its stack when it starts.

#include "process/services.h"

uint32_t push_bytes(Process *process, const void *bytes, uint32_t size) {
    uint32_t *stack_pointer = &process->machine->processor.registers[REGISTER_SP];
    *stack_pointer -= size;
    if (!memory_write(process->machine->memory, *stack_pointer, bytes, size)) {
        end_process(process, PROCESS_LIMITED, ENDING_MEMORY_LIMIT);
    }
    return *stack_pointer;
}

void write_words(Machine *machine, uint32_t address, const StackWords *words) {
    for (size_t i = 0; i < words->count; i++) {
        uint8_t bytes[4];
        write_number(bytes, 4, machine->big_endian, words->items[i]);
        if (memory_permissions(machine->memory, address + 4 * i)) {
            memory_poke(machine->memory, address + 4 * i, bytes, 4);
        }
    }
}

uint32_t push_words(Process *process, const StackWords *words, uint32_t alignment) {
    uint32_t *stack_pointer = &process->machine->processor.registers[REGISTER_SP];
    *stack_pointer = (*stack_pointer - 4 * words->count) & -alignment;
    write_words(process->machine, *stack_pointer, words);
    return *stack_pointer;
}

uint32_t push_string(Process *process, const char *text) {
    return push_bytes(process, text, strlen(text) + 1);
}

StackWords push_arguments(Process *process, uint32_t name, const Names *arguments) {
    StackWords words = {0};
    array_push(&words, arguments->count + (name != 0));
    if (name) {
        array_push(&words, name);
    }
    for (size_t i = 0; i < arguments->count; i++) {
        array_push(&words, push_string(process, arguments->items[i]));
    }
    array_push(&words, 0);
    return words;
}
