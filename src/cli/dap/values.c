// Shows and changes values, and answers what is typed in the debug console.

#include "cli/dap/adapter_parts.h"

#include <ctype.h>

// ---- Showing ----

char format_in(const json_t *arguments) {
    return flag_in(json_object_get(arguments, "format"), "hex") ? 'x' : 0;
}

static bool is_array(Place place) {
    return place.kind == PLACE_MEMORY && place.size;
}

// A label's name will last through a restart, but it may mean another file's label of that name.
const char *expression_for(Adapter *adapter, Variable variable) {
    Place place = variable.place, meant = {0};
    Buffer text = {0};
    if (is_array(place)) {
        buffer_append_text(&text, variable.name);
    } else {
        format_place(&text, adapter->debugger, place);
    }
    if (place.kind == PLACE_MEMORY &&
        (debugger_find_place(adapter->debugger, buffer_text(&text), &meant) ||
         meant.number != place.number)) {
        text.length = 0;
        if (!is_array(place)) {
            buffer_format(&text, "*(%s *)", type_name(place.type));
        }
        buffer_format(&text, "0x%08x", place.number);
    }
    const char *expression = arena_copy_text(&adapter->arena, buffer_text(&text));
    buffer_free(&text);
    return expression;
}

static void format_at(Buffer *out, Debugger *debugger, Place place, char format) {
    TypedValue value = {0};
    if (debugger_read(debugger, place, &value)) {
        buffer_append_text(out, "(no memory)");
    } else {
        format_value(out, debugger, value, format);
    }
}

// Whether it starts with some text, which a NUL ends.
static bool holds_string(Machine *machine, Place array) {
    enum { SHORTEST_IN_WORDS = 4, LONGEST_READ = 200 }; // The number 65 is not the text "A".
    uint32_t length = 0;
    uint8_t byte = 1;
    while (length < least(array.size, LONGEST_READ) &&
           memory_read(machine->memory, array.number + length, &byte, 1) &&
           (isprint(byte) || isspace(byte) || (byte > 127 && type_size(array.type) == 1))) {
        length++;
    }
    return (byte == 0 || length == LONGEST_READ) &&
           length >= (type_size(array.type) == 1 ? 1 : SHORTEST_IN_WORDS);
}

static void format_array(Buffer *out, Adapter *adapter, Place array, char format) {
    enum { MOST_SHOWN = 8 };
    Machine *machine = adapter_process(adapter)->machine;
    const Symbol *label =
        image_symbol_at(image_data(adapter_process(adapter)->image), array.number);
    bool may_be_text = type_size(array.type) == 1 || (label && label->type == SYMBOL_BUFFER);
    if (!format && may_be_text && holds_string(machine, array)) {
        format_string_at(out, machine, array.number);
        return;
    }
    uint32_t size = type_size(array.type), count = array.size / size;
    if (!format && size == 1) {
        format = array.type == TYPE_CHAR ? 'd' : 'u';
    }
    for (uint32_t i = 0; i < least(count, MOST_SHOWN); i++) {
        buffer_append_text(out, i ? ", " : "{");
        format_at(out, adapter->debugger,
                  (Place){PLACE_MEMORY, array.number + i * size, .type = array.type}, format);
    }
    buffer_append_text(out, count > MOST_SHOWN ? ", ...}" : "}");
}

// Lets the editor show the memory that a value points to.
static void put_pointer(Adapter *adapter, json_t *object, TypedValue value) {
    if (!type_is_float(value.type) &&
        memory_permissions(adapter_process(adapter)->machine->memory, value.bits)) {
        put_address(object, "memoryReference", value.bits);
    }
}

void put_variable(Adapter *adapter, json_t *object, const char *key, Variable variable,
                  char format) {
    Place place = variable.place;
    Buffer text = {0};
    if (place_is_vector(place)) {
        format_lanes(&text, adapter->debugger, place, format);
    } else if (is_array(place)) {
        format_array(&text, adapter, place, format);
    } else {
        format_at(&text, adapter->debugger, place, format);
    }
    put_buffer(object, key, &text);
    buffer_append_text(&text, type_name(place.type));
    if (place.size) {
        buffer_format(&text, "[%u]", place.size / type_size(place.type));
    }
    put_buffer(object, "type", &text);
    put_number(object, "variablesReference", variable.reference);
    if (variable.reference) {
        put_number(object, "indexedVariables", place.size / type_size(place.type));
    }
    TypedValue value = {0};
    if (place.kind == PLACE_MEMORY) {
        put_address(object, "memoryReference", place.number);
    } else if (!place.size && !debugger_read(adapter->debugger, place, &value)) {
        put_pointer(adapter, object, value);
    }
}

// ---- Changing ----

void note_change(Adapter *adapter) {
    const char *note = debugger_set_note(adapter->debugger);
    buffer_append_text(&adapter->notes, note ? note : "");
    adapter->stop = (StopEvent){.reason = REASON_INTERRUPTED};
    if (adapter->takes_invalidated) {
        send_event(adapter, "invalidated", json_pack("{s:[s, s]}", "areas", "stacks", "variables"));
    }
}

