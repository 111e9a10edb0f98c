// What MARS shows of registers and memory after a run, and the files that `dump` writes.

#include "cli/mars/mars.h"

// The word that hilo puts after the text is kept out of sight.
static bool read_word(Mars *mars, uint32_t address, uint32_t *word) {
    const MemoryConfiguration *memory = mars->settings.memory;
    const Section *section = image_section_at(mars->run.program.image, address);
    Machine *machine = mars->run.session.machine;
    *word = section && section->is_built_in ? 0 : machine_word(machine, address);
    return memory_permissions(machine->memory, address) ||
           (address >= memory->layout.text && address < memory->text_end);
}

// ---- Displays ----

static void format_characters(Buffer *out, uint32_t word) {
    static const char *const CONTROLS[] = {
        [0] = "\\0",    ['\b'] = "\\b", ['\t'] = "\\t", ['\n'] = "\\n",
        ['\v'] = "\\v", ['\f'] = "\\f", ['\r'] = "\\r"};
    for (int shift = 24; shift >= 0; shift -= 8) {
        uint8_t byte = word >> shift;
        char plain[2] = {(char)(byte >= ' ' && byte <= '~' ? byte : '.')};
        buffer_format(out, "%3s",
                      byte < COUNT_OF(CONTROLS) && CONTROLS[byte] ? CONTROLS[byte] : plain);
    }
}

static void format_word(Buffer *out, DisplayFormat display, uint32_t word) {
    if (display == DISPLAY_ASCII) {
        format_characters(out, word);
    } else {
        buffer_format(out, display == DISPLAY_HEX ? "0x%08x" : "%d", word);
    }
}

static void format_real(Buffer *out, DisplayFormat display, FloatFormat format, uint64_t bits) {
    if (display == DISPLAY_DECIMAL) {
        format_float(out, FLOATS_LIKE_JAVA, format, bits);
    } else if (format == FORMAT_SINGLE) {
        format_word(out, display, bits);
    } else if (display == DISPLAY_HEX) {
        buffer_format(out, "0x%016llx", (unsigned long long)bits);
    } else {
        format_characters(out, bits >> 32);
        format_characters(out, bits);
    }
}

void mars_show_registers(Mars *mars) {
    const MarsSettings *settings = &mars->settings;
    const Machine *machine = mars->run.session.machine;
    Buffer *out = &mars->text;
    for (size_t i = 0; i < settings->registers.count; i++) {
        Register number = settings->registers.items[i].number;
        if (!settings->is_brief) {
            buffer_format(out, "$%s\t", settings->registers.items[i].name);
        }
        if (number < REGISTER_F0) {
            format_word(out, settings->display, machine->processor.registers[number]);
        } else {
            format_real(out, settings->display, FORMAT_SINGLE,
                        machine->processor.registers[number]);
        }
        if (number >= REGISTER_F0 && number % 2 == 0) {
            buffer_append_byte(out, '\t');
            format_real(out, settings->display, FORMAT_DOUBLE,
                        float_register(machine, FORMAT_DOUBLE, number - REGISTER_F0));
        }
        buffer_append_byte(out, '\n');
    }
}

static void show_range(Mars *mars, AddressRange range) {
    enum { WORDS_PER_LINE = 4, LONGEST_RANGE = 16 << 20 };
    Buffer *out = &mars->text;
    if (range.last - range.first >= LONGEST_RANGE) {
        buffer_format(out, "The range 0x%08x-0x%08x is past the limit of 16 MiB.\n", range.first,
                      range.last);
        return;
    }
    uint32_t count = (range.last - range.first) / 4 + 1;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t address = range.first + 4 * i;
        uint32_t word = 0;
        if (i % WORDS_PER_LINE == 0 && !mars->settings.is_brief) {
            buffer_format(out, "Mem[0x%08x]\t", address);
        }
        if (read_word(mars, address, &word)) {
            format_word(out, mars->settings.display, word);
        } else {
            buffer_format(out, "Invalid address: %d", (int32_t)address);
        }
        buffer_append_text(out, (i + 1) % WORDS_PER_LINE == 0 || i + 1 == count ? "\t\n" : "\t");
    }
}

void mars_show_memory(Mars *mars) {
    for (size_t i = 0; i < mars->settings.ranges.count; i++) {
        show_range(mars, mars->settings.ranges.items[i]);
    }
}

// ---- Dumps ----

typedef void DumpWriter(Buffer *out, Mars *mars, const Excerpt *excerpt);

static uint32_t word_at(const Excerpt *excerpt, size_t offset) {
    return read_number(excerpt->bytes.bytes + offset, 4, false);
}

static void write_binary(Buffer *out, Mars *mars, const Excerpt *excerpt) {
    (void)mars;
    export_excerpt(out, excerpt, EXPORT_BINARY);
}

static void write_hex_text(Buffer *out, Mars *mars, const Excerpt *excerpt) {
    (void)mars;
    export_excerpt(out, excerpt, EXPORT_HEX);
}

static void write_binary_text(Buffer *out, Mars *mars, const Excerpt *excerpt) {
    (void)mars;
    for (size_t offset = 0; offset < excerpt->bytes.length; offset += 4) {
        for (int bit = 31; bit >= 0; bit--) {
            buffer_append_byte(out, word_at(excerpt, offset) >> bit & 1 ? '1' : '0');
        }
        buffer_append_byte(out, '\n');
    }
}

static void write_ascii_text(Buffer *out, Mars *mars, const Excerpt *excerpt) {
    (void)mars;
    for (size_t offset = 0; offset < excerpt->bytes.length; offset += 4) {
        format_characters(out, word_at(excerpt, offset));
        buffer_append_byte(out, '\n');
    }
}

