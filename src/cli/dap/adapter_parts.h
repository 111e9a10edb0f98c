// What the parts of the debug adapter share.

#ifndef HILO_CLI_DAP_ADAPTER_PARTS_H
#define HILO_CLI_DAP_ADAPTER_PARTS_H

#include "cli/dap/adapter.h"
#include "cli/debugger/value_format.h"
#include "cli/grading/debug_test.h"

enum { THREAD_ID = 1 }; // The protocol speaks of threads, and a program has just one.

// The program's side of the editor's debug console.
typedef struct {
    Adapter *adapter;
    Machine **machine;
    Host world; // For files and the time.
    Buffer typed;
    size_t taken;
    bool is_file, has_ended;
    bool is_waiting, wants_one_key;
    bool has_explained; // How to type for the program.
    int64_t wake_time;  // Of a program that sleeps, by steady_time; or 0.
} Console;

// One of the image's files.
typedef struct {
    const char *name;      // As the image has it.
    const char *real_path; // NULL if it is not on disk, as the library's files are not.
    const char *path;      // As the editor spells it.
} SourceFile;

// A label of data, with all that follows it up to the next.
typedef struct {
    const Symbol *symbol;
    const char *name; // No two are alike.
    Place first;
    uint32_t count;
} DataLabel;

// The program that was launched. It stays where it is.
typedef struct {
    json_t *arguments; // Of `launch`. The settings point into them.
    Run run;
    Console console;
    Work work; // With `test`, if it is one of a suite.
    DebuggedTest test;
    Debugging debugging; // Zeroed if it runs with no debugger.
    Shell *shell;
    Array(SourceFile) files;
    Array(DataLabel) labels;
    Arena arena;
} Debuggee;

typedef enum { ON_LINE, ON_FUNCTION, ON_INSTRUCTION, ON_DATA } BreakpointKind;

// A breakpoint as the editor asked for it. It outlives a restart, and may come before the launch.
typedef struct {
    BreakpointKind kind;
    json_t *request;
    json_t *source; // Of one on a line.
    unsigned id;
    unsigned number; // The engine's, or 0 if it could not be set.
    uint64_t hits;
} EditorBreakpoint;

typedef enum {
    PHASE_CONFIGURING, // Until there have been both a launch and a configurationDone.
    PHASE_STOPPED,
    PHASE_RUNNING,
    PHASE_SEARCHING // It is somewhere in the past, so most requests must wait.
} Phase;

struct Adapter {
    Buffer *out;
    json_int_t messages_sent;
    json_t *request;       // The one that is being answered, or NULL.
    json_t *events;        // To follow its reply.
    json_t *held_requests; // Until a search is over.
    Arena arena;           // For one request.

    Buffer printed; // By the program, and not yet sent.
    int printed_to; // HANDLE_OUTPUT or HANDLE_ERRORS.
    bool line_is_open;
    Buffer notes; // hilo's own words, which follow those.

    int first_line, first_column; // 1 or 0, as the editor counts.
    bool takes_invalidated;       // The editor can be told that its values are out of date.
    bool is_configured, stops_at_exit, has_disconnected;
    char *first_folder; // The working folder that hilo started in.
    Debuggee *debuggee;
    Debugger *debugger; // The debuggee's, if it has one.
    Array(EditorBreakpoint) breakpoints;
    unsigned breakpoints_made;

    Phase phase;
    bool is_opening; // It is on its way to the program's own first line.
    StopEvent stop;
    json_t *question; // The request that a `who` will answer, or NULL.
};

// Fills in the body of the reply, and returns NULL or why the request has failed.
typedef const char *Handler(Adapter *adapter, json_t *arguments, json_t *body);

static inline Process *adapter_process(const Adapter *adapter) {
    return &adapter->debuggee->run.session.process;
}

// ---- messages.c ----

