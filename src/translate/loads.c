// Loads and stores. Once memory is in the backing, which is 4 GiB of the host's addresses from GS
// on, each is one host instruction. With $t0 in ebx and $t1 in edx:
//
//     lw $t1, 8($t0)    test bl, 3            leave if it is not aligned
//                       jne  exit
//                       mov  edx, gs:[ebx+8]  if the host faults, host.c leaves in the same way
//
// The host faults wherever the interpreter would take its slow path. Before memory is in the
// backing, or if faults are frequent, the code looks in the page table as the interpreter does.
//
// Memory holds its bytes in the guest's order. So for a big-endian guest, `movbe` reverses a value
// as it is loaded or stored. A host from before 2013 needs a separate `bswap`.

#include "translate/compiler.h"

typedef enum { READING = offsetof(Page, read), WRITING = offsetof(Page, write) } Direction;

// Whether it loads or stores one part of an unaligned word.
static bool is_part(Operation operation) {
    return operation == OP_LWL || operation == OP_LWR || operation == OP_SWL || operation == OP_SWR;
}

// ---- Reaching guest memory ----

Register base_register(const Instruction *instruction) {
    Operation operation = instruction->operation;
    if (!ACCESS_RULES[operation].translate || !operation_has_operand(operation, OPERAND_OFFSET)) {
        return REGISTER_ZERO;
    }
    bool reads_rt = INSTRUCTION_FORMS[operation].class == CLASS_STORE || is_part(operation);
    return reads_rt && instruction->rs == instruction->rt ? REGISTER_ZERO : instruction->rs;
}

// The sum that offset(base) stands for.
static Postponed address_of(const Compiler *compiler, const Instruction *instruction) {
    Postponed address = sum_in(compiler, instruction->rs);
    address.immediate += instruction->immediate;
    return address;
}

static void put_in_rcx(Compiler *compiler, Place address) {
    x86_binary(CODE, X86_LOAD_ADDRESS, RCX, address);
}

// If the base is postponed, this may use RAX too.
static void put_address_in_rcx(Compiler *compiler, const Instruction *instruction) {
    put_in_rcx(compiler, sum_as_address(compiler, address_of(compiler, instruction)));
}

static Place look_in_page_table(Compiler *compiler, unsigned size, Direction direction) {
    _Static_assert(sizeof(Page) == 1 << 5 || !HOST_CAN_TRANSLATE, "the shift is a Page's size");
    x86_move(CODE, EAX, ECX);
    x86_shift(CODE, SHIFT_RIGHT, EAX, constant(PAGE_BITS));
    x86_shift(CODE, SHIFT_LEFT, EAX, constant(5));
    x86_arithmetic(CODE, WIDE | ADD, EAX, IN_FRAME(pages));
    x86_binary(CODE, WIDE | X86_LOAD, RAX, at(RAX, direction));
    x86_binary(CODE, WIDE | X86_TEST, RAX, EAX);
    leave_if(compiler, IF_EQUAL);
    x86_arithmetic(CODE, AND, ECX, constant(PAGE_BYTES - 1));
    if (size == 8) { // It may be aligned only as a word is.
        x86_arithmetic(CODE, COMPARE, ECX, constant(PAGE_BYTES - size));
        leave_if(compiler, IF_ABOVE);
    }
    x86_arithmetic(CODE, WIDE | ADD, ECX, EAX);
    return at(RCX, 0);
}

// The host's place for an aligned guest address. The place may depend on RCX, but not on RAX.
static Place reach(Compiler *compiler, Place address, unsigned size, Direction direction) {
    if (address.index == RAX || !compiler->plan.is_direct) {
        put_in_rcx(compiler, address);
        address = at(RCX, 0);
    }
    if (!compiler->plan.is_direct) {
        return look_in_page_table(compiler, size, direction);
    }
    leave_on_fault(compiler);
    return in_segment(address);
}

static unsigned size_of(const Instruction *instruction) {
    return INSTRUCTION_FORMS[instruction->operation].bytes;
}

unsigned alignment_bits(const Compiler *compiler, const Instruction *instruction) {
    if (is_part(instruction->operation)) {
        return 0;
    }
    unsigned size = size_of(instruction);
    return (size == 8 && compiler->machine->quirks.word_aligned_doubles ? 4 : size) - 1;
}

static void leave_unless_zero(Compiler *compiler, Place value, unsigned bits) {
    x86_with_byte(CODE, X86_TEST_BYTE, value, bits);
    leave_if(compiler, IF_NOT_EQUAL);
}

