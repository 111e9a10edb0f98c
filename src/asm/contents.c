// Notes what each data label holds, for the checker. Data with no label of its own belongs to the
// label above it, but the padding after the last of it does not:
//
//     table: .half 1, 2     table holds 6 bytes of CONTENTS_HALVES
//            .half 3
//     count: .word 3        it is aligned, after 2 bytes that belong to neither

#include "asm/directives.h"

// CONTENTS_UNKNOWN for a directive that stores no data.
static Contents contents_of(const Directive *directive) {
    static const Contents INTEGERS[] = {[1] = CONTENTS_BYTES,
                                        [2] = CONTENTS_HALVES,
                                        [4] = CONTENTS_WORDS,
                                        [8] = CONTENTS_DOUBLEWORDS};
    DirectiveHandler *handler = directive->handler;
    if (handler == store_integers || handler == store_gp_words) {
        return INTEGERS[directive->detail];
    }
    if (handler == store_reals) {
        return directive->detail == 4 ? CONTENTS_FLOATS : CONTENTS_DOUBLES;
    }
    if (handler == store_strings) {
        return CONTENTS_TEXT;
    }
    if (handler == reserve_space || handler == fill_space) {
        return CONTENTS_SPACE;
    }
    return handler == store_leb128s || handler == include_bytes ? CONTENTS_MIXED : CONTENTS_UNKNOWN;
}

static void take_waiting_labels(Assembler *assembler, Section *section) {
    size_t count = assembler->labels.count;
    section->data_label_count = least(count, COUNT_OF(section->data_labels));
    for (size_t i = 0; i < section->data_label_count; i++) {
        section->data_labels[i] = assembler->labels.items[count - 1 - i];
    }
}

bool run_directive(Assembler *assembler, const Directive *directive) {
    Contents contents = contents_of(directive);
    if (contents == CONTENTS_UNKNOWN || section_is_code(current_section(assembler))) {
        return directive->handler(assembler, directive);
    }
    if (assembler->labels.count > 0) {
        take_waiting_labels(assembler, current_section(assembler));
    }
    bool is_stored = directive->handler(assembler, directive);
    const Section *section = current_section(assembler);
    for (size_t i = 0; i < section->data_label_count; i++) {
        Symbol *label = symbol_at(assembler, section->data_labels[i]);
        if (label->section == assembler->section && section->size > label->value + label->extent) {
            bool is_alike = label->extent == 0 || label->contents == contents;
            label->contents = is_alike ? contents : CONTENTS_MIXED;
            label->extent = section->size - label->value;
        }
    }
    return is_stored;
}
