// The machine: a processor and its memory. It knows nothing of programs or system calls. It runs
// until something needs the layer above, and says what.

#ifndef HILO_MACHINE_H
#define HILO_MACHINE_H

#include "hilo/isa.h"
#include "hilo/soft_float.h"

typedef struct Machine Machine;

// ---- Decoded instructions ----

// Each word is decoded once, when it is first run.
typedef struct {
    Instruction instruction; // Its operation is OP_INVALID until then.
    RegisterUse registers;
    uint8_t class;                         // An InstructionClass.
    uint8_t bytes;                         // Loaded or stored.
    bool is_translated : 1, is_target : 1; // For the Engine to set.
    int16_t hop; // How many places away a branch's target is, if in the same page; or 0.
} Decoded;

// ---- Memory ----

enum { PAGE_BITS = 12, PAGE_BYTES = 1 << PAGE_BITS, PAGE_COUNT = 1 << (32 - PAGE_BITS) };

// A null `read` or `write` sends the access down the slow path, which serves first touches, text,
// devices and guards alike.
typedef struct {
    uint8_t *read, *write;
    Decoded *code;
    uint8_t *bytes; // In the machine's byte order. NULL until the page is touched.
} Page;

typedef enum { MAY_READ = 1, MAY_WRITE = 2, MAY_EXECUTE = 4, IS_DEVICE = 8 } Permission;

typedef struct {
    uint32_t first_page, end_page;
    unsigned permissions;
} Region;

typedef Array(Region) Regions; // By address.

// Sees writes before they happen: for watchpoints, and for checkpoints that copy on write.
typedef struct {
    // Returns whether the rest of the page's writes may go unseen, until memory_guard_writes.
    bool (*before_write)(void *context, uint32_t address, uint32_t size);
    void *context;
} WriteGuard;

// Is told when memory that holds decoded instructions changes. The range lies in one page.
typedef struct {
    void (*changed)(void *context, uint32_t address, uint32_t size);
    void *context;
} CodeWatcher;

// 4 GiB of the host's addresses, in which each readable page lies at its own address. The host
// allows there only what the program may do with no slow path.
typedef struct {
    uint8_t *base; // NULL while pages lie anywhere.
    // Sets MAY_READ and MAY_WRITE. With neither, the bytes become zeros.
    bool (*protect)(uint8_t *start, uint64_t size, unsigned permissions);
} Backing;

typedef struct {
    Page *pages; // PAGE_COUNT of them. The host provides only the parts that are touched.
    Regions regions;
    Array(uint32_t) touched; // The numbers of the pages that have bytes.
    WriteGuard guard;
    CodeWatcher code_watcher;
    Backing backing;
} Memory;

// Sets the Permissions of every page that the range touches, and keeps what is in them. New pages
// hold zeros. No permissions at all unmaps the pages, and what they held is lost.
void memory_map(Memory *memory, uint32_t address, uint64_t size, unsigned permissions);
unsigned memory_permissions(const Memory *memory, uint32_t address);
// How many bytes from `address`, up to `size`, have the permission.
uint32_t memory_extent(const Memory *memory, uint32_t address, uint32_t size,
                       Permission permission);

// These copy everything, or nothing if the program itself could not. They never reach a device.
bool memory_read(Memory *memory, uint32_t address, void *bytes, uint32_t size);
bool memory_write(Memory *memory, uint32_t address, const void *bytes, uint32_t size);
// Writes whatever the permissions are: for the loader and the debugger.
void memory_poke(Memory *memory, uint32_t address, const void *bytes, uint32_t size);
// Appends the string at `address`, without its NUL. False if it runs into unreadable memory.
bool memory_read_string(Memory *memory, uint32_t address, Buffer *text);
// Shows the guard the next write to every page.
void memory_guard_writes(Memory *memory);
// Moves the pages into `backing`. They move out again, and the memory's `backing.base` is NULL, as
// soon as it cannot serve: when a page of code is written to, say, or the host refuses.
void memory_use_backing(Memory *memory, Backing backing);

// ---- The processor ----

typedef enum {
    CP0_BAD_ADDRESS = 8,
    CP0_COUNT = 9,
    CP0_COMPARE = 11,
    CP0_STATUS = 12,
    CP0_CAUSE = 13,
    CP0_EPC = 14
} ControlRegister;

enum {
    STATUS_INTERRUPTS_ENABLED = 1,
    STATUS_EXCEPTION_LEVEL = 2,
    CAUSE_SOFTWARE_INTERRUPTS = 0x300,
    CAUSE_INTERRUPTS = 0xff00, // Status masks them with the same bits.
    CAUSE_TIMER = 0x8000,
    FLOAT_CONTROL_STATUS = 31
};

#define EXCEPTION_VECTOR 0x80000180U
#define COMPACT_EXCEPTION_VECTOR 0x4180U

typedef struct {
    uint32_t site, procedure;
    uint32_t stack_pointer; // At the call.
    uint32_t depth;         // Of the caller. It tells whether a deeper call has taken this slot.
} Call;

enum { CALLS_KEPT = 512 };

