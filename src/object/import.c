// Reads a memory image back, in any form that export.c writes, as an object of one section. Each
// word remembers its line, so a message can point into the file as it does into a source.
//
//     v2.0 raw                    Logisim: `3*0` is three zeros
//     @10 2008002a // comment     $readmemh: `@10` moves to the word at that index
//     memory_initialization_...   .coe: a radix, and then a list
//     DEPTH = 64; ... BEGIN       .mif: `4 : 2008002a;` or `[5..9] : 0;`
//     :0400000020080...           Intel HEX: bytes, with their addresses

#include "hilo/object.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum { MOST_WORDS = 16 << 20, TOKEN_BYTES = 48 };

typedef struct {
    Source *file;
    const char *next;
    uint32_t line;
    char token[TOKEN_BYTES]; // A word, or one other character. It is empty at the end.
    Object *object;
    Section *section;
    uint64_t index;             // Of the next word.
    Array(uint32_t) word_lines; // The line that wrote each word last, or 0.
    Diagnostics *diagnostics;
} Importer;

// ---- Tokens ----

static void skip_past(Importer *importer, const char *end) {
    const char *found = strstr(importer->next + 1, end);
    const char *past = found ? found + strlen(end) : importer->next + strlen(importer->next);
    for (; importer->next < past; importer->next++) {
        importer->line += *importer->next == '\n';
    }
}

static void skip_blanks(Importer *importer) {
    for (const char *next; *(next = importer->next);) {
        // In a .coe file, a semicolon that starts a line starts a comment.
        bool is_remark = *next == ';' && (next == importer->file->bytes || next[-1] == '\n');
        if (is_remark || *next == '#' || strncmp(next, "//", 2) == 0 ||
            strncmp(next, "--", 2) == 0) {
            importer->next += strcspn(next, "\n");
        } else if (strncmp(next, "/*", 2) == 0) {
            skip_past(importer, "*/");
        } else if (*next == '%') {
            skip_past(importer, "%");
        } else if (isspace((unsigned char)*next) || *next == ',') {
            importer->line += *next == '\n';
            importer->next++;
        } else {
            return;
        }
    }
}

static bool advance(Importer *importer) {
    skip_blanks(importer);
    const char *next = importer->next;
    size_t length = 0;
    while (isalnum((unsigned char)next[length]) || next[length] == '_') {
        length++;
    }
    length += length == 0 && *next;
    importer->next += length;
    length = least(length, TOKEN_BYTES - 1);
    memcpy(importer->token, next, length);
    importer->token[length] = '\0';
    return length > 0;
}

static bool token_is(const Importer *importer, const char *word) {
    return strcasecmp(importer->token, word) == 0;
}

static bool refuse(Importer *importer, const char *expected) {
    report_error(importer->diagnostics, (Position){importer->file->name, importer->line, 0, 0},
                 "this memory image needs %s here, not '%s'", expected, importer->token);
    return false;
}

static bool token_value(const Importer *importer, int radix, uint64_t *value) {
    char digits[TOKEN_BYTES];
    size_t length = 0;
    for (const char *next = importer->token; *next; next++) {
        if (*next != '_') {
            digits[length++] = *next;
        }
    }
    digits[length] = '\0';
    char *rest = NULL;
    *value = strtoull(digits, &rest, radix);
    return length > 0 && !*rest && *value <= UINT32_MAX;
}

static bool take_number(Importer *importer, int radix, uint64_t *value) {
    if (!token_value(importer, radix, value)) {
        return refuse(importer, radix == 16 ? "up to 8 hexadecimal digits" : "a number of 32 bits");
    }
    advance(importer);
    return true;
}

// ---- Filling the section ----

