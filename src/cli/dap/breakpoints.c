// Keeps the engine's breakpoints the same as the editor's. Each request gives the whole list of one
// kind, or of one file. The engine tests conditions; hit counts and log messages are done here.

#include "cli/dap/adapter_parts.h"

#include <ctype.h>
#include <stdlib.h>

// Editors send an empty text for a condition or a message that the user has rubbed out.
static const char *option_of(const EditorBreakpoint *breakpoint, const char *key) {
    const char *text = text_in(breakpoint->request, key);
    return text && text[strspn(text, " \t")] ? text + strspn(text, " \t") : NULL;
}

static EditorBreakpoint *find(const Adapter *adapter, unsigned number) {
    for (size_t i = 0; i < adapter->breakpoints.count; i++) {
        if (adapter->breakpoints.items[i].number == number) {
            return &adapter->breakpoints.items[i];
        }
    }
    return NULL;
}

const EditorBreakpoint *find_breakpoint(const Adapter *adapter, unsigned number) {
    return find(adapter, number);
}

// ---- Hit counts and log messages ----

// "5" means the fifth hit, "% 5" every fifth, and "> 5" and the like what they say.
static const char *test_hits(Adapter *adapter, const char *wanted, uint64_t hits, bool *is_met) {
    Buffer test = {0};
    TypedValue value = {0};
    buffer_format(&test, "%llu %s%s%s", (unsigned long long)least(hits, INT32_MAX),
                  isdigit((unsigned char)*wanted) ? "== " : "", wanted,
                  *wanted == '%' && !strchr(wanted, '=') ? " == 0" : "");
    bool is_sound = strchr("0123456789%<>=!", *wanted) &&
                    !debugger_evaluate(adapter->debugger, buffer_text(&test), &value);
    buffer_free(&test);
    *is_met = !is_sound || value.bits != 0;
    return is_sound ? NULL : "write a hit count as in 5, >= 5 or % 5";
}

// Each {EXPR} in it is replaced by its value.
static void log_message(Adapter *adapter, const char *message) {
    Buffer *notes = &adapter->notes;
    const char *open = NULL, *close = NULL;
    while ((open = strchr(message, '{')) && (close = strchr(open, '}'))) {
        const char *expression = arena_copy(&adapter->arena, open + 1, close - open - 1);
        TypedValue value = {0};
        const char *problem = debugger_evaluate(adapter->debugger, expression, &value);
        buffer_append(notes, message, open - message);
        if (problem) {
            buffer_format(notes, "(%s)", problem);
        } else {
            format_value(notes, adapter->debugger, value, 0);
        }
        message = close + 1;
    }
    buffer_format(notes, "%s\n", message);
}

// A search meets the past in no useful order, so going back neither counts nor logs.
static bool should_stop(void *context, unsigned number) {
    Adapter *adapter = context;
    EditorBreakpoint *breakpoint = find(adapter, number);
    const char *message = option_of(breakpoint, "logMessage");
    const char *wanted_hits = option_of(breakpoint, "hitCondition");
    if (adapter->phase == PHASE_SEARCHING) {
        return !message;
    }
    bool is_met = true;
    breakpoint->hits++;
    if (wanted_hits) {
        test_hits(adapter, wanted_hits, breakpoint->hits, &is_met);
    }
    if (is_met && message) {
        log_message(adapter, message);
    }
    return is_met && !message;
}

// ---- Setting one ----

static int64_t line_of(const Adapter *adapter, const EditorBreakpoint *breakpoint) {
    return number_in(breakpoint->request, "line") + 1 - adapter->first_line;
}

static const char *break_at_line(Adapter *adapter, const EditorBreakpoint *breakpoint,
                                 const char *condition) {
    const SourceFile *file = find_source_file(adapter, breakpoint->source);
    long long line = line_of(adapter, breakpoint);
    if (!file) {
        return "the program has no code from this file";
    }
    if (line < 1) {
        return "there is no such line";
    }
    return debugger_break(adapter->debugger,
                          arena_format(&adapter->arena, "%s:%lld", file->name, line), condition);
}

