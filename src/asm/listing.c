// The listing: each line of source beside the words that it became. It is made from the object, so
// addresses count from the start of each section, and fields that the linker fills hold zero.

#include "asm/assembler.h"

enum { BYTES_PER_ROW = 8, MOST_DATA_ROWS = 4, SOURCE_COLUMN = 58 };

typedef struct {
    Buffer *out;
    const Object *object;
    Sources *sources;
    const Section *section;
    size_t next_relocation;
    const Line *line; // The one to show beside the next row; NULL once it is shown.
    uint32_t file;    // Of the last line shown.
} Lister;

// The relocation of the word at `offset`, or NULL. Offsets must be asked for in order.
static const Relocation *relocation_at(Lister *lister, uint32_t offset) {
    const Section *section = lister->section;
    for (; lister->next_relocation < section->relocations.count; lister->next_relocation++) {
        const Relocation *relocation = &section->relocations.items[lister->next_relocation];
        if (relocation->offset >= offset) {
            return relocation->offset == offset ? relocation : NULL;
        }
    }
    return NULL;
}

static void write_reference(const Lister *lister, const Relocation *relocation, Buffer *out) {
    const char *part = part_name(part_relocated_by(relocation->type));
    int64_t addend = (int64_t)relocation->addend + (relocation->type == RELOCATION_BRANCH ? 4 : 0);
    if (part) {
        buffer_format(out, "%s(", part);
    }
    buffer_append_printable(out, slice_of(lister->object->symbols.items[relocation->symbol].name));
    if (addend != 0) {
        buffer_format(out, "%+lld", (long long)addend);
    }
    buffer_append_text(out, part ? ")" : "");
}

// A relocated field is shown by name, in place of the zero that ends the text or precedes the base.
static void write_instruction(Lister *lister, uint32_t word, uint32_t offset) {
    const Relocation *relocation = relocation_at(lister, offset);
    Buffer *out = lister->out;
    Buffer reference = {0};
    if (relocation) {
        write_reference(lister, relocation, &reference);
    }
    bool is_whole = relocation && part_relocated_by(relocation->type) == PART_WHOLE;
    size_t start = out->length;
    if (relocation && relocation->type == RELOCATION_WORD) {
        buffer_format(out, ".word %s", buffer_text(&reference));
    } else {
        disassemble(out, word, lister->section->address + offset,
                    is_whole ? buffer_text(&reference) : NULL);
    }
    if (relocation && !is_whole) {
        const char *zero = strrchr(buffer_text(out) + start, ' ') + 1;
        buffer_append_text(&reference, zero + 1);
        out->length = zero - out->bytes;
        buffer_append_text(out, buffer_text(&reference));
    }
    buffer_free(&reference);
}

static size_t begin_row(Lister *lister, uint32_t offset) {
    size_t start = lister->out->length;
    buffer_append_text(lister->out, "0x");
    buffer_append_hex(lister->out, lister->section->address + offset, 8);
    buffer_append_text(lister->out, "  ");
    return start;
}

static void end_row(Lister *lister, size_t start) {
    Buffer *out = lister->out;
    const Line *line = lister->line;
    if (line) {
        size_t width = out->length - start;
        buffer_append_repeated(out, ' ', width < SOURCE_COLUMN ? SOURCE_COLUMN - width : 1);
        buffer_format(out, "%5u | ", line->line);
        buffer_append_printable(
            out,
            sources_line(lister->sources, lister->object->files.items[line->file], line->line));
    }
    buffer_append_byte(out, '\n');
    lister->line = NULL;
}

static void list_code(Lister *lister, uint32_t offset, uint32_t end) {
    for (; offset < end; offset += 4) {
        size_t start = begin_row(lister, offset);
        uint32_t word = section_word(lister->object, lister->section, offset);
        buffer_append_hex(lister->out, word, 8);
        buffer_append_text(lister->out, "  ");
        write_instruction(lister, word, offset);
        end_row(lister, start);
    }
}

static void list_data(Lister *lister, uint32_t offset, uint32_t end) {
    const Buffer *bytes = &lister->section->bytes;
    for (unsigned row = 1; offset < end; row++) {
        size_t start = begin_row(lister, offset);
        if (row == MOST_DATA_ROWS && end - offset > BYTES_PER_ROW) {
            buffer_format(lister->out, "(%u more bytes)", end - offset);
            offset = end;
        }
        for (unsigned i = 0; i < BYTES_PER_ROW && offset < end; i++, offset++) {
            buffer_append_text(lister->out, i ? " " : "");
            buffer_append_hex(lister->out,
                              offset < bytes->length ? (uint8_t)bytes->bytes[offset] : 0, 2);
        }
        end_row(lister, start);
    }
}

static void list_section(Lister *lister, const Section *section) {
    lister->section = section;
    lister->next_relocation = 0;
    buffer_append_text(lister->out, lister->out->length ? "\n" : "");
    buffer_append_printable(lister->out, slice_of(section->name));
    buffer_append_byte(lister->out, '\n');
    for (size_t i = 0; i < section->lines.count; i++) {
        const Line *line = lister->line = &section->lines.items[i];
        uint32_t end = i + 1 < section->lines.count ? line[1].offset : section->size;
        if (line->file != lister->file) {
            lister->file = line->file;
            buffer_append_repeated(lister->out, ' ', SOURCE_COLUMN);
            buffer_append_printable(lister->out, slice_of(lister->object->files.items[line->file]));
            buffer_append_text(lister->out, ":\n");
        }
        bool is_code = section_is_code(section) && (line->offset | end) % 4 == 0 &&
                       end <= section->bytes.length;
        (is_code ? list_code : list_data)(lister, line->offset, end);
    }
}

void listing_format(Buffer *out, const Object *object, Sources *sources) {
    Lister lister = {.out = out, .object = object, .sources = sources};
    for (size_t i = 0; i < object->sections.count; i++) {
        if (object->sections.items[i].size > 0) {
            list_section(&lister, &object->sections.items[i]);
        }
    }
}
