// What a motion changed. The guard hands over each page before its first write, going forwards or
// backwards, and the copies are compared with memory afterwards.

#include "debug/debugger.h"

#include <stdlib.h>

enum { MOST_PAGES = 4096 };

static void forget_pages(Baseline *baseline) {
    for (size_t i = 0; i < baseline->pages.count; i++) {
        baseline->is_kept[baseline->pages.items[i].number / 8] = 0;
        free(baseline->pages.items[i].bytes);
    }
    baseline->pages.count = 0;
}

void baseline_reset(Baseline *baseline, Machine *machine) {
    forget_pages(baseline);
    baseline->is_incomplete = false;
    memcpy(baseline->registers, machine->processor.registers, sizeof baseline->registers);
    memcpy(baseline->vectors, machine->processor.vectors, sizeof baseline->vectors);
    baseline->pc = machine->processor.pc;
    memory_guard_writes(machine->memory);
}

void baseline_note_write(Baseline *baseline, const Memory *memory, uint32_t address) {
    uint32_t number = address >> PAGE_BITS;
    if (baseline->is_kept[number / 8] >> number % 8 & 1) {
        return;
    }
    if (baseline->pages.count == MOST_PAGES) {
        baseline->is_incomplete = true;
        return;
    }
    baseline->is_kept[number / 8] |= 1 << number % 8;
    BaselinePage page = {number, reallocate(NULL, PAGE_BYTES)};
    memcpy(page.bytes, memory_peek_page(memory, number), PAGE_BYTES);
    array_push(&baseline->pages, page);
}

void baseline_free(Baseline *baseline) {
    forget_pages(baseline);
    array_free(&baseline->pages);
}

static bool add_change(Changes *changes, size_t end, Place place, uint64_t before, uint64_t after) {
    if (before != after && changes->count < end) {
        array_push(changes, (Change){place, {place.type, before}, {place.type, after}});
        return true;
    }
    return before == after;
}

// When both registers of a pair have changed, they most likely hold a double.
static bool is_changed_pair(const uint32_t *before, const uint32_t *after, Register number) {
    return register_place(number).type == TYPE_FLOAT && number % 2 == 0 &&
           before[number] != after[number] && before[number + 1] != after[number + 1];
}

static bool add_registers(Debugger *debugger, Changes *changes, size_t end) {
    const uint32_t *before = debugger->baseline.registers;
    const uint32_t *after = debugger->machine->processor.registers;
    bool is_complete = true;
    for (Register number = 0; number < REGISTER_W0; number++) {
        Place place = register_place(number);
        if (is_changed_pair(before, after, number)) {
            place.type = TYPE_DOUBLE;
        }
        unsigned size = type_size(place.type);
        is_complete &= add_change(changes, end, place, read_number(before + number, size, false),
                                  read_number(after + number, size, false));
        number += place.type == TYPE_DOUBLE;
    }
    return is_complete;
}

// Lanes are as wide as those of the instruction at which the motion began, if it has any.
static bool add_lanes(Debugger *debugger, Changes *changes, size_t end) {
    Operation first = operation_of(machine_word(debugger->machine, debugger->baseline.pc));
    const char *suffix = strrchr(INSTRUCTION_FORMS[first].mnemonic, '.');
    ValueType type = suffix && suffix[1] != 'd' ? lane_type(suffix[1]) : TYPE_INT;
    unsigned bytes = type_size(type);
    bool is_complete = true;
    for (unsigned number = 0; number < 32; number++) {
        for (unsigned lane = 0; lane < VECTOR_BYTES / bytes; lane++) {
            Place place = {PLACE_REGISTER, REGISTER_W0 + number, .type = type, .lane = lane};
            uint32_t before = vector_lane(debugger->baseline.vectors[number], bytes, lane);
            uint32_t after = vector_lane(debugger->machine->processor.vectors[number], bytes, lane);
            is_complete &= add_change(changes, end, place, before, after);
        }
    }
    return is_complete;
}

bool debugger_changes(Debugger *debugger, Changes *changes, size_t limit) {
    const Machine *machine = debugger->machine;
    size_t end = changes->count + limit;
    bool is_complete = add_registers(debugger, changes, end) && add_lanes(debugger, changes, end);
    for (size_t i = 0; is_complete && i < debugger->baseline.pages.count; i++) {
        BaselinePage page = debugger->baseline.pages.items[i];
        const uint8_t *now = memory_peek_page(machine->memory, page.number);
        if (!now || memcmp(now, page.bytes, PAGE_BYTES) == 0) {
            continue;
        }
        for (uint32_t offset = 0; offset < PAGE_BYTES; offset += 4) {
            Place place = {PLACE_MEMORY, page.number << PAGE_BITS | offset, .type = TYPE_INT};
            is_complete &= add_change(changes, end, place,
                                      read_number(page.bytes + offset, 4, machine->big_endian),
                                      read_number(now + offset, 4, machine->big_endian));
        }
    }
    return is_complete && !debugger->baseline.is_incomplete;
}
