// Follows a syscall through the Effects that it recorded, so nothing here depends on which one it
// is.

#include "check/checker.h"

typedef struct {
    uint32_t address;
    RegisterList arguments; // Those that it read, then $zero.
    Mark block;             // For the address that sbrk returns.
} Syscall;

// print_char takes only the lowest byte of its argument.
static bool ignores_unset_bytes(const Checker *checker, Register number) {
    enum { PRINT_CHARACTER = 11 };
    Mark mark = checker->state.marks[number];
    return number == REGISTER_A0 && register_value(checker, REGISTER_V0) == PRINT_CHARACTER &&
           mark & MARK_UNSET && !(mark & 1);
}

// A syscall that is given a length has that among its arguments. Any other read ends at a NUL.
static bool is_string(const Checker *checker, Access bytes) {
    uint64_t last = 1;
    machine_read(checker->machine, bytes.address + bytes.size - 1, 1, &last);
    return bytes.size > 0 && last == 0 &&
           (bytes.address != register_value(checker, REGISTER_A1) ||
            bytes.size != register_value(checker, REGISTER_A2));
}

// The argument that points nearest below `bytes` is the one that led there.
static bool check_syscall_address(Checker *checker, const Syscall *syscall, Access bytes,
                                  bool is_store) {
    MemoryAccess access = {.site = syscall->address, .bytes = bytes, .is_store = is_store};
    uint32_t nearest = UINT32_MAX;
    for (unsigned i = 0; i < syscall->arguments.count; i++) {
        Register number = syscall->arguments.items[i];
        uint32_t distance = bytes.address - register_value(checker, number);
        if (number != REGISTER_V0 && distance < nearest) {
            nearest = distance;
            access.base = number;
        }
    }
    Mark mark = checker->state.marks[access.base];
    access.pointer = mark & MARK_UNSET ? 0 : complete_pointer(checker, mark, 0);
    if (mark_kind(access.pointer) == POINTS_TO_DATA) {
        const Symbol *label = symbol_of(checker, access.pointer);
        if (lies_within(bytes, label->value, label->extent)) {
            return true;
        }
    }
    access.is_string = !is_store && is_string(checker, bytes);
    if (access.is_string) {
        check_terminated(checker, syscall->address, bytes);
    }
    return check_address(checker, &access);
}

static void follow_effect(Checker *checker, Syscall *syscall, const Effect *effect) {
    Access bytes = {effect->place, effect->size};
    switch (effect->kind) {
    case EFFECT_READS_MEMORY:
        if (check_syscall_address(checker, syscall, bytes, false)) {
            check_memory_set(checker, syscall->address, bytes);
        }
        break;
    case EFFECT_WRITES_MEMORY:
        check_syscall_address(checker, syscall, bytes, true);
        shadow_set(&checker->shadow, bytes);
        break;
    case EFFECT_MAPS_ZEROS:
        shadow_renew(&checker->shadow, (Range){bytes.address, bytes.address + bytes.size}, 0);
        break;
    case EFFECT_ALLOCATES:
        syscall->block = add_block(checker, syscall->address, bytes);
        break;
    case EFFECT_WRITES_REGISTER:
        write_register(checker, effect->place, syscall->block, syscall->address);
        if (effect->place == REGISTER_F0) {
            checker->state.marks[REGISTER_F0] = HOLDS_SINGLE;
        } else if (effect->place == REGISTER_F0 + 1) {
            checker->state.marks[REGISTER_F0] = checker->state.marks[effect->place] = HOLDS_DOUBLE;
        }
        break;
    default:
        break;
    }
}

RegisterList check_syscall_arguments(Checker *checker, uint32_t address) {
    RegisterList arguments = {0};
    Mark marks = 0;
    for (size_t i = 0; i < checker->process->effects.count; i++) {
        const Effect *effect = &checker->process->effects.items[i];
        if (effect->kind == EFFECT_READS_REGISTER && !ignores_unset_bytes(checker, effect->place)) {
            list_register(&arguments, effect->place);
            marks |= checker->state.marks[effect->place];
        }
    }
    if (marks & MARK_UNUSABLE) {
        check_not_clobbered(checker, address, arguments.items);
        check_set(checker, address, arguments.items, "makes a syscall with");
    }
    return arguments;
}

void follow_syscall(Checker *checker, uint32_t address) {
    check_service(checker, address);
    Syscall syscall = {.address = address, .arguments = check_syscall_arguments(checker, address)};
    remember_service(checker, address);
    for (size_t i = 0; i < checker->process->effects.count; i++) {
        follow_effect(checker, &syscall, &checker->process->effects.items[i]);
    }
}
