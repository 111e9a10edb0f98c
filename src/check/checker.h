// What the parts of the checker share. Start reading at step.c, which has the rules.

#ifndef HILO_CHECK_CHECKER_H
#define HILO_CHECK_CHECKER_H

#include "check/loops.h"
#include "check/outline.h"

// A bit for each general and floating-point register.
typedef uint64_t RegisterSet;

ALWAYS_INLINE RegisterSet register_bit(unsigned number) {
    return (RegisterSet)(number < REGISTER_HI) << number % 64;
}

ALWAYS_INLINE Register take_register(RegisterSet *set) {
    Register first = __builtin_ctzll(*set);
    *set &= *set - 1;
    return first;
}

#define ARGUMENT_REGISTERS 0x000000f0ULL

// Registers in the order that a message names them, each once.
typedef struct {
    uint8_t items[REGISTER_COUNT];
    unsigned count;
} RegisterList;

// ---- The state ----

// What the procedure in progress has done with the registers.
typedef struct {
    RegisterSet written; // By itself, since it began or its latest call returned.
    RegisterSet owned;   // By itself before that, or handed to it as arguments.
    RegisterSet touched; // By the procedures that it called.
    RegisterSet lost;    // Owned, but overwritten by a call. Being `written` cancels that.
} RegisterUsage;

enum { FIRST_SAVED_FLOAT = REGISTER_F0 + 20, SAVED_FLOAT_COUNT = 12 };

// How $sp was given a value that does not come from $sp or $fp.
typedef struct {
    uint32_t site;   // The latest instruction that did so, or 0 if none has.
    uint32_t old_sp; // Before the first.
} StackSwitch;

// What one malloc gave.
typedef struct {
    uint32_t start, size, site;
} Allocation;

// A call that has not returned.
typedef struct {
    uint32_t registers[REGISTER_F0], saved_floats[SAVED_FLOAT_COUNT]; // At the call.
    uint32_t site, procedure, return_address;
    bool has_wrong_sp; // Its $sp is already known to be wrong.
    bool has_forgotten_callees;
    bool has_stack_finding; // A finding has said that its $sp, or its callee's, is wrong.
    bool is_watched;        // Its return needs a closer look, for one of these reasons or another:
    bool is_allocating;     // it is malloc's, with this `request`;
    uint32_t jump_in;       // or it has gone to another procedure by this jump.
    Allocation request;
    StackSwitch stack_switch;
    uint32_t unwound_return; // The return address of its own call that was last unwound, or 0.
    RegisterUsage caller;
} Activation;

typedef Array(Activation) Activations;

// A call or return, which takes effect after its delay slot. A tail call matters only to malloc.
typedef struct {
    enum { TRANSFER_NONE, TRANSFER_CALL, TRANSFER_RETURN, TRANSFER_TAIL_CALL } kind;
    uint32_t site, target;
    Register through; // What a return jumps through.
} Transfer;

// How a call overwrote a register.
typedef struct {
    uint32_t site, procedure, writer;
} Clobber;

// A product that is too wide for Lo.
typedef struct {
    uint32_t site; // 0 if the latest one fitted, or Hi has been read.
    int64_t left, right;
} Product;

typedef struct {
    uint32_t site;
    uint32_t service, service_writer;   // The number is 0 unless it printed.
    uint32_t argument, argument_writer; // Of $a0.
} LastSyscall;

// All that copying saves.
typedef struct {
    Mark marks[REGISTER_COUNT];
    uint32_t writers[REGISTER_COUNT]; // The instruction that last wrote each, or 0.
    RegisterUsage usage;
    uint32_t stack_pointer, stack_top;
    uint32_t suspended_sp; // The lowest $sp of a stack that was left for a higher one, or 0.
    uint32_t heap_limit;   // The end of the last sbrk block, once there is one.
    Transfer transfer;
    unsigned is_alert;        // Instructions may need more than their shortcuts do.
    bool has_forgotten_calls; // The shadow stack lacks some that are in progress.
    bool starts_in_main;
    Clobber clobbers[REGISTER_F0];
    Product product;
    LastSyscall syscall;
    LoopWatch loop;
    uint32_t endless_loops;             // How many have been reported, other than as hints.
    uint32_t derailed_depth;            // See `derail`.
    uint32_t unset_copies[REGISTER_F0]; // The first move that read each before it was ever set.
} CheckState;