// Hand-written code has no unwind data, so linking jumps and `jr $ra` keep this chain as they run.
// It holds the outermost calls and the latest ones.
typedef struct {
    uint32_t depth;
    Call calls[CALLS_KEPT];
} CallChain;

static inline uint32_t call_slot(uint32_t depth) {
    return LIKELY(depth < CALLS_KEPT) ? depth : CALLS_KEPT / 2 + depth % (CALLS_KEPT / 2);
}

// The call made at `depth`, counted from 0, or NULL if it is no longer kept.
const Call *call_chain_at(const CallChain *chain, uint32_t depth);

// The parts of the FPU's control and status register. Its condition codes are Registers.
typedef struct {
    uint8_t rounding; // A Rounding.
    uint8_t enables;  // FloatFlags that raise an exception,
    uint8_t cause;    // that the latest operation raised,
    uint8_t flags;    // and that any has.
    bool flush_to_zero;
} FloatStatus;

enum { CAUSE_UNIMPLEMENTED = 0x20 }; // In `cause`, beside the FloatFlags.

// All that a running program changes, apart from memory. Copying it saves it.
typedef struct {
    uint32_t pc;
    uint32_t next_pc;     // pc + 4, except in the delay slot of a branch that was taken.
    uint32_t last_branch; // The latest branch or jump. An Engine need keep it only for a delay slot
                          // and for a fetch that fails.
    uint32_t registers[REGISTER_COUNT];
    uint8_t vectors[32][16]; // The vector unit's registers, least significant byte first.
    FloatStatus float_status;
    bool link_broken; // An exception has come since the latest ll.

    uint64_t instructions; // How many have run. One that traps to a handler counts.
    uint64_t extra_cycles; // What a timing model adds to that, to make the clock.
    uint64_t timer_due;    // The clock when Count reaches Compare; 0 until Compare is set.
    uint32_t count_offset; // Count, less the clock.
    uint32_t thread_pointer;
    uint32_t nested_pc; // Of the latest exception, if that came before an earlier one's eret; or 0.
    uint32_t cp0[32], spare_float_controls[32];
    CallChain chain;
} Processor;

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
    OUTCOME_INDIRECT,  // To the machine's jump_target,
    OUTCOME_RESUME,    // and the same with no delay slot.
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

// The pipeline, the checker and the trace are observers. Each embeds this as its first member, and
// leaves it unchanged while it is attached.
struct Observer {
    StepHandler *after_step;
    Observer *next;
    // Optional: a quicker after_step for each InstructionClass, which the interpreter may call
    // instead for a step that did not trap.
    StepHandler *const *after_class;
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
} Habits;

typedef enum {
    STOP_BUDGET,    // It ran as many instructions as it was asked to.
    STOP_REQUESTED, // An observer, guard or device set stop_requested.
    STOP_SYSCALL,   // These three leave pc at an instruction that has not run.
    STOP_EXCEPTION, // See the machine's `exception`.
    STOP_BREAKPOINT,
    STOP_YIELD // Only from an Engine: machine_run looks for interrupts and goes on.
} Stop;

// Memory-mapped devices, in the pages that are IS_DEVICE.
typedef struct {
    uint32_t (*read)(void *context, uint32_t address, unsigned size);
    void (*write)(void *context, uint32_t address, unsigned size, uint32_t value);
    void *context;
} DeviceBus;

// Something that runs instructions exactly as machine_interpret does.
typedef struct {
    Stop (*run)(void *context, Machine *machine, uint64_t budget);
    void (*reset)(void *context); // Called by machine_reset,
    void (*free)(void *context);  // and by machine_free.
    void *context;
} Engine;

struct Machine {
    Processor processor;
    Memory memory;

    // Set these before the first run.
    bool big_endian, delay_slots;
    uint32_t exception_vector; // 0 if there is no handler. Interrupts then wait for ever.
    bool is_timed;             // An observer adds extra_cycles.
    bool sees_any_return; // The chain also follows `jr $t9` to a return address. No Engine does.
    bool lacks_fpu;       // Its instructions are reserved.
    Habits habits;
    DeviceBus devices;
    Engine engine; // Used instead of the interpreter while there is no observer or breakpoint.

    Exception exception; // The latest.
    bool stop_requested;
    Observer *observers;
    Array(uint32_t) breakpoints;

    // The interpreter's own.
    StepHandler *step_handlers[CLASS_COUNT]; // Each tells all the observers.
    uint32_t jump_target;
    uint64_t loaded;      // By the slow path.
    Decoded strays[2][2]; // Stand-ins for addresses whose page has not been decoded.
};

Machine *machine_new(void);
// Makes it as new, in a few microseconds. Its engine and code watcher stay.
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
uint32_t machine_word(Machine *machine, uint32_t address); // 0 if it cannot be read.
// Decodes an instruction ahead of its first run, if it could run.
void machine_decode(Machine *machine, uint32_t address);

// The instruction at `address`, or NULL if it has not been decoded.
static inline Decoded *machine_decoded(const Machine *machine, uint32_t address) {
    Decoded *code = machine->memory.pages[address >> PAGE_BITS].code;
    Decoded *found = code && address % 4 == 0 ? code + address % PAGE_BYTES / 4 : NULL;
    return found && found->instruction.operation != OP_INVALID ? found : NULL;
}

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