void require_zero_bits(Compiler *compiler, Register number, unsigned bits) {
    if (bits & ~compiler->known.zero_bits[number]) {
        work_out(compiler, number);
        leave_unless_zero(compiler, guest_register(compiler, number), bits);
        compiler->known.zero_bits[number] |= bits;
    }
}

// For the address in RCX.
static Place reach_if_aligned(Compiler *compiler, const Instruction *instruction,
                              Direction direction) {
    leave_unless_zero(compiler, ECX, alignment_bits(compiler, instruction));
    return reach(compiler, at(RCX, 0), size_of(instruction), direction);
}

// Whether the address is aligned if and only if its left register is. What is known about a
// register is about its newest value, so it says nothing about an old one that is still in use.
static bool follows_left(const Compiler *compiler, Postponed address, unsigned bits) {
    bool right_is_old = postponed_value(compiler, address.right);
    unsigned of_right = right_is_old ? 0 : compiler->known.zero_bits[address.right];
    unsigned may_be_set = address.immediate | ~of_right << address.scale;
    return address.left != REGISTER_ZERO && !(bits & may_be_set);
}

// Leaves unless the sum, which is at `address`, has those bits zero. Returns where it is
// afterwards.
static Place check_alignment(Compiler *compiler, Postponed sum, Place address, unsigned bits) {
    uint8_t *of_left = &compiler->known.zero_bits[sum.left];
    if (!follows_left(compiler, sum, bits)) {
        put_in_rcx(compiler, address);
        leave_unless_zero(compiler, ECX, bits);
        return at(RCX, 0);
    }
    if (postponed_value(compiler, sum.left)) {
        leave_unless_zero(compiler, in_register(address.base), bits);
    } else if (bits & ~*of_left) {
        leave_unless_zero(compiler, in_register(address.base), bits);
        *of_left |= bits;
    }
    return address;
}

// For offset(base).
static Place reach_operand(Compiler *compiler, const Instruction *instruction,
                           Direction direction) {
    unsigned bits = alignment_bits(compiler, instruction);
    uint8_t *of_base = &compiler->known.zero_bits[instruction->rs];
    Postponed sum = address_of(compiler, instruction);
    Place address = sum_as_address(compiler, sum);
    if (bits & (~*of_base | instruction->immediate)) {
        address = check_alignment(compiler, sum, address, bits);
    }
    if (!(bits & instruction->immediate)) {
        *of_base |= bits;
    }
    return reach(compiler, address, size_of(instruction), direction);
}

// For index(base).
static Place reach_indexed(Compiler *compiler, const Instruction *instruction,
                           Direction direction) {
    x86_move(CODE, ECX, RS);
    x86_arithmetic(CODE, ADD, ECX, RT);
    return reach_if_aligned(compiler, instruction, direction);
}

// ---- Byte order ----

static bool needs_reversing(const Compiler *compiler, const Instruction *instruction) {
    return compiler->machine->big_endian && size_of(instruction) > 1;
}

static unsigned width_of(unsigned size) {
    return size == 8 ? WIDE : size == 2 ? HALFWORD : 0;
}

static void reverse_bytes(Compiler *compiler, HostRegister value, unsigned size) {
    if (size == 2) {
        x86_shift(CODE, HALFWORD | ROTATE_LEFT, in_register(value), constant(8));
    } else {
        x86_on_register(CODE, X86_SWAP_BYTES | width_of(size), value);
    }
}

static void load_reversed(Compiler *compiler, HostRegister to, Place from, unsigned size) {
    if (compiler->space.has_movbe) {
        x86_binary(CODE, width_of(size) | X86_LOAD_REVERSED, to, from);
    } else {
        x86_binary(CODE, width_of(size) | X86_LOAD, to, from);
        reverse_bytes(compiler, to, size);
    }
}

// It may use RAX.
static void store_reversed(Compiler *compiler, Place to, HostRegister from, unsigned size) {
    if (compiler->space.has_movbe) {
        x86_binary(CODE, width_of(size) | X86_STORE_REVERSED, from, to);
    } else {
        x86_move(CODE, EAX, in_register(from));
        reverse_bytes(compiler, RAX, size);
        x86_binary(CODE, width_of(size) | X86_STORE, RAX, to);
    }
}

static void reverse_word(Compiler *compiler, HostRegister value) {
    if (compiler->machine->big_endian) {
        reverse_bytes(compiler, value, 4);
    }
}

// ---- Integers ----