// What one sbrk gave.
typedef struct {
    uint32_t start, size, site;
    uint32_t first; // The block that it only lengthens, or else its own index.
} HeapBlock;

// A finding that has been reported, and is not to be reported again.
typedef struct {
    FindingKind kind;
    uint32_t address;
    uint32_t subject; // What it was about, such as an array; or 0.
    uint64_t time;    // The count of instructions, or 0 if it was left out as a consequence.
} FindingSite;

typedef Array(FindingSite) FindingSites;

enum { KNOWN_ADDRESSES = 256, KNOWN_WORDS = 256 };

// An instruction that has been looked at, but has not run.
typedef struct {
    uint32_t word;
    Decoded decoded;
} KnownWord;

typedef void Shortcut(Checker *checker, const Step *step);

struct Checker {
    Observer observer;
    CheckState state;
    Activations calls;
    // By address. A replay makes the same ones, so snapshots keep only a count.
    Array(HeapBlock) blocks;
    Array(Allocation) allocations; // Likewise, but in the order that they were made.
    LoopSteps round;               // Of the loop that is being recorded,
    RegisterValues round_start;    // and the registers before it.

    Process *process;
    Machine *machine;
    const Object *image;
    CheckOptions options;
    FindingKinds wanted; // The kinds that the options ask for.
    bool is_compiled;   // The program follows C's conventions, and a compiler's idioms are allowed.
    bool has_arguments; // Besides its name.
    struct {
        uint32_t address;
        Mark mark;
    } known_addresses[KNOWN_ADDRESSES]; // A cache for pointer_to.
    KnownWord *known_words;             // A cache for code_at.
    DataReferences references;          // The image's, by target, once one has been needed.
    Outline outline;
    struct {
        uint32_t entries[3];
        Range range; // Holds them all.
    } allocators;

    Diagnostics *findings;
    FindingListener listener;
    FindingSites reported;
    FindingSite current;   // The finding that is being written,
    uint32_t user_address; // and the user's instruction that it belongs to.
    Arena words;           // Pieces of its text.

    Shadow shadow;
    Shortcut *shortcuts[OPERATION_COUNT];
    StepHandler *handlers[CLASS_COUNT];
};

ALWAYS_INLINE uint32_t register_value(const Checker *checker, Register number) {
    return checker->machine->processor.registers[number];
}

ALWAYS_INLINE uint32_t step_address(const Step *step) {
    return step->decoded->instruction.address;
}

ALWAYS_INLINE bool is_frame_register(Register number) {
    return number == REGISTER_SP || number == REGISTER_FP;
}

ALWAYS_INLINE bool is_wanted(const Checker *checker, FindingKind kind) {
    return checker->wanted >> kind & 1;
}

// For POINTS_TO_BUFFER and POINTS_TO_DATA.
ALWAYS_INLINE const Symbol *symbol_of(const Checker *checker, Mark pointer) {
    return &checker->image->symbols.items[mark_detail(pointer & ~MARK_SCALAR)];
}

ALWAYS_INLINE unsigned address_slot(uint32_t address) {
    return address * 0x9e3779b1U >> 24; // One of the KNOWN_ADDRESSES.
}

// ---- step.c and shortcuts.c ----

StepHandler observe_plainly, observe_quickly; // They do the same.
void choose_shortcuts(Checker *checker);
void follow_instruction(Checker *checker, const Step *step);
void check_failed_step(Checker *checker, const Step *step);
void look_closer(Checker *checker, const Step *step); // After the step's other rules.

// ---- values.c: unset values ----

void write_register(Checker *checker, Register number, Mark mark, uint32_t writer);
void write_results(Checker *checker, const Step *step, Mark mark);
void follow_computation(Checker *checker, const Step *step);
void check_decision(Checker *checker, const Step *step); // Of a branch or trap.

// ---- uninitialized.c ----

