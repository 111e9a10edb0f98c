// The system: builds a program from files, loads it into a machine, and serves its system calls.

#ifndef HILO_SYSTEM_H
#define HILO_SYSTEM_H

#include "hilo/asm.h"
#include "hilo/link.h"
#include "hilo/machine.h"

// ---- Building a program ----

typedef Array(Source *) SourceList;

typedef enum {
    PRODUCT_LOADED_PROGRAM, // Ready to run, with any shared libraries placed in it.
    PRODUCT_EXECUTABLE,     // For a file: it has only the names of its shared libraries.
    PRODUCT_SHARED_LIBRARY
} BuildProduct;

typedef struct {
    BuildProduct product;
    AssemblyOptions assembly;
    LinkOptions link; // Start from DEFAULT_LAYOUT. With an entry, there is no startup routine.
    bool starts_at_first_instruction; // Whatever labels there are, as on MARS.
    SourceList handlers;              // Exception handlers and startup code, in SPIM's form.
    // Set by the grader: of the built-in library, only the routines in `library` may be linked.
    // A drop-in never links any.
    bool limits_library;
    Names library;
} BuildOptions;

// The names that the built-in library offers, one for each index. NULL past the last.
const char *library_routine(size_t index);
// Adds the text of the library's members that an image holds, so that their lines can be quoted.
// program_build does this itself.
void add_library_sources(const Object *image, Sources *sources);

// Makes an image from sources, objects and libraries, or reads one from an executable. Returns NULL
// after reporting every error. The caller frees the image.
Object *program_build(const SourceList *files, Sources *sources, const BuildOptions *options,
                      Diagnostics *diagnostics);

// The two halves of that, for a caller that links the same objects more than once.
typedef struct {
    Objects handlers, objects;
    Objects members;   // Of archives.
    Objects libraries; // Shared ones.
} ProgramParts;

bool program_assemble(ProgramParts *parts, const SourceList *files, Sources *sources,
                      const BuildOptions *options, Diagnostics *diagnostics);
Object *program_link(const ProgramParts *parts, const BuildOptions *options,
                     Diagnostics *diagnostics);
void program_parts_free(ProgramParts *parts);

// ---- The host ----

// All that a process asks of the world outside. There is one door, so that the debugger can record
// the answers, and the grader and the browser can give their own.
typedef enum {
    HOST_READ,     // handle, into, size -> a count; 0 at the end; -EAGAIN to be asked again later
    HOST_POLL,     // The same for the console's keys, but with no waiting for them.
    HOST_WRITE,    // handle, from, size -> a count
    HOST_OPEN,     // path, flags (OpenFlags), number (the permissions of a new file) -> a handle
    HOST_CLOSE,    // handle
    HOST_SEEK,     // handle, number, flags (SEEK_SET and so on) -> the new position
    HOST_STATUS,   // path or else handle; into and size (a FileStatus) -> its size in bytes
    HOST_TRUNCATE, // handle, number
    HOST_REMOVE,   // path
    HOST_RENAME,   // path, new_path
    HOST_TIME,     // -> nanoseconds since 1970
    HOST_SLEEP,    // number (nanoseconds)
    HOST_SEED      // -> a number that is hard to foresee
} HostService;

enum { HANDLE_INPUT, HANDLE_OUTPUT, HANDLE_ERRORS }; // The console is always open.

// A flag of HOST_READ on the console: a person need press only one key, with no Enter after it.
enum { READ_ONE_KEY = 1 };

typedef enum {
    OPEN_READ = 1,
    OPEN_WRITE = 2,
    OPEN_CREATE = 4,
    OPEN_TRUNCATE = 8,
    OPEN_APPEND = 16,
    OPEN_EXCLUSIVE = 32
} OpenFlag;

typedef struct {
    enum { FILE_IS_ORDINARY, FILE_IS_FOLDER, FILE_IS_TERMINAL, FILE_IS_PIPE } type;
    int64_t size;
    int64_t modified; // In seconds since 1970.
} FileStatus;

typedef struct {
    HostService service;
    int handle;
    const char *path, *new_path;
    const void *from;
    void *into; // A request with this fills as many bytes as it returns.
    size_t size;
    int64_t number;
    unsigned flags;
} HostRequest;

typedef struct {
    // A failure is a negated errno.
    int64_t (*serve)(void *context, const HostRequest *request);
    void *context;
} Host;

// ---- Processes ----

