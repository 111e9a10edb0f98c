// Loads and stores: checks where they access, and carries marks between registers and memory.

#include "check/checker.h"

// ---- The stack ----

// A program may start its stack where it likes, as in `li $sp, 0x7ffffffc`.
static void raise_stack_top(Checker *checker, uint32_t writer) {
    CheckState *state = &checker->state;
    Decoded decoded = code_at(checker, writer);
    if (state->stack_pointer >= state->stack_top && state->stack_pointer <= STACK_END &&
        !lists_register(decoded.registers.reads, REGISTER_SP)) {
        state->stack_top = STACK_END;
    }
}

// What is popped is unset again, so that one procedure's leftovers do not pass for the next one's
// values. A switch to another stack pops nothing: the data on the old one is still in use.
void move_stack_pointer(Checker *checker, uint32_t writer) {
    uint32_t before = checker->state.stack_pointer;
    uint32_t after = register_value(checker, REGISTER_SP);
    Range stack = checker->shadow.fresh.stack;
    checker->state.stack_pointer = after;
    bool has_switched = follow_stack_switch(checker, writer, before);
    if (after > stack.end) {
        raise_stack_top(checker, writer);
    } else if (after > before && before >= stack.start && !has_switched) {
        shadow_renew(&checker->shadow, (Range){before & ~3U, after & ~3U}, MARK_UNSET);
    }
}

const char *access_text(Checker *checker, const MemoryAccess *access) {
    return arena_format(&checker->words, "%s %s %s", subject_text(checker),
                        access->is_store ? "stores" : "loads",
                        bytes_text(checker, access->bytes.size));
}

const char *base_text(Checker *checker, const MemoryAccess *access) {
    bool is_plain = access->base == REGISTER_SP || access->base <= REGISTER_AT ||
                    checker->user_address != access->site;
    return is_plain ? ""
                    : arena_format(&checker->words, " through %s", register_name(access->base));
}

static void report_below_stack(Checker *checker, const MemoryAccess *access) {
    describe_finding(checker, "%s%s at 0x%08x, which is %s below $sp", access_text(checker, access),
                     base_text(checker, access), access->bytes.address,
                     bytes_text(checker, checker->state.stack_pointer - access->bytes.address));
    note_line(checker, checker->state.writers[REGISTER_SP], "$sp was last moved here");
    finish_finding(checker, "a call or an interrupt may overwrite anything below $sp: lower $sp "
                            "before storing, and raise it only after the last load");
}

static void report_above_stack(Checker *checker, const MemoryAccess *access) {
    describe_finding(checker, "%s%s at 0x%08x, above the top of the stack; $sp is 0x%08x",
                     access_text(checker, access), base_text(checker, access),
                     access->bytes.address, checker->state.stack_pointer);
    note_line(checker, checker->state.writers[REGISTER_SP], "$sp was last moved here");
    finish_finding(checker, "the stack grows downwards: make room with addiu $sp, $sp, -N, use "
                            "offsets below N, and pop no more than was pushed");
}

// The program's arguments lie above its stack, and so may the kernel's text.
static bool is_above_stack(const Checker *checker, const MemoryAccess *access) {
    enum { LONE_ARGUMENT_BYTES = 12 }; // argv[0] and two nulls.
    uint32_t last = access->bytes.address + access->bytes.size - 1;
    bool means_arguments = (!access->is_store || checker->has_arguments) &&
                           access->base != REGISTER_SP && access->base != REGISTER_FP &&
                           last < STACK_END + LONE_ARGUMENT_BYTES;
    return range_contains((Range){checker->state.stack_top, STACK_END + PAGE_BYTES}, last) &&
           !means_arguments && !image_section_at(checker->image, last);
}

// A coroutine's stack may be an array in a frame. The frames below that array are still in use.
static bool is_on_suspended_stack(const Checker *checker, uint32_t address) {
    return checker->state.suspended_sp && address >= checker->state.suspended_sp;
}

bool check_address(Checker *checker, const MemoryAccess *access) {
    Range stack = {checker->shadow.fresh.stack.start, STACK_END + PAGE_BYTES};
    if (!range_contains(stack, access->bytes.address)) {
        return check_bounds(checker, access);
    }
    bool is_above = is_above_stack(checker, access);
    bool is_below = range_contains(stack, checker->state.stack_pointer) &&
                    access->bytes.address < checker->state.stack_pointer &&
                    !is_on_suspended_stack(checker, access->bytes.address);
    if ((is_above || is_below) && begin_finding(checker, FINDING_STACK, access->site)) {
        if (is_above) {
            report_above_stack(checker, access);
        } else {
            report_below_stack(checker, access);
        }
    }
    return !is_above && !is_below;
}

// ---- Carrying marks ----

static bool is_indexed(Operation operation) {
    return INSTRUCTION_FORMS[operation].operands[1] == OPERAND_INDEX;
}

// lwl and swl move the upper end of their register.
static unsigned register_lane(Operation operation, Access bytes) {
    return operation == OP_LWL || operation == OP_SWL ? 4 - bytes.size : 0;
}

// The word of memory for the `index`th register of a pair.
static Access part_for(const Checker *checker, Access bytes, unsigned index) {
    if (bytes.size <= 4) {
        return bytes;
    }
    return (Access){bytes.address + 4 * (checker->machine->big_endian ? 1 - index : index), 4};
}

