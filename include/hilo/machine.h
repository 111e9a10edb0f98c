// The machine: a processor and its memory. It knows nothing of programs or system calls. It runs
// until something needs the layer above, and says what.

#ifndef HILO_MACHINE_H
#define HILO_MACHINE_H

#include "hilo/memory.h"
#include "hilo/processor.h"

typedef struct Machine Machine;

// ---- Exceptions ----

// Numbered as in the Cause register.
typedef enum {
    EXCEPTION_INTERRUPT = 0,
    EXCEPTION_LOAD_ADDRESS = 4, // Or a fetch.
    EXCEPTION_STORE_ADDRESS = 5,
    EXCEPTION_FETCH_BUS = 6,
    EXCEPTION_DATA_BUS = 7,
    EXCEPTION_SYSCALL = 8,
    EXCEPTION_BREAKPOINT = 9,
    EXCEPTION_RESERVED_INSTRUCTION = 10,
    EXCEPTION_COPROCESSOR = 11,
    EXCEPTION_OVERFLOW = 12,
    EXCEPTION_TRAP = 13,
    EXCEPTION_FLOATING_POINT = 15
} ExceptionCode;

typedef struct {
    ExceptionCode code;
    // For a bad address:
    uint32_t address;
    unsigned needed;    // The Permission that the access needed,
    unsigned alignment; // and, if it was not a multiple of this, this.
} Exception;

// ---- Observers ----

// What an instruction did.
typedef enum {
    OUTCOME_NEXT,
    OUTCOME_NOT_TAKEN,
    OUTCOME_SKIP_SLOT, // A branch-likely was not taken.
    OUTCOME_TAKEN,     // To its immediate.
    OUTCOME_INDIRECT,  // To the address in rs.
    OUTCOME_RESUME,    // To EPC, with no delay slot.
    OUTCOME_YIELD,     // It finished, but may have made an interrupt due.
    OUTCOME_SYSCALL,
    OUTCOME_EXCEPTION // It changed nothing.
} Outcome;

// An instruction that has just run. The machine's registers, memory and count of instructions are
// as it left them, but its pc is not kept up.
typedef struct {
    const Decoded *decoded;
    uint32_t rs, rt; // The values of those registers before it ran.
    Outcome outcome; // OUTCOME_EXCEPTION if it trapped to a handler.
} Step;

typedef struct {
    uint32_t address, size;
} Access;

// The bytes that a load or store reached.
Access step_access(const Machine *machine, const Step *step);

typedef struct Observer Observer;
typedef void StepHandler(Observer *observer, Machine *machine, const Step *step);
typedef struct Batch Batch;
typedef void BatchHandler(Observer *observer, Machine *machine, const Batch *batch);

// The pipeline, the checker and the trace are observers. Each embeds this as its first member, and
// leaves it unchanged while it is attached.
struct Observer {
    StepHandler *after_step;
    Observer *next;
    // Optional: a quicker after_step for each InstructionClass, which the interpreter may call
    // instead for a step that did not trap.
    StepHandler *const *after_class;
    // Optional: takes many steps at once (hilo/batch.h). It is used only if every observer has one.
    BatchHandler *after_batch;
    // Optional: says which instructions matter to it, so that the rest may run at full speed. It is
    // always told of syscalls and traps, and may be told of any other step too.
    bool (*wants)(const Observer *observer, const Decoded *decoded);
};

// ---- Running ----

