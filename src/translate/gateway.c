// The code that leads from C into translated blocks, from one block to another whose address is
// known only when it runs, and back to C.
//
// The table of entries has the place of the block for every guest word. So `jr $t0`, with
// 0x00400020 in $t0, jumps to code + entries[0x00400020 / 4]. Where there is no block the entry is
// 0, and at code + 0 lies the way back to C. So the jump needs no test for a missing block.

#include "translate/compiler.h"

static const HostRegister KEPT_FOR_C[] = {RBX, RBP, R12, R13, R14, R15};

static void look_up_entry(Compiler *compiler) {
    x86_binary(CODE, WIDE | X86_LOAD, RCX, IN_FRAME(entries));
    x86_move(CODE, ECX, at_indexed(RCX, RAX, 0));
}

static void go_to_entry(Compiler *compiler, Opcode how) {
    x86_arithmetic(CODE, WIDE | ADD, ECX, IN_FRAME(code));
    x86_unary(CODE, how, ECX);
}

void go_through_entries(Compiler *compiler, Opcode how) {
    look_up_entry(compiler);
    go_to_entry(compiler, how);
}

void jump_through_entries(Compiler *compiler) {
    x86_with_byte(CODE, X86_TEST_BYTE, EAX, 3);
    x86_jump(CODE, IF_NOT_EQUAL, compiler->gateway.leave);
    go_through_entries(compiler, X86_JUMP);
}

// ---- Saving and loading ----

// Which guest registers they hold depends on where the code is, so they go to the Frame.
static void move_integer_pins(Compiler *compiler, Opcode how) {
    for (unsigned i = 0; i < PIN_COUNT; i++) {
        Place saved = IN_FRAME(pinned);
        saved.number += 4 * (int)i;
        x86_binary(CODE, how, PINNED_HOST_REGISTERS[i], saved);
    }
}

static void move_float_pins(Compiler *compiler, Opcode how) {
    for (unsigned pair = 0; pair < 32; pair += 2) {
        if (compiler->plan.float_pins[pair]) {
            x86_binary(CODE, DOUBLE | how, compiler->plan.float_pins[pair],
                       register_home(REGISTER_F0 + pair));
        }
    }
}

static void save_registers(Compiler *compiler) {
    move_integer_pins(compiler, X86_STORE);
    move_float_pins(compiler, SSE_STORE);
    x86_binary(CODE, DOUBLE | SSE_STORE, XMM1, IN_FRAME(float_operands[0]));
    x86_binary(CODE, DOUBLE | SSE_STORE, XMM2, IN_FRAME(float_operands[1]));
    x86_binary(CODE, DOUBLE | SSE_STORE, XMM3, IN_FRAME(float_operands[2]));
}

// ---- Ways out ----

static void write_leave(Compiler *compiler) {
    Gateway *gateway = &compiler->gateway;
    gateway->leave = x86_here(CODE);
    x86_move(CODE, ECX, constant(LEFT_FOR_ADDRESS));
    gateway->leave_by_exit = compiler->space.way_out = x86_here(CODE);
    x86_move(CODE, IN_FRAME(exit), ECX);
    save_registers(compiler);
    x86_binary(CODE, WIDE | X86_STORE, BUDGET, IN_FRAME(budget));
    x86_binary(CODE, WIDE | X86_STORE, RSP, IN_FRAME(stack_on_leaving));
    x86_binary(CODE, WIDE | X86_LOAD, RSP, IN_FRAME(stack_of_c));
    for (size_t i = COUNT_OF(KEPT_FOR_C); i-- > 0;) {
        x86_on_register(CODE, X86_POP, KEPT_FOR_C[i]);
    }
    x86_plain(CODE, X86_RETURN);
}