TRANSLATE(load) {
    Place work = result_register(TO_RT);
    Place place = reach_operand(compiler, instruction, READING);
    if (!needs_reversing(compiler, instruction)) {
        x86_binary(CODE, detail, work.base, place);
    } else if (detail == X86_LOAD) {
        load_reversed(compiler, work.base, place, 4);
    } else if (detail == X86_SIGN_EXTEND_HALF) {
        load_reversed(compiler, work.base, place, 2);
        x86_binary(CODE, detail, work.base, work);
    } else { // `movbe` would wait for the register's old value, to keep its upper half.
        x86_binary(CODE, detail, work.base, place);
        reverse_bytes(compiler, work.base, 2);
    }
    move_value(compiler, TO_RT, work);
}

TRANSLATE(store) {
    Place place = reach_operand(compiler, instruction, WRITING);
    if (needs_reversing(compiler, instruction) && instruction->rt != REGISTER_ZERO) {
        store_reversed(compiler, place, held_in_register(compiler, RT, RAX), size_of(instruction));
    } else if (detail == X86_STORE) {
        move_value(compiler, place, RT);
    } else {
        x86_binary(CODE, detail, held_in_register(compiler, RT, RAX), place);
    }
}

TRANSLATE(ll) {
    translate_load(compiler, instruction, X86_LOAD);
    x86_with_byte(CODE, X86_SET_BYTE, IN_FRAME(link_broken), false);
}

TRANSLATE(sc) {
    work_out(compiler, instruction->rt); // It may be left as it is.
    x86_with_byte(CODE, X86_TEST_BYTE, IN_FRAME(link_broken), true);
    leave_if(compiler, IF_NOT_EQUAL);
    translate_store(compiler, instruction, X86_STORE);
    if (!compiler->machine->quirks.sc_keeps_register) {
        move_value(compiler, TO_RT, constant(1));
    }
}

// ---- Unaligned words ----

static Place reach_whole_word(Compiler *compiler, const Instruction *instruction,
                              Direction direction) {
    put_address_in_rcx(compiler, instruction);
    x86_arithmetic(CODE, AND, ECX, constant(~3U));
    return reach(compiler, at(RCX, 0), 4, direction);
}

// Puts in RCX how many of the word's bits the instruction leaves alone, give or take 32s.
static void count_kept_bits(Compiler *compiler, const Instruction *instruction, bool is_left) {
    put_address_in_rcx(compiler, instruction);
    if (is_left != compiler->machine->big_endian) {
        x86_unary(CODE, X86_NOT, ECX);
    }
    x86_shift(CODE, SHIFT_LEFT, ECX, constant(3));
}

// Both of these line the old value up with the new, and shift the bits to be kept out of their
// difference. What remains is the bits to flip. The detail is whether it is the left part.
TRANSLATE(load_part) {
    work_out(compiler, instruction->rt); // It is changed where it lies.
    work_out(compiler, instruction->rs); // So that finding the address again leaves RAX alone.
    x86_move(CODE, EAX, reach_whole_word(compiler, instruction, READING));
    if (instruction->rt != REGISTER_ZERO) {
        reverse_word(compiler, RAX);
        count_kept_bits(compiler, instruction, detail);
        x86_shift(CODE, detail ? ROTATE_RIGHT : ROTATE_LEFT, RT, ECX);
        x86_arithmetic(CODE, XOR, EAX, RT);
        x86_shift(CODE, detail ? ROTATE_LEFT : ROTATE_RIGHT, RT, ECX);
        x86_shift(CODE, detail ? SHIFT_LEFT : SHIFT_RIGHT, EAX, ECX);
        x86_arithmetic(CODE, XOR, RT, EAX);
    }
}

TRANSLATE(store_part) {
    work_out(compiler, instruction->rs);
    x86_move(CODE, EAX, reach_whole_word(compiler, instruction, WRITING));
    reverse_word(compiler, RAX);
    count_kept_bits(compiler, instruction, detail);
    x86_shift(CODE, detail ? ROTATE_LEFT : ROTATE_RIGHT, EAX, ECX);
    x86_arithmetic(CODE, XOR, EAX, RT);
    x86_shift(CODE, detail ? SHIFT_RIGHT : SHIFT_LEFT, EAX, ECX);
    reverse_word(compiler, RAX);
    x86_on_register(CODE, X86_PUSH, RAX);
    Place word = reach_whole_word(compiler, instruction, WRITING);
    x86_on_register(CODE, X86_POP, RAX);
    x86_arithmetic(CODE, XOR, word, EAX);
}

