// The interpreter decodes an instruction when it first runs it. So if the decoded instructions are
// forgotten at each checkpoint, those that are found at the next are exactly the ones that ran, and
// the run loop has paid nothing to keep track of them.

#include "debug/activity.h"

void activity_mark(Activity *activity, MarkKind kind, uint32_t address_or_register) {
    static const unsigned SHIFTS[MARK_KINDS] = {[MARK_INSTRUCTION] = 2, [MARK_PAGE] = PAGE_BITS};
    uint32_t number = address_or_register >> SHIFTS[kind];
    uint32_t bit = (number + number / ACTIVITY_BITS * 1021) % ACTIVITY_BITS;
    activity->bits[kind][bit / 64] |= 1ULL << bit % 64;
}

void activity_merge(Activity *activity, const Activity *other) {
    for (size_t kind = 0; kind < MARK_KINDS; kind++) {
        for (size_t i = 0; i < ACTIVITY_BITS / 64; i++) {
            activity->bits[kind][i] |= other->bits[kind][i];
        }
    }
}

bool activities_meet(const Activity *a, const Activity *b) {
    uint64_t shared = 0;
    for (size_t kind = 0; kind < MARK_KINDS; kind++) {
        for (size_t i = 0; i < ACTIVITY_BITS / 64; i++) {
            shared |= a->bits[kind][i] & b->bits[kind][i];
        }
    }
    return shared != 0;
}

static void mark_instruction(Activity *activity, const Decoded *decoded) {
    static const uint8_t SYSCALL_RESULTS[] = {REGISTER_V0, REGISTER_V1, REGISTER_A0,    REGISTER_A1,
                                              REGISTER_A3, REGISTER_F0, REGISTER_F0 + 1};
    activity_mark(activity, MARK_INSTRUCTION, decoded->instruction.address);
    for (const uint8_t *number = decoded->registers.writes; *number; number++) {
        activity_mark(activity, MARK_REGISTER, *number);
    }
    for (size_t i = 0; decoded->class == CLASS_SYSTEM && i < COUNT_OF(SYSCALL_RESULTS); i++) {
        activity_mark(activity, MARK_REGISTER, SYSCALL_RESULTS[i]);
    }
}

void activity_mark_code(Activity *activity, const Memory *memory, uint32_t address, uint32_t size) {
    const Decoded *code = memory->pages[address >> PAGE_BITS].code;
    uint32_t offset = address % PAGE_BYTES;
    for (uint32_t word = offset / 4; word * 4 < offset + size; word++) {
        mark_instruction(activity, &code[word]);
    }
}

size_t activity_harvest(Activity *activity, Memory *memory) {
    size_t count = 0;
    for (size_t i = 0; i < memory->touched.count; i++) {
        Decoded *code = memory->pages[memory->touched.items[i]].code;
        for (size_t word = 0; code && word < PAGE_BYTES / 4; word++) {
            if (code[word].instruction.operation != OP_INVALID) {
                mark_instruction(activity, &code[word]);
                code[word].instruction.operation = OP_INVALID;
                count++;
            }
        }
    }
    return count;
}
