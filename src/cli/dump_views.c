// `hilo dump`'s tables: the header, relocations, symbols and lines.

#include "cli/dump_views.h"

#include <stdlib.h>

void dump_address(const Dump *dump, uint32_t address) {
    enum { CHUNK = 1 << 16 };
    if (dump->stream && dump->out->length >= CHUNK) {
        fwrite(dump->out->bytes, 1, dump->out->length, dump->stream);
        dump->out->length = 0;
    }
    buffer_append_text(dump->out, "  0x");
    buffer_append_hex(dump->out, address, 8);
    buffer_append_text(dump->out, "  ");
}

void dump_source(const Dump *dump, Line line) {
    const char *file = dump->object->files.items[line.file];
    Slice text = dump->is_unreadable[line.file] ? slice_of("")
                                                : sources_line(dump->sources, file, line.line);
    if (text.length == 0 && !dump->is_unreadable[line.file]) {
        const char *problem = NULL;
        Source *source = sources_open(dump->sources, file, true, &problem);
        dump->is_unreadable[line.file] = !source || !source->is_text;
    }
    // One long line of source may be quoted for each of thousands of places.
    enum { LONGEST_QUOTE = 160 };
    while (text.length && (*text.start == ' ' || *text.start == '\t')) {
        text = (Slice){text.start + 1, text.length - 1};
    }
    column_position(dump->out, (Position){.file = file, .line = line.line}, text.length ? 1 : 0);
    bool is_cut = text.length > LONGEST_QUOTE;
    buffer_append_printable(dump->out, (Slice){text.start, is_cut ? LONGEST_QUOTE : text.length});
    buffer_append_text(dump->out, is_cut ? "..." : "");
}

// ---- The header ----

static void dump_section_list(const Dump *dump) {
    static const char *const KINDS[SECTION_KIND_COUNT] = {
        "text",        "small data",  "data",       "read-only data",
        "zeroed data", "kernel text", "kernel data"};
    buffer_append_text(dump->out, "\n  section           address          bytes  holds\n");
    for (size_t i = 0; i < dump->object->sections.count; i++) {
        const Section *section = &dump->object->sections.items[i];
        buffer_append_text(dump->out, "  ");
        column_text(dump->out, section->name, 18);
        buffer_format(dump->out, section->has_address ? "0x%08x" : "not yet   ", section->address);
        buffer_format(dump->out, "  %10u  %s%s\n", section->size, KINDS[section->kind],
                      section->is_built_in ? ", hilo's own" : "");
    }
}

static void dump_header(Dump *dump) {
    static const char *const DELAY_SLOTS[] = {"either", "off", "on"};
    const Object *object = dump->object;
    Buffer *out = dump->out;
    bool is_executable = object->kind == OBJECT_EXECUTABLE;
    buffer_format(out,
                  "  kind         %s\n  byte order   %s\n  dialect      %s\n  delay slots  %s\n",
                  object->is_linux    ? "Linux executable"
                  : is_executable     ? "executable"
                  : object->is_shared ? "shared library"
                                      : "relocatable object",
                  object->needs.big_endian ? "big-endian" : "little-endian",
                  dialect_text(object->needs.dialect), DELAY_SLOTS[object->needs.delay_slots]);
    if (is_executable) {
        const Symbol *label = image_symbol_at(object, object->entry);
        buffer_format(out, "  entry        0x%08x%s", object->entry, label ? "  " : "");
        image_format_address(out, object, object->entry);
        buffer_format(out, "\n  $gp          0x%08x\n", object->global_pointer);
    }
    for (size_t i = 0; i < object->libraries.count; i++) {
        buffer_append_text(out, "  needs        ");
        column_text(out, object->libraries.items[i], 0);
        buffer_append_byte(out, '\n');
    }
    for (size_t i = 0; i < object->segments.count; i++) {
        const Segment *segment = &object->segments.items[i];
        buffer_format(out, "  segment      0x%08x, %u bytes (%zu from the file)%s%s\n",
                      segment->address, segment->size, segment->bytes.length,
                      segment->writable ? ", writable" : "",
                      segment->executable ? ", executable" : "");
    }
    if (object->obstacle) {
        buffer_append_text(out, "  warning      ");
        column_text(out, object->obstacle, 0);
        buffer_append_byte(out, '\n');
    }
    dump_section_list(dump);
}

// ---- Relocations, symbols and lines ----

static void dump_relocations(Dump *dump, const Section *section) {
    for (size_t i = 0; i < section->relocations.count; i++) {
        const Relocation *relocation = &section->relocations.items[i];
        Position position = section_position(dump->object, section, relocation->offset);
        dump_address(dump, relocation->offset);
        column_text(dump->out, RELOCATION_FORMS[relocation->type].name, 16);
        size_t start = dump->out->length;
        relocation_format_target(dump->out, dump->object, relocation);
        column_end(dump->out, start, position.file ? 22 : 0);
        column_position(dump->out, position, 0);
        buffer_append_byte(dump->out, '\n');
    }
}

