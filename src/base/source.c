// Input files, and the lines of those that are text.

#include "hilo/base.h"

#include <stdlib.h>

static Source *adopt(Sources *sources, const char *name, Buffer *contents) {
    buffer_text(contents);
    Source *source = arena_allocate(&sources->arena, sizeof *source);
    source->name = arena_copy_text(&sources->arena, name);
    source->bytes = contents->bytes;
    source->length = contents->length;
    map_set(&sources->by_name, slice_of(source->name), (uint32_t)sources->files.count);
    array_push(&sources->files, source);
    return source;
}

Source *sources_add(Sources *sources, const char *name, const void *bytes, size_t length) {
    Buffer contents = {0};
    buffer_append(&contents, bytes, length);
    return adopt(sources, name, &contents);
}

Source *sources_open(Sources *sources, const char *path, bool is_include, const char **problem) {
    uint32_t index = 0;
    if (map_find(&sources->by_name, slice_of(path), &index)) {
        return sources->files.items[index];
    }
    Buffer contents = {0};
    *problem = sources->read ? sources->read(sources->context, path, is_include, &contents)
                             : "there is no such file";
    if (*problem) {
        buffer_free(&contents);
        return NULL;
    }
    return adopt(sources, path, &contents);
}

Source *sources_open_named(Sources *sources, const char *path, Diagnostics *diagnostics) {
    const char *problem = NULL;
    Source *source = sources_open(sources, path, false, &problem);
    if (!source) {
        report_error(diagnostics, (Position){0}, "cannot read %s: %s", path, problem);
    }
    return source;
}

// A line table may name any path, so the file is opened as warily as an include.
Slice sources_line(Sources *sources, const char *file, uint32_t line) {
    const char *problem = NULL;
    Source *source = sources && file && line ? sources_open(sources, file, true, &problem) : NULL;
    return source && source_make_text(source) ? source_line(source, line) : slice_of("");
}

void sources_free(Sources *sources) {
    for (size_t i = 0; i < sources->files.count; i++) {
        free(sources->files.items[i]->bytes);
        array_free(&sources->files.items[i]->line_starts);
    }
    array_free(&sources->files);
    map_free(&sources->by_name);
    arena_free(&sources->arena);
}

static bool starts_with(const Source *source, const char *mark) {
    return strncmp(source->bytes, mark, strlen(mark)) == 0;
}

// The first byte has as many leading ones as there are bytes, and each later one carries six bits.
static void append_utf8(Buffer *out, uint32_t code) {
    int later = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    buffer_append_byte(out, (int)((later ? 0xff80 >> later : 0) | code >> 6 * later));
    while (later-- > 0) {
        buffer_append_byte(out, (int)(0x80 | (code >> 6 * later & 0x3f)));
    }
}

// Not iconv, which Windows lacks and which, on Linux, needs files that a static executable does not
// have. A code past 0xffff is stored as two surrogates, of ten bits each.
static bool convert_from_utf16(Source *source) {
    enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATE_BITS = 0x3ff };
    bool big_endian = source->bytes[0] == '\xfe';
    bool is_sound = source->length % 2 == 0;
    Buffer converted = {0};
    uint32_t high = 0;
    for (size_t i = 2; is_sound && i < source->length; i += 2) {
        uint32_t unit = read_number(source->bytes + i, 2, big_endian);
        uint32_t range = unit & ~SURROGATE_BITS;
        is_sound = (range == LOW_SURROGATE) == (high != 0);
        if (high) {
            append_utf8(&converted,
                        0x10000 + ((high & SURROGATE_BITS) << 10 | (unit & SURROGATE_BITS)));
        } else if (range != HIGH_SURROGATE) {
            append_utf8(&converted, unit);
        }
        high = range == HIGH_SURROGATE ? unit : 0;
    }
    if (!is_sound || high) {
        buffer_free(&converted);
        return false;
    }
    buffer_text(&converted);
    free(source->bytes);
    source->bytes = converted.bytes;
    source->length = converted.length;
    return true;
}

static void drop_byte_order_mark(Source *source) {
    if (starts_with(source, "\xef\xbb\xbf")) {
        source->length -= 3;
        memmove(source->bytes, source->bytes + 3, source->length + 1);
    }
}

static void unify_line_ends(Source *source) {
    char *kept = strchr(source->bytes, '\r');
    if (!kept) {
        return;
    }
    for (const char *next = kept; *next; next++) {
        if (*next != '\r') {
            *kept++ = *next;
        } else if (next[1] != '\n') {
            *kept++ = '\n';
        }
    }
    *kept = '\0';
    source->length = kept - source->bytes;
}

bool source_make_text(Source *source) {
    if (source->is_text) {
        return true;
    }
    bool is_utf16 = starts_with(source, "\xff\xfe") || starts_with(source, "\xfe\xff");
    if ((is_utf16 && !convert_from_utf16(source)) || strlen(source->bytes) != source->length) {
        return false;
    }
    drop_byte_order_mark(source);
    unify_line_ends(source);
    source->is_text = true;
    return true;
}

Slice source_line(Source *source, uint32_t line) {
    if (source->line_starts.count == 0) {
        for (size_t start = 0; start < source->length;) {
            array_push(&source->line_starts, (uint32_t)start);
            start += strcspn(source->bytes + start, "\n") + 1;
        }
    }
    if (line == 0 || line > source->line_starts.count) {
        return slice_of("");
    }
    const char *start = source->bytes + source->line_starts.items[line - 1];
    return (Slice){start, strcspn(start, "\n")};
}