// Where an instruction departs from the architecture.
typedef struct {
    bool conversion_truncates; // cvt.w ignores the rounding mode.
    bool mul_writes_hi_lo;
    bool word_aligned_doubles; // ldc1 and sdc1 need only a multiple of 4.
    bool handlers_clear_cause; // mtc0 may write all of Cause, and BadVAddr.
    bool nested_exception_sets_epc;
    // The rest are defects of SPIM or MARS, which only the drop-ins copy.
    bool sc_keeps_register;
    bool round_adds_half;          // round.w truncates x + 0.5.
    bool overflowing_divide_skips; // 0x80000000 / -1 leaves Hi and Lo alone.
    bool likely_always_skips;      // An untaken branch-likely skips a word, delay slots or not.
    bool invalid_compare_traps;    // c.lt on a NaN raises an exception, enabled or not.
    // A float too large for an integer gives the most negative one, or the nearest one.
    bool conversions_overflow_to_minimum, conversions_saturate;
    uint32_t status_writable; // The bits of Status that mtc0 may change, if not the usual ones.
    uint32_t single_nan;      // The NaN that arithmetic gives, if not MIPS's.
    uint64_t double_nan;
} Quirks;

typedef enum {
    STOP_BUDGET,    // It ran as many instructions as it was asked to.
    STOP_REQUESTED, // An observer, guard or device set stop_requested.
    STOP_SYSCALL,   // These three leave pc at an instruction that has not run.
    STOP_EXCEPTION, // See the machine's `exception`.
    STOP_BREAKPOINT,
    // machine_run deals with these two itself, and goes on.
    STOP_YIELD,       // An interrupt may be due.
    STOP_STACK_SWITCH // The instruction at pc may begin a longjmp.
} Stop;

// Memory-mapped devices, in the pages that are IS_DEVICE.
typedef struct {
    uint32_t (*read)(void *context, uint32_t address, unsigned size);
    void (*write)(void *context, uint32_t address, unsigned size, uint32_t value);
    void *context;
} DeviceBus;

// How a board's memories are wired, where the permissions of pages cannot say it.
typedef struct {
    // Gives the instruction at a multiple of 4, or returns false if there can be none.
    bool (*fetch)(void *context, uint32_t address, uint32_t *word);
    // The Permissions of some bytes in a page that IS_DIVIDED.
    unsigned (*reach)(void *context, uint32_t address, unsigned size);
    void *context;
} Wiring;

// Is asked at a breakpoint, with the machine just as if it had stopped, whether it may go on.
typedef struct {
    bool (*may_pass)(void *context);
    void *context;
} BreakpointFilter;

// This is the public part of a machine. The rest lies behind it, so only machine_new can make one,
// and it must not be copied.
struct Machine {
    Processor processor;
    Memory *memory;

    // Set these before the first run.
    bool big_endian, delay_slots;
    uint32_t exception_vector;  // 0 if there is no handler. Interrupts then wait for ever.
    bool is_timed;              // An observer adds extra_cycles,
    uint64_t most_extra_cycles; // and no more than this many for one instruction.
    // The chain of calls also follows `jr $t9` to a return address, and longjmp. Only the
    // interpreter can do this.
    bool follows_every_return;
    bool lacks_fpu; // Its instructions are reserved.
    Quirks quirks;
    DeviceBus devices;
    BreakpointFilter breakpoint_filter; // Optional. The machine may still stop where it says no.
    // For a board:
    Wiring wiring;
    bool has_boot_vector; // Status.BEV, Status.ERL and Cause.IV work as the architecture says.
    const bool *lacks;    // Optional: for each Operation, whether it is reserved.

    Exception exception; // The latest.
    bool stop_requested;
    bool gives_up_budget; // Set by a device whose next event may now come before the budget ends.
    bool is_observed;     // Whether it has any observer. Only the machine sets this.
};

Machine *machine_new(void);
// Makes it as new, in a few microseconds. Its translator and code watcher stay.
void machine_reset(Machine *machine);
void machine_free(Machine *machine);

