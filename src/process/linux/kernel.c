// Keeps Linux's state for a process, and moves words between the syscalls and the program.

#include "hilo/linux.h"
#include "process/linux/signals.h"

#include <errno.h>
#include <stdlib.h>

// ---- The state ----

Kernel *kernel_of(Process *process) {
    if (!process->state.kernel) {
        process->state.kernel = allocate(sizeof(Kernel));
        process->state.kernel->creation_mask = 022;
    }
    return process->state.kernel;
}

static void visit_buffers(Kernel *kernel, void (*visit)(Buffer *buffer)) {
    visit(&kernel->working_folder);
    visit(&kernel->program_path);
    for (size_t i = 0; i < MAX_OPEN_FILES; i++) {
        visit(&kernel->openings[i].path);
        visit(&kernel->openings[i].data);
    }
}

static void stop_sharing(Buffer *buffer) {
    Buffer shared = *buffer;
    *buffer = (Buffer){0};
    if (shared.length) {
        buffer_append(buffer, shared.bytes, shared.length);
    }
}

Kernel *kernel_copy(const Kernel *kernel) {
    Kernel *copy = memcpy(allocate(sizeof *copy), kernel, sizeof *copy);
    visit_buffers(copy, stop_sharing);
    return copy;
}

void kernel_free(Kernel *kernel) {
    if (kernel) {
        visit_buffers(kernel, buffer_free);
        free(kernel);
    }
}

// The clock is read at fixed counts of instructions, so that when the debugger replays its answers,
// a timer's signal comes at the same instruction again.
uint64_t kernel_tick(Process *process) {
    enum { INSTRUCTIONS_BETWEEN_LOOKS = 1000000 };
    Kernel *kernel = process->state.kernel;
    Signals *signals = &kernel->signals;
    uint64_t now = process->machine->processor.instructions;
    if (now >= kernel->next_look) {
        kernel->next_look = now - now % INSTRUCTIONS_BETWEEN_LOOKS + INSTRUCTIONS_BETWEEN_LOOKS;
        check_timers(process);
    }
    // A syscall that is waiting sees the signal for itself.
    if (!kernel->is_waiting && !signals->entering.number && due_signal(signals)) {
        if (machine_in_delay_slot(process->machine)) {
            return 1;
        }
        end_if_signal_is_fatal(process);
        if (!process_has_ended(process)) {
            start_handler(process, take_signal(signals, due_signal(signals)));
        }
    }
    return kernel->next_look - now;
}

// SplitMix64, stirred with the host's seed. A suite's seed never changes, but these bytes do.
void fill_randomly(Process *process, char *bytes, size_t size) {
    uint64_t *state = &kernel_of(process)->random_state;
    *state += ask_host(process, (HostRequest){.service = HOST_SEED});
    for (size_t done = 0; done < size; done += sizeof *state) {
        uint64_t value = *state += 0x9e3779b97f4a7c15U;
        value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9U;
        value = (value ^ value >> 27) * 0x94d049bb133111ebU;
        value ^= value >> 31;
        memcpy(bytes + done, &value, least(sizeof value, size - done));
    }
}

// ---- Arguments and structures ----

uint32_t linux_argument(Process *process, unsigned index) {
    if (index < 4) {
        return get_argument(process, REGISTER_A0 + index);
    }
    uint32_t stack_pointer = process->machine->processor.registers[REGISTER_SP];
    return machine_word(process->machine, stack_pointer + 4 * index);
}

int64_t long_argument(Process *process, unsigned index) {
    uint32_t pair[] = {linux_argument(process, index), linux_argument(process, index + 1)};
    return (int64_t)get_long(process, pair);
}

int64_t store_words(Process *process, uint32_t address, const uint32_t *words, size_t count) {
    process->scratch.length = 0;
    for (size_t i = 0; i < count; i++) {
        write_number(buffer_extend(&process->scratch, 4), 4, process->machine->big_endian,
                     words[i]);
    }
    return copy_to_program(process, address, process->scratch.bytes, 4 * count) ? 0 : -EFAULT;
}

int64_t load_words(Process *process, uint32_t address, uint32_t *words, size_t count) {
    if (!copy_from_program(process, address, words, 4 * count)) {
        return -EFAULT;
    }
    for (size_t i = 0; i < count; i++) {
        words[i] = read_number(&words[i], 4, process->machine->big_endian);
    }
    return 0;
}

void set_long(const Process *process, uint32_t pair[2], uint64_t value) {
    pair[process->machine->big_endian] = value;
    pair[!process->machine->big_endian] = value >> 32;
}

uint64_t get_long(const Process *process, const uint32_t pair[2]) {
    bool big_endian = process->machine->big_endian;
    return (uint64_t)pair[!big_endian] << 32 | pair[big_endian];
}