static bool put_bytes(Importer *importer, uint64_t offset, const void *bytes, size_t size,
                      uint32_t line) {
    Section *section = importer->section;
    if (offset + size > 4ULL * MOST_WORDS) {
        report_error(importer->diagnostics, (Position){importer->file->name, line, 0, 0},
                     "this is past the limit of 64 MiB for a memory image");
        return false;
    }
    if (offset + size > section->size) {
        buffer_append_repeated(&section->bytes, 0, align_up(offset + size, 4) - section->size);
        section->size = section->bytes.length;
    }
    memcpy(section->bytes.bytes + offset, bytes, size);
    for (size_t word = align_up(offset, 4) / 4; line && 4 * word < offset + size; word++) {
        while (importer->word_lines.count <= word) {
            array_push(&importer->word_lines, 0);
        }
        importer->word_lines.items[word] = line;
    }
    return true;
}

// An image may go back and write a word again, so its table of lines is made at the end.
static void list_lines(Importer *importer) {
    Section *section = importer->section;
    uint32_t latest = 0;
    for (size_t word = 0; word < least(importer->word_lines.count, section->size / 4); word++) {
        uint32_t line = importer->word_lines.items[word];
        if (line && line != latest) {
            array_push(&section->lines, (Line){4 * word, 0, line});
            latest = line;
        }
    }
}

// Takes the present token as the next `count` words.
static bool take_words(Importer *importer, int radix, uint64_t count) {
    uint32_t line = importer->line;
    uint64_t value = 0;
    char bytes[4];
    bool is_good = take_number(importer, radix, &value);
    write_number(bytes, 4, importer->object->needs.big_endian, value);
    for (; is_good && count > 0; count--) {
        is_good = put_bytes(importer, 4 * importer->index++, bytes, 4, line);
    }
    return is_good;
}

// ---- The forms ----

static bool read_words(Importer *importer, int radix) {
    bool is_good = true;
    while (is_good && *importer->token && !token_is(importer, ";")) {
        uint64_t count = 1;
        if (token_is(importer, "@")) {
            advance(importer);
            is_good = take_number(importer, 16, &importer->index);
        } else if (*importer->next == ':') { // Logisim's "words addressed".
            is_good = take_number(importer, 16, &importer->index);
            advance(importer);
        } else if (*importer->next == '*') {
            is_good = take_number(importer, 10, &count);
            advance(importer);
            is_good = is_good && take_words(importer, radix, count);
        } else {
            is_good = take_words(importer, radix, 1);
        }
    }
    return is_good;
}

static bool read_coe(Importer *importer) {
    uint64_t radix = 16;
    while (*importer->token && !token_is(importer, "memory_initialization_vector")) {
        bool is_radix = token_is(importer, "memory_initialization_radix");
        advance(importer);
        if (is_radix && (!advance(importer) || !token_value(importer, 10, &radix) ||
                         (radix != 2 && radix != 10 && radix != 16))) {
            return refuse(importer, "the radix 2, 10 or 16");
        }
    }
    if (!advance(importer) || !token_is(importer, "=")) {
        return refuse(importer, "memory_initialization_vector=");
    }
    advance(importer);
    return read_words(importer, (int)radix);
}

static bool read_mif_entry(Importer *importer, int address_radix, int data_radix) {
    uint64_t last = 0;
    bool is_range = token_is(importer, "[") && advance(importer);
    if (!take_number(importer, address_radix, &importer->index)) {
        return false;
    }
    while (is_range && token_is(importer, ".")) {
        advance(importer);
    }
    if (is_range && (!take_number(importer, address_radix, &last) || !advance(importer))) {
        return false;
    }
    if (!token_is(importer, ":") || (is_range && last < importer->index)) {
        return refuse(importer, "an address or a rising range, and a colon");
    }
    advance(importer);
    bool is_good = take_words(importer, data_radix, is_range ? last - importer->index + 1 : 1);
    while (is_good && *importer->token && !token_is(importer, ";")) {
        is_good = take_words(importer, data_radix, 1);
    }
    advance(importer);
    return is_good;
}

