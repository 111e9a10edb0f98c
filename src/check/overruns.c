// The `overrun` and `unterminated` findings: a load, a store or a string goes beyond the data that
// its label names. As in bounds.c, the mark of the pointer says which label that is.
//
//     marks: .word 1, 2, 3
//     count: .word 3
//            la $t0, marks      $t0 points to marks
//            lw $t1, 12($t0)    a finding, although count is there to be loaded
//
// A label's data goes on to the next label, so a table may have a line for each row.

#include "check/checker.h"

// ---- Strings with no end ----

static uint8_t byte_at(const Checker *checker, uint32_t address) {
    uint64_t byte = 0;
    machine_read(checker->machine, address, 1, &byte);
    return byte;
}

static bool lacks_nul(const Checker *checker, const Symbol *label) {
    return label->contents == CONTENTS_TEXT && byte_at(checker, label->value + label->extent - 1);
}

// A banner may have a label on each line, of which the program uses only the first.
static bool is_text_in_pieces(const Checker *checker, const Symbol *next) {
    return lacks_nul(checker, next) && count_references(checker, next, true) == 0;
}

// `dear: .ascii "Dear "` may stand before a buffer, so that one syscall prints both.
static bool has_been_filled(const Checker *checker, const Symbol *label) {
    const Section *section = &checker->image->sections.items[label->section];
    uint32_t offset = label->value - section->address;
    uint8_t first = offset < section->bytes.length ? section->bytes.bytes[offset] : 0;
    return byte_at(checker, label->value) != first;
}

static void report_unterminated(Checker *checker, uint32_t site, const Symbol *label) {
    const Symbol *next = next_data_label(checker, label);
    uint32_t last = label->value + label->extent - 1;
    if (!next || is_text_in_pieces(checker, next) ||
        (lacks_nul(checker, label) && has_been_filled(checker, next)) ||
        !begin_finding_about(checker, FINDING_UNTERMINATED, site, label->value)) {
        return;
    }
    describe_finding(checker,
                     "%s reads the string %s, which has no NUL at its end, and runs on into %s",
                     subject_text(checker), label->name, next->name);
    Position declared = image_position(checker->image, last);
    report_note_at(checker->findings, declared, "%s ends here, after %s", label->name,
                   bytes_text(checker, label->extent));
    const Section *section = &checker->image->sections.items[label->section];
    uint32_t offset = last - section->address;
    bool was_ended = offset >= section->bytes.length || section->bytes.bytes[offset] == 0;
    finish_finding(checker, label->contents == CONTENTS_TEXT && !was_ended
                                ? "use .asciiz, which adds the NUL; .ascii does not"
                                : "leave room for a zero byte (NUL) after the last character");
}

// `string` includes the NUL that was found at last. If that is the very next byte, no harm is done.
// And a string may be spelt out in .byte lines, with a label on each.
void check_terminated(Checker *checker, uint32_t site, Access string) {
    uint32_t nul = string.address + string.size - 1;
    const Symbol *label = label_holding(checker, string.address);
    if (!label || nul <= label->value + label->extent) {
        return;
    }
    const Symbol *last = label_holding(checker, nul);
    if (label->contents != CONTENTS_BYTES || !last || last->contents != CONTENTS_BYTES) {
        report_unterminated(checker, site, label);
    }
}

// ---- Arrays ----

static bool has_other_label(const Checker *checker, const Symbol *label) {
    const Symbol *first = checker->image->symbols.items;
    return (label > first && label[-1].value == label->value) ||
           (label < array_last(&checker->image->symbols) && label[1].value == label->value);
}

// Rows of one size may each have a label, of which the program uses only the first.
static bool is_later_row(const Checker *checker, const Symbol *label, const Symbol *reached) {
    return reached && reached->contents == label->contents && reached->extent == label->extent &&
           count_references(checker, reached, true) == 0;
}

// An array's last element may have a label of its own, for a loop to compare its pointer with.
static bool is_last_element(const Checker *checker, const Symbol *label, const Symbol *reached) {
    enum { FARTHEST = 32 * 4 };
    const DataReferences *references = &checker->image->references;
    if (!reached || reached->contents != label->contents || !is_scalar(reached)) {
        return false;
    }
    for (size_t i = 0; i < references->count; i++) {
        uint32_t site = references->items[i].site;
        if (references->items[i].label != reached->value) {
            continue;
        }
        Decoded la = code_at(checker, site);
        for (uint32_t at = site + 4; la.class == CLASS_ALU && at < site + FARTHEST; at += 4) {
            Decoded user = code_at(checker, at);
            if (lists_register(user.registers.reads, la.registers.writes[0])) {
                return user.class != CLASS_LOAD && user.class != CLASS_STORE;
            }
        }
    }
    return false;
}

// A label may also mark the end of what comes before it, and -4($t0) may be an array's length.
static bool is_meant_before(Checker *checker, const Symbol *label, const MemoryAccess *access) {
    bool is_element =
        label->contents == CONTENTS_SPACE || access->bytes.size == element_size(label);
    uint32_t base = access->bytes.address - code_at(checker, access->site).instruction.immediate;
    return !is_element || is_scalar(label) || has_other_label(checker, label) ||
           base == label->value ||
           (label->type == SYMBOL_BUFFER && label_behind(checker, label->value) != label);
}