// The host can load or store an unaligned word at once, and faults if either half would.
bool translate_unaligned_word(Compiler *compiler, Decoded *const pair[2]) {
    Operation first = pair[0]->instruction.operation;
    bool starts_left = first == OP_LWL || first == OP_SWL;
    const Instruction *left = &pair[!starts_left]->instruction;
    const Instruction *right = &pair[starts_left]->instruction;
    bool loads = left->operation == OP_LWL && right->operation == OP_LWR && left->rs != left->rt;
    bool stores = left->operation == OP_SWL && right->operation == OP_SWR;
    const Instruction *low = compiler->machine->big_endian ? left : right;
    const Instruction *high = compiler->machine->big_endian ? right : left;
    if (!(loads || stores) || !compiler->plan.is_direct || left->rs != right->rs ||
        left->rt != right->rt || high->immediate != low->immediate + 3) {
        return false;
    }
    const Instruction *instruction = low;
    prepare_operands(compiler, pair[0], fused_operand(compiler, low));
    Place place = reach(compiler, sum_as_address(compiler, address_of(compiler, low)), 4,
                        loads ? READING : WRITING);
    x86_move(CODE, EAX, loads ? place : RT);
    reverse_word(compiler, RAX);
    move_value(compiler, loads ? TO_RT : place, EAX);
    if (loads && low->rt != REGISTER_ZERO) {
        note_write(compiler, low->rt);
        compiler->known.zero_bits[low->rt] = 0;
    }
    return true;
}

// ---- Floating point. The detail is SINGLE or DOUBLE ----

static void load_float(Compiler *compiler, unsigned precision, Place from, unsigned number) {
    if (compiler->machine->big_endian) {
        unsigned width = precision == DOUBLE ? WIDE : 0;
        load_reversed(compiler, RAX, from, width ? 8 : 4);
        x86_binary(CODE, width | SSE_FROM_BITS, XMM0, EAX);
    } else {
        x86_binary(CODE, precision | SSE_LOAD, XMM0, from);
    }
    write_float(compiler, precision, number);
}

static void store_float(Compiler *compiler, unsigned precision, Place to, unsigned number) {
    read_float(compiler, precision, XMM0, number);
    if (compiler->machine->big_endian) {
        unsigned width = precision == DOUBLE ? WIDE : 0;
        x86_binary(CODE, width | SSE_TO_BITS, XMM0, EAX);
        store_reversed(compiler, to, RAX, width ? 8 : 4);
    } else {
        x86_binary(CODE, precision | SSE_STORE, XMM0, to);
    }
}

TRANSLATE(load_float) {
    load_float(compiler, detail, reach_operand(compiler, instruction, READING), instruction->rt);
}

TRANSLATE(store_float) {
    store_float(compiler, detail, reach_operand(compiler, instruction, WRITING), instruction->rt);
}

TRANSLATE(load_indexed) {
    load_float(compiler, detail, reach_indexed(compiler, instruction, READING), instruction->sa);
}

TRANSLATE(store_indexed) {
    store_float(compiler, detail, reach_indexed(compiler, instruction, WRITING), instruction->rd);
}

const Rule ACCESS_RULES[OPERATION_COUNT] = {
    [OP_LW] = {translate_load, X86_LOAD},
    [OP_LH] = {translate_load, X86_SIGN_EXTEND_HALF},
    [OP_LHU] = {translate_load, X86_ZERO_EXTEND_HALF},
    [OP_LB] = {translate_load, X86_SIGN_EXTEND_BYTE},
    [OP_LBU] = {translate_load, X86_ZERO_EXTEND_BYTE},
    [OP_SW] = {translate_store, X86_STORE},
    [OP_SH] = {translate_store, HALFWORD | X86_STORE},
    [OP_SB] = {translate_store, X86_STORE_BYTE},
    [OP_LL] = {translate_ll, 0},
    [OP_SC] = {translate_sc, 0},
    [OP_LWL] = {translate_load_part, true},
    [OP_LWR] = {translate_load_part, false},
    [OP_SWL] = {translate_store_part, true},
    [OP_SWR] = {translate_store_part, false},
    [OP_LWC1] = {translate_load_float, SINGLE},
    [OP_LDC1] = {translate_load_float, DOUBLE},
    [OP_SWC1] = {translate_store_float, SINGLE},
    [OP_SDC1] = {translate_store_float, DOUBLE},
    [OP_LWXC1] = {translate_load_indexed, SINGLE},
    [OP_LDXC1] = {translate_load_indexed, DOUBLE},
    [OP_SWXC1] = {translate_store_indexed, SINGLE},
    [OP_SDXC1] = {translate_store_indexed, DOUBLE},
};