// A shape lists the members that an object may have, as in "name:s! offset:i". The letters mean a
// string, an integer, a boolean, an object, and a list of Strings or of Objects. "!" marks one that
// must be there. Returns NULL, or what is wrong.
const char *check_shape(Adapter *adapter, const json_t *object, const char *shape);
// These give NULL, 0 or false for a member that is not there.
const char *text_in(const json_t *object, const char *key);
int64_t number_in(const json_t *object, const char *key);
bool flag_in(const json_t *object, const char *key);

void put_text(json_t *object, const char *key, const char *text);
void put_buffer(json_t *object, const char *key, Buffer *text); // Frees the text.
void put_number(json_t *object, const char *key, int64_t number);
void put_flag(json_t *object, const char *key, bool flag);
void put_address(json_t *object, const char *key, uint32_t address);
json_t *put_list(json_t *object, const char *key); // Returns the new, empty list.

// Both free the body.
void send_reply(Adapter *adapter, const json_t *request, json_t *body, const char *problem);
void send_event(Adapter *adapter, const char *name, json_t *body); // The body may be NULL.
void send_waiting_events(Adapter *adapter);

void add_program_output(Adapter *adapter, int handle, Slice bytes);
void send_output(Adapter *adapter);   // What the program has printed, and then the notes.
void finish_output(Adapter *adapter); // The same, even if the last character is not whole.

// ---- console.c ----

Host console_host(Console *console);
bool is_console_command(const char *line);
const char *console_type(Console *console, const char *line);

// ---- launch.c ----

void debuggee_free(Debuggee *debuggee); // Takes NULL.
Handler launch, restart;

// ---- motion.c ----

void begin_if_ready(Adapter *adapter);
const char *start_moving(Adapter *adapter, MotionKind kind);
void advance_program(Adapter *adapter, uint64_t budget);
void interrupt_program(Adapter *adapter);
Handler finish_configuration, continue_program, step_over, step_in, step_out, step_back,
    reverse_continue, pause_program, terminate_program, describe_exception;

// ---- breakpoints.c ----

void insert_all_breakpoints(Adapter *adapter); // In a new debuggee.
const EditorBreakpoint *find_breakpoint(const Adapter *adapter, unsigned number); // Or NULL.
void free_breakpoints(Adapter *adapter);
Handler set_line_breakpoints, set_function_breakpoints, set_instruction_breakpoints,
    set_data_breakpoints, set_exception_breakpoints, describe_data_breakpoint;

// ---- sources.c ----

void list_source_files(Debuggee *debuggee);
// Takes the protocol's Source. Returns NULL if the program has no such file.
SourceFile *find_source_file(Adapter *adapter, const json_t *source);
// Puts the line and its Source, which goes under `key`. Returns false if there is none to show.
bool put_position(Adapter *adapter, json_t *object, const char *key, Position position);
Handler list_threads, list_frames, give_source;

// ---- variables.c ----

// Something that the editor can show: a value, or an array or a vector of them.
typedef struct {
    const char *name;
    Place place;       // Of an array, this has the size of it all.
    int64_t reference; // By which the editor asks for its parts; or 0.
} Variable;

void list_data_labels(Debuggee *debuggee);
bool find_data_label(Adapter *adapter, const char *name, Variable *variable);
const char *find_variable(Adapter *adapter, int64_t reference, const char *name,
                          Variable *variable);
Handler list_scopes, list_variables;

// ---- values.c ----

char format_in(const json_t *arguments); // For format_value.
// Puts its value under `key`, with its type, its parts and its address.
void put_variable(Adapter *adapter, json_t *object, const char *key, Variable variable,
                  char format);
const char *expression_for(Adapter *adapter, Variable variable);
void note_change(Adapter *adapter); // Call it after a debugger_set has worked.
void answer_question(Adapter *adapter, Buffer *answer);
Handler evaluate, complete, set_variable, set_expression;

// ---- memory.c ----

// Of the memory reference under `key`, with the object's offset.
const char *address_in(Adapter *adapter, const json_t *object, const char *key, uint32_t *address);
Handler read_memory, write_memory, disassemble_memory;

#endif