static bool read_mif(Importer *importer) {
    static const int RADIXES[] = {2, 8, 10, 10, 16};
    int radixes[2] = {16, 16};
    while (*importer->token && !token_is(importer, "begin")) {
        int key = place_among(slice_of(importer->token), "address_radix|data_radix|width");
        advance(importer);
        if (key < 0 || !advance(importer)) {
            continue;
        }
        int radix = place_among(slice_of(importer->token), "bin|oct|dec|uns|hex");
        if (key == 2 ? !token_is(importer, "32") : radix < 0) {
            return refuse(importer, key == 2 ? "a width of 32" : "BIN, OCT, DEC, UNS or HEX");
        }
        if (key < 2) {
            radixes[key] = RADIXES[radix];
        }
    }
    bool is_good = advance(importer) || refuse(importer, "CONTENT BEGIN");
    while (is_good && !token_is(importer, "end")) {
        is_good = read_mif_entry(importer, radixes[0], radixes[1]);
    }
    return is_good;
}

// Returns how many bytes the line has, or 0 if it is not a whole record with the right sum.
static size_t decode_record(Slice line, uint8_t bytes[UINT8_MAX + 5]) {
    size_t count = 0;
    uint8_t sum = 0;
    for (size_t i = 1;
         i + 1 < line.length && isxdigit((unsigned char)line.start[i]) && count < UINT8_MAX + 5;
         i += 2) {
        char digits[] = {line.start[i], line.start[i + 1], '\0'};
        bytes[count] = strtoul(digits, NULL, 16);
        sum += bytes[count++];
    }
    return *line.start == ':' && count >= 5 && count == bytes[0] + 5U && sum == 0 ? count : 0;
}

typedef struct {
    uint32_t address, size, line;
} Record;
typedef Array(Record) Records;

// The records' bytes go into `data`, one after another.
static bool read_records(Importer *importer, Records *records, Buffer *data) {
    enum { SEGMENT_ADDRESS = 2 };
    uint32_t upper = 0;
    uint8_t bytes[UINT8_MAX + 5];
    for (;; importer->line++) {
        Slice line = source_line(importer->file, importer->line);
        if (importer->line > importer->file->line_starts.count) {
            importer->token[0] = '\0';
            return refuse(importer, "a last record, :00000001FF");
        }
        size_t indent = strspn(line.start, " \t");
        if (indent == line.length) {
            continue;
        }
        if (!decode_record((Slice){line.start + indent, line.length - indent}, bytes)) {
            Position position = {importer->file->name, importer->line, 0, 0};
            report_error(importer->diagnostics, position,
                         "this Intel HEX record has the wrong length or checksum");
            return false;
        }
        uint32_t address = upper + read_number(bytes + 1, 2, true);
        if (bytes[3] == INTEL_END) {
            return true;
        }
        if (bytes[0] == 2 && (bytes[3] == INTEL_UPPER_ADDRESS || bytes[3] == SEGMENT_ADDRESS)) {
            upper = read_number(bytes + 4, 2, true) << (bytes[3] == SEGMENT_ADDRESS ? 4 : 16);
        } else if (bytes[3] == INTEL_DATA && bytes[0] > 0) {
            array_push(records, (Record){address, bytes[0], importer->line});
            buffer_append(data, bytes + 4, bytes[0]);
        }
    }
}

// Records may come in any order, so the image's address is known only when all have been read.
static bool read_intel_hex(Importer *importer) {
    Section *section = importer->section;
    Records records = {0};
    Buffer data = {0};
    bool is_good = read_records(importer, &records, &data);
    for (size_t i = 0; i < records.count; i++) {
        if (!section->has_address || records.items[i].address < section->address) {
            section->has_address = true;
            section->address = records.items[i].address & ~3U;
        }
    }
    for (size_t i = 0, start = 0; is_good && i < records.count; i++) {
        Record record = records.items[i];
        is_good = put_bytes(importer, record.address - section->address, data.bytes + start,
                            record.size, record.line);
        start += record.size;
    }
    array_free(&records);
    buffer_free(&data);
    return is_good;
}