static const char *break_at_instruction(Adapter *adapter, const json_t *request,
                                        const char *condition) {
    uint32_t address = 0;
    const char *problem = address_in(adapter, request, "instructionReference", &address);
    return problem ? problem
                   : debugger_break(adapter->debugger,
                                    arena_format(&adapter->arena, "*0x%08x", address), condition);
}

// A data breakpoint's id is a place, as in "*total", or the label of an array.
static const char *watch(Adapter *adapter, const json_t *request, const char *condition) {
    enum { MOST_BYTES = 1 << 16 }; // Each write to them reads them all.
    const char *id = text_in(request, "dataId");
    const char *access = text_in(request, "accessType");
    Variable array = {0};
    if (access && strcmp(access, "write") != 0) {
        return "hilo stops when data changes, and not when it is read";
    }
    if (!find_data_label(adapter, id, &array) || !array.place.size) {
        return debugger_watch(adapter->debugger, id, condition);
    }
    if (condition || array.place.size > MOST_BYTES) {
        return condition ? "a whole array takes no condition; choose one of its elements"
                         : "that array is too large to watch; choose one of its elements";
    }
    debugger_watch_at(adapter->debugger, array.place);
    return NULL;
}

static const char *insert(Adapter *adapter, const EditorBreakpoint *breakpoint) {
    const char *condition = option_of(breakpoint, "condition");
    const char *wanted_hits = option_of(breakpoint, "hitCondition");
    if (!adapter->debugger) {
        return adapter->debuggee ? "the program was launched without debugging"
                                 : "no program has been launched yet";
    }
    const char *problem = wanted_hits ? test_hits(adapter, wanted_hits, 1, &(bool){0}) : NULL;
    if (problem) {
        return problem;
    }
    switch (breakpoint->kind) {
    case ON_LINE:
        return break_at_line(adapter, breakpoint, condition);
    case ON_FUNCTION:
        return debugger_break(adapter->debugger, text_in(breakpoint->request, "name"), condition);
    case ON_INSTRUCTION:
        return break_at_instruction(adapter, breakpoint->request, condition);
    default:
        return watch(adapter, breakpoint->request, condition);
    }
}

static const Breakpoint *newest_in_engine(const Debugger *debugger) {
    size_t count = 0;
    while (debugger_breakpoint(debugger, count)) {
        count++;
    }
    return debugger_breakpoint(debugger, count - 1);
}

// Returns what the editor is told of it.
static json_t *insert_and_describe(Adapter *adapter, EditorBreakpoint *breakpoint) {
    const char *problem = insert(adapter, breakpoint);
    json_t *description = json_pack("{s:i, s:b}", "id", breakpoint->id, "verified", !problem);
    breakpoint->hits = breakpoint->number = 0;
    if (problem) {
        put_text(description, "message", problem);
        put_text(description, "reason", adapter->debuggee ? "failed" : "pending");
        return description;
    }
    const Breakpoint *made = newest_in_engine(adapter->debugger);
    breakpoint->number = made->number;
    if (!made->is_watchpoint) {
        Position position = debugger_position(adapter->debugger, made->address);
        if (breakpoint->kind == ON_LINE) { // A macro's code belongs to the line that uses it.
            position.file = find_source_file(adapter, breakpoint->source)->name;
            position.line = line_of(adapter, breakpoint);
            position.line = debugger_line_with_code(adapter->debugger, position);
        }
        put_position(adapter, description, "source", position);
        put_address(description, "instructionReference", made->address);
    }
    return description;
}

void insert_all_breakpoints(Adapter *adapter) {
    if (adapter->debugger) {
        debugger_filter_stops(adapter->debugger, (StopFilter){should_stop, adapter});
    }
    for (size_t i = 0; i < adapter->breakpoints.count; i++) {
        json_t *description = insert_and_describe(adapter, &adapter->breakpoints.items[i]);
        send_event(adapter, "breakpoint",
                   json_pack("{s:s, s:o}", "reason", "changed", "breakpoint", description));
    }
}

// ---- Setting a list ----

static bool is_same_source(const json_t *source, const json_t *other) {
    const char *path = text_in(source, "path"), *other_path = text_in(other, "path");
    if (path && other_path) {
        return same_path(slice_of(path), slice_of(other_path));
    }
    return number_in(source, "sourceReference") == number_in(other, "sourceReference");
}

