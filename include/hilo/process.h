// A process: a program's image, loaded into a machine, with its console, files and devices. The
// machine stops at each syscall and exception, and the process's personality says what that means.

#ifndef HILO_PROCESS_H
#define HILO_PROCESS_H

#include "hilo/board.h"
#include "hilo/dialect.h"
#include "hilo/host.h"
#include "hilo/object.h"

#define NO_LIMIT UINT64_MAX

typedef struct {
    uint64_t steps;
    uint64_t memory; // Of the program's own data and what it allocates. It also caps the stack.
    uint64_t output; // To the console and to files.
    // In nanoseconds, or 0 for none. This time is counted and not measured, so it is the same on
    // every computer: `step_time` for each instruction, plus the syscalls' work and the sleeping.
    uint64_t time, step_time;
    uint64_t loader_steps; // Added to `steps` for a program that needs Linux's loader.
} Limits;

extern const Limits DEFAULT_LIMITS;

#define STACK_END 0x80000000U
#define DEVICE_BASE 0xffff0000U
enum { STACK_BYTES = 8 << 20 };

typedef struct Process Process;
typedef struct Personality Personality;
typedef struct Past Past; // See diagnose.h.

enum { MOST_VARIABLES = 64 };

typedef struct {
    const char *items[MOST_VARIABLES]; // Each is NAME=VALUE.
    size_t count;
} Environment;

// An interrupt that is to come just before an instruction runs.
typedef struct {
    Slice label; // If it is empty, `address` says where.
    uint32_t address;
    uint64_t visits; // It comes when the program has been there this many more times.
} InterruptRequest;

enum { MOST_INTERRUPT_REQUESTS = 16 };

typedef struct {
    InterruptRequest items[MOST_INTERRUPT_REQUESTS];
    size_t count;
} InterruptRequests;

typedef struct {
    const Personality *personality; // If NULL, the one that the image was made for.
    const Dialect *dialect; // If NULL, the image's own, with $sp at the very top of the stack.
    Limits limits;
    const char *name; // For argv[0].
    Names arguments;
    Environment environment; // For a Linux executable.
    InterruptRequests interrupts;
    bool writable_text;
    bool no_devices; // Their page is plain memory.
    Host host;
} LoadOptions;

// What stands where an operating system would: for course programs, for Linux executables, or to
// imitate one simulator exactly. Each has a folder below src/process/.
struct Personality {
    // Lays the image out in memory, and sets the registers.
    void (*load)(Process *process, const LoadOptions *options);
    // Does what $v0 asks for.
    void (*syscall)(Process *process);
    // An instruction or a syscall has failed, and the process has ended, unless this lets a handler
    // take over.
    void (*exception)(Process *process);
    // Optional: brings its devices up to date. Returns how many instructions may run before it must
    // be called again.
    uint64_t (*tick)(Process *process);

    // Its programs bring their own startup code and C library, which are compiled like the rest. So
    // they begin far from main, and the user's code cannot be told from the library's.
    bool programs_bring_runtime;
};

extern const Personality COURSE_PERSONALITY, LINUX_PERSONALITY, BOARD_PERSONALITY;

typedef enum {
    PROCESS_RUNNING, // Its budget ran out.
    PROCESS_PAUSED,  // The machine's stop_requested was set.
    PROCESS_AT_BREAKPOINT,
    PROCESS_NEEDS_INPUT, // The host had none yet. The syscall starts again on the next run.
    // After these it does not run again.
    PROCESS_EXITED,
    PROCESS_FAULTED,
    PROCESS_LIMITED
} ProcessStatus;

enum { STATUS_LIMIT = 124, STATUS_FAULT = 125 };

// Why a process ended, where the machine's exception does not say it all.
typedef enum {
    ENDING_EXIT,
    ENDING_END_OF_TEXT, // It ran past its last instruction, or returned to there.
    ENDING_STANDSTILL,  // On a board: it jumped to itself, and no interrupt could come.
    ENDING_EXCEPTION,
    ENDING_UNKNOWN_SYSCALL,
    ENDING_BAD_POINTER, // Given to a syscall.
    ENDING_BAD_ARGUMENT,
    ENDING_BAD_INPUT,
    ENDING_NO_INPUT,
    ENDING_SIGNAL,
    ENDING_FINDING, // The checker stopped it, and has said why.
    ENDING_STEP_LIMIT,
    ENDING_TIME_LIMIT,
    ENDING_MEMORY_LIMIT,
    ENDING_OUTPUT_LIMIT
} Ending;

enum {
    MAX_OPEN_FILES = 64,
    MAX_HEAP_BLOCKS = 20000000 // Asked for a word at a time, memory would take long to run out.
};

typedef struct {
    bool is_open;
    uint8_t flags; // OpenFlags.
    int handle;
} Descriptor;

typedef struct {
    uint32_t name;
    uint64_t state;
} Generator;

// MARS's Digital Lab Sim.
typedef struct {
    uint8_t digits[2];           // The lit segments of the left one and the right one.
    bool has_digits, is_scanned; // The program has used the digits; and the keypad.
    uint8_t key, answer;
    bool is_down, is_held, is_seen; // Of `key`. One that is not held is being tapped.
    bool holds_next;
    uint8_t looks, pause; // How often it has been looked for; and must be, before the next key.
    bool keypad_interrupts, counter_is_on;
    uint64_t counter_due; // A count of instructions, or 0 if the counter is just starting.
    uint32_t raised;      // The bits of Cause for interrupts that have not been taken.
} Lab;

