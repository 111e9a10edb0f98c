// MARS's Digital Lab Sim: two seven-segment digits, a keypad of 4 by 4 keys, and a counter. Its
// registers are single bytes of ordinary memory, and a store to one also has an effect.
//
// The keypad is worked from the console's input, so its keys are typed, recorded and replayed like
// any others. "6" taps that key, which one scan then finds. "[6" holds it down until "]".
//
//     the input   the program stores   and then loads
//     6           row 1                0       6 is not in that row
//                 row 2                0x42    column 4, row 2
//                 row 2                0       the tap is over

#include "process/services.h"

enum { RIGHT_DIGIT = 0x10, LEFT_DIGIT, KEYPAD_ROW, COUNTER, KEYPAD_ANSWER };
enum { ROW_BITS = 0x0f, INTERRUPT_BITS = 0xf0, KEYS_IN_ROW = 4 };
enum { COUNTER_INTERRUPT = 0x400, KEYPAD_INTERRUPT = 0x800, COUNTER_PERIOD = 30 };
enum { HOLD = '[', RELEASE = ']' };

// In loads of the keypad's answer.
enum {
    LOOKS_BETWEEN_KEYS = 8, // So a whole scan finds nothing, wherever the last one was.
    LOOKS_AT_TAP = 4,       // For a program that awaits the release without scanning again.
    LOOKS_UNTIL_MISSED = 64 // The key is in a row that the program does not scan.
};

// ---- The keypad ----

static void set_answer(Process *process, uint8_t answer) {
    process->state.devices.lab.answer = answer;
    memory_poke(process->machine->memory, DEVICE_BASE + KEYPAD_ANSWER, &answer, 1);
}

static int key_named(uint8_t character) {
    static const char NAMES[] = "0123456789abcdef0123456789ABCDEF";
    const char *found = character ? strchr(NAMES, character) : NULL;
    return found ? (int)(found - NAMES) % 16 : -1;
}

bool keypad_owns(const Process *process, uint8_t character) {
    const Lab *lab = &process->state.devices.lab;
    return lab->is_scanned && (lab->holds_next || character == HOLD || character == RELEASE);
}

static void release_key(Process *process) {
    Lab *lab = &process->state.devices.lab;
    lab->is_down = false;
    lab->pause = LOOKS_BETWEEN_KEYS;
    set_answer(process, 0);
}

// Takes input up to the next key. That key ends a hold, but must wait for a tap to end.
// A program that also has the keyboard gets all there that is not in brackets.
static void take_input(Process *process, bool may_press) {
    Devices *devices = &process->state.devices;
    Lab *lab = &devices->lab;
    uint8_t character = 0;
    while (console_look(process, &character)) {
        int key = key_named(character);
        if (devices->keyboard_is_used && !keypad_owns(process, character)) {
            return;
        }
        if (key >= 0 && !may_press) {
            lab->is_held = false;
            return;
        }
        console_take(process, 1);
        if (key >= 0) {
            lab->key = key;
            lab->is_down = true;
            lab->is_held = lab->holds_next;
            lab->is_seen = may_press = false;
            lab->looks = 0;
            lab->raised |= lab->keypad_interrupts ? KEYPAD_INTERRUPT : 0;
        }
        lab->is_held &= character != RELEASE;
        lab->holds_next = character == HOLD;
    }
}

static void select_row(Process *process, uint8_t value) {
    Lab *lab = &process->state.devices.lab;
    lab->is_scanned = true;
    lab->keypad_interrupts = value & INTERRUPT_BITS;
    // With interrupts on, keys come at their own pace, however often the handler looks.
    take_input(process, !lab->is_down && !lab->pause && !lab->keypad_interrupts &&
                            !(process->machine->processor.served_interrupt & KEYPAD_INTERRUPT));
    if (lab->is_down && lab->is_seen && !lab->is_held) {
        release_key(process);
    }
    unsigned row = 1U << lab->key / KEYS_IN_ROW;
    unsigned column = 1U << lab->key % KEYS_IN_ROW;
    set_answer(process, lab->is_down && row == (value & ROW_BITS) ? column << 4 | row : 0);
}

static void note_look(Process *process) {
    Lab *lab = &process->state.devices.lab;
    if (!lab->is_down) {
        lab->pause -= lab->pause > 0;
        return;
    }
    if (lab->answer && !lab->is_seen) {
        lab->is_seen = true;
        lab->looks = 0;
    }
    if (lab->is_held) {
        take_input(process, false);
    } else if (++lab->looks > (lab->is_seen ? LOOKS_AT_TAP : LOOKS_UNTIL_MISSED)) {
        release_key(process);
    }
}

// A tap that no scan has found stays until the next key, as a handler may leave the scan to main.
void keypad_poll(Process *process) {
    Lab *lab = &process->state.devices.lab;
    bool is_in_handler = process->machine->processor.cp0[CP0_STATUS] & STATUS_EXCEPTION_LEVEL;
    if (!lab->keypad_interrupts || is_in_handler) {
        return;
    }
    take_input(process, !lab->is_down || !lab->is_held);
    if (lab->is_down && lab->is_seen && !lab->is_held) {
        release_key(process);
    }
}

// ---- The registers ----

void lab_note_load(Process *process, uint32_t offset) {
    if (offset == KEYPAD_ANSWER && process->state.devices.lab.is_scanned) {
        note_look(process);
    }
}

// As in MARS, a wider store reaches only the register at its own address.
void lab_note_store(Process *process, uint32_t offset, uint8_t value) {
    Lab *lab = &process->state.devices.lab;
    if (offset == RIGHT_DIGIT || offset == LEFT_DIGIT) {
        lab->digits[LEFT_DIGIT - offset] = value;
        lab->has_digits = true;
    } else if (offset == KEYPAD_ROW) {
        select_row(process, value);
    } else if (offset == COUNTER) {
        lab->counter_is_on = value != 0;
        lab->counter_due = 0;
        process->machine->gives_up_budget = true; // So that lab_tick starts it from here.
    }
}

// ---- Interrupts ----

// MARS takes them whatever Status enables, but not within a handler: a tick there is lost.
uint64_t lab_tick(Process *process) {
    Lab *lab = &process->state.devices.lab;
    Machine *machine = process->machine;
    Processor *processor = &machine->processor;
    bool is_in_handler = processor->cp0[CP0_STATUS] & STATUS_EXCEPTION_LEVEL;
    uint64_t now = processor->instructions;
    if (lab->counter_is_on && now >= lab->counter_due) {
        lab->raised |= lab->counter_due && !is_in_handler ? COUNTER_INTERRUPT : 0;
        lab->counter_due = now + COUNTER_PERIOD;
    }
    if (lab->raised && !is_in_handler && !machine_in_delay_slot(machine)) {
        uint32_t line = lab->raised & KEYPAD_INTERRUPT ? KEYPAD_INTERRUPT : COUNTER_INTERRUPT;
        lab->raised = 0;
        processor->cp0[CP0_CAUSE] =
            (processor->cp0[CP0_CAUSE] & ~processor->served_interrupt) | line;
        processor->served_interrupt = line;
        machine_interrupt(machine);
    }
    if (lab->raised) {
        return 1;
    }
    return lab->counter_is_on ? lab->counter_due - now : UINT64_MAX;
}
