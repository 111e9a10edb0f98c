// Parses one line of a log. Simulators differ in how they pad and prefix what $display prints:
//
//     #                   38@00003004: $ 8 <= 0000000A
//     @3004: *0x10 <= xxxxxx05
//     00003004 ac080010 [00000010]=00000005    # a comment

#include "compare/log.h"

#include <ctype.h>

typedef struct {
    const char *next, *end;
    Record *record;
} Scanner;

static char peek(const Scanner *scanner) {
    return (char)(scanner->next < scanner->end ? *scanner->next : '\0');
}

static void skip_spaces(Scanner *scanner) {
    while (peek(scanner) == ' ' || peek(scanner) == '\t') {
        scanner->next++;
    }
}

static bool take(Scanner *scanner, const char *text) {
    skip_spaces(scanner);
    const char *next = scanner->next;
    for (; *text; text++, next++) {
        if (next == scanner->end || *next != *text) {
            return false;
        }
    }
    scanner->next = next;
    return true;
}

enum { DIGIT_UNKNOWN = 16, NOT_A_DIGIT };

static unsigned digit_value(char character) {
    char lower = (char)(character | 0x20);
    if (character >= '0' && character <= '9') {
        return character - '0';
    }
    if (lower >= 'a' && lower <= 'f') {
        return lower - 'a' + 10;
    }
    return lower == 'x' || lower == 'z' || lower == 'u' ? DIGIT_UNKNOWN : NOT_A_DIGIT; // VHDL's U.
}

// Returns how many digits it has. Eight that begin with 0x are an unknown digit after a zero.
static size_t take_hex(Scanner *scanner, Write *number, unsigned unknown_part) {
    skip_spaces(scanner);
    size_t count = 0;
    while (scanner->next + count < scanner->end &&
           digit_value(scanner->next[count]) != NOT_A_DIGIT) {
        count++;
    }
    if (count > 2 && count != 8 && scanner->next[0] == '0' && scanner->next[1] == 'x') {
        scanner->next += 2;
        count -= 2;
    }
    number->value = number->upper = 0;
    for (size_t i = 0; i < count; i++) {
        unsigned digit = digit_value(*scanner->next++);
        scanner->record->unknown |= digit == DIGIT_UNKNOWN ? unknown_part : 0;
        number->upper = number->upper << 4 | number->value >> 60;
        number->value = number->value << 4 | digit % 16;
    }
    return count;
}

static bool take_word(Scanner *scanner, uint32_t *word, size_t fewest_digits,
                      unsigned unknown_part) {
    Write number;
    size_t count = take_hex(scanner, &number, unknown_part);
    *word = number.value;
    return count >= fewest_digits && count <= 8;
}

// What follows a dollar sign: " 8", "08", "t0" or "x".
static bool take_register(Scanner *scanner, uint32_t *number) {
    char name[8] = "$";
    size_t length = 1;
    skip_spaces(scanner);
    if (peek(scanner) == '0' && scanner->next + 1 < scanner->end &&
        isdigit((unsigned char)scanner->next[1])) {
        scanner->next++;
    }
    while (isalnum((unsigned char)peek(scanner)) && length < sizeof name - 1) {
        name[length++] = *scanner->next++;
    }
    *number = register_parse((Slice){name, length});
    if (*number == REGISTER_NONE && length > 1 && strspn(name + 1, "xXzZ") == length - 1) {
        scanner->record->unknown |= UNKNOWN_PLACE;
        return true;
    }
    return *number != REGISTER_NONE;
}

static void begin_record(Record *record) {
    record->writes.count = record->unknown = record->word = 0;
    record->trapped = false;
}

// ---- @00003000: $ 8 <= 00000005 ----

static bool take_write(Scanner *scanner) {
    Record *record = scanner->record;
    Write write = {.size = 4};
    uint32_t value = 0;
    begin_record(record);
    if (!take_word(scanner, &record->address, 1, UNKNOWN_ADDRESS) || !take(scanner, ":")) {
        return false;
    }
    write.is_store = take(scanner, "*");
    bool has_place = write.is_store ? take_word(scanner, &write.place, 1, UNKNOWN_PLACE)
                                    : take(scanner, "$") && take_register(scanner, &write.place);
    if (!has_place || !take(scanner, "<=") || !take_word(scanner, &value, 1, UNKNOWN_VALUE)) {
        return false;
    }
    write.value = value;
    if (write.is_store) {
        write.place &= ~3U; // For a byte, some print its own address beside the whole word.
    }
    if (write.is_store || record->unknown & UNKNOWN_PLACE ||
        (write.place != REGISTER_ZERO && write.place < REGISTER_F0)) {
        array_push(&record->writes, write);
    }
    return true;
}

bool parse_write(Slice *line, Record *record) {
    const char *end = line->start + line->length;
    for (const char *at = line->start; at < end && (at = memchr(at, '@', end - at)); at++) {
        Scanner scanner = {at + 1, end, record};
        if (take_write(&scanner)) {
            record->text = (Slice){at, scanner.next - at};
            *line = (Slice){scanner.next, end - scanner.next};
            return true;
        }
    }
    return false;
}

// ---- 00003000 34080005 $t0=00000005 ----

static bool take_field(Scanner *scanner) {
    Record *record = scanner->record;
    unsigned unknown = record->unknown;
    Write write = {0};
    if (take(scanner, "exception")) {
        record->trapped = true;
        return true;
    }
    write.is_store = take(scanner, "[");
    bool has_place = write.is_store
                         ? take_word(scanner, &write.place, 1, UNKNOWN_PLACE) && take(scanner, "]")
                         : take(scanner, "$") && take_register(scanner, &write.place);
    size_t digits = has_place && take(scanner, "=") ? take_hex(scanner, &write, UNKNOWN_VALUE) : 0;
    if (digits == 0 || digits > 2 * VECTOR_BYTES) {
        return false;
    }
    write.size = write.is_store || digits > 8 ? (digits + 1) / 2 : 4;
    if (write.is_store || write.place != REGISTER_ZERO) {
        array_push(&record->writes, write);
    } else {
        record->unknown = unknown;
    }
    return true;
}

// A record's stores come after its registers, in whichever order the line has them.
static void put_store_last(Writes *writes) {
    for (size_t i = 0; i < writes->count && !array_last(writes)->is_store; i++) {
        if (writes->items[i].is_store) {
            Write store = writes->items[i];
            writes->items[i] = *array_last(writes);
            *array_last(writes) = store;
        }
    }
}

bool parse_instruction(Slice line, Record *record) {
    Scanner scanner = {line.start, line.start + line.length, record};
    const char *at = memchr(line.start, '@', line.length);
    const char *comment = memchr(line.start, '#', line.length);
    if (at && (!comment || at < comment || comment == line.start)) {
        scanner.next = at + 1; // What is before it is a time.
    }
    take(&scanner, "#"); // ModelSim starts each line so.
    skip_spaces(&scanner);
    const char *start = scanner.next;
    begin_record(record);
    if (!take_word(&scanner, &record->address, 8, UNKNOWN_ADDRESS) ||
        !take_word(&scanner, &record->word, 8, UNKNOWN_WORD)) {
        return false;
    }
    for (;;) {
        record->text = (Slice){start, scanner.next - start};
        if (take(&scanner, "#") || scanner.next == scanner.end) {
            put_store_last(&record->writes);
            return true;
        }
        if (!take_field(&scanner)) {
            return false;
        }
    }
}