// `use` finishes "this line ...", as in "branches on".
void check_set(Checker *checker, uint32_t address, const uint8_t *registers, const char *use);
void check_memory_set(Checker *checker, uint32_t address, Access bytes);
Mark merge_origins(Mark first, Mark second);
// Notes a move that may be why a value is unset, and returns its address or 0.
uint32_t note_unset_copy(Checker *checker, Mark mark);
// Notes a move just above `site` that reads the register, and returns whether there is one.
bool note_reversed_move(Checker *checker, uint32_t site, Register number);
void note_arguments(Checker *checker, uint32_t site); // Of a syscall that was not chosen.

// ---- clobbered.c ----

#define TEMPORARY_REGISTERS (0x0300ff00ULL | ARGUMENT_REGISTERS)

// `registers` ends with $zero, as a RegisterUse's lists do.
void check_not_clobbered(Checker *checker, uint32_t address, const uint8_t *registers);
void check_store_not_clobbered(Checker *checker, const Step *store);

// ---- accesses.c: loads, stores and the stack ----

enum { HEAP_MARGIN = PAGE_BYTES }; // How far past the last block an address is taken to mean it.

// A load or store, or a syscall's.
typedef struct {
    uint32_t site;
    Access bytes;
    Register base;
    Mark pointer;
    bool is_store;
    bool is_string; // A syscall reads it up to a NUL.
} MemoryAccess;

bool check_access(Checker *checker, const Step *step); // False if it is out of place.
void follow_access(Checker *checker, const Step *step);
bool check_address(Checker *checker, const MemoryAccess *access); // False if it is out of place.
const char *access_text(Checker *checker, const MemoryAccess *access); // "this line stores 4 bytes"
const char *base_text(Checker *checker, const MemoryAccess *access);   // " through $t0"
void move_stack_pointer(Checker *checker, uint32_t writer);

// ---- bounds.c: pointers to buffers and blocks ----

// What `base` points to, now that its lower half is known if that was still to come.
Mark complete_pointer(Checker *checker, Mark base, uint32_t lower_half);
Mark add_block(Checker *checker, uint32_t site, Access bytes); // Returns its pointer's mark.
bool check_bounds(Checker *checker, const MemoryAccess *access);

// ---- labels.c, overruns.c and allocations.c: pointers to other data ----

const Symbol *label_holding(const Checker *checker, uint32_t address); // These two may give NULL.
const Symbol *next_data_label(const Checker *checker, const Symbol *label);
// The label from which the program makes this address, if there is just one.
const Symbol *label_behind(Checker *checker, uint32_t address);
Mark find_data(Checker *checker, uint32_t address);
void mark_stored_pointers(Checker *checker);
unsigned element_size(const Symbol *label);
bool is_scalar(const Symbol *label);
unsigned count_references(const Checker *checker, const Symbol *label, bool counts_stores);

void check_overrun(Checker *checker, const Symbol *label, const MemoryAccess *access);
void check_terminated(Checker *checker, uint32_t site, Access string);
void note_loop_test(Checker *checker);

void find_allocators(Checker *checker);
void enter_allocator(Checker *checker, uint32_t site, uint32_t target);
void leave_allocator(Checker *checker, Allocation request);
void check_allocation(Checker *checker, const Allocation *block, const MemoryAccess *access);

// ---- float_types.c, addresses.c and services.c: values of the wrong type ----

Mark mark_float_bits(Mark mark, uint32_t bits); // For a word that is copied into the FPU.
void type_loaded_float(Checker *checker, const Step *step, Mark pointer);
Mark float_result(const Checker *checker, const Decoded *decoded);
void check_float_operands(Checker *checker, const Decoded *decoded);
void check_float_type(Checker *checker, uint32_t site, Register number, Mark wanted);
void check_address_operands(Checker *checker, const Step *step);
void check_printed_number(Checker *checker, uint32_t site, const char *as);
void check_service(Checker *checker, uint32_t site);
void remember_service(Checker *checker, uint32_t site); // Before its results are written.
void note_service(Checker *checker);

// ---- fall_through.c and lost_results.c: what the outline suspects ----