// A library's string routines fetch all of the word in which a string ends, and work out where that
// is afterwards. A compiler does the like with a structure's padding.
static bool reads_ahead(Checker *checker, const Step *load, Access bytes) {
    Mark word = shadow_read(&checker->shadow, (Access){bytes.address & ~3U, 4});
    if ((word & MARK_UNSET) == MARK_UNSET) {
        return false;
    }
    return process_has_own_runtime(checker->process)
               ? bytes.size == 4 || !image_position(checker->image, step_address(load)).line
               : bytes.size == 4 && is_built_in_code(checker, step_address(load));
}

static Mark read_memory(Checker *checker, const Step *step, Access bytes) {
    bool is_vector = bytes.size == VECTOR_BYTES;
    Mark mark = is_vector ? read_vector(checker, bytes) : shadow_read(&checker->shadow, bytes);
    unsigned unset = mark & MARK_UNSET;
    if (!unset || (!is_vector && reads_ahead(checker, step, bytes))) {
        return unset ? 0 : mark;
    }
    uint32_t site = step_address(step) / 4;
    return mark_kind(mark) ? mark
                           : make_mark(unset | BEGAN_AT_LOAD, site < DETAIL_LIMIT ? site : 0);
}

static Mark loaded_mark(const Checker *checker, const Instruction *load, Access bytes, Mark mark) {
    unsigned unset = mark & MARK_UNSET;
    if (load->operation == OP_LB || load->operation == OP_LH) {
        return with_unset_bytes(mark, sign_extend(unset, bytes.size));
    }
    if ((load->operation != OP_LWL && load->operation != OP_LWR) || bytes.size >= 4) {
        return mark;
    }
    Mark before = checker->state.marks[load->rt];
    unsigned lane = register_lane(load->operation, bytes);
    unsigned kept = before & ~(((1U << bytes.size) - 1) << lane);
    return with_unset_bytes(unset ? mark : before, kept | unset << lane);
}

static void follow_load(Checker *checker, const Step *step, Access bytes, bool is_in_place) {
    const Instruction *load = &step->decoded->instruction;
    const uint8_t *writes = step->decoded->registers.writes;
    for (unsigned i = 0; writes[i]; i++) {
        Access part = bytes.size == VECTOR_BYTES ? bytes : part_for(checker, bytes, i);
        // One finding is enough for a load from the wrong place.
        Mark mark = is_in_place ? read_memory(checker, step, part) : 0;
        write_register(checker, writes[i], loaded_mark(checker, load, bytes, mark), load->address);
    }
}

static Register stored_register(const Step *step) {
    const Instruction *store = &step->decoded->instruction;
    if (INSTRUCTION_FORMS[store->operation].operands[0] == OPERAND_RT) {
        return store->rt;
    }
    return REGISTER_F0 + (is_indexed(store->operation) ? store->rd : store->rt);
}

static void follow_store(Checker *checker, const Step *step, Access bytes) {
    Operation operation = step->decoded->instruction.operation;
    Register first = stored_register(step);
    if (bytes.address >= DEVICE_BASE) {
        shadow_set(&checker->shadow, bytes);
        return;
    }
    if (bytes.size == VECTOR_BYTES) {
        write_vector(checker, bytes,
                     checker->state.marks[REGISTER_W0 + step->decoded->instruction.sa]);
        return;
    }
    for (unsigned i = 0; 4 * i < bytes.size; i++) {
        Mark mark = checker->state.marks[first + i] & ~(Mark)MARK_CLOBBERED;
        unsigned lane = register_lane(operation, bytes);
        shadow_write(&checker->shadow, part_for(checker, bytes, i),
                     lane ? with_unset_bytes(mark, (mark & MARK_UNSET) >> lane) : mark);
    }
    write_results(checker, step, 0); // Of sc.
}

bool check_access(Checker *checker, const Step *step) {
    const Instruction *instruction = &step->decoded->instruction;
    const Mark *marks = checker->state.marks;
    bool is_store = step->decoded->class == CLASS_STORE;
    Register index = is_indexed(instruction->operation) ? instruction->rt : 0;
    uint8_t addressing[] = {instruction->rs ? instruction->rs : index, index, 0};
    if (is_store) {
        check_store_not_clobbered(checker, step);
    } else {
        check_not_clobbered(checker, instruction->address, addressing);
    }

    MemoryAccess access = {.site = instruction->address,
                           .bytes = step_access(checker->machine, step),
                           .base = instruction->rs,
                           .is_store = is_store};
    if ((marks[instruction->rs] | marks[index]) & MARK_UNSET) {
        check_set(checker, instruction->address, addressing, "takes an address from");
        return false;
    }
    access.pointer = complete_pointer(checker, marks[instruction->rs], instruction->immediate);
    return check_address(checker, &access);
}

void follow_access(Checker *checker, const Step *step) {
    const Instruction *instruction = &step->decoded->instruction;
    bool is_in_place = check_access(checker, step);
    Access bytes = step_access(checker->machine, step);
    if (step->decoded->class == CLASS_STORE) {
        follow_store(checker, step, bytes);
    } else {
        follow_load(checker, step, bytes, is_in_place);
        Register loaded = step->decoded->registers.writes[0];
        Mark base = checker->state.marks[instruction->rs];
        if (loaded >= REGISTER_F0 && loaded < REGISTER_HI) {
            type_loaded_float(
                checker, step,
                base & MARK_UNSET ? 0 : complete_pointer(checker, base, instruction->immediate));
        }
    }
}
