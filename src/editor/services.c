// Works out which service a syscall asks for, by following each path back to where $v0 was set.
//
//             li   $v0, 1          The syscall can be reached from the line above it, where $v0
//             beqz $t0, print      is 4, and from the beqz, where it is 1. So it is one of those
//             li   $v0, 4          two. If any path came from a load or a call, it would not be
//     print:  syscall              known.

#include "editor/workspace.h"

typedef struct {
    const char *job, *registers;
    bool writes_v0;
} Service;

// clang-format off
static const Service SERVICES[] = {
    [1] = {"print an integer", "It takes the integer in $a0", false},
    [2] = {"print a float", "It takes the float in $f12", false},
    [3] = {"print a double", "It takes the double in $f12", false},
    [4] = {"print a string", "It takes the string's address in $a0", false},
    [5] = {"read an integer", "The result is in $v0", true},
    [6] = {"read a float", "The result is in $f0", false},
    [7] = {"read a double", "The result is in $f0", false},
    [8] = {"read a string", "It takes a buffer's address in $a0, and its size in $a1", false},
    [9] = {"allocate memory (sbrk)", "It takes the number of bytes in $a0. Their address is in $v0", true},
    [10] = {"exit", "The program ends with status 0", false},
    [11] = {"print a character", "It takes the character in $a0", false},
    [12] = {"read a character", "The result is in $v0", true},
    [13] = {"open a file", "It takes a path's address in $a0, flags in $a1 and a mode in $a2. The descriptor, or -1, is in $v0", true},
    [14] = {"read from a file", "It takes a descriptor in $a0, a buffer in $a1 and a size in $a2. The number of bytes read is in $v0", true},
    [15] = {"write to a file", "It takes a descriptor in $a0, a buffer in $a1 and a size in $a2. The number of bytes written is in $v0", true},
    [16] = {"close a file", "It takes the descriptor in $a0", true},
    [17] = {"exit with a status", "It takes the status in $a0", false},
    [30] = {"get the time", "The milliseconds since 1970 are in $a0 (low word) and $a1 (high word)", false},
    [31] = {"start a musical note", "There is no sound", false},
    [32] = {"sleep", "It takes the milliseconds in $a0", false},
    [33] = {"play a musical note to its end", "There is no sound, but it waits for the milliseconds in $a1", false},
    [34] = {"print an integer in hexadecimal", "It takes the integer in $a0", false},
    [35] = {"print an integer in binary", "It takes the integer in $a0", false},
    [36] = {"print an unsigned integer", "It takes the integer in $a0", false},
    [40] = {"seed a random generator", "It takes the generator in $a0, and the seed in $a1", false},
    [41] = {"get a random integer", "It takes the generator in $a0. The result is in $a0", false},
    [42] = {"get a random integer below a limit", "It takes the generator in $a0, and the limit in $a1. The result is in $a0", false},
    [43] = {"get a random float", "It takes the generator in $a0. The result is in $f0", false},
    [44] = {"get a random double", "It takes the generator in $a0. The result is in $f0", false},
    [50] = {"ask for yes, no or cancel", "It takes a message in $a0. The answer, 0, 1 or 2, is in $a0", false},
    [51] = {"ask for an integer", "It takes a message in $a0. The result is in $a0, and a status in $a1", false},
    [52] = {"ask for a float", "It takes a message in $a0. The result is in $f0, and a status in $a1", false},
    [53] = {"ask for a double", "It takes a message in $a0. The result is in $f0, and a status in $a1", false},
    [54] = {"ask for a string", "It takes a message in $a0, a buffer in $a1 and its size in $a2. A status is in $a1", false},
    [55] = {"show a message", "It takes the message in $a0", false},
    [56] = {"show a message and an integer", "It takes the message in $a0, and the integer in $a1", false},
    [57] = {"show a message and a float", "It takes the message in $a0, and the float in $f12", false},
    [58] = {"show a message and a double", "It takes the message in $a0, and the double in $f12", false},
    [59] = {"show a message and a string", "It takes the message in $a0, and the string in $a1", false},
};
// clang-format on

static const Service *service_numbered(uint32_t number) {
    return number < COUNT_OF(SERVICES) && SERVICES[number].job ? &SERVICES[number] : NULL;
}

enum { MOST_STEPS = 200, EXIT = 10, EXIT_WITH_STATUS = 17 };

// An instruction that may have run last, and whether a syscall lies between it and ours.
typedef struct {
    uint32_t address;
    bool is_before_syscall;
} Step;

typedef struct {
    const Object *image;
    const Section *section;
    uint32_t slot; // The size of a delay slot, or 0.
    Array(Step) steps;
    Array(uint32_t) numbers;
    bool is_unknown;
} Walk;

static uint32_t word_at(const Walk *walk, uint32_t address) {
    return section_word(walk->image, walk->section, address - walk->section->address);
}