typedef struct {
    Lab lab;
    bool keyboard_is_used;
    bool key_is_ready, keyboard_interrupts, display_interrupts;
    uint8_t key;
    uint32_t idle_polls;     // While the devices were still plain memory.
    uint64_t next_poll;      // The count of instructions at which to look for one unasked.
    uint64_t timers_counted; // The count of instructions that a board's timers have reached.
} Devices;

typedef struct {
    InterruptRequests requests;
    uint64_t steps_seen;
    uint32_t waiting; // How many have come, and have not been taken.
    uint32_t line;    // The bit that is raised in Cause, or 0.
    bool is_taken;
} RequestedInterrupts;

typedef struct Kernel Kernel; // What Linux keeps for a process: see process/linux/linux.h.

// All of a process that changes as it runs, apart from its machine.
typedef struct {
    ProcessStatus status;
    Ending ending;
    int exit_status;
    char problem[200]; // What was wrong with a syscall, in words.

    uint32_t heap_start, heap_end;
    uint32_t heap_blocks; // That sbrk has been asked for.
    uint64_t memory_used, output_used;
    uint64_t syscall_time, time_slept; // Towards Limits.time.
    Buffer input; // Read from the console; the program has had the first input_taken bytes.
    size_t input_taken;
    bool input_has_begun;       // So a byte-order mark can no longer come.
    bool input_ended_in_return; // A line was taken up to a CR, whose LF may be still to come.
    bool follows_character;     // Syscall 12 has taken part of this line, in a dialect that minds.
    uint32_t line_end_read_at;  // The first syscall 12 that then took the line's end; or 0.
    bool prompt_is_shown;       // By a dialog that then had to wait for its answer.
    uint32_t
        reads_past_end; // How often it has asked for input and been told that there is no more.
    Descriptor descriptors[MAX_OPEN_FILES];
    Array(Generator) generators;
    Devices devices;
    RequestedInterrupts requested;
    bool follows_jump_to_itself; // On a board: that jump's delay slot is next.
    Kernel *kernel;              // NULL until a syscall of Linux needs it.
} SystemState;

void system_state_copy(SystemState *copy, const SystemState *state); // Frees what `copy` held.
void system_state_free(SystemState *state);

// What a syscall did, which its instruction does not show.
typedef struct {
    enum {
        EFFECT_READS_REGISTER,
        EFFECT_WRITES_REGISTER,
        EFFECT_READS_MEMORY,
        EFFECT_WRITES_MEMORY,
        EFFECT_MAPS_ZEROS,
        EFFECT_ALLOCATES // By sbrk; `size` is what was asked for.
    } kind;
    uint32_t place; // A Register or an address.
    uint32_t size;
} Effect;

// Borrows its machine and its image.
struct Process {
    Machine *machine;
    const Object *image;
    const Personality *personality;
    const Dialect *dialect;
    Limits limits;
    Host host;
    uint32_t stack_start; // The lowest address that the stack may reach.
    Past *past;           // Set by whoever can run it again, to explain a fault. Or NULL.

    SystemState state;
    Array(Effect) effects; // Of the latest syscall, in order: for observers of OUTCOME_SYSCALL.
    Buffer output;         // For the console. It is empty whenever the process is not running.
    Buffer scratch;
    Observer observer; // For a personality that needs one.
};

// Resets the machine, loads the image, and stops at the program's own first instruction. The
// process must then stay where it is in memory.
void process_load(Process *process, Machine *machine, const Object *image,
                  const LoadOptions *options);
ProcessStatus process_run(Process *process, uint64_t budget);

// All that one round of a loop does, if it leaves the registers and memory as it found them.
typedef struct {
    uint64_t steps, syscall_time;
    Slice output;
} Round;

// Acts as if such rounds had run until just before a limit. Returns how many that is.
uint64_t process_pass_over_rounds(Process *process, const Round *round);

// On a board: whether an interrupt that is enabled can still reach a program that stays at
// `address`.
bool process_awaits_interrupt(const Process *process, uint32_t address);
// For an observer whose words must follow what has been printed.
void console_flush(Process *process);
void process_free(Process *process); // Closes the files that it left open.

// Makes a second process, on a new machine, that goes on from where the first one is. It has no
// observers, and its memory is mapped but holds zeros. False if there are devices that are not the
// process's own, and so cannot be copied.
bool process_copy(Process *copy, const Process *original, Host host);
void process_free_copy(Process *copy); // Frees its machine too, and closes no file.

static inline bool process_has_own_runtime(const Process *process) {
    return process->personality->programs_bring_runtime;
}

static inline bool process_has_ended(const Process *process) {
    return process->state.status >= PROCESS_EXITED;
}

// ---- MARS's bitmap display ----

// It shows ordinary memory: a word of 0x00RRGGBB for each unit, row after row.
typedef struct {
    uint32_t width, height;           // In pixels.
    uint32_t unit_width, unit_height; // Likewise.
    uint32_t base;
} Bitmap;

extern const Bitmap DEFAULT_BITMAP;

// Reads WIDTHxHEIGHT[:UNIT[xUNIT]][@BASE]. Returns NULL, or what is wrong with it.
const char *bitmap_parse(const char *text, Bitmap *bitmap);
// Fills `pixels` with four bytes for each: red, green, blue and 255.
void bitmap_draw(const Bitmap *bitmap, const Machine *machine, uint8_t *pixels);

#endif