static const char *assign(Adapter *adapter, const char *name, json_t *arguments, json_t *body) {
    Variable variable = {0};
    TypedValue value = {0};
    const char *problem =
        find_variable(adapter, number_in(arguments, "variablesReference"), name, &variable);
    if (!problem && is_array(variable.place)) {
        return arena_format(&adapter->arena, "set one element at a time, as in %s[0]", name);
    }
    if (problem ||
        (problem = debugger_evaluate(adapter->debugger, text_in(arguments, "value"), &value)) ||
        (problem = debugger_set(adapter->debugger, variable.place, value))) {
        return problem;
    }
    put_variable(adapter, body, "value", variable, format_in(arguments));
    note_change(adapter);
    return NULL;
}

const char *set_variable(Adapter *adapter, json_t *arguments, json_t *body) {
    return assign(adapter, text_in(arguments, "name"), arguments, body);
}

const char *set_expression(Adapter *adapter, json_t *arguments, json_t *body) {
    return assign(adapter, text_in(arguments, "expression"), arguments, body);
}

// ---- Expressions ----

// A label means its address, but whoever points at one wants to see what is there too.
static const char *show_expression(Adapter *adapter, const char *expression, bool shows_data,
                                   char format, json_t *body) {
    Variable variable = {.name = expression};
    TypedValue value = {0};
    if (place_named(slice_of(expression), &variable.place)) {
        find_variable(adapter, 0, expression, &variable);
        put_variable(adapter, body, "result", variable, format);
        return NULL;
    }
    const char *problem = debugger_evaluate(adapter->debugger, expression, &value);
    if (problem) {
        return problem;
    }
    Buffer text = {0};
    format_value(&text, adapter->debugger, value, format);
    put_text(body, "type", type_name(value.type));
    put_pointer(adapter, body, value);
    if (shows_data && find_data_label(adapter, expression, &variable)) {
        put_variable(adapter, body, "result", variable, format);
        buffer_format(&text, ": %s", text_in(body, "result"));
    }
    put_buffer(body, "result", &text);
    return NULL;
}

// ---- The debug console ----

static void put_answer(json_t *body, Buffer *answer) {
    answer->length -= answer->length && answer->bytes[answer->length - 1] == '\n';
    put_buffer(body, "result", answer);
    put_number(body, "variablesReference", 0);
}

void answer_question(Adapter *adapter, Buffer *answer) {
    json_t *body = json_object();
    put_answer(body, answer);
    send_reply(adapter, adapter->question, body, NULL);
    json_decref(adapter->question);
    adapter->question = NULL;
    adapter->phase = PHASE_STOPPED;
}

static const char *obey_command(Adapter *adapter, const char *line, json_t *body) {
    Shell *shell = adapter->debuggee->shell;
    Buffer answer = {0};
    ShellStatus status = shell_execute(shell, line, &answer);
    put_answer(body, &answer);
    if (status == SHELL_RUNNING) {
        adapter->question = json_incref(adapter->request);
        adapter->phase = PHASE_SEARCHING;
    } else if (shell_has_set(shell)) {
        note_change(adapter);
    }
    return shell_problem(shell);
}

const char *evaluate(Adapter *adapter, json_t *arguments, json_t *body) {
    const char *text = text_in(arguments, "expression"), *context = text_in(arguments, "context");
    bool is_typed = context && strcmp(context, "repl") == 0;
    put_answer(body, &(Buffer){0});
    if (is_typed &&
        (adapter->phase == PHASE_RUNNING || !adapter->debugger || is_console_command(text))) {
        adapter->line_is_open = false; // The editor has shown the line.
        return console_type(&adapter->debuggee->console, text);
    }
    if (!adapter->debugger) {
        return "the program was launched without debugging";
    }
    bool shows_data = context && (strcmp(context, "hover") == 0 || strcmp(context, "watch") == 0);
    const char *problem = show_expression(adapter, text, shows_data, format_in(arguments), body);
    bool may_be_command = (is_typed || !context) && adapter->phase == PHASE_STOPPED;
    if (problem && may_be_command && shell_knows(adapter->debuggee->shell, text)) {
        return obey_command(adapter, text, body);
    }
    return problem;
}

const char *complete(Adapter *adapter, json_t *arguments, json_t *body) {
    const char *text = text_in(arguments, "text");
    // A column counts UTF-16's units, which are bytes in all that can be completed.
    size_t end = least(number_in(arguments, "column") - adapter->first_column, strlen(text));
    size_t start = end;
    while (start && (isalnum((unsigned char)text[start - 1]) || strchr("$_.", text[start - 1]))) {
        start--;
    }
    Shell *shell = adapter->debuggee->shell;
    Slice word = {text + start, end - start};
    Names words = {0};
    if (adapter->phase == PHASE_STOPPED) { // Otherwise what is typed is for the program.
        shell_complete(shell, (Slice){text, start}, word, &words, &adapter->arena);
        if (words.count == 0) {
            shell_complete(shell, slice_of("print"), word, &words, &adapter->arena);
        }
    }
    json_t *targets = put_list(body, "targets");
    for (size_t i = 0; i < words.count; i++) {
        json_t *target = json_object();
        put_text(target, "label", words.items[i]);
        put_number(target, "length", (int64_t)word.length);
        json_array_append_new(targets, target);
    }
    array_free(&words);
    return NULL;
}
