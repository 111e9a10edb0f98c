// Writes a segment in the forms that Verilog, Logisim, FPGA tools and device programmers load.

#include "hilo/object.h"

enum { LONGEST_EXCERPT = 64 << 20 };

static bool is_chosen(const Section *section, SegmentChoice choice) {
    bool is_kernel = section->kind == SECTION_KERNEL_TEXT || section->kind == SECTION_KERNEL_DATA;
    if (choice.size) {
        return !section->is_built_in && section->size &&
               section->address - choice.address < choice.size &&
               (choice.with_other_kind || section_is_code(section) != choice.data);
    }
    return section_is_code(section) != choice.data && is_kernel == choice.kernel &&
           (choice.with_built_in || !section->is_built_in);
}

bool image_excerpt(const Object *image, SegmentChoice choice, Excerpt *excerpt,
                   Diagnostics *diagnostics) {
    *excerpt = (Excerpt){.big_endian = image->needs.big_endian};
    Buffer *bytes = &excerpt->bytes;
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        if (!is_chosen(section, choice)) {
            continue;
        }
        if (bytes->length == 0) {
            excerpt->address = section->address & ~3U;
        }
        if (bytes->length == 0 && choice.size) {
            excerpt->address = least(excerpt->address, choice.start);
        }
        size_t offset = section->address - excerpt->address;
        if ((uint64_t)offset + section->size > LONGEST_EXCERPT) {
            report_error(diagnostics, section_position(image, section, 0),
                         "the segment runs from 0x%08x to 0x%08x, and the limit for an export is "
                         "64 MiB",
                         excerpt->address, section->address + section->size - 1);
            return false;
        }
        buffer_append_repeated(bytes, 0, offset - bytes->length);
        buffer_append(bytes, section->bytes.bytes, section->bytes.length);
        buffer_append_repeated(bytes, 0, section->size - section->bytes.length);
    }
    buffer_append_repeated(bytes, 0, align_up(bytes->length, 4) - bytes->length);
    return true;
}

static void export_words(Buffer *out, const Excerpt *excerpt, const char *heading) {
    buffer_append_text(out, heading);
    for (size_t i = 0; i + 4 <= excerpt->bytes.length; i += 4) {
        buffer_append_hex(out, read_number(excerpt->bytes.bytes + i, 4, excerpt->big_endian), 8);
        buffer_append_byte(out, '\n');
    }
}

static uint32_t word_at(const Excerpt *excerpt, size_t index) {
    bool is_there = 4 * index < excerpt->bytes.length;
    return is_there ? read_number(excerpt->bytes.bytes + 4 * index, 4, excerpt->big_endian) : 0;
}

// Neither Vivado nor Quartus takes a memory of no words, so that gets one of zero.
static size_t depth_of(const Excerpt *excerpt) {
    return excerpt->bytes.length ? excerpt->bytes.length / 4 : 1;
}

static void export_coe(Buffer *out, const Excerpt *excerpt) {
    buffer_append_text(out, "memory_initialization_radix=16;\nmemory_initialization_vector=\n");
    for (size_t i = 0; i < depth_of(excerpt); i++) {
        buffer_append_hex(out, word_at(excerpt, i), 8);
        buffer_append_text(out, i + 1 < depth_of(excerpt) ? ",\n" : ";\n");
    }
}

static void export_mif(Buffer *out, const Excerpt *excerpt) {
    buffer_format(out,
                  "DEPTH = %zu;\nWIDTH = 32;\nADDRESS_RADIX = HEX;\nDATA_RADIX = HEX;\n"
                  "CONTENT\nBEGIN\n",
                  depth_of(excerpt));
    for (size_t i = 0; i < depth_of(excerpt); i++) {
        buffer_format(out, "%04zx : %08x;\n", i, word_at(excerpt, i));
    }
    buffer_append_text(out, "END;\n");
}

static void put_intel_byte(Buffer *out, uint8_t byte, uint8_t *sum) {
    static const char DIGITS[] = "0123456789ABCDEF";
    buffer_append_byte(out, DIGITS[byte >> 4]);
    buffer_append_byte(out, DIGITS[byte & 15]);
    *sum += byte;
}

void export_intel_record(Buffer *out, IntelRecord type, uint16_t address, Slice bytes) {
    const uint8_t head[] = {bytes.length, address >> 8, address & 0xff, type};
    uint8_t sum = 0;
    buffer_append_byte(out, ':');
    for (size_t i = 0; i < sizeof head + bytes.length; i++) {
        put_intel_byte(out, i < sizeof head ? head[i] : bytes.start[i - sizeof head], &sum);
    }
    put_intel_byte(out, -sum, &sum);
    buffer_append_byte(out, '\n');
}

// A record holds only 16 bits of its address. Another kind of record sets the rest.
static void export_intel_hex(Buffer *out, const Excerpt *excerpt) {
    enum { RECORD_SIZE = 16 };
    for (size_t done = 0; done < excerpt->bytes.length;) {
        uint32_t address = excerpt->address + done;
        if (done == 0 || (address & 0xffff) == 0) {
            char upper[2];
            write_number(upper, sizeof upper, true, address >> 16);
            export_intel_record(out, INTEL_UPPER_ADDRESS, 0, (Slice){upper, sizeof upper});
        }
        size_t length = RECORD_SIZE - address % RECORD_SIZE;
        length = least(length, excerpt->bytes.length - done);
        export_intel_record(out, INTEL_DATA, address, (Slice){excerpt->bytes.bytes + done, length});
        done += length;
    }
    export_intel_record(out, INTEL_END, 0, (Slice){0});
}

void export_excerpt(Buffer *out, const Excerpt *excerpt, ExportFormat format) {
    switch (format) {
    case EXPORT_BINARY:
        buffer_append(out, excerpt->bytes.bytes, excerpt->bytes.length);
        break;
    case EXPORT_HEX:
        export_words(out, excerpt, "");
        break;
    case EXPORT_READMEMH:
        export_words(out, excerpt, "@0\n");
        break;
    case EXPORT_INTEL_HEX:
        export_intel_hex(out, excerpt);
        break;
    case EXPORT_LOGISIM:
        export_words(out, excerpt, "v2.0 raw\n");
        break;
    case EXPORT_COE:
        export_coe(out, excerpt);
        break;
    case EXPORT_MIF:
        export_mif(out, excerpt);
        break;
    }
}
