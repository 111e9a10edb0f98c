// --report: one JSON object that says how a run ended.

#include "cli/running.h"

// The length of the character of UTF-8 that the text starts with, or 0 if it starts with none.
static size_t first_character_length(Slice text) {
    for (size_t length = 1; length <= least(text.length, 4); length++) {
        json_t *character = json_stringn(text.start, length);
        if (character) {
            json_decref(character);
            return length;
        }
    }
    return 0;
}

json_t *json_slice_text(Slice text) {
    json_t *string = json_stringn(text.start, text.length);
    if (string) {
        return string;
    }
    Buffer plain = {0};
    for (size_t i = 0; i < text.length;) {
        size_t length = first_character_length((Slice){text.start + i, text.length - i});
        if (length) {
            buffer_append(&plain, text.start + i, length);
            i += length;
        } else {
            buffer_append_byte(&plain, '?');
            i++;
        }
    }
    string = json_stringn(plain.bytes, plain.length);
    buffer_free(&plain);
    return string;
}

json_t *json_text(const char *text) {
    return json_slice_text(slice_of(text));
}

static int append_json(const char *text, size_t length, void *buffer) {
    buffer_append(buffer, text, length);
    return 0;
}

// Frees the value.
static Buffer format_json(json_t *value) {
    Buffer text = {0};
    json_dump_callback(value, append_json, &text, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    buffer_append_byte(&text, '\n');
    json_decref(value);
    return text;
}

bool save_json(const char *path, json_t *value) {
    Buffer text = format_json(value);
    bool saved = save_file(path, &text, OUTPUT_RESULTS);
    buffer_free(&text);
    return saved;
}

bool print_json(json_t *value) {
    Buffer text = format_json(value);
    return print_buffer(&text);
}

json_t *describe_diagnostic(const Diagnostic *diagnostic) {
    Position position = diagnostic->position;
    return json_pack("{s:s, s:o, s:o, s:o}", "kind", diagnostic->kind ? diagnostic->kind : "build",
                     "file", position.file ? json_text(position.file) : json_null(), "line",
                     position.line ? json_integer(position.line) : json_null(), "message",
                     json_text(diagnostic->message));
}

static json_t *describe_first_error(const Diagnostics *diagnostics) {
    for (size_t i = 0; i < diagnostics->list.count; i++) {
        if (diagnostics->list.items[i].severity == SEVERITY_ERROR) {
            return describe_diagnostic(&diagnostics->list.items[i]);
        }
    }
    return json_null();
}

static json_t *describe_registers(const Machine *machine) {
    json_t *registers = json_object();
    for (Register number = 0; machine && number < REGISTER_FCC0; number++) {
        json_object_set_new(registers, register_name(number),
                            json_integer(machine->processor.registers[number]));
    }
    return registers;
}

// The commonest come first.
json_t *describe_mix(const Mix *mix) {
    json_t *counts = json_object();
    Array(uint16_t) order = {0};
    for (Operation operation = 0; mix && operation < OPERATION_COUNT; operation++) {
        if (mix->counts[operation]) {
            size_t place = array_push(&order, operation);
            for (; place > 0 && mix->counts[order.items[place - 1]] < mix->counts[operation];
                 place--) {
                order.items[place] = order.items[place - 1];
            }
            order.items[place] = operation;
        }
    }
    for (size_t i = 0; i < order.count; i++) {
        const char *mnemonic = mix_mnemonic(order.items[i]);
        json_int_t others = json_integer_value(json_object_get(counts, mnemonic)); // Of that name.
        json_object_set_new(counts, mnemonic,
                            json_integer(others + (json_int_t)mix->counts[order.items[i]]));
    }
    array_free(&order);
    return counts;
}

json_t *describe_run(const Run *run, int status) {
    const Process *process = &run->session.process;
    Machine *machine = process->machine; // NULL if the program did not build.
    const char *stop = !machine || process->state.status == PROCESS_FAULTED ? "fault"
                       : process->state.status == PROCESS_EXITED            ? "exit"
                                                                            : "limit";
    json_t *findings = json_array();
    for (size_t i = 0; i < run->session.findings.list.count; i++) {
        json_array_append_new(findings, describe_diagnostic(&run->session.findings.list.items[i]));
    }
    json_t *ending = describe_first_error(&run->ending);
    bool is_fault = strcmp(stop, "fault") == 0;
    return json_pack("{s:s, s:i, s:s?, s:I, s:I, s:o, s:o, s:o, s:o, s:o}", "stop", stop, "status",
                     status, "dialect", machine ? dialect_text(process->dialect->name) : NULL,
                     "instructions", (json_int_t)(machine ? machine->processor.instructions : 0),
                     "pc", (json_int_t)(machine ? machine->processor.pc : 0), "registers",
                     describe_registers(machine), "fault", is_fault ? ending : json_null(), "limit",
                     is_fault ? json_null() : ending, "findings", findings, "mix",
                     describe_mix(machine ? machine_mix(machine) : NULL));
}
