// The table of requests, and what hands each request to its handler.

#include "cli/dap/adapter_parts.h"

#include <stdlib.h>

Adapter *adapter_new(Buffer *out) {
    Adapter *adapter = allocate(sizeof *adapter);
    *adapter = (Adapter){.out = out,
                         .events = json_array(),
                         .held_requests = json_array(),
                         .first_line = 1,
                         .first_column = 1,
                         .first_folder = real_path(".")};
    divert_messages(&adapter->notes);
    return adapter;
}

void adapter_free(Adapter *adapter) {
    debuggee_free(adapter->debuggee);
    divert_messages(NULL);
    free_breakpoints(adapter);
    json_decref(adapter->events);
    json_decref(adapter->held_requests);
    json_decref(adapter->question);
    buffer_free(&adapter->printed);
    buffer_free(&adapter->notes);
    arena_free(&adapter->arena);
    free(adapter->first_folder);
    free(adapter);
}

// ---- The start and the end ----

static const char *const CAPABILITIES[] = {
    "supportsConfigurationDoneRequest",
    "supportsRestartRequest",
    "supportsTerminateRequest",
    "supportsConditionalBreakpoints",
    "supportsHitConditionalBreakpoints",
    "supportsLogPoints",
    "supportsFunctionBreakpoints",
    "supportsInstructionBreakpoints",
    "supportsDataBreakpoints",
    "supportsStepBack",
    "supportsSteppingGranularity",
    "supportsExceptionInfoRequest",
    "supportsDelayedStackTraceLoading",
    "supportsEvaluateForHovers",
    "supportsValueFormattingOptions",
    "supportsCompletionsRequest",
    "supportsSetVariable",
    "supportsSetExpression",
    "supportsReadMemoryRequest",
    "supportsWriteMemoryRequest",
    "supportsDisassembleRequest",
};

static const char *initialize(Adapter *adapter, json_t *arguments, json_t *body) {
    const char *path_format = text_in(arguments, "pathFormat");
    if (path_format && strcmp(path_format, "path") != 0) {
        return "hilo names files by their paths, so 'pathFormat' must be \"path\"";
    }
    adapter->first_line = !json_is_false(json_object_get(arguments, "linesStartAt1"));
    adapter->first_column = !json_is_false(json_object_get(arguments, "columnsStartAt1"));
    adapter->takes_invalidated = flag_in(arguments, "supportsInvalidatedEvent");
    for (size_t i = 0; i < COUNT_OF(CAPABILITIES); i++) {
        put_flag(body, CAPABILITIES[i], true);
    }
    json_array_append_new(put_list(body, "exceptionBreakpointFilters"),
                          json_pack("{s:s, s:s, s:s}", "filter", "exit", "label", "Exit",
                                    "description",
                                    "Stop when the program exits, so that you can go back"));
    send_event(adapter, "initialized", NULL);
    return NULL;
}

static const char *disconnect(Adapter *adapter, json_t *arguments UNUSED, json_t *body UNUSED) {
    adapter->has_disconnected = true;
    return NULL;
}

// ---- Requests ----

typedef enum { NEEDS_NOTHING, NEEDS_PROGRAM, NEEDS_DEBUGGER, NEEDS_STOP } Need;

typedef struct {
    const char *command;
    Handler *handler;
    Need need;
    bool interrupts;   // It does not wait for a search.
    const char *shape; // Of its arguments.
} RequestKind;

static const RequestKind REQUESTS[] = {
    {"initialize", initialize, .shape = "pathFormat:s linesStartAt1:b columnsStartAt1:b"},
    {"launch", launch, .shape = ""},
    {"configurationDone", finish_configuration, .shape = ""},
    {"restart", restart, NEEDS_PROGRAM, .shape = "arguments:o", .interrupts = true},
    {"terminate", terminate_program, .shape = "", .interrupts = true},
    {"disconnect", disconnect, .shape = "", .interrupts = true},

    {"setBreakpoints", set_line_breakpoints, .shape = "source:o! breakpoints:O"},
    {"setFunctionBreakpoints", set_function_breakpoints, .shape = "breakpoints:O!"},
    {"setInstructionBreakpoints", set_instruction_breakpoints, .shape = "breakpoints:O!"},
    {"setDataBreakpoints", set_data_breakpoints, .shape = "breakpoints:O!"},
    {"setExceptionBreakpoints", set_exception_breakpoints, .shape = "filters:S"},
    {"dataBreakpointInfo", describe_data_breakpoint, NEEDS_DEBUGGER,
     .shape = "name:s! variablesReference:i"},

    {"continue", continue_program, NEEDS_STOP, .shape = ""},
    {"next", step_over, NEEDS_STOP, .shape = "granularity:s"},
    {"stepIn", step_in, NEEDS_STOP, .shape = "granularity:s"},
    {"stepOut", step_out, NEEDS_STOP, .shape = ""},
    {"stepBack", step_back, NEEDS_STOP, .shape = "granularity:s"},
    {"reverseContinue", reverse_continue, NEEDS_STOP, .shape = ""},
    {"pause", pause_program, NEEDS_DEBUGGER, .shape = "", .interrupts = true},
    {"exceptionInfo", describe_exception, NEEDS_STOP, .shape = ""},

    {"threads", list_threads, .shape = ""},
    {"stackTrace", list_frames, NEEDS_DEBUGGER, .shape = "startFrame:i levels:i"},
    {"source", give_source, NEEDS_DEBUGGER, .shape = "source:o sourceReference:i"},
    {"scopes", list_scopes, NEEDS_DEBUGGER, .shape = "frameId:i!"},
    {"variables", list_variables, NEEDS_DEBUGGER,
     .shape = "variablesReference:i! filter:s start:i count:i"},
    {"evaluate", evaluate, NEEDS_PROGRAM, .shape = "expression:s! context:s"},
    {"completions", complete, NEEDS_DEBUGGER, .shape = "text:s! column:i!"},
    {"readMemory", read_memory, NEEDS_DEBUGGER, .shape = "memoryReference:s! offset:i count:i!"},
    {"disassemble", disassemble_memory, NEEDS_DEBUGGER,
     .shape = "memoryReference:s! offset:i instructionOffset:i instructionCount:i!"},

    {"setVariable", set_variable, NEEDS_STOP, .shape = "variablesReference:i! name:s! value:s!"},
    {"setExpression", set_expression, NEEDS_STOP, .shape = "expression:s! value:s!"},
    {"writeMemory", write_memory, NEEDS_STOP,
     .shape = "memoryReference:s! offset:i data:s! allowPartial:b"},
};

