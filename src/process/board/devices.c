// A board's devices. Each keeps its registers in the machine's memory, at its own addresses, so a
// debugger shows them and goes back in time with no help from here.
//
// A timer has three words. With a preset of 3, and 9 stored in the control word:
//
//     steps later   count   control
//     0             3       9         the store starts it
//     3             0       8         it has run out, and raises its interrupt
//
// The interrupt lasts until the next store to the control word.

#include "process/board/board.h"

enum { TIMER_RUNS = 1, TIMER_REPEATS = 2, TIMER_INTERRUPTS = 8, TIMER_CONTROL_BITS = 15 };

static uint32_t word_of(const Process *process, const BoardDevice *device, uint32_t offset) {
    return machine_peek_data(process->machine, device->address + offset);
}

static void set_word(Process *process, const BoardDevice *device, uint32_t offset, uint32_t value) {
    machine_write(process->machine, device->address + offset, 4, value);
}

// ---- Timers ----

static void count_down(Process *process, const BoardDevice *timer, uint64_t elapsed) {
    uint32_t control = word_of(process, timer, TIMER_CONTROL);
    uint32_t count = word_of(process, timer, TIMER_COUNT);
    if (!(control & TIMER_RUNS)) {
        return;
    }
    if (elapsed < count) {
        set_word(process, timer, TIMER_COUNT, count - elapsed);
        return;
    }
    if (control & TIMER_REPEATS) {
        set_word(process, timer, TIMER_COUNT, word_of(process, timer, TIMER_PRESET));
    } else {
        set_word(process, timer, TIMER_COUNT, 0);
        set_word(process, timer, TIMER_CONTROL, control & ~TIMER_RUNS);
    }
    if (control & TIMER_INTERRUPTS) {
        process->machine->processor.cp0[CP0_CAUSE] |= timer->line;
    }
}

// Any instruction may start a timer or read it, so a board that has one runs a step at a time.
uint64_t run_timers(Process *process) {
    const Board *board = board_of(process);
    uint64_t *counted = &process->state.devices.timers_counted;
    uint64_t now = process->machine->processor.instructions;
    uint64_t quiet = NO_LIMIT;
    for (size_t i = 0; i < board->device_count; i++) {
        if (board->devices[i].kind != DEVICE_TIMER) {
            continue;
        }
        quiet = 1;
        if (now > *counted) {
            count_down(process, &board->devices[i], now - *counted);
        }
    }
    *counted = now;
    return quiet;
}

uint32_t coming_timer_interrupts(const Process *process) {
    const Board *board = board_of(process);
    uint32_t lines = 0;
    for (const BoardDevice *timer = board->devices; timer < board->devices + board->device_count;
         timer++) {
        uint32_t control = word_of(process, timer, TIMER_CONTROL);
        if (timer->kind == DEVICE_TIMER && control & TIMER_RUNS && control & TIMER_INTERRUPTS) {
            lines |= timer->line;
        }
    }
    return lines;
}

static void control_timer(Process *process, const BoardDevice *timer, bool was_running) {
    uint32_t control = word_of(process, timer, TIMER_CONTROL) & TIMER_CONTROL_BITS;
    set_word(process, timer, TIMER_CONTROL, control);
    process->machine->processor.cp0[CP0_CAUSE] &= ~timer->line;
    if (control & TIMER_RUNS && !was_running) {
        // This store is counted too, when it has finished.
        uint64_t count = (uint64_t)word_of(process, timer, TIMER_PRESET) + 1;
        set_word(process, timer, TIMER_COUNT, least(count, UINT32_MAX));
    }
}

static void write_timer(Process *process, const BoardDevice *timer, uint32_t address, unsigned size,
                        uint32_t value) {
    uint32_t offset = (board_home(board_of(process), address) - timer->address) & ~3U;
    bool was_running = word_of(process, timer, TIMER_CONTROL) & TIMER_RUNS;
    if (offset != TIMER_COUNT) {
        machine_write(process->machine, address, size, value);
    }
    if (offset == TIMER_CONTROL) {
        control_timer(process, timer, was_running);
    }
}

// ---- The bus ----

static uint32_t read_device(void *context, uint32_t address, unsigned size) {
    Process *process = context;
    uint64_t value = 0;
    uint8_t key = 0;
    if (board_device_at(board_of(process), address)->kind == DEVICE_CONSOLE) {
        return console_poll(process, &key) ? key : 0;
    }
    machine_read(process->machine, address, size, &value);
    return value;
}

static void write_device(void *context, uint32_t address, unsigned size, uint32_t value) {
    Process *process = context;
    const BoardDevice *device = board_device_at(board_of(process), address);
    char character = (char)value;
    if (device->kind == DEVICE_TIMER) {
        write_timer(process, device, address, size, value);
    } else if (!device->is_read_only) {
        machine_write(process->machine, address, size, value);
    }
    if (device->kind == DEVICE_CONSOLE) {
        console_print(process, &character, 1);
    } else if (device->kind == DEVICE_EXIT) {
        exit_process(process, value);
    } else if (device->kind == DEVICE_ACKNOWLEDGE) {
        end_requested_interrupt(process);
    }
    process->machine->stop_requested |= process_has_ended(process);
}

void wire_devices(Process *process) {
    process->machine->devices = (DeviceBus){read_device, write_device, process};
}

void reset_devices(Process *process) {
    const Board *board = board_of(process);
    for (size_t i = 0; i < board->device_count; i++) {
        const BoardDevice *device = &board->devices[i];
        for (uint32_t offset = 0; device->value && offset < device->size; offset += 4) {
            set_word(process, device, offset, device->value);
        }
    }
}
