// Growable bytes. The engine never prints: it writes text here, and a front end shows it.

#include "hilo/base.h"

#include <stdio.h>
#include <stdlib.h>

void buffer_append(Buffer *buffer, const void *bytes, size_t length) {
    if (length) {
        memcpy(buffer_extend(buffer, length), bytes, length);
    }
}

void buffer_append_text(Buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

void buffer_append_repeated(Buffer *buffer, int byte, size_t count) {
    memset(buffer_extend(buffer, count), byte, count);
}

void buffer_append_hex(Buffer *buffer, uint32_t value, int digits) {
    char *text = buffer_extend(buffer, digits);
    for (; digits > 0; value >>= 4) {
        text[--digits] = "0123456789abcdef"[value & 15];
    }
}

void buffer_append_decimal(Buffer *buffer, int64_t value) {
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    size_t length = 1 + (value < 0);
    for (uint64_t power = 10; power <= magnitude; power *= 10) {
        length++;
    }
    char *text = buffer_extend(buffer, length);
    text[0] = '-'; // Unless a digit takes its place.
    do {
        text[--length] = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude);
}

void buffer_append_printable(Buffer *buffer, Slice text) {
    char *copy = buffer_extend(buffer, text.length);
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = text.start[i];
        bool is_control = (byte < ' ' && byte != '\t') || byte == 0x7f;
        copy[i] = (char)(is_control ? '?' : byte);
    }
}

void buffer_vformat(Buffer *buffer, const char *format, va_list arguments) {
    enum { USUAL_LENGTH = 128 }; // Room that lets most text be formatted only once.
    size_t start = buffer->length;
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(buffer_extend(buffer, USUAL_LENGTH), USUAL_LENGTH, format, arguments);
    buffer->length = start;
    char *text = buffer_extend(buffer, length < 0 ? 0 : length);
    if (length >= USUAL_LENGTH) {
        vsnprintf(text, (size_t)length + 1, format, again);
    }
    va_end(again);
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

void buffer_end_line(Buffer *buffer) {
    while (buffer->length && buffer->bytes[buffer->length - 1] == ' ') {
        buffer->length--;
    }
    buffer_append_byte(buffer, '\n');
}

const char *buffer_text(Buffer *buffer) {
    *buffer_extend(buffer, 0) = '\0';
    return buffer->bytes;
}

void buffer_free(Buffer *buffer) {
    free(buffer->bytes);
    *buffer = (Buffer){0};
}
