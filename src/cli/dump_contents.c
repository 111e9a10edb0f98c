// `hilo dump`'s views of what sections hold: instructions, and bytes of data, under their labels.

#include "cli/dump_views.h"
#include "hilo/isa.h"

#include <stdlib.h>

// ---- Labels ----

// Undefined symbols and the like have negative sections, which this puts last.
static uint64_t place_of(int32_t section, uint32_t value) {
    return (uint64_t)(uint32_t)section << 32 | value;
}

static uint64_t label_place(const Symbol *label) {
    return place_of(label->section, label->value);
}

static int compare_labels(const void *a, const void *b) {
    const Symbol *first = *(const Symbol *const *)a;
    const Symbol *second = *(const Symbol *const *)b;
    if (label_place(first) != label_place(second)) {
        return label_place(first) < label_place(second) ? -1 : 1;
    }
    return (first > second) - (first < second);
}

void sort_labels(Dump *dump) {
    array_reserve(&dump->labels, dump->object->symbols.count);
    for (size_t i = 0; i < dump->object->symbols.count; i++) {
        if (dump->object->symbols.items[i].type != SYMBOL_INTERNAL) {
            array_push(&dump->labels, &dump->object->symbols.items[i]);
        }
    }
    qsort(dump->labels.items, dump->labels.count, sizeof(Symbol *), compare_labels);
}

