// What the files that write x86-64 code share.
//
// Translated code never raises an exception, reaches a device or meets a NaN. Before an instruction
// would, and before it has changed anything, the code leaves, and the interpreter runs it instead.

#ifndef HILO_TRANSLATE_COMPILER_H
#define HILO_TRANSLATE_COMPILER_H

#include "translate/host.h"
#include "translate/x86.h"

// RAX, RCX and XMM0 are for any instruction's use. XMM1 to XMM4 are for floats.c. Guest registers
// are pinned to those that remain after these three.
#define MACHINE RBP
#define BUDGET R14       // How many more instructions may run.
#define GUEST_MEMORY R15 // The base of the backing.
#define EAX in_register(RAX)
#define ECX in_register(RCX)

// MACHINE points this far into the Machine, so that one byte reaches any of 64 registers.
enum { MACHINE_BIAS = 128 };
#define IN_MACHINE(member) at(MACHINE, (int32_t)offsetof(Machine, member) - MACHINE_BIAS)
#define IN_INTERNALS(member) at(MACHINE, (int32_t)offsetof(Internals, member) - MACHINE_BIAS)
#define IN_FRAME(member) at(GUEST_MEMORY, (int32_t)offsetof(Frame, member) - FRAME_DISTANCE)

enum { LONGEST_BLOCK = 128 };

// The choices that all the code translated at one time must agree on.
typedef struct {
    uint8_t pins[REGISTER_COUNT]; // The HostRegister that holds each, or 0 if none does.
    bool is_direct;               // Memory is reached in the backing, not through the page table.
    bool leaves_floats;           // The FPU has been set to trap or flush, as the host's cannot.
} Plan;

// The ways into and out of translated code. Most expect a guest address in RAX.
typedef struct {
    uint32_t leave; // At offset 0, so that an entry of 0 leads here.
    uint32_t enter;
    uint32_t stray_return; // For a return to somewhere other than the call.
    uint32_t call_out;     // Is called, and passes RAX to and from the Frame's read_float_control.
} Gateway;

// Where the interpreter would take over.
typedef struct {
    uint32_t address;
    uint32_t refund; // How many of the block's instructions, all paid for, have not run.
    uint32_t block_end; // In `tallied`, if the mix is being counted.
} ResumePoint;

// How often the `length` operations before `end` in `tallied` have been counted, or taken back.
typedef struct Tally {
    uint64_t count;
    uint32_t end;
    uint16_t length;
    bool is_refund;
} Tally;

typedef struct {
    uint32_t site;
    bool is_fault; // The site is an access that may fault, not a jump.
    ResumePoint resume_point;
} Exit;

// A jump to a block that had no code yet.
typedef struct {
    uint32_t site, address;
    bool is_call;
} Link;

// What the earlier instructions of a block have established.
typedef struct {
    uint8_t zero_bits[REGISTER_COUNT]; // Which of each register's low bits are zero.
    Operation float_operation;         // What is in the Frame.
} BlockFacts;

typedef Array(uint32_t) Addresses;

typedef struct {
    Machine *machine;
    AddressSpace space;
    Plan plan;
    bool decodes_ahead; // If not, only instructions that have run are translated.

    // About all the code that there is.
    Gateway gateway;
    Addresses blocks;
    uint64_t instruction_count;
    bool has_floats;
    Array(Tally) tallies;
    Array(uint16_t) tallied; // The Operations of each block, while the mix is being counted.

    // About the batch of blocks in hand,
    Emitter code;
    Array(Exit) exits;
    Array(Link) links;
    // and the instruction.
    ResumePoint resume_point;
    BlockFacts known;
} Compiler;

// How to translate one Operation. Those with no rule are left to the interpreter.
typedef struct {
    void (*translate)(Compiler *compiler, const Instruction *instruction, unsigned detail);
    unsigned detail;
} Rule;

#define TRANSLATE(name)                                                                            \
    static void translate_##name(Compiler *compiler __attribute__((unused)),                       \
                                 const Instruction *instruction __attribute__((unused)),           \
                                 unsigned detail __attribute__((unused)))

