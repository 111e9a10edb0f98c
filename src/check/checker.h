// What the parts of the checker share. Start reading at step.c, which sees every instruction.

#ifndef HILO_CHECK_CHECKER_H
#define HILO_CHECK_CHECKER_H

#include "check/marks.h"
#include "hilo/check.h"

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
} Usage;

enum { FIRST_SAVED_FLOAT = REGISTER_F0 + 20, SAVED_FLOAT_COUNT = 12 };

// A call that has not returned.
typedef struct {
    uint32_t registers[REGISTER_F0], saved_floats[SAVED_FLOAT_COUNT]; // At the call.
    uint32_t site, procedure, return_address;
    bool is_excused; // Its $sp is already known to be wrong.
    Usage caller;
} Activation;

typedef Array(Activation) Activations;

// A call or return, which takes effect after its delay slot.
typedef struct {
    enum { TRANSFER_NONE, TRANSFER_CALL, TRANSFER_RETURN } kind;
    uint32_t site, target;
    Register through; // What a return jumps through.
} Transfer;

// How a call overwrote a register.
typedef struct {
    uint32_t site, procedure, writer;
} Loss;

// A product that is too wide for Lo.
typedef struct {
    uint32_t site; // 0 if the latest one fitted, or Hi has been read.
    int64_t left, right;
} Product;

// All that copying saves.
typedef struct {
    Mark marks[REGISTER_COUNT];
    uint32_t writers[REGISTER_COUNT]; // The instruction that last wrote each, or 0.
    Usage usage;
    uint32_t stack_pointer, stack_top;
    uint32_t heap_limit; // The end of the last sbrk block, once there is one.
    Transfer transfer;
    bool has_forgotten_calls; // There are more than the shadow stack holds.
    bool starts_in_main;
    Loss losses[REGISTER_F0];
    Product product;
} CheckState;

// What one sbrk gave.
typedef struct {
    uint32_t start, size, site;
    uint32_t first; // The block that it only lengthens, or else its own index.
} Block;

typedef enum {
    FINDING_UNINITIALIZED,
    FINDING_CLOBBERED,
    FINDING_CALLEE_SAVED,
    FINDING_STACK,
    FINDING_RETURN_ADDRESS,
    FINDING_BOUNDS,
    FINDING_DIVIDE_BY_ZERO,
    FINDING_OVERFLOW
} FindingKind;

typedef struct {
    FindingKind kind;
    uint32_t address;
} Sighting;

typedef Array(Sighting) Sightings;

enum { KNOWN_ADDRESSES = 64 };

struct Checker {
    Observer observer;
    CheckState state;
    Activations calls;
    Array(Block)
        blocks; // By address. A replay makes the same ones, so snapshots keep only a count.

    Process *process;
    Machine *machine;
    const Object *image;
    CheckOptions options;
    bool is_compiled;   // The program follows C's conventions, and a compiler's habits are allowed.
    bool has_arguments; // Besides its name.
    struct {
        uint32_t address;
        Mark mark;
    } known_addresses[KNOWN_ADDRESSES]; // A cache for pointer_to.

    Diagnostics *findings;
    FindingListener listener;
    Sightings sightings;
    Sighting current;      // The finding that is being written,
    uint32_t user_address; // and the user's instruction that it belongs to.
    Arena words;           // Pieces of its text.

    Shadow shadow;
};

ALWAYS_INLINE uint32_t register_value(const Checker *checker, Register number) {
    return checker->machine->processor.registers[number];
}

ALWAYS_INLINE uint32_t step_address(const Step *step) {
    return step->decoded->instruction.address;
}

// ---- step.c ----

void observe_step(Observer *observer, Machine *machine, const Step *step);
void check_failed_step(Checker *checker, const Step *step);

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
} Reach;

bool check_access(Checker *checker, const Step *step); // False if it is out of place.
void follow_access(Checker *checker, const Step *step);
bool check_reach(Checker *checker, const Reach *reach);       // False if it is out of place.
const char *reach_text(Checker *checker, const Reach *reach); // "this line stores 4 bytes"
const char *base_text(Checker *checker, const Reach *reach);  // " through $t0"
void move_stack_pointer(Checker *checker, uint32_t writer);

// ---- bounds.c: pointers to buffers and blocks ----

// What `base` points to, now that its lower half is known if that was still to come.
Mark complete_pointer(Checker *checker, Mark base, uint32_t lower_half);
Mark add_block(Checker *checker, uint32_t site, Access bytes); // Returns its pointer's mark.
bool check_bounds(Checker *checker, const Reach *reach);

// ---- calls.c: the shadow stack, and convention.c: what a return must leave ----

void enter_procedure(Checker *checker, uint32_t site, uint32_t procedure, uint32_t return_address);
void follow_jump(Checker *checker, const Step *step);
void finish_transfer(Checker *checker);
uint32_t value_at_call(const Activation *call, Register number);
void report_saved_registers(Checker *checker, const Activation *call, RegisterSet changed);
void report_stack_pointer(Checker *checker, const Activation *call);
void report_return_address(Checker *checker, const Activation *call);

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
bool is_built_in_code(const Checker *checker, uint32_t address);
bool on_same_line(const Checker *checker, uint32_t a, uint32_t b);
// Adds what the instructions of this line read from the lines before, from `address` on or up to
// it.
void list_line_inputs(const Checker *checker, uint32_t address, bool forward, RegisterList *list);

typedef enum { FATE_UNKNOWN, FATE_READ, FATE_OVERWRITTEN } Fate;

// What the code after `address` does next with a register, if no branch is taken.
Fate register_fate(const Checker *checker, uint32_t address, Register number);

// ---- findings.c ----

// False if this line already has a finding of the kind. Otherwise describe_finding, any notes and
// finish_finding must follow. The texts below last until then.
bool begin_finding(Checker *checker, FindingKind kind, uint32_t address);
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
