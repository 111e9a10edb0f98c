// What the files that write x86-64 code share.
//
// Translated code never raises an exception, reaches a device or meets a NaN. Before an instruction
// would, and before it has changed anything, the code leaves, and the interpreter runs it instead.

#ifndef HILO_TRANSLATE_COMPILER_H
#define HILO_TRANSLATE_COMPILER_H

#include "translate/host.h"
#include "translate/state.h"
#include "translate/x86.h"

// RAX, RCX and XMM0 are for any instruction's use. XMM1 to XMM4 are for floats.c. Guest registers
// are pinned to those that remain after this one.
#define BUDGET R14 // How many more instructions may run.
#define EAX in_register(RAX)
#define ECX in_register(RCX)

// The Frame lies just before the code, so no register need point to it.
#define IN_FRAME(member) at(CODE_ORIGIN, (int32_t)offsetof(Frame, member) - FRAME_BYTES)

enum { LONGEST_BODY = 32, MOST_UNPAID = 128, MOST_UPCOMING = 96 };

// A basic block: instructions that run one after another, up to and including a branch.
typedef struct {
    Decoded *instructions[LONGEST_BODY + 2];
    unsigned length;
    unsigned body_length;         // Without these two:
    const Decoded *branch, *slot; // Either may be NULL.
} Block;

// A way from one block to the next.
typedef struct {
    uint32_t address;
    uint32_t runs;  // How often the profile saw it taken.
    bool must_join; // It closes a loop, say, so the next block must not simply be copied.
} Edge;

// The less usual way out of a branch, which is translated after the path that the branch is on.
typedef struct {
    const Decoded *branch, *slot;
    uint32_t site; // Of the jump that leads to it.
    Edge edge;
    bool is_taken;
    Snapshot snapshot;
    PostponedValues postponed;
    Facts known;
} SidePath;

// The ways into and out of translated code.
typedef struct {
    uint32_t enter;
    uint32_t leave;           // For the guest address in RAX. It is at offset 0.
    uint32_t leave_by_exit;   // Whose number is in RCX.
    uint32_t leave_returning; // To $ra.
    uint32_t stray_return;    // For a return to somewhere other than the call.
    uint32_t jump;            // To the guest address in RAX.
    uint32_t call_out;        // Is called, and passes RAX to and from read_float_control.
} Gateway;

// The Frame's `exit`, when it is not the number of one.
enum { LEFT_FOR_ADDRESS = -1, LEFT_RETURNING = -2 };

// A guest call, found by the return address that it leaves on the host's stack.
typedef struct {
    uint32_t return_position;
    uint32_t address, procedure;
    bool is_indirect; // Then the procedure is on the host's stack too.
} CallSite;

// A jump or call whose target has no code yet.
typedef struct {
    uint32_t site;
    uint32_t target; // The number of an exit, or the address of a procedure.
} Link;

// How often the `length` operations before `end` in `tallied` have been counted, or taken back.
typedef struct Tally {
    uint64_t count;
    uint32_t end;
    uint16_t length;
    bool is_refund;
} Tally;

// The instructions that will probably run next.
typedef struct {
    const Decoded *listed[MOST_UPCOMING]; // NULL ends them.
    const Decoded *const *next;           // The one in hand.
    bool is_hot;                          // If not, the list ends with the block in hand.
} Upcoming;

typedef Array(uint32_t) Addresses;

typedef struct {
    Arena arena;
    Array(Site *) all;
    Map by_address;
} Sites;