// ---- Telling the form ----

typedef enum { FORM_NONE, FORM_BINARY, FORM_WORDS, FORM_COE, FORM_MIF, FORM_INTEL } Form;

// Leaves the importer at the first token that matters.
static Form find_form(Importer *importer) {
    const char *ending = strrchr(importer->file->name, '.');
    if (file_kind(importer->file) != FILE_SOURCE) {
        return FORM_NONE;
    }
    if (ending && strcasecmp(ending, ".bin") == 0) {
        return FORM_BINARY;
    }
    if (!source_make_text(importer->file)) {
        return FORM_NONE;
    }
    importer->next = importer->file->bytes;
    if (strncmp(importer->next, "v2.0 raw", 8) == 0 ||
        strncmp(importer->next, "v3.0 hex", 8) == 0) {
        importer->next += strcspn(importer->next, "\n");
        advance(importer);
        return FORM_WORDS;
    }
    advance(importer);
    const char *token = importer->token;
    if (strncasecmp(token, "memory_initialization_", strlen("memory_initialization_")) == 0) {
        return FORM_COE;
    }
    // Assembly may begin with `WIDTH = 32` too, but has no semicolon there.
    if (place_among(slice_of(token), "depth|width") >= 0 &&
        importer->next[strspn(importer->next, " \t=0123456789")] == ';' &&
        (strstr(importer->next, "BEGIN") || strstr(importer->next, "begin"))) {
        return FORM_MIF;
    }
    if (*token == ':' && isxdigit((unsigned char)*importer->next)) {
        return FORM_INTEL;
    }
    uint64_t value = 0;
    bool is_word = strlen(token) >= 8 && token_value(importer, 16, &value) &&
                   !strchr(":=", importer->next[strspn(importer->next, " \t")] | !*importer->next);
    return is_word || (*token == '@' && isxdigit((unsigned char)*importer->next)) ? FORM_WORDS
                                                                                  : FORM_NONE;
}

// Tools pad an image with zeros, often to more than the memory that the program needs. The first of
// them may be a delay slot.
static void drop_padding(Section *section) {
    enum { MOST_ZEROS_KEPT = 16 * 4 };
    uint32_t size = section->size;
    while (size > 0 && section->bytes.bytes[size - 1] == 0) {
        size--;
    }
    if (section->size - size <= MOST_ZEROS_KEPT) {
        return;
    }
    section->bytes.length = section->size = align_up(size, 4) + 4;
}

bool is_memory_image(Source *file) {
    return find_form(&(Importer){.file = file, .line = 1}) != FORM_NONE;
}

Object *memory_image_read(Source *file, SectionKind kind, bool big_endian,
                          Diagnostics *diagnostics) {
    Object *object = object_new(file->name, OBJECT_RELOCATABLE);
    object->needs.big_endian = big_endian;
    object_add_file(object, file->name);
    object_add_section(object, slice_of(section_kind_name(kind)), kind);
    Importer importer = {.file = file,
                         .line = 1,
                         .object = object,
                         .section = object->sections.items,
                         .diagnostics = diagnostics};
    importer.section->alignment = 4;
    Form form = find_form(&importer);
    bool is_read = form == FORM_BINARY
                       ? !file->length || put_bytes(&importer, 0, file->bytes, file->length, 0)
                   : form == FORM_COE   ? read_coe(&importer)
                   : form == FORM_MIF   ? read_mif(&importer)
                   : form == FORM_INTEL ? read_intel_hex(&importer)
                                        : read_words(&importer, 16);
    if (is_read) {
        drop_padding(importer.section);
        list_lines(&importer);
    } else {
        object_free(object);
        object = NULL;
    }
    array_free(&importer.word_lines);
    return object;
}
