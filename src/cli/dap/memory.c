// Memory as bytes, which travel in base 64, and as instructions.

#include "cli/dap/adapter_parts.h"

static const uint64_t END_OF_MEMORY = (uint64_t)1 << 32;

const char *address_in(Adapter *adapter, const json_t *object, const char *key, uint32_t *address) {
    TypedValue value = {0};
    const char *problem = debugger_evaluate(adapter->debugger, text_in(object, key), &value);
    uint64_t sum = (uint32_t)value.bits + number_in(object, "offset");
    if (!problem && (type_is_float(value.type) || sum >= END_OF_MEMORY)) {
        return "an address is a whole number from 0 to 0xffffffff";
    }
    *address = sum;
    return problem;
}

// ---- Base 64: each digit holds six bits ----

static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static void encode(Buffer *text, const Buffer *bytes) {
    for (size_t i = 0; i < bytes->length; i += 3) {
        uint8_t group[4] = {0};
        size_t count = least(bytes->length - i, 3);
        memcpy(group + 1, bytes->bytes + i, count);
        uint32_t bits = read_number(group, 4, true);
        for (size_t j = 0; j < 4; j++) {
            buffer_append_byte(text, j <= count ? DIGITS[bits >> (18 - 6 * j) & 63] : '=');
        }
    }
}

static bool decode(Buffer *bytes, const char *text) {
    uint32_t bits = 0, count = 0;
    for (; *text && strchr(DIGITS, *text); text++) {
        bits = bits << 6 | (strchr(DIGITS, *text) - DIGITS);
        count += 6;
        if (count >= 8) {
            count -= 8;
            buffer_append_byte(bytes, (uint8_t)(bits >> count));
        }
    }
    return count < 6 && text[strspn(text, "=")] == '\0';
}

// ---- Bytes ----

// How many of them, from the first on, are all readable, or else all unreadable.
static uint64_t span(Memory *memory, uint64_t address, uint64_t size, bool is_readable) {
    uint64_t end = least(address + size, END_OF_MEMORY), at = address;
    uint8_t byte = 0;
    while (at < end && memory_read(memory, at, &byte, 1) == is_readable) {
        at = align_up(at + 1, PAGE_BYTES);
    }
    return least(at, end) - address;
}

const char *read_memory(Adapter *adapter, json_t *arguments, json_t *body) {
    enum { MOST_BYTES = 16 << 20 };
    Memory *memory = adapter_process(adapter)->machine->memory;
    int64_t count = number_in(arguments, "count");
    uint32_t address = 0;
    const char *problem = address_in(adapter, arguments, "memoryReference", &address);
    if (problem || count < 0 || count > MOST_BYTES) {
        return problem ? problem : "hilo reads from 0 to 16 MiB at a time";
    }
    Buffer bytes = {0}, text = {0};
    uint64_t readable = span(memory, address, count, true);
    memory_read(memory, address, buffer_extend(&bytes, readable), readable);
    encode(&text, &bytes);
    buffer_free(&bytes);
    put_address(body, "address", address);
    put_buffer(body, "data", &text);
    put_number(body, "unreadableBytes",
               (int64_t)span(memory, address + readable, count - readable, false));
    return NULL;
}

static const char *store_bytes(Adapter *adapter, uint32_t address, Slice bytes) {
    const char *problem = NULL;
    for (size_t i = 0; !problem && i < bytes.length; i++) {
        problem = debugger_set(adapter->debugger,
                               (Place){PLACE_MEMORY, address + i, .type = TYPE_UNSIGNED_CHAR},
                               (TypedValue){TYPE_UNSIGNED_CHAR, (uint8_t)bytes.start[i]});
        if (!problem && i == 0) { // Only the first write can start a new future.
            note_change(adapter);
        }
    }
    return problem;
}

const char *write_memory(Adapter *adapter, json_t *arguments, json_t *body) {
    enum { MOST_BYTES = 4096 };
    uint32_t address = 0;
    Buffer bytes = {0};
    const char *problem = address_in(adapter, arguments, "memoryReference", &address);
    if (!problem && !decode(&bytes, text_in(arguments, "data"))) {
        problem = "'data' is not in base 64";
    }
    if (!problem && bytes.length > MOST_BYTES) {
        problem = "hilo writes at most 4096 bytes at a time";
    }
    uint64_t count = span(adapter_process(adapter)->machine->memory, address, bytes.length, true);
    if (!problem && count < bytes.length && !flag_in(arguments, "allowPartial")) {
        problem = arena_format(&adapter->arena, "there is no memory at 0x%08x",
                               (uint32_t)(address + count));
    }
    if (!problem) {
        problem = store_bytes(adapter, address, (Slice){bytes.bytes, count});
    }
    put_number(body, "bytesWritten", (int64_t)count);
    buffer_free(&bytes);
    return problem;
}

// ---- Instructions ----

static json_t *describe_instruction(Adapter *adapter, uint32_t address) {
    const Process *process = adapter_process(adapter);
    json_t *description = json_object();
    uint64_t word = 0;
    put_address(description, "address", address);
    if (!machine_read(process->machine, address, 4, &word) &&
        !image_section_at(process->image, address)) {
        put_text(description, "instruction", "(no memory)");
        put_text(description, "presentationHint", "invalid");
        return description;
    }
    Buffer text = {0};
    word = machine_word(process->machine, address);
    format_instruction(&text, process->image, word, address);
    put_buffer(description, "instruction", &text);
    json_object_set_new(description, "instructionBytes", json_sprintf("%08x", (uint32_t)word));
    const Symbol *label = image_symbol_at(process->image, address);
    if (label && label->value == address) {
        put_text(description, "symbol", label->name);
    }
    put_position(adapter, description, "location", image_position(process->image, address));
    return description;
}

// The protocol wants exactly as many as were asked for, even where there is no memory.
const char *disassemble_memory(Adapter *adapter, json_t *arguments, json_t *body) {
    enum { MOST_INSTRUCTIONS = 10000 };
    int64_t count = number_in(arguments, "instructionCount");
    uint32_t address = 0;
    const char *problem = address_in(adapter, arguments, "memoryReference", &address);
    if (problem || count < 0 || count > MOST_INSTRUCTIONS) {
        return problem ? problem : "hilo disassembles from 0 to 10000 instructions at a time";
    }
    address = (address & ~3U) + 4 * (uint32_t)number_in(arguments, "instructionOffset");
    json_t *list = put_list(body, "instructions");
    for (int64_t i = 0; i < count; i++, address += 4) {
        json_array_append_new(list, describe_instruction(adapter, address));
    }
    return NULL;
}