// The instruction's operands, as Places.
#define RS guest_register(compiler, instruction->rs)
#define RT guest_register(compiler, instruction->rt)
#define RD guest_register(compiler, instruction->rd)
#define IMMEDIATE constant(instruction->immediate)
#define TESTED_CONDITION guest_register(compiler, REGISTER_FCC0 + instruction->rt / 4)
#define CODE (&compiler->code)

// ---- blocks.c ----

static inline uint32_t *entry_for(const Compiler *compiler, uint32_t address) {
    return &compiler->space.frame->entries[address / 4];
}

static inline bool is_branch(const Decoded *decoded) {
    return decoded && (decoded->class == CLASS_BRANCH || decoded->class == CLASS_JUMP);
}

// How many decoded instructions come before the next branch or syscall, up to LONGEST_BLOCK.
unsigned straight_length(const Machine *machine, uint32_t address);

// Unless it decodes ahead, not if the instruction has yet to run: it may never run again.
bool may_start_block(const Compiler *compiler, uint32_t address);
// Translates the blocks at `roots`, which it sorts, and all that they lead to. False if the host
// refuses the code.
bool compile_batch(Compiler *compiler, Addresses *roots);
void forget_all_code(Compiler *compiler);
void compiler_free(Compiler *compiler);

void translate_instruction(Compiler *compiler, const Decoded *decoded);
void leave_if(Compiler *compiler, Condition condition);
// The host instruction that comes next may fault.
void leave_on_fault(Compiler *compiler);
void jump_to_block(Compiler *compiler, Condition condition, uint32_t address);

// ---- tallies.c ----

// These two write nothing unless the machine counts its mix. They use RAX and the host's flags.
void tally_block(Compiler *compiler, Decoded *const *instructions, unsigned length);
void tally_refund(Compiler *compiler, uint32_t block_end, unsigned refund);
void add_tallies_to_mix(Compiler *compiler);

// ---- gateway.c ----

void write_gateway(Compiler *compiler);
// Goes to the block whose guest address is in RAX. `how` is X86_JUMP or X86_CALL.
void jump_through_entries(Compiler *compiler, Opcode how);

// ---- registers.c ----

static inline bool is_float_register(Register number) {
    return number >= REGISTER_F0 && number < REGISTER_HI;
}

// Pins the registers that have the greatest weights.
void choose_pins(Plan *plan, const uint32_t weights[REGISTER_COUNT]);
Place register_home(Register number); // In the Processor.
// $zero is a constant.
Place guest_register(const Compiler *compiler, Register number);
// Takes any two Places, and may use RAX. A move to $zero does nothing.
void move_value(Compiler *compiler, Place to, Place from);
// The host register that holds `value`, which is `spare` if it has to be loaded.
HostRegister held_in_register(Compiler *compiler, Place value, HostRegister spare);
// Where to work out a value for `destination`: its own host register, or RAX.
Place result_register(Place destination);
// Sets the host's flags, and may use RCX.
void compare_values(Compiler *compiler, Place a, Place b);

// These copy a floating-point register, or a pair of them. `precision` is SINGLE or DOUBLE.
void read_float(Compiler *compiler, unsigned precision, HostRegister to, unsigned number);
void write_float(Compiler *compiler, unsigned precision, unsigned number); // From XMM0.

// ---- The instructions ----

extern const Rule INTEGER_RULES[OPERATION_COUNT];
extern const Rule ACCESS_RULES[OPERATION_COUNT];
extern const Rule FLOAT_RULES[OPERATION_COUNT];

// `slot` is NULL on a machine with no delay slots.
bool can_translate_branch(const Decoded *branch, const Decoded *slot);
// Returns whether the code runs on, and if so sets the guest address that it runs on to.
bool translate_branch(Compiler *compiler, const Decoded *branch, const Decoded *slot,
                      uint32_t *next);

// The FloatFlags that the Frame's operation raised.
unsigned float_cause(const Machine *machine, const Frame *frame);

#endif
