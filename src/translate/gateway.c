// The code that leads from C into translated blocks, from one block to another whose address is
// known only when it runs, and back to C.
//
// The table of entries has the place of the block for every guest word. So `jr $t0`, with
// 0x00400020 in $t0, jumps to code + entries[0x00400020 / 4]. Where there is no block the entry is
// 0, and at code + 0 lies the way back to C. So the jump needs no test for a missing block.

#include "translate/compiler.h"

enum { HOST_STACK_BYTES = 32 << 10 }; // For the return addresses of guest calls.

static const HostRegister KEPT_FOR_C[] = {RBX, RBP, R12, R13, R14, R15};

void jump_through_entries(Compiler *compiler, Opcode how) {
    x86_with_byte(CODE, X86_TEST_BYTE, EAX, 3);
    x86_jump(CODE, IF_NOT_EQUAL, compiler->gateway.leave);
    x86_binary(CODE, WIDE | X86_LOAD, RCX, IN_FRAME(entries));
    x86_move(CODE, ECX, at_indexed(RCX, RAX, 0));
    x86_arithmetic(CODE, WIDE | ADD, ECX, IN_FRAME(code));
    x86_unary(CODE, how, ECX);
}

static void move_pins(Compiler *compiler, Opcode for_integers, Opcode for_floats) {
    for (Register number = 0; number < REGISTER_COUNT; number++) {
        if (compiler->plan.pins[number]) {
            x86_binary(CODE, is_float_register(number) ? DOUBLE | for_floats : for_integers,
                       compiler->plan.pins[number], register_home(number));
        }
    }
}

static void save_registers(Compiler *compiler) {
    move_pins(compiler, X86_STORE, SSE_STORE);
    x86_binary(CODE, DOUBLE | SSE_STORE, XMM1, IN_FRAME(float_operands[0]));
    x86_binary(CODE, DOUBLE | SSE_STORE, XMM2, IN_FRAME(float_operands[1]));
    x86_binary(CODE, DOUBLE | SSE_STORE, XMM3, IN_FRAME(float_operands[2]));
}

static void write_leave(Compiler *compiler) {
    save_registers(compiler);
    x86_binary(CODE, WIDE | X86_STORE, BUDGET, IN_FRAME(budget));
    x86_binary(CODE, WIDE | X86_LOAD, RSP, IN_FRAME(stack));
    x86_on_register(CODE, X86_POP, RCX);
    for (size_t i = COUNT_OF(KEPT_FOR_C); i-- > 0;) {
        x86_on_register(CODE, X86_POP, KEPT_FOR_C[i]);
    }
    x86_plain(CODE, X86_RETURN);
}

static void write_stray_return(Compiler *compiler) {
    // Takes one from the depth, unless it is zero.
    x86_arithmetic(CODE, COMPARE, IN_MACHINE(processor.chain.depth), constant(1));
    x86_arithmetic(CODE, ADD_CARRY, IN_MACHINE(processor.chain.depth), constant(-1));
    jump_through_entries(compiler, X86_JUMP);
}

static void write_call_out(Compiler *compiler) {
    save_registers(compiler);
    x86_binary(CODE, WIDE | X86_LOAD, RBX, in_register(RSP));
    x86_arithmetic(CODE, WIDE | AND, in_register(RSP), constant(-16)); // As C expects.
    x86_binary(CODE, WIDE | X86_LOAD_ADDRESS, RDI, at(MACHINE, -MACHINE_BIAS));
    x86_binary(CODE, WIDE | X86_LOAD_ADDRESS, RSI, at(GUEST_MEMORY, -FRAME_DISTANCE));
    x86_move(CODE, in_register(RDX), EAX);
    x86_unary(CODE, X86_CALL, IN_FRAME(read_float_control));
    x86_binary(CODE, WIDE | X86_LOAD, RSP, in_register(RBX));
    move_pins(compiler, X86_LOAD, SSE_LOAD);
    x86_plain(CODE, X86_RETURN);
}

// C passes the machine in RDI, guest memory in RSI and the guest address in RDX.
static void write_enter(Compiler *compiler, uint32_t outermost_return) {
    for (size_t i = 0; i < COUNT_OF(KEPT_FOR_C); i++) {
        x86_on_register(CODE, X86_PUSH, KEPT_FOR_C[i]);
    }
    x86_binary(CODE, WIDE | X86_LOAD_ADDRESS, MACHINE, at(RDI, MACHINE_BIAS));
    x86_binary(CODE, WIDE | X86_LOAD, GUEST_MEMORY, in_register(RSI));
    x86_binary(CODE, WIDE | X86_LOAD, BUDGET, IN_FRAME(budget));
    x86_move(CODE, EAX, in_register(RDX));
    move_pins(compiler, X86_LOAD, SSE_LOAD);

    x86_move(CODE, ECX, constant(outermost_return));
    x86_arithmetic(CODE, WIDE | ADD, ECX, IN_FRAME(code));
    x86_on_register(CODE, X86_PUSH, RCX);
    x86_binary(CODE, WIDE | X86_STORE, RSP, IN_FRAME(stack));
    x86_binary(CODE, WIDE | X86_LOAD_ADDRESS, RCX, at(RSP, -HOST_STACK_BYTES));
    x86_binary(CODE, WIDE | X86_STORE, RCX, IN_FRAME(stack_limit));
    jump_through_entries(compiler, X86_JUMP);
}

void write_gateway(Compiler *compiler) {
    Gateway *gateway = &compiler->gateway;
    gateway->leave = x86_here(CODE);
    write_leave(compiler);

    // A return from a call that was made before entering comes here, by an address at the bottom
    // of the host's stack. That must stay there for the next one.
    uint32_t outermost_return = x86_here(CODE);
    x86_binary(CODE, WIDE | X86_LOAD, RSP, IN_FRAME(stack));
    gateway->stray_return = x86_here(CODE);
    write_stray_return(compiler);

    gateway->call_out = x86_here(CODE);
    write_call_out(compiler);
    gateway->enter = x86_here(CODE);
    write_enter(compiler, outermost_return);
}