// The host has returned from a call, but $ra does not lead to the instruction after it. If $ra has
// no entry, the call is put back on the stack, so that a fault's report can show it.
static void write_stray_return(Compiler *compiler) {
    Gateway *gateway = &compiler->gateway;
    Place return_address = guest_register(compiler, REGISTER_RA);
    uint32_t no_entry = x86_here(CODE);
    x86_arithmetic(CODE, WIDE | SUBTRACT, in_register(RSP), constant(8));
    gateway->leave_returning = x86_here(CODE);
    x86_move(CODE, EAX, return_address);
    x86_move(CODE, ECX, constant(LEFT_RETURNING));
    x86_jump(CODE, ALWAYS, gateway->leave_by_exit);

    gateway->stray_return = x86_here(CODE);
    x86_move(CODE, EAX, return_address);
    x86_with_byte(CODE, X86_TEST_BYTE, EAX, 3);
    x86_jump(CODE, IF_NOT_EQUAL, no_entry);
    look_up_entry(compiler);
    compare_values(compiler, ECX, constant(0));
    x86_jump(CODE, IF_EQUAL, no_entry);
    x86_arithmetic(CODE, WIDE | ADD, in_register(RSP), constant(8));
    go_to_entry(compiler, X86_JUMP);
}

// A return from a call that was made before entering comes here, by an address at the bottom of the
// stack. That must stay there for the next one.
static void write_outermost_return(Compiler *compiler) {
    x86_binary(CODE, WIDE | X86_LOAD, RSP, IN_FRAME(stack));
    // Takes one from the depth, unless it is zero.
    x86_arithmetic(CODE, COMPARE, IN_FRAME(call_depth), constant(1));
    x86_arithmetic(CODE, ADD_CARRY, IN_FRAME(call_depth), constant(-1));
    x86_move(CODE, EAX, guest_register(compiler, REGISTER_RA));
    compiler->gateway.jump = x86_here(CODE);
    jump_through_entries(compiler);
}

static void write_call_out(Compiler *compiler) {
    compiler->gateway.call_out = x86_here(CODE);
    save_registers(compiler);
    x86_binary(CODE, WIDE | X86_LOAD, RBX, in_register(RSP));
    x86_binary(CODE, WIDE | X86_LOAD, RSP, IN_FRAME(stack_of_c));
    x86_arithmetic(CODE, WIDE | AND, in_register(RSP), constant(-16)); // As C expects.
    x86_binary(CODE, WIDE | X86_LOAD_ADDRESS, RDI, IN_FRAME(registers));
    x86_move(CODE, in_register(RSI), EAX);
    x86_unary(CODE, X86_CALL, IN_FRAME(read_float_control));
    x86_binary(CODE, WIDE | X86_LOAD, RSP, in_register(RBX));
    move_integer_pins(compiler, X86_LOAD);
    move_float_pins(compiler, SSE_LOAD);
    x86_plain(CODE, X86_RETURN);
}

// ---- The way in ----

// C passes the guest address in RDI.
static void write_enter(Compiler *compiler, uint32_t outermost_return) {
    compiler->gateway.enter = x86_here(CODE);
    for (size_t i = 0; i < COUNT_OF(KEPT_FOR_C); i++) {
        x86_on_register(CODE, X86_PUSH, KEPT_FOR_C[i]);
    }
    x86_binary(CODE, WIDE | X86_LOAD, BUDGET, IN_FRAME(budget));
    x86_move(CODE, EAX, in_register(RDI));
    for (unsigned i = 0; i < PIN_COUNT; i++) {
        x86_move(CODE, in_register(PINNED_HOST_REGISTERS[i]),
                 register_home(compiler->plan.pins.guests[i]));
    }
    move_float_pins(compiler, SSE_LOAD);

    x86_binary(CODE, WIDE | X86_STORE, RSP, IN_FRAME(stack_of_c));
    x86_binary(CODE, WIDE | X86_LOAD, RSP, IN_FRAME(stack));
    x86_move(CODE, ECX, constant(outermost_return));
    x86_arithmetic(CODE, WIDE | ADD, ECX, IN_FRAME(code));
    x86_binary(CODE, WIDE | X86_STORE, RCX, at(RSP, 0));
    go_through_entries(compiler, X86_JUMP);
}

void write_gateway(Compiler *compiler) {
    compiler->now.pins = compiler->plan.pins;
    write_leave(compiler);
    write_stray_return(compiler);
    uint32_t outermost_return = x86_here(CODE);
    write_outermost_return(compiler);
    write_call_out(compiler);
    write_enter(compiler, outermost_return);
}