// Runs up to `budget` instructions, taking interrupts as they come due.
Stop machine_run(Machine *machine, uint64_t budget);
// The interpreter alone. `budget` is at least 1.
Stop machine_interpret(Machine *machine, uint64_t budget);
// After STOP_SYSCALL: counts the instruction and moves past it.
void machine_finish_syscall(Machine *machine);
// After STOP_EXCEPTION or STOP_SYSCALL: counts the instruction and enters the handler.
void machine_trap(Machine *machine, Exception exception);
// Only sets Cause, EPC and BadVAddr, as that would.
void machine_record_exception(Machine *machine, Exception exception);
// Enters the handler between two instructions, even if the next is a delay slot.
void machine_interrupt(Machine *machine);
uint32_t machine_vector(const Machine *machine, ExceptionCode code); // As things are now; or 0.
uint32_t machine_enabled_interrupts(const Machine *machine);         // As bits of Cause.
void machine_jump(Machine *machine, uint32_t address);

// Observers are told of each step in the order that they were added.
void machine_add_observer(Machine *machine, Observer *observer);
void machine_remove_observer(Machine *machine, Observer *observer);
// To go on from a breakpoint, remove it for one instruction.
void machine_add_breakpoint(Machine *machine, uint32_t address);
void machine_remove_breakpoint(Machine *machine, uint32_t address);

// ---- Looking inside ----

static inline uint64_t machine_clock(const Machine *machine) {
    return machine->processor.instructions + machine->processor.extra_cycles;
}

bool machine_in_delay_slot(const Machine *machine);

// A number of 1, 2, 4 or 8 bytes, in the machine's byte order, at any alignment.
bool machine_read(Machine *machine, uint32_t address, unsigned size, uint64_t *value);
bool machine_write(Machine *machine, uint32_t address, unsigned size, uint64_t value);
// The word of an instruction, or 0 if it cannot be read. A board may have other data there.
uint32_t machine_word(Machine *machine, uint32_t address);
// The instruction, or the data, at a multiple of 4, whatever the permissions are. These do not
// touch the page.
uint32_t machine_peek_word(const Machine *machine, uint32_t address);
uint32_t machine_peek_data(const Machine *machine, uint32_t address);
// The instruction at `address`, or NULL if it has not been decoded.
const Decoded *machine_decoded(const Machine *machine, uint32_t address);

// A floating-point register, or an even one and its partner, as bits and as a number.
ALWAYS_INLINE uint64_t float_register(const Machine *machine, FloatFormat format, unsigned number) {
    const uint32_t *low = machine->processor.registers + REGISTER_F0 + number;
    return format == FORMAT_DOUBLE ? read_number(low, 8, false) : *low;
}

ALWAYS_INLINE void set_float_register(Machine *machine, FloatFormat format, unsigned number,
                                      uint64_t bits) {
    uint32_t *low = machine->processor.registers + REGISTER_F0 + number;
    memcpy(low, &bits, format == FORMAT_DOUBLE ? 8 : 4);
}

ALWAYS_INLINE double float_value(FloatFormat format, uint64_t bits) {
    float narrow = 0;
    double wide = 0;
    memcpy(&narrow, &bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return format == FORMAT_DOUBLE ? wide : narrow;
}

ALWAYS_INLINE uint64_t float_bits(FloatFormat format, double value) {
    float narrow = (float)value;
    return format == FORMAT_DOUBLE ? read_number(&value, 8, false) : read_number(&narrow, 4, false);
}

// A lane of `bytes` bytes of one of the 32 vector registers, sign-extended.
static inline int64_t vector_lane(const uint8_t vector[16], unsigned bytes, unsigned lane) {
    unsigned unused = 64 - 8 * bytes;
    return (int64_t)(read_number(vector + lane * bytes, bytes, false) << unused) >> unused;
}

// As mfc0, mtc0, cfc1 and ctc1 see them. Read-only bits keep their values.
uint32_t machine_control_register(const Machine *machine, unsigned number);
void machine_set_control_register(Machine *machine, unsigned number, uint32_t value);
uint32_t machine_float_control(const Machine *machine, unsigned number);
void machine_set_float_control(Machine *machine, unsigned number, uint32_t value);

#endif
