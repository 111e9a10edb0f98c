// What a process offers to its personality.
//
// A syscall that cannot finish changes the process's status, and the helpers here that return
// false have already done so. One that must wait for input has changed nothing else.

#ifndef HILO_PROCESS_SERVICES_H
#define HILO_PROCESS_SERVICES_H

#include "hilo/process.h"

typedef void Service(Process *process);

// ---- process.c ----

int64_t ask_host(Process *process, HostRequest request); // Flushes the console first.
void end_process(Process *process, ProcessStatus status, Ending ending);
void exit_process(Process *process, uint32_t status);
void fail_syscall(Process *process, Ending ending, const char *format, ...) PRINTF_LIKE(3);

// ---- syscall_arguments.c: a syscall's view of the machine, which records its Effects ----

void keep_effect(Process *process, Effect effect); // For the observers.

static inline void record_effect(Process *process, Effect effect) {
    enum { NANOSECONDS_PER_EFFECT = 20 }; // And one for each byte.
    process->state.syscall_time += NANOSECONDS_PER_EFFECT + (uint64_t)effect.size;
    if (process->machine->is_observed) {
        keep_effect(process, effect);
    }
}

static inline uint32_t get_argument(Process *process, Register number) {
    record_effect(process, (Effect){.kind = EFFECT_READS_REGISTER, .place = number});
    return process->machine->processor.registers[number];
}

uint64_t get_float_argument(Process *process, FloatFormat format); // $f12
void set_result(Process *process, Register number, uint32_t value);
void set_float_result(Process *process, FloatFormat format, uint64_t bits); // $f0
// These leave a bad address for the caller to deal with. They copy everything or nothing.
bool copy_from_program(Process *process, uint32_t address, void *bytes, uint32_t size);
bool copy_to_program(Process *process, uint32_t address, const void *bytes, uint32_t size);
bool copy_string_from_program(Process *process, uint32_t address, Buffer *text);
// Fails the syscall, because of the address in register `number`.
void fail_pointer(Process *process, Register number, Permission needed);
// The string that a register points to, which is good until the next one; or NULL.
const char *get_string_argument(Process *process, Register number);

// ---- console.c ----

// Counts output against its limit. If less than `length` is returned, the process has ended.
size_t claim_output(Process *process, size_t length);
void console_print(Process *process, const void *bytes, size_t length);
bool console_has_input(
    const Process *process); // That has come, and that the program has not taken.
// That input, which is empty only at its end. `flags` go with the request, if it must wait for
// some.
bool console_peek(Process *process, unsigned flags, Slice *input);
void console_take(Process *process, size_t length);
bool console_poll(Process *process, uint8_t *key); // Takes a key if there is one, without waiting.
bool console_look(Process *process, uint8_t *key); // The same, but it leaves the key.

typedef struct {
    Slice text;
    size_t end_length; // 1 for LF or CR, 2 for CR LF, and 0 if the input ended first.
} InputLine;

bool console_peek_line(Process *process, bool only_newline_ends, InputLine *line);
void console_take_line(Process *process, InputLine line);

// ---- files.c: each fails with a negated errno ----

int64_t file_open(Process *process, const char *path, unsigned flags, uint32_t permissions);
int64_t file_read(Process *process, uint32_t descriptor, uint32_t address, uint32_t size);
int64_t file_write(Process *process, uint32_t descriptor, uint32_t address, uint32_t size);
int64_t file_close(Process *process, uint32_t descriptor);
Descriptor *find_descriptor(Process *process, uint32_t descriptor); // NULL if it is not open.
uint32_t free_descriptor(Process *process, uint32_t lowest);        // Or MAX_OPEN_FILES, or more.

// ---- heap.c ----

// Counts `size` more bytes against the limit, or ends the process.
bool claim_memory(Process *process, uint64_t size);
bool move_heap_end(Process *process, uint64_t end);

// ---- devices.c ----

void devices_attach(Process *process);
// Raises the keyboard's interrupt if that is due. Returns how many instructions may run before it
// must be called again.
uint64_t devices_tick(Process *process);
void devices_note_sleep(Process *process);

// ---- lab.c. Offsets are from DEVICE_BASE ----

void lab_note_load(Process *process, uint32_t offset); // Before it.
void lab_note_store(Process *process, uint32_t offset, uint8_t value);
uint64_t lab_tick(Process *process); // Like devices_tick.
void keypad_poll(Process *process);  // For a program that waits for its interrupt.
bool keypad_owns(const Process *process, uint8_t character); // So the keyboard must leave it.

// ---- linux/kernel.c ----

Kernel *kernel_copy(const Kernel *kernel);
void kernel_free(Kernel *kernel); // Takes NULL.
// Delivers a signal if one is due. Returns what devices_tick does.
uint64_t kernel_tick(Process *process);

// ---- board/board.c ----

void board_attach(Process *process); // Wires its machine to it, and changes no state.

// ---- interrupts.c ----

void place_requested_interrupts(Process *process, const InterruptRequests *requests);
uint64_t raise_requested_interrupts(Process *process); // Returns what devices_tick does.
void end_requested_interrupt(Process *process);
// The bit of Cause that will be raised if the program stays at `address`; or 0.
uint32_t coming_requested_interrupt(const Process *process, uint32_t address);

// ---- loader.c: pieces for a personality's `load` ----

enum { DATA_PERMISSIONS = MAY_READ | MAY_WRITE };

// Like memory_map, for a range that may share its first or last page with another.
void map_beside_others(Memory *memory, uint32_t address, uint32_t size, unsigned permissions);
void map_stack(Process *process, unsigned permissions);
void start_heap_past(Process *process, uint64_t address); // Unless it is past there already.

// ---- stack.c: each push returns the new $sp ----

#define STACK_TOP 0x7ffffffcU

typedef Array(uint32_t) StackWords;

uint32_t push_bytes(Process *process, const void *bytes, uint32_t size);
uint32_t push_string(Process *process, const char *text);
uint32_t push_words(Process *process, const StackWords *words, uint32_t alignment);
void write_words(Machine *machine, uint32_t address, const StackWords *words);
// Pushes the arguments' strings, and returns argc, argv and its final null. `name` is the address
// of argv[0], or 0 if the arguments start there. The caller frees the words.
StackWords push_arguments(Process *process, uint32_t name, const Names *arguments);

#endif
