// Goes through a log line by line, with only a little of it in memory at a time.

#include "compare/log.h"

enum { CHUNK = 1 << 16, LONGEST_LINE = 16 << 20 };

// A record is all ASCII. So dropping every other byte, NUL too, reads UTF-16 of either byte order
// and skips a byte-order mark. Each CR LF, and each CR alone, becomes LF.
static size_t keep_ascii(Cursor *cursor, char *bytes, size_t count) {
    size_t kept = 0;
    bool follows_return = cursor->follows_return;
    for (size_t i = 0; i < count; i++) {
        unsigned char byte = bytes[i];
        if (LIKELY(byte >= ' ' && byte < 0x80)) {
            bytes[kept++] = (char)byte;
            follows_return = false;
        } else if (byte != '\0' && byte < 0x80) {
            if (byte != '\n' || !follows_return) {
                bytes[kept++] = (char)(byte == '\r' ? '\n' : byte);
            }
            follows_return = byte == '\r';
        }
    }
    cursor->follows_return = follows_return;
    return kept;
}

static void read_chunk(Cursor *cursor) {
    Buffer *text = &cursor->text;
    size_t length = text->length - cursor->taken;
    if (cursor->taken > 0) {
        memmove(text->bytes, text->bytes + cursor->taken, length);
    }
    text->length = length;
    cursor->taken = 0;
    char *room = buffer_extend(text, CHUNK);
    size_t count = cursor->log.read(cursor->log.context, cursor->offset, room, CHUNK);
    cursor->offset += count;
    cursor->has_ended = count == 0;
    text->length = length + keep_ascii(cursor, room, count);
}

static bool next_line(Cursor *cursor) {
    for (size_t searched = 0;;) {
        size_t length = cursor->text.length - cursor->taken;
        const char *start = length ? cursor->text.bytes + cursor->taken : "";
        const char *end = memchr(start + searched, '\n', length - searched);
        if (end || (length > 0 && (cursor->has_ended || length >= LONGEST_LINE))) {
            cursor->rest = (Slice){start, end ? (size_t)(end - start) : length};
            cursor->taken += cursor->rest.length + (end != NULL);
            cursor->is_unended = !end;
            cursor->line++;
            return true;
        }
        if (cursor->has_ended) {
            return false;
        }
        searched = length;
        read_chunk(cursor);
    }
}

// A simulator that is killed leaves half of a line, whose last number is not the CPU's.
static bool is_cut_off(const Cursor *cursor, TraceFormat format) {
    const Record *record = &cursor->record;
    const char *end = record->text.start + record->text.length;
    if (!cursor->is_unended || end != cursor->text.bytes + cursor->text.length) {
        return false;
    }
    size_t digits = 0;
    while (!strchr("= ", end[-1 - (ptrdiff_t)digits])) {
        digits++;
    }
    bool is_padded = *(end - digits) == '0' && digits > 1;
    return digits < 8 && (format == TRACE_FULL ? !record_stores(record) : is_padded);
}

static bool next_record(Cursor *cursor, TraceFormat format) {
    bool is_found = format == TRACE_WRITES && parse_write(&cursor->rest, &cursor->record);
    while (!is_found && next_line(cursor)) {
        is_found = format == TRACE_WRITES ? parse_write(&cursor->rest, &cursor->record)
                                          : parse_instruction(cursor->rest, &cursor->record);
    }
    cursor->record.line = cursor->line;
    return is_found;
}

bool cursor_advance(Cursor *cursor, TraceFormat format, bool wants_store) {
    while (next_record(cursor, format)) {
        const Record *record = &cursor->record;
        if (record_stores(record) == wants_store &&
            (format == TRACE_FULL || record->writes.count > 0)) {
            return !is_cut_off(cursor, format);
        }
    }
    cursor->rest = slice_of("");
    return false;
}

// Two words alone might be anything, such as a dump of memory. So the first write decides.
bool find_format(Log log, TraceFormat *format, Buffer *example) {
    enum { LONGEST_EXAMPLE = 80 };
    Cursor cursor = {.log = log};
    bool is_known = false;
    bool is_certain = false;
    while (!is_certain && next_line(&cursor)) {
        Slice line = cursor.rest;
        if (parse_instruction(line, &cursor.record)) {
            *format = TRACE_FULL;
            is_known = true;
            is_certain = cursor.record.writes.count > 0;
        } else if (parse_write(&cursor.rest, &cursor.record)) {
            *format = TRACE_WRITES;
            is_known = is_certain = true;
        } else if (example->length == 0 && slice_find(line, "<=")) {
            buffer_append(example, line.start, least(line.length, LONGEST_EXAMPLE));
        }
    }
    cursor_free(&cursor);
    return is_known;
}

void cursor_free(Cursor *cursor) {
    buffer_free(&cursor->text);
    array_free(&cursor->record.writes);
}