static void forget(EditorBreakpoint *breakpoint) {
    json_decref(breakpoint->request);
    json_decref(breakpoint->source);
}

static void remove_list(Adapter *adapter, BreakpointKind kind, const json_t *source) {
    size_t count = adapter->breakpoints.count;
    adapter->breakpoints.count = 0;
    for (size_t i = 0; i < count; i++) {
        EditorBreakpoint breakpoint = adapter->breakpoints.items[i];
        if (breakpoint.kind != kind || !is_same_source(breakpoint.source, source)) {
            array_push(&adapter->breakpoints, breakpoint);
            continue;
        }
        if (adapter->debugger) {
            debugger_delete(adapter->debugger, breakpoint.number);
        }
        forget(&breakpoint);
    }
}

static const char *replace_list(Adapter *adapter, BreakpointKind kind, const char *shape,
                                const json_t *arguments, json_t *body) {
    const json_t *requests = json_object_get(arguments, "breakpoints");
    json_t *source = kind == ON_LINE ? json_object_get(arguments, "source") : NULL;
    const char *problem = check_shape(adapter, source, "path:s sourceReference:i");
    shape = arena_format(&adapter->arena, "%s condition:s hitCondition:s logMessage:s", shape);
    for (size_t i = 0; !problem && i < json_array_size(requests); i++) {
        problem = check_shape(adapter, json_array_get(requests, i), shape);
    }
    if (problem) {
        return problem;
    }
    remove_list(adapter, kind, source);
    json_t *descriptions = put_list(body, "breakpoints");
    for (size_t i = 0; i < json_array_size(requests); i++) {
        EditorBreakpoint breakpoint = {kind, json_incref(json_array_get(requests, i)),
                                       json_incref(source), .id = ++adapter->breakpoints_made};
        json_array_append_new(descriptions, insert_and_describe(adapter, &breakpoint));
        array_push(&adapter->breakpoints, breakpoint);
    }
    if (adapter->debugger && adapter->phase == PHASE_RUNNING) {
        debugger_renew_breakpoints(adapter->debugger);
    }
    return NULL;
}

void free_breakpoints(Adapter *adapter) {
    for (size_t i = 0; i < adapter->breakpoints.count; i++) {
        forget(&adapter->breakpoints.items[i]);
    }
    array_free(&adapter->breakpoints);
}

// ---- Requests ----

const char *set_line_breakpoints(Adapter *adapter, json_t *arguments, json_t *body) {
    return replace_list(adapter, ON_LINE, "line:i!", arguments, body);
}

const char *set_function_breakpoints(Adapter *adapter, json_t *arguments, json_t *body) {
    return replace_list(adapter, ON_FUNCTION, "name:s!", arguments, body);
}

const char *set_instruction_breakpoints(Adapter *adapter, json_t *arguments, json_t *body) {
    return replace_list(adapter, ON_INSTRUCTION, "instructionReference:s! offset:i", arguments,
                        body);
}

const char *set_data_breakpoints(Adapter *adapter, json_t *arguments, json_t *body) {
    return replace_list(adapter, ON_DATA, "dataId:s! accessType:s", arguments, body);
}

// Faults and findings always stop the program.
const char *set_exception_breakpoints(Adapter *adapter, json_t *arguments, json_t *body UNUSED) {
    const json_t *filters = json_object_get(arguments, "filters");
    adapter->stops_at_exit = false;
    for (size_t i = 0; i < json_array_size(filters); i++) {
        adapter->stops_at_exit |=
            strcmp(json_string_value(json_array_get(filters, i)), "exit") == 0;
    }
    return NULL;
}

const char *describe_data_breakpoint(Adapter *adapter, json_t *arguments, json_t *body) {
    const char *name = text_in(arguments, "name");
    int64_t reference = number_in(arguments, "variablesReference");
    Variable variable = {0};
    const char *problem = find_variable(adapter, reference, name, &variable);
    if (problem) {
        json_object_set_new(body, "dataId", json_null());
        put_text(body, "description", problem);
        return NULL;
    }
    const char *id = expression_for(adapter, variable);
    put_text(body, "dataId", id);
    put_text(body, "description", id);
    json_object_set_new(body, "accessTypes", json_pack("[s]", "write"));
    return NULL;
}