static void write_intel_hex(Buffer *out, Mars *mars, const Excerpt *excerpt) {
    (void)mars;
    for (size_t offset = 0; offset < excerpt->bytes.length; offset += 4) {
        char bytes[4];
        write_number(bytes, 4, true, word_at(excerpt, offset));
        export_intel_record(out, INTEL_DATA, offset, (Slice){bytes, 4});
    }
    export_intel_record(out, INTEL_END, 0, (Slice){0});
}

static void format_number(Buffer *out, Operand operand, int32_t value, uint32_t address) {
    if (operand == OPERAND_BRANCH) {
        value /= 4;
    } else if (OPERAND_FORMS[operand].notation == NOTATION_TARGET) {
        value |= (int32_t)(address & 0xf0000000);
    }
    buffer_format(out, "0x%08x", value);
}

static void format_text_row(Buffer *out, Program *program, uint32_t address, uint32_t word) {
    enum { SOURCE_COLUMN = 46 };
    size_t line_start = out->length;
    buffer_format(out, "0x%08x  0x%08x  ", address, word);
    disassemble_in_style(out, &(DisassemblyStyle){",", format_number}, word, address);
    pad_to_column(out, line_start, SOURCE_COLUMN);
    out->length = line_start + SOURCE_COLUMN;
    if (begins_source_line(program->image, address)) {
        Position position = image_position(program->image, address);
        Slice source = sources_line(&program->sources, position.file, position.line);
        buffer_format(out, "%-5u", position.line);
        buffer_append(out, source.start, source.length);
    }
    pad_to_column(out, line_start, SOURCE_COLUMN + 5);
    buffer_append_byte(out, '\n');
}

static void write_segment_window(Buffer *out, Mars *mars, const Excerpt *excerpt) {
    enum { ROW_BYTES = 32 };
    const Section *section = image_section_at(mars->run.program.image, excerpt->address);
    bool is_text = section && section_is_code(section);
    if (is_text) {
        buffer_append_text(out, " Address    Code        Basic                     Source\n\n");
    }
    for (size_t offset = 0; offset < excerpt->bytes.length; offset += 4) {
        uint32_t address = excerpt->address + offset;
        if (is_text) {
            format_text_row(out, &mars->run.program, address, word_at(excerpt, offset));
            continue;
        }
        if (offset % ROW_BYTES == 0) {
            buffer_format(out, "0x%08x    ", address);
        }
        bool ends_row = (offset + 4) % ROW_BYTES == 0 || offset + 4 == excerpt->bytes.length;
        buffer_format(out, "0x%08x %s", word_at(excerpt, offset), ends_row ? "\n" : "");
    }
}

static DumpWriter *writer_named(const char *name) {
    static const struct {
        const char *name;
        DumpWriter *write;
    } FORMATS[] = {{"Binary", write_binary},          {"HexText", write_hex_text},
                   {"BinaryText", write_binary_text}, {"AsciiText", write_ascii_text},
                   {"HEX", write_intel_hex},          {"SegmentWindow", write_segment_window}};
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (strcmp(name, FORMATS[i].name) == 0) {
            return FORMATS[i].write;
        }
    }
    return NULL;
}

// Text counts as written one instruction at a time, and data a page at a time.
static bool is_written(const Mars *mars, uint32_t address) {
    const Memory *memory = mars->run.session.machine->memory;
    const Section *section = image_section_at(mars->run.program.image, address);
    if (memory_permissions(memory, address) & MAY_EXECUTE) {
        return section && !section->is_built_in;
    }
    return memory_peek_page(memory, address >> PAGE_BITS) ||
           (section && address - section->address < section->bytes.length);
}

static bool find_segment(const MemoryConfiguration *memory, const char *name, AddressRange *range) {
    bool is_text = strcmp(name, ".text") == 0;
    *range = is_text ? (AddressRange){memory->layout.text, memory->text_end}
                     : (AddressRange){memory->layout.data, memory->data_end};
    return is_text || strcmp(name, ".data") == 0 || mars_parse_range(name, range);
}

void mars_save_dump(Mars *mars, const DumpRequest *request) {
    static const char FAILURE[] = "Error while attempting to save dump, ";
    AddressRange range;
    DumpWriter *write = writer_named(request->format);
    if (!find_segment(mars->settings.memory, request->segment, &range)) {
        buffer_format(&mars->text, "%ssegment/address-range %s is invalid!\n", FAILURE,
                      request->segment);
        return;
    }
    if (!write) {
        buffer_format(&mars->text, "%sformat %s was not found!\n", FAILURE, request->format);
        return;
    }
    // As in MARS, the last address of a range is not part of its dump.
    Excerpt excerpt = {.address = range.first};
    for (uint32_t address = range.first;
         mars->run.session.machine && address < range.last && is_written(mars, address);
         address += 4) {
        write_number(buffer_extend(&excerpt.bytes, 4), 4, false,
                     machine_word(mars->run.session.machine, address));
    }
    Buffer contents = {0};
    if (excerpt.bytes.length == 0) {
        buffer_append_text(&mars->text,
                           "This segment has not been written to, there is nothing to dump.\n");
    } else {
        write(&contents, mars, &excerpt);
        if (!save_file(request->path, &contents, OUTPUT_RESULTS)) {
            buffer_format(&mars->text, "%sfile %s was not found!\n", FAILURE, request->path);
        }
    }
    buffer_free(&contents);
    buffer_free(&excerpt.bytes);
}