#define NO_LIMIT UINT64_MAX

typedef struct {
    uint64_t steps;
    uint64_t memory; // Of the program's own data and what it allocates. It also caps the stack.
    uint64_t output; // To the console and to files.
    // In nanoseconds, or 0 for none. This time is counted and not measured, so it is the same on
    // every computer: `step_time` for each instruction, plus the syscalls' work and the sleeping.
    uint64_t time, step_time;
} Limits;

extern const Limits DEFAULT_LIMITS;

#define STACK_END 0x80000000U
#define DEVICE_BASE 0xffff0000U
enum { STACK_BYTES = 8 << 20 };

typedef struct {
    const Dialect *dialect; // If NULL, the image's own, with $sp at the very top of the stack.
    Limits limits;
    const char *name; // For argv[0].
    Names arguments;
    bool writable_text;
    bool no_devices; // Their page is plain memory.
    Host host;
} LoadOptions;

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
    ENDING_EXCEPTION,
    ENDING_UNKNOWN_SYSCALL,
    ENDING_BAD_POINTER, // Given to a syscall.
    ENDING_BAD_ARGUMENT,
    ENDING_BAD_INPUT,
    ENDING_NO_INPUT,
    ENDING_SIGNAL,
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

typedef struct {
    bool key_is_ready, keyboard_interrupts, display_interrupts;
    uint8_t key;
    uint32_t idle_polls; // While the devices were still plain memory.
    uint64_t next_poll;  // The count of instructions at which to look for one unasked.
} Devices;

enum { SIGNAL_SET_WORDS = 4 };

typedef struct {
    uint32_t number;
    uint32_t words[2 + SIGNAL_SET_WORDS]; // Linux's struct sigaction: flags, handler and mask.
} SignalAction;

typedef struct {
    uint32_t blocked[SIGNAL_SET_WORDS], pending[SIGNAL_SET_WORDS];
    Array(SignalAction) actions;
} Signals;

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
    Descriptor descriptors[MAX_OPEN_FILES];
    Array(Generator) generators;
    Devices devices;
    Signals signals;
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
typedef struct {
    Machine *machine;
    const Object *image;
    const Dialect *dialect;
    Limits limits;
    Host host;
    uint32_t stack_start; // The lowest address that the stack may reach.

    SystemState state;
    Array(Effect) effects; // Of the latest syscall, in order: for observers of OUTCOME_SYSCALL.
    Buffer output;         // For the console. It is empty whenever the process is not running.
    Buffer scratch;
} Process;

// Resets the machine, loads the image, and stops at the program's own first instruction. The
// process must then stay where it is in memory.
void process_load(Process *process, Machine *machine, const Object *image,
                  const LoadOptions *options);
ProcessStatus process_run(Process *process, uint64_t budget);
void console_flush(
    Process *process); // For an observer whose words must follow what has been printed.
void process_free(Process *process); // Closes the files that it left open.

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

// ---- Saying what happened ----

// A procedure that is in progress.
typedef struct {
    uint32_t procedure; // Its first address.
    uint32_t address;   // Where it is: the pc, or the call that it waits on.
    // The $sp that it was called with, which is the top of its frame.
    uint32_t stack_pointer;
    uint32_t skipped; // How many calls between it and the frame before are no longer kept.
} Frame;

typedef Array(Frame) Frames;

// Appends the frames, innermost first, taking the innermost to be at `address`. The startup
// routine's is left out.
void process_frames(const Process *process, uint32_t address, Frames *frames);
// Adds "in sum, called from sum.s:30 in main" and so on to the latest diagnostic.
void process_report_calls(const Process *process, uint32_t address, Diagnostics *diagnostics);
// Reports where the process is now, with the calls that led there.
void process_report(const Process *process, Diagnostics *diagnostics, const char *kind,
                    const char *format, ...) PRINTF_LIKE(4);
// Reports the fault or limit that ended it: the line, the values, the likely cause and the calls.
void process_explain(const Process *process, Diagnostics *diagnostics);

// Reports what did not stop the program, but may explain what it did.
void process_report_notes(const Process *process, Diagnostics *diagnostics);

// Writes one line for a step: address, word, instruction, and what it wrote. docs/running.md gives
// the form, which is fixed.
void trace_format(Buffer *out, const Process *process, const Step *step);
// Writes a float or double as the dialect's print syscall does.
void format_float(Buffer *out, FloatStyle style, FloatFormat format, uint64_t bits);

#endif