static bool is_meant(Checker *checker, const Symbol *label, const MemoryAccess *access) {
    const Symbol *reached = label_holding(checker, access->bytes.address);
    if (access->bytes.address < label->value) {
        return is_meant_before(checker, label, access);
    }
    if (reached && reached->value == label->value) { // Strings may be read a word at a time.
        bool is_hand_written = flags_at(&checker->outline, access->site) & IS_HAND_WRITTEN;
        return !access->is_store && (label->extent > access->bytes.size || !is_hand_written);
    }
    // Neighbouring variables are reached from the address of the first, as a structure's fields
    // are. And the last label may mark where free memory begins.
    if (is_scalar(label)) {
        return !access->is_store || !reached || reached->contents != CONTENTS_TEXT;
    }
    return is_later_row(checker, label, reached) || is_last_element(checker, label, reached);
}

// Whether some register counts up or down between these addresses.
static bool has_counter(const Checker *checker, uint32_t top, uint32_t bottom) {
    for (uint32_t at = top; at <= bottom + 4; at += 4) {
        Decoded decoded = code_at(checker, at);
        if (decoded.class == CLASS_ALU && decoded.registers.writes[0] != REGISTER_AT &&
            lists_register(decoded.registers.reads, decoded.registers.writes[0])) {
            return true;
        }
    }
    return false;
}

// The branch that ends the innermost loop around `site`, or 0.
static uint32_t find_loop_test(const Checker *checker, uint32_t site) {
    enum { FARTHEST = 64 * 4 };
    for (uint32_t bottom = site; bottom < site + FARTHEST && facts_at(&checker->outline, bottom);
         bottom += 4) {
        Decoded back = code_at(checker, bottom);
        uint32_t top = back.instruction.immediate;
        if (is_return_jump(&back)) {
            break;
        }
        if (!has_fixed_target(&back) || is_link(&back) || top > site || site - top > FARTHEST) {
            continue;
        }
        if (!has_counter(checker, top, bottom)) {
            break;
        }
        for (uint32_t at = top; always_jumps(&back) && at < bottom; at += 4) {
            Decoded test = code_at(checker, at);
            if (test.class == CLASS_BRANCH && !always_jumps(&test) &&
                test.instruction.immediate > bottom) {
                return at;
            }
        }
        return always_jumps(&back) ? 0 : bottom;
    }
    return 0;
}

void note_loop_test(Checker *checker) {
    uint32_t test = find_loop_test(checker, checker->user_address);
    if (test) {
        note_line(checker, test, "this test let the loop go that far");
    }
}

static const char *overrun_advice(Checker *checker, const Symbol *label, Access bytes) {
    unsigned size = element_size(label);
    if (bytes.address - label->value < label->extent && bytes.size > size) {
        return "use a load or store of the data's own size: lb and sb for bytes, lw and sw for "
               "words";
    }
    if (size == 1 || label->extent == size) {
        return "stop sooner, or reserve more room with .space, which counts bytes";
    }
    return arena_format(&checker->words, "its %u elements are numbered 0 to %u, at offsets 0 to %u",
                        label->extent / size, label->extent / size - 1, label->extent - size);
}

void check_overrun(Checker *checker, const Symbol *label, const MemoryAccess *access) {
    enum { FARTHEST = 1 << 16 }; // Beyond this, the pointer is likely to be only an offset by now.
    Access bytes = access->bytes;
    int32_t offset = (int32_t)(bytes.address - label->value);
    if (lies_within(bytes, label->value, label->extent) || !label->extent || offset < -FARTHEST ||
        offset > (int64_t)label->extent + FARTHEST ||
        was_found(checker, FINDING_OVERRUN, access->site) || is_meant(checker, label, access) ||
        count_references(checker, label, true) == 0) {
        return;
    }
    if (!access->is_store && bytes.size == 1 && offset > 0 && lacks_nul(checker, label)) {
        if (byte_at(checker, bytes.address)) {
            report_unterminated(checker, access->site, label);
        }
        return;
    }
    if (!begin_finding_about(checker, FINDING_OVERRUN, access->site, label->value)) {
        return;
    }
    describe_finding(checker, "%s at %s%+d%s, %s", access_text(checker, access), label->name,
                     offset, base_text(checker, access),
                     offset < 0 ? arena_format(&checker->words, "before %s begins", label->name)
                                : arena_format(&checker->words, "but %s has only %s", label->name,
                                               bytes_text(checker, label->extent)));
    const Symbol *reached = label_holding(checker, bytes.address + bytes.size - 1);
    report_note_at(checker->findings, symbol_position(checker->image, label),
                   "%s is declared here%s%s", label->name,
                   reached ? "; that address belongs to " : "", reached ? reached->name : "");
    note_loop_test(checker);
    finish_finding(checker, overrun_advice(checker, label, bytes));
}