typedef struct {
    Machine *machine;
    AddressSpace space;
    Plan plan;
    bool decodes_ahead; // If not, only instructions that have run are translated.
    Sites sites;

    // About all the code that there is.
    Gateway gateway;
    Addresses entries;
    Array(Snapshot) exits;
    Array(Postponed) owed; // At those exits.
    Array(CallSite) calls;
    uint64_t instruction_count;
    bool has_floats;
    Array(Tally) tallies;
    Array(uint16_t) tallied; // The Operations of each block, while the mix is being counted.

    // About the batch in hand,
    uint32_t batch;
    Emitter code;
    Array(Link) exit_links, call_links;
    Array(SidePath) side_paths;
    // and the path.
    Upcoming upcoming;
    const Site *latest_join;
    unsigned laps_to_copy; // Of the loop that starts at that join.
    Snapshot now;
    PostponedValues postponed;
    Facts known;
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

// The instruction's operands as Places: to read,
#define RS current_value(compiler, instruction->rs)
#define RT current_value(compiler, instruction->rt)
#define IMMEDIATE constant(instruction->immediate)
// and to write.
#define TO_RT guest_register(compiler, instruction->rt)
#define TO_RD guest_register(compiler, instruction->rd)
#define TESTED_CONDITION ((Register)(REGISTER_FCC0 + instruction->rt / 4))
#define CODE (&compiler->code)

// ---- blocks.c ----

static inline bool lists(const uint8_t *registers, Register number) {
    while (*registers && *registers != number) {
        registers++;
    }
    return *registers;
}

static inline bool is_branch(const Decoded *decoded) {
    return decoded && (decoded->class == CLASS_BRANCH || decoded->class == CLASS_JUMP);
}

// False if the first instruction cannot be translated. Unless the compiler decodes ahead, nor can
// one that has yet to run, since it may never run again.
bool find_block(const Compiler *compiler, uint32_t address, Block *block);
void translate_instruction(Compiler *compiler, const Decoded *decoded);
// Whether the Processor's last_branch can be left wrong by code that goes to `address`.
bool hides_last_branch(const Compiler *compiler, uint32_t address);

// ---- profile.c ----

enum { HOT_RUNS = 4 }; // Fewer samples than this say too little.

Site *site_at(Compiler *compiler, uint32_t address); // Makes it, if there is none.
// Runs the block on the interpreter, and adds what it did to the profile.
Stop sample_block(Compiler *compiler, const Block *block, Site *site);
// The way that the block's branch usually goes, and the other.
void predict_branch(const Site *site, const Decoded *branch, uint32_t after, Edge edges[2]);
bool has_usual_target(const Site *site);

// How much each Register is used: a read counts 1, and a write 2.
typedef struct {
    float of[REGISTER_COUNT];
} Weights;

void weigh_block(const Block *block, float runs, Weights *weights);
void weigh_profile(Compiler *compiler, Weights *weights);
void age_profile(Compiler *compiler);
void forget_profile(Compiler *compiler);

// ---- outlook.c ----

// What will probably happen next.
typedef struct {
    Weights weights;
    uint8_t wanted_bits[GENERAL_REGISTERS]; // That loads and stores will need to be zero.
    bool is_loop;
    unsigned usual_length; // Of a loop's usual way round, in instructions,
    float usual_laps;      // and how many times in a row it goes that way.
} Outlook;

void look_ahead(Compiler *compiler, uint32_t start, Outlook *outlook);
// These fill in the Compiler's `upcoming`.
void expect_block(Compiler *compiler, const Block *block, const Site *site);
void expect_side_path(Compiler *compiler, const SidePath *path);

// ---- paths.c ----

static inline uint32_t *entry_for(const Compiler *compiler, uint32_t address) {
    return &compiler->space.frame->entries[address / 4];
}

// Translates the blocks at `roots`, which it sorts, and all that they lead to. False if the host
// refuses the code.
bool compile_batch(Compiler *compiler, Addresses *roots);
void forget_all_code(Compiler *compiler);
void compiler_free(Compiler *compiler);

// Puts the state in the form that the Plan gives it, for a call, a return or a jump to a register.
// All must be paid for by then.
void settle_for_entry(Compiler *compiler);
// Code that starts here may count on nothing but that form.
void begin_entry(Compiler *compiler, uint32_t address);

// ---- exits.c ----

void leave_if(Compiler *compiler, Condition condition);
// The host instruction that comes next may fault.
void leave_on_fault(Compiler *compiler);
void write_exits(Compiler *compiler);
// Gives the Frame what the code needs of the Processor.
void fill_frame(Compiler *compiler);
// Makes the Processor right, after the code has left with `address` in RAX.
void recover_processor(Compiler *compiler, uint32_t address);

// ---- budget.c ----

// Pays or takes back until so many instructions are unpaid. If it returns true, the budget may now
// be negative, which the host's flags show.
bool settle_budget(Compiler *compiler, int32_t unpaid);
// Pays for all that has run, and for `ahead` more, or leaves if it cannot.
void pay_up(Compiler *compiler, unsigned ahead);
// Pays up, if `length` more instructions would make the debt too large.
void make_room_for(Compiler *compiler, unsigned length);

// ---- tallies.c ----

// These do nothing unless the machine counts its mix. The first two use RAX and the host's flags.
void tally_block(Compiler *compiler, const Block *block);
void tally_skipped_slot(Compiler *compiler);
void untally(Compiler *compiler, const Snapshot *exit);
void add_tallies_to_mix(Compiler *compiler);

// ---- gateway.c ----

void write_gateway(Compiler *compiler);
// Goes to the entry for the guest address in RAX, which must be a multiple of 4. `how` is X86_JUMP
// or X86_CALL.
void go_through_entries(Compiler *compiler, Opcode how);
// Jumps to any guest address in RAX.
void jump_through_entries(Compiler *compiler);

// ---- pins.c and registers.c ----

extern const HostRegister PINNED_HOST_REGISTERS[PIN_COUNT];

int pin_of(const Pins *pins, Register number); // Which pin holds the register, or -1.

// Pins the registers that have the greatest weights.
void choose_pins(Plan *plan, const Weights *weights);
// Changes the pins of the path in hand, where the weights say that this will pay.
void improve_pins(Compiler *compiler, const Weights *weights);
// Pins the operands of the instruction in hand, where the upcoming ones make it worth while.
void pin_operands(Compiler *compiler, const Decoded *decoded);
// The same for the register that is about to be given this sum.
void pin_result(Compiler *compiler, const Postponed *sum);
// The register now holds its value, where it is pinned or kept.
void note_write(Compiler *compiler, Register number);
void change_pins(Compiler *compiler, const Pins *pins);

Place register_home(Register number); // In the Frame.
// Where a register is kept. $zero is a constant.
Place guest_register(const Compiler *compiler, Register number);
// Takes any two Places, and may use RAX. A move to $zero does nothing.
void move_value(Compiler *compiler, Place to, Place from);
// The host register that holds `value`, which is `spare` if it has to be loaded.
HostRegister held_in_register(Compiler *compiler, Place value, HostRegister spare);
// `value` itself, unless it is a constant, which is loaded into `spare`.
Place not_constant(Compiler *compiler, Place value, HostRegister spare);
// Where to work out a value for `destination`: its own host register, or RAX.
Place result_register(Place destination);
// Sets the host's flags, and may use RCX.
void compare_values(Compiler *compiler, Place a, Place b);

// These copy a floating-point register, or a pair of them. `precision` is SINGLE or DOUBLE.
void read_float(Compiler *compiler, unsigned precision, HostRegister to, unsigned number);
void write_float(Compiler *compiler, unsigned precision, unsigned number); // From XMM0.

// ---- postponed.c ----

const Postponed *postponed_value(const Compiler *compiler, Register number); // Or NULL.
// A register's value. If that is postponed, it must be a constant.
Place current_value(const Compiler *compiler, Register number);
bool can_postpone(const Compiler *compiler, const Decoded *decoded);
void postpone(Compiler *compiler, const Decoded *decoded);
void postpone_constant(Compiler *compiler, Register number, uint32_t value);
// Works out what the instruction reads, except constants and `spared`, and what depends on the
// registers that it writes.
void prepare_operands(Compiler *compiler, const Decoded *decoded, Register spared);
// These may use RAX, RCX and the host's flags.
void work_out(Compiler *compiler, Register number);
void work_out_dependants(Compiler *compiler, Register changing);
void work_out_all(Compiler *compiler);
void forget_postponed(Compiler *compiler, Register number);

static inline bool is_comparison(const Postponed *value) {
    return value && (value->kind == POSTPONED_LESS || value->kind == POSTPONED_BELOW);
}

// Sets the host's flags, and returns the Condition that then means "not zero". It may use RCX.
Condition test_register(Compiler *compiler, Register number);
uint32_t evaluate_postponed(const Postponed *value, const uint32_t *registers);

static inline bool is_constant(const Postponed *value) {
    return value->kind == POSTPONED_SUM && !value->left && !value->right;
}

static inline bool depends_on(const Postponed *value, Register number) {
    return value->left == number || value->right == number;
}

// ---- sums.c ----

// A register's value as a sum, which is just the register unless a sum is postponed for it.
Postponed sum_in(const Compiler *compiler, Register number);
bool is_addition(const Compiler *compiler, const Instruction *instruction);
Postponed sum_for(Compiler *compiler, const Decoded *decoded); // For an addition.
bool is_worth_postponing(const Compiler *compiler, const Postponed *sum);
Place sum_as_address(Compiler *compiler, Postponed sum); // It may use RAX and RCX.
void write_sum(Compiler *compiler, Place to, Postponed sum);

// ---- The instructions ----

void combine(Compiler *compiler, Arithmetic arithmetic, Place to, Place a, Place b);
// The base of a load or a store, unless it is also the value; or else $zero.
Register base_register(const Instruction *instruction);

extern const Rule INTEGER_RULES[OPERATION_COUNT];
extern const Rule ACCESS_RULES[OPERATION_COUNT];
extern const Rule FLOAT_RULES[OPERATION_COUNT];

// The operand that the instruction's rule can use while it is still postponed, or $zero.
Register fused_operand(const Compiler *compiler, const Instruction *instruction);
// The low bits of a load's or a store's address that must be zero.
unsigned alignment_bits(const Compiler *compiler, const Instruction *instruction);
// Returns false unless the two instructions are the halves of one unaligned load or store.
bool translate_unaligned_word(Compiler *compiler, Decoded *const pair[2]);
// Leaves unless those bits of the register are zero.
void require_zero_bits(Compiler *compiler, Register number, unsigned bits);

// `slot` is NULL on a machine with no delay slots.
bool can_translate_branch(const Decoded *branch, const Decoded *slot);
bool is_conditional_branch(const Decoded *branch);
bool is_direct_jump(const Decoded *branch);
// Where the program goes on if the branch is not taken, or when its call returns.
uint32_t address_after(const Compiler *compiler, const Block *block);
// These return whether the path goes on, and if so by which edge.
bool translate_branch(Compiler *compiler, const Block *block, const Site *site, Edge *edge);
bool translate_side_path(Compiler *compiler, const SidePath *path, Edge *edge);

// The FloatFlags that the Frame's operation raised.
unsigned float_cause(const Machine *machine, const Frame *frame);

#endif