static const char *home_name(const Object *object, const Symbol *symbol) {
    switch (symbol->section) {
    case SYMBOL_UNDEFINED:
        return "undefined";
    case SYMBOL_ABSOLUTE:
        return "absolute";
    case SYMBOL_COMMON:
        return "common";
    default:
        return object->sections.items[symbol->section].name;
    }
}

static void dump_symbol(const Dump *dump, const Symbol *symbol) {
    static const char *const TYPES[] = {"label", "function", "variable", "buffer"};
    Buffer *out = dump->out;
    if (symbol->section == SYMBOL_UNDEFINED || symbol->section == SYMBOL_COMMON) {
        column_text(out, "", 14);
    } else {
        dump_address(dump, symbol->value);
    }
    column_text(out, symbol->name, 22);
    bool is_global = symbol->binding == BINDING_LOCAL && !symbol_is_local_definition(symbol);
    column_text(out, binding_name(is_global ? BINDING_GLOBAL : symbol->binding), 8);
    if (symbol->section == SYMBOL_UNDEFINED) {
        buffer_append_text(out, "undefined\n");
        return;
    }
    column_text(out, home_name(dump->object, symbol), 16);
    size_t start = out->length;
    buffer_append_text(out, TYPES[symbol->type]);
    if (symbol->size) {
        buffer_format(out, ", %u bytes", symbol->size);
    }
    column_end(out, start, symbol->line ? 22 : 0);
    column_position(out, symbol_position(dump->object, symbol), 0);
    buffer_append_byte(out, '\n');
}

static void dump_symbols(Dump *dump) {
    for (size_t i = 0; i < dump->labels.count; i++) {
        dump_symbol(dump, dump->labels.items[i]);
    }
}

static void dump_lines(Dump *dump, const Section *section) {
    for (size_t i = 0; i < section->lines.count; i++) {
        Line line = section->lines.items[i];
        if (line.line && line.offset < section->size) {
            dump_address(dump, shown_address(dump, section, line.offset));
            dump_source(dump, line);
            buffer_append_byte(dump->out, '\n');
        }
    }
}

// ---- All the views ----

static const struct {
    const char *title;
    void (*of_object)(Dump *dump);
    void (*of_section)(Dump *dump, const Section *section);
} VIEWS[VIEW_COUNT] = {
    [VIEW_HEADER] = {"Header", .of_object = dump_header},
    [VIEW_TEXT] = {"Text", .of_section = dump_text},
    [VIEW_DATA] = {"Data", .of_section = dump_data},
    [VIEW_RELOCATIONS] = {"Relocations", .of_section = dump_relocations},
    [VIEW_SYMBOLS] = {"Symbols", .of_object = dump_symbols},
    [VIEW_LINES] = {"Lines", .of_section = dump_lines},
};

static size_t begin_view(const Dump *dump, View view, const Section *section) {
    buffer_format(dump->out, "%s%s of ", dump->out->length ? "\n" : "", VIEWS[view].title);
    column_text(dump->out, dump->object->name, 0);
    if (section) {
        buffer_append_text(dump->out, ", section ");
        column_text(dump->out, section->name, 0);
    }
    buffer_append_byte(dump->out, '\n');
    return dump->out->length;
}

static void dump_view(Dump *dump, View view) {
    Buffer *out = dump->out;
    size_t start = out->length;
    for (size_t i = 0; VIEWS[view].of_section && i < dump->object->sections.count; i++) {
        size_t before_title = out->length;
        size_t after_title = begin_view(dump, view, &dump->object->sections.items[i]);
        VIEWS[view].of_section(dump, &dump->object->sections.items[i]);
        if (out->length == after_title) {
            out->length = before_title;
        }
    }
    if (out->length == start) {
        size_t after_title = begin_view(dump, view, NULL);
        if (VIEWS[view].of_object) {
            VIEWS[view].of_object(dump);
        }
        buffer_append_text(out, out->length == after_title ? "  none\n" : "");
    }
}

void dump_object(Buffer *out, FILE *stream, const Object *object, const bool views[VIEW_COUNT],
                 Sources *sources) {
    Dump dump = {.out = out, .stream = stream, .object = object, .sources = sources};
    dump.is_unreadable = allocate(object->files.count * sizeof(bool));
    sort_labels(&dump);
    for (View view = 0; view < VIEW_COUNT; view++) {
        if (views[view]) {
            dump_view(&dump, view);
        }
    }
    free(dump.is_unreadable);
    array_free(&dump.labels);
}