static size_t first_label_from(const Dump *dump, uint64_t place) {
    size_t first = 0;
    for (size_t end = dump->labels.count; first < end;) {
        size_t middle = (first + end) / 2;
        if (label_place(dump->labels.items[middle]) < place) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

// Goes through a section and its labels, relocations and lines together.
typedef struct {
    const Dump *dump;
    const Section *section;
    int32_t index;
    size_t label, relocation, line; // The first of each that is still to come.
} Walk;

static Walk walk_start(const Dump *dump, const Section *section) {
    int32_t index = (int32_t)(section - dump->object->sections.items);
    size_t label = first_label_from(dump, place_of(index, shown_address(dump, section, 0)));
    return (Walk){.dump = dump, .section = section, .index = index, .label = label};
}

// The offset of the next label, or UINT64_MAX.
static uint64_t next_label(const Walk *walk) {
    const Dump *dump = walk->dump;
    if (walk->label == dump->labels.count ||
        dump->labels.items[walk->label]->section != walk->index) {
        return UINT64_MAX;
    }
    return dump->labels.items[walk->label]->value - shown_address(dump, walk->section, 0);
}

static void write_labels(Walk *walk, uint64_t offset) {
    for (; next_label(walk) <= offset; walk->label++) {
        column_text(walk->dump->out, walk->dump->labels.items[walk->label]->name, 0);
        buffer_append_text(walk->dump->out, ":\n");
    }
}

// Where a run of bytes must stop, to leave room for a label.
static uint32_t run_limit(const Walk *walk) {
    return next_label(walk) < walk->section->size ? next_label(walk) : walk->section->size;
}

static void write_zeros(const Walk *walk, uint32_t offset, uint32_t count) {
    dump_address(walk->dump, shown_address(walk->dump, walk->section, offset));
    buffer_format(walk->dump->out, "%u zero bytes\n", count);
}

// ---- Text ----

static const Relocation *take_relocation(Walk *walk, uint32_t offset) {
    const Relocation *found = NULL;
    for (; walk->relocation < walk->section->relocations.count &&
           walk->section->relocations.items[walk->relocation].offset <= offset;
         walk->relocation++) {
        found = &walk->section->relocations.items[walk->relocation];
    }
    return found;
}

// The line that begins at `offset`, or one whose number is 0.
static Line take_line(Walk *walk, uint32_t offset) {
    Line found = {0};
    for (; walk->line < walk->section->lines.count &&
           walk->section->lines.items[walk->line].offset <= offset;
         walk->line++) {
        found = walk->section->lines.items[walk->line];
    }
    return found;
}

static const char *target_label(const Walk *walk, uint32_t word, uint32_t address) {
    const Dump *dump = walk->dump;
    Instruction instruction = instruction_decode(word, address);
    if (!operation_has_delay_slot(instruction.operation)) {
        return NULL;
    }
    if (dump->object->kind == OBJECT_EXECUTABLE) {
        const Symbol *label = image_symbol_at(dump->object, instruction.immediate);
        return label && label->value == instruction.immediate ? label->name : NULL;
    }
    // A jump with no relocation goes to a fixed address, not to an offset in this section.
    uint64_t place = place_of(walk->index, instruction.immediate);
    size_t index = first_label_from(dump, place);
    bool is_labelled = INSTRUCTION_FORMS[instruction.operation].class == CLASS_BRANCH &&
                       index < dump->labels.count &&
                       label_place(dump->labels.items[index]) == place;
    return is_labelled ? dump->labels.items[index]->name : NULL;
}

static void write_instruction(Walk *walk, uint32_t offset, Buffer *target) {
    enum { INSTRUCTION_WIDTH = 28, RELOCATION_WIDTH = 26 };
    const Dump *dump = walk->dump;
    Buffer *out = dump->out;
    uint32_t address = shown_address(dump, walk->section, offset);
    uint32_t word = section_word(dump->object, walk->section, offset);
    const Relocation *relocation = take_relocation(walk, offset);
    Line line = take_line(walk, offset);
    target->length = 0;
    if (relocation) {
        relocation_format_target(target, dump->object, relocation);
    }
    dump_address(dump, address);
    buffer_append_hex(out, word, 8);
    buffer_append_text(out, "  ");
    size_t start = out->length;
    disassemble(out, word, address,
                relocation ? buffer_text(target) : target_label(walk, word, address));
    if (relocation) {
        column_end(out, start, INSTRUCTION_WIDTH);
        buffer_append_text(out, RELOCATION_FORMS[relocation->type].name);
        buffer_append_byte(out, ' ');
        buffer_append(out, target->bytes, target->length);
    }
    if (line.line) {
        bool has_column = walk->section->relocations.count > 0;
        column_end(out, start, INSTRUCTION_WIDTH + (has_column ? RELOCATION_WIDTH : 0));
        dump_source(dump, line);
    }
    buffer_append_byte(out, '\n');
}

void dump_text(Dump *dump, const Section *section) {
    enum { MOST_TRAILING_NOPS = 16 };
    if (!section_is_code(section)) {
        return;
    }
    Walk walk = walk_start(dump, section);
    Buffer target = {0};
    uint32_t stored = section_stored_size(section);
    for (uint64_t offset = 0; offset < section->size;) {
        write_labels(&walk, offset);
        uint32_t run = (run_limit(&walk) - offset) & ~3U;
        if (offset >= stored && run > 4 * MOST_TRAILING_NOPS) {
            write_zeros(&walk, offset, run);
            offset += run;
        } else {
            write_instruction(&walk, offset, &target);
            offset += 4;
        }
    }
    write_labels(&walk, section->size);
    buffer_free(&target);
}

// ---- Data ----

enum { BYTES_IN_ROW = 16 };

static uint32_t count_zeros(const Section *section, uint32_t offset, uint32_t limit) {
    for (uint32_t i = offset; i < limit && i < section->bytes.length; i++) {
        if (section->bytes.bytes[i]) {
            return i - offset;
        }
    }
    return limit - offset;
}

static void write_row(const Walk *walk, uint32_t offset, uint32_t count) {
    const Buffer *stored = &walk->section->bytes;
    Buffer *out = walk->dump->out;
    char characters[BYTES_IN_ROW];
    dump_address(walk->dump, shown_address(walk->dump, walk->section, offset));
    size_t start = out->length;
    for (uint32_t i = 0; i < count; i++) {
        uint8_t byte = offset + i < stored->length ? stored->bytes[offset + i] : 0;
        buffer_append_text(out, i == 0 ? "" : i % 4 ? " " : "  ");
        buffer_append_hex(out, byte, 2);
        characters[i] = (char)(byte >= ' ' && byte <= '~' ? byte : '.');
    }
    column_end(out, start, 3 * BYTES_IN_ROW + BYTES_IN_ROW / 4);
    buffer_append(out, characters, count);
    buffer_append_byte(out, '\n');
}

void dump_data(Dump *dump, const Section *section) {
    if (section_is_code(section)) {
        return;
    }
    Walk walk = walk_start(dump, section);
    for (uint32_t offset = 0, count = 0; offset < section->size; offset += count) {
        write_labels(&walk, offset);
        uint32_t room = run_limit(&walk) - offset;
        uint32_t zeros = count_zeros(section, offset, offset + room);
        if (zeros >= 2 * BYTES_IN_ROW) {
            count = zeros == room ? zeros : zeros / BYTES_IN_ROW * BYTES_IN_ROW;
            write_zeros(&walk, offset, count);
        } else {
            count = room < BYTES_IN_ROW ? room : BYTES_IN_ROW;
            write_row(&walk, offset, count);
        }
    }
    write_labels(&walk, section->size);
}
