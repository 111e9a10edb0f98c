// The memory-mapped keyboard and display. Each has a control word, whose bit 0 says it is ready and
// whose bit 1 turns its interrupt on, and a data word. The rest of their page is plain memory,
// of which the Digital Lab Sim (lab.c) watches a few bytes.

#include "process/services.h"

enum { KEYBOARD_CONTROL = 0, KEYBOARD_DATA = 4, DISPLAY_CONTROL = 8, DISPLAY_DATA = 12, END = 16 };
enum { READY = 1, INTERRUPTS = 2 };

enum { INSTRUCTIONS_BETWEEN_KEYS = 8192 }; // Time for a handler to deal with one before the next.

static void set_interrupt(Process *process, uint32_t bit, bool is_raised) {
    uint32_t *cause = &process->machine->processor.cp0[CP0_CAUSE];
    *cause = is_raised ? *cause | bit : *cause & ~bit;
}

static void update_keyboard_interrupt(Process *process) {
    const Devices *devices = &process->state.devices;
    set_interrupt(process, process->dialect->keyboard_interrupt,
                  devices->key_is_ready && devices->keyboard_interrupts);
}

static bool look_for_key(Process *process) {
    Devices *devices = &process->state.devices;
    uint8_t key = 0;
    devices->keyboard_is_used = true;
    if (!devices->key_is_ready && console_look(process, &key) && !keypad_owns(process, key)) {
        console_take(process, 1);
        devices->key = key;
        devices->key_is_ready = true;
    }
    return devices->key_is_ready;
}

static uint32_t read_register(Process *process, uint32_t offset) {
    Devices *devices = &process->state.devices;
    switch (offset) {
    case KEYBOARD_CONTROL:
        // With interrupts on, keys come at their own pace, however often the handler looks.
        if (!devices->keyboard_interrupts) {
            look_for_key(process);
        }
        return devices->key_is_ready * READY | devices->keyboard_interrupts * INTERRUPTS;
    case KEYBOARD_DATA:
        if (!devices->keyboard_interrupts) {
            look_for_key(process); // Some games read this without asking whether it is ready.
        }
        devices->key_is_ready = false;
        update_keyboard_interrupt(process);
        return devices->key;
    case DISPLAY_CONTROL:
        return READY | devices->display_interrupts * INTERRUPTS;
    default:
        return 0;
    }
}

static void write_register(Process *process, uint32_t offset, uint32_t value) {
    Devices *devices = &process->state.devices;
    char character = (char)value;
    switch (offset) {
    case KEYBOARD_CONTROL:
        devices->keyboard_interrupts = value & INTERRUPTS;
        update_keyboard_interrupt(process);
        break;
    case KEYBOARD_DATA:
        devices->key = value;
        break;
    case DISPLAY_CONTROL:
        devices->display_interrupts = value & INTERRUPTS;
        set_interrupt(process, process->dialect->display_interrupt, devices->display_interrupts);
        break;
    default:
        // A wider value is a pixel: the bitmap display can be put at this address too.
        if (value <= UINT8_MAX || value >= (uint32_t)INT8_MIN) {
            console_print(process, &character, 1);
        }
        set_interrupt(process, process->dialect->display_interrupt, devices->display_interrupts);
        process->machine->stop_requested |= process_has_ended(process);
    }
}

// MARS's command line has no devices, and programs use their registers as memory there. Only one
// that keeps polling or asks for interrupts, and so would hang, gets them.
static bool is_awake(const Process *process) {
    return process->state.devices.idle_polls >= process->dialect->polls_to_wake;
}

static uint32_t read_device(void *context, uint32_t address, unsigned size) {
    Process *process = context;
    uint32_t offset = address - DEVICE_BASE;
    if (offset < END && is_awake(process)) {
        return read_register(process, offset & ~3U);
    }
    lab_note_load(process, offset);
    process->state.devices.idle_polls += offset == KEYBOARD_CONTROL || offset == DISPLAY_CONTROL;
    const uint8_t *bytes = memory_peek_page(process->machine->memory, DEVICE_BASE >> PAGE_BITS);
    return bytes ? read_number(bytes + offset, size, process->machine->big_endian) : 0;
}

static void write_device(void *context, uint32_t address, unsigned size, uint32_t value) {
    Process *process = context;
    uint32_t offset = address - DEVICE_BASE;
    bool is_control = offset == KEYBOARD_CONTROL || offset == DISPLAY_CONTROL;
    if (is_control && value & INTERRUPTS && process->machine->exception_vector &&
        !is_awake(process)) {
        process->state.devices.idle_polls = process->dialect->polls_to_wake;
    }
    if (offset < END && is_awake(process)) {
        write_register(process, offset & ~3U, value);
        return;
    }
    uint8_t bytes[4];
    write_number(bytes, size, process->machine->big_endian, value);
    memory_poke(process->machine->memory, address, bytes, size);
    if (!process->dialect->polls_to_wake) {
        lab_note_store(process, offset, value);
    }
}

void devices_attach(Process *process) {
    memory_map(process->machine->memory, DEVICE_BASE, PAGE_BYTES, IS_DEVICE);
    process->machine->devices = (DeviceBus){read_device, write_device, process};
}

// A game that sleeps between frames runs few instructions in each, but is waiting all the same.
void devices_note_sleep(Process *process) {
    Devices *devices = &process->state.devices;
    devices->next_poll = 0;
    if (devices->idle_polls > 0) {
        devices->idle_polls = process->dialect->polls_to_wake;
    }
}

// A program with no handler can never be interrupted, so it is never stopped for this.
uint64_t devices_tick(Process *process) {
    if (!process->machine->exception_vector) {
        return UINT64_MAX;
    }
    Devices *devices = &process->state.devices;
    uint64_t now = process->machine->processor.instructions;
    if (now >= devices->next_poll) {
        devices->next_poll = now + INSTRUCTIONS_BETWEEN_KEYS;
        if (devices->keyboard_interrupts && !devices->key_is_ready && look_for_key(process)) {
            update_keyboard_interrupt(process);
        }
        keypad_poll(process);
    }
    return least(devices->next_poll - now, lab_tick(process));
}