void look_for_fall_through(Checker *checker, const Decoded *decoded);
void follow_suspect(Checker *checker, const Step *step);
void check_jump_in(Checker *checker, const Activation *call, bool returns_well); // At its return.
void check_return_runs_on(Checker *checker, uint32_t target);
bool loses_result(Checker *checker, const Decoded *decoded);
void report_lost_result(Checker *checker, const Decoded *decoded);

// ---- calls.c: the shadow stack, and convention.c: what a return must leave ----

void enter_procedure(Checker *checker, uint32_t site, uint32_t procedure, uint32_t return_address);
void follow_jump(Checker *checker, const Step *step);
void finish_transfer(Checker *checker);
bool is_main(const Checker *checker, const Activation *call);
const char *procedure_text(Checker *checker, const Activation *call);
uint32_t value_at_call(const Activation *call, Register number);
void report_saved_registers(Checker *checker, const Activation *call, RegisterSet changed);
void report_stack_pointer(Checker *checker, Activation *call);
void report_return_address(Checker *checker, const Activation *call);

// ---- unwinding.c: returns that leave several calls at once ----

// Returns false if the instruction only moved $sp along the stack of the procedure in progress.
bool follow_stack_switch(Checker *checker, uint32_t writer, uint32_t old_sp);
bool is_non_local_return(const Checker *checker, Register through, uint32_t target);
void unwind_calls(Checker *checker);

// ---- arithmetic.c, syscalls.c ----

void check_division(Checker *checker, const Step *step);
void check_division_guard(Checker *checker, const Step *branch);
void check_product(Checker *checker, const Step *step);
RegisterList check_syscall_arguments(Checker *checker, uint32_t address); // Returns them.
void follow_syscall(Checker *checker, uint32_t address);

// ---- code.c: questions about the instructions round about ----

Decoded code_at(const Checker *checker, uint32_t address);
bool lists_register(const uint8_t *registers, Register number);
bool is_link(const Decoded *decoded);
bool is_move(const Decoded *decoded);     // Of one general register to another.
bool is_constant(const Decoded *decoded); // li of a small number, which is its immediate.
bool is_built_in_code(const Checker *checker, uint32_t address);
bool on_same_line(const Checker *checker, uint32_t a, uint32_t b);
// Adds what the instructions of this line read from the lines before, from `address` on or up to
// it.
void list_line_inputs(const Checker *checker, uint32_t address, bool forward, RegisterList *list);

typedef enum { NEXT_USE_UNKNOWN, NEXT_USE_READ, NEXT_USE_WRITE } NextUse;

// What the code after `address` does next with a register, if no branch is taken.
NextUse next_use(const Checker *checker, uint32_t address, Register number);

// ---- findings.c ----

// False if this line already has a finding of the kind. Otherwise describe_finding, any notes and
// finish_finding must follow. The texts below last until then.
bool begin_finding(Checker *checker, FindingKind kind, uint32_t address);
// The same, but it is a consequence if an earlier finding of the kind had that subject.
bool begin_finding_about(Checker *checker, FindingKind kind, uint32_t address, uint32_t subject);
bool was_found(const Checker *checker, FindingKind kind, uint32_t address); // By that instruction.
// The finding being written has sent the program where it was never meant to go.
void derail(Checker *checker);
uint32_t find_user_address(const Checker *checker, uint32_t address);
void describe_finding(Checker *checker, const char *format, ...) PRINTF_LIKE(2);
// Quotes the line of `address`, unless it is not the user's.
void note_line(Checker *checker, uint32_t address, const char *format, ...) PRINTF_LIKE(3);
void finish_finding(Checker *checker, const char *advice);

void list_register(RegisterList *list, Register number);
const char *registers_text(Checker *checker, const RegisterList *list); // "$t0, $t1 and $t2"
const char *subject_text(Checker *checker);                // "this line", or a library routine.
const char *line_text(Checker *checker, uint32_t address); // "line 7"
const char *name_text(Checker *checker, uint32_t address); // "values+4"
const char *bytes_text(Checker *checker, uint32_t count);  // "1 byte"

// ---- vectors.c ----

void follow_vector_result(Checker *checker, const Step *step); // Of anything but a load.
Mark read_vector(Checker *checker, Access bytes);
void write_vector(Checker *checker, Access bytes, Mark mark);

#endif