static Instruction instruction_at(const Walk *walk, uint32_t address) {
    return instruction_decode(word_at(walk, address), address);
}

static bool writes(const Walk *walk, Instruction instruction, Register number) {
    RegisterUse use =
        instruction_registers(instruction.operation, word_at(walk, instruction.address));
    return instruction.operation != OP_SYSCALL && memchr(use.writes, number, sizeof use.writes);
}

static void add_step(Walk *walk, Step step) {
    for (size_t i = 0; i < walk->steps.count; i++) {
        if (walk->steps.items[i].address == step.address &&
            walk->steps.items[i].is_before_syscall == step.is_before_syscall) {
            return;
        }
    }
    array_push(&walk->steps, step);
    walk->is_unknown |= walk->steps.count > MOST_STEPS;
}

static bool never_goes_on(Instruction instruction) {
    Operation operation = instruction.operation;
    return operation == OP_J || operation == OP_JR ||
           (operation == OP_BEQ && instruction.rs == instruction.rt) ||
           (operation == OP_BGEZ && instruction.rs == REGISTER_ZERO);
}

static bool add_jumps_to(Walk *walk, Step step) {
    bool is_target = false;
    uint32_t end = walk->section->address + (walk->section->bytes.length & ~3U);
    for (uint32_t from = walk->section->address; from + walk->slot < end; from += 4) {
        Instruction jump = instruction_at(walk, from);
        if (operation_has_delay_slot(jump.operation) && jump.immediate == step.address) {
            add_step(walk, (Step){from + walk->slot, step.is_before_syscall});
            is_target = true;
        }
    }
    return is_target;
}

static void add_steps_before(Walk *walk, Step step) {
    bool is_reached = add_jumps_to(walk, step);
    if (step.address - walk->section->address >= 4) {
        bool has_jump = step.address - walk->section->address >= 4 + walk->slot;
        Instruction jump = has_jump ? instruction_at(walk, step.address - 4 - walk->slot)
                                    : (Instruction){.operation = OP_NOP};
        walk->is_unknown |=
            operation_has_delay_slot(jump.operation) && writes(walk, jump, REGISTER_RA);
        if (!never_goes_on(jump)) {
            add_step(walk, (Step){step.address - 4, step.is_before_syscall});
            is_reached = true;
        }
    }
    walk->is_unknown |= !is_reached;
}

static void add_number(Walk *walk, uint32_t number, bool is_before_syscall) {
    if (is_before_syscall && (number == EXIT || number == EXIT_WITH_STATUS)) {
        return; // That path ends before it gets here.
    }
    const Service *service = service_numbered(number);
    walk->is_unknown |= is_before_syscall && (!service || service->writes_v0);
    for (size_t i = 0; i < walk->numbers.count; i++) {
        if (walk->numbers.items[i] == number) {
            return;
        }
    }
    array_push(&walk->numbers, number);
}

static void take_step(Walk *walk, Step step) {
    Instruction instruction = instruction_at(walk, step.address);
    Operation operation = instruction.operation;
    if (!writes(walk, instruction, REGISTER_V0)) {
        step.is_before_syscall |= operation == OP_SYSCALL;
        add_steps_before(walk, step);
    } else if ((operation == OP_ORI || operation == OP_ADDIU || operation == OP_ADDI) &&
               instruction.rs == REGISTER_ZERO) {
        add_number(walk, instruction.immediate, step.is_before_syscall);
    } else {
        walk->is_unknown = true;
    }
}

static void describe_service(Buffer *out, uint32_t number) {
    const Service *service = service_numbered(number);
    if (service) {
        buffer_format(out, "syscall %u: %s\n  %s.\n", number, service->job, service->registers);
    } else {
        buffer_format(out, "syscall %d: there is no such service\n", (int32_t)number);
    }
}

void describe_syscall(Buffer *out, const Object *image, uint32_t address) {
    Walk walk = {.image = image,
                 .section = image_section_at(image, address),
                 .slot = image->needs.delay_slots == DELAY_SLOTS_ON ? 4 : 0};
    add_steps_before(&walk, (Step){address, false});
    for (size_t i = 0; i < walk.steps.count && !walk.is_unknown; i++) {
        take_step(&walk, walk.steps.items[i]);
    }
    if (walk.is_unknown || walk.numbers.count == 0) {
        buffer_append_text(out, "The number in $v0 chooses the service, and it is not known here "
                                "until the program runs.\n");
    } else {
        buffer_append_text(out, walk.numbers.count > 1 ? "It depends on the path taken:\n" : "");
        for (size_t i = 0; i < walk.numbers.count; i++) {
            describe_service(out, walk.numbers.items[i]);
        }
    }
    array_free(&walk.steps);
    array_free(&walk.numbers);
}