static const RequestKind *kind_of(const json_t *request) {
    const char *command = text_in(request, "command");
    for (size_t i = 0; command && i < COUNT_OF(REQUESTS); i++) {
        if (strcmp(REQUESTS[i].command, command) == 0) {
            return &REQUESTS[i];
        }
    }
    return NULL;
}

static const char *check_need(const Adapter *adapter, Need need) {
    if (need >= NEEDS_PROGRAM && !adapter->debuggee) {
        return "no program has been launched";
    }
    if (need >= NEEDS_DEBUGGER && !adapter->debugger) {
        return "the program was launched without debugging";
    }
    if (need >= NEEDS_STOP && adapter->phase == PHASE_CONFIGURING) {
        return "the program starts only after 'configurationDone'";
    }
    if (need >= NEEDS_STOP && adapter->phase != PHASE_STOPPED) {
        return "the program is running; pause it first";
    }
    return NULL;
}

static const char *carry_out(Adapter *adapter, const json_t *request, json_t *body) {
    const char *problem = check_shape(adapter, request, "seq:i! type:s! command:s!");
    if (problem) {
        return problem;
    }
    if (strcmp(text_in(request, "type"), "request") != 0) {
        return "the message is not a request";
    }
    const RequestKind *kind = kind_of(request);
    if (!kind) {
        return arena_format(&adapter->arena, "hilo has no request called '%s'",
                            text_in(request, "command"));
    }
    json_t *arguments = json_object_get(request, "arguments");
    // Lua cannot tell an empty object from an empty list.
    bool is_empty = json_is_array(arguments) && json_array_size(arguments) == 0;
    if ((!is_empty && (problem = check_shape(adapter, request, "arguments:o"))) ||
        (problem = check_shape(adapter, arguments, kind->shape)) ||
        (problem = check_need(adapter, kind->need))) {
        return problem;
    }
    if (kind->interrupts && adapter->phase == PHASE_SEARCHING) {
        interrupt_program(adapter);
    }
    return kind->handler(adapter, arguments, body);
}

static void answer(Adapter *adapter, json_t *request) {
    json_t *body = json_object();
    adapter->request = request;
    const char *problem = carry_out(adapter, request, body);
    send_output(adapter);
    if (adapter->question == request) {
        json_decref(body); // The reply comes when the search is over.
    } else {
        send_reply(adapter, request, body, problem);
    }
    adapter->request = NULL;
    send_waiting_events(adapter);
    arena_free(&adapter->arena);
}

static void answer_held_requests(Adapter *adapter) {
    while (adapter->phase != PHASE_SEARCHING && json_array_size(adapter->held_requests)) {
        answer(adapter, json_array_get(adapter->held_requests, 0));
        json_array_remove(adapter->held_requests, 0);
    }
}

bool adapter_receive(Adapter *adapter, Message message) {
    const RequestKind *kind = kind_of(message.json);
    if (message.status != MESSAGE_GOOD) {
        send_reply(adapter, NULL, json_object(), message.problem);
    } else if (adapter->phase == PHASE_SEARCHING && kind && !kind->interrupts) {
        json_array_append(adapter->held_requests, message.json);
    } else {
        answer(adapter, message.json);
        answer_held_requests(adapter);
    }
    json_decref(message.json);
    return !adapter->has_disconnected;
}

void adapter_advance(Adapter *adapter, uint64_t budget) {
    if (adapter_patience(adapter) == 0) {
        advance_program(adapter, budget);
        send_output(adapter);
        arena_free(&adapter->arena);
        answer_held_requests(adapter);
    }
}

int adapter_patience(const Adapter *adapter) {
    enum { MILLISECOND = 1000000, LONGEST = 60000 };
    if (adapter->phase < PHASE_RUNNING || adapter->debuggee->console.is_waiting) {
        return WAIT_FOR_EVER;
    }
    int64_t wake_time = adapter->debuggee->console.wake_time;
    int64_t left = wake_time ? wake_time - steady_time() : 0;
    return left > 0 ? (int)least(left / MILLISECOND + 1, LONGEST) : 0;
}
