// What the program's data labels hold, and which of them an address was made from.
//
// The address alone does not say. `la $t0, first+8` and `la $t0, second` may give the same number,
// but one pointer belongs to first and the other to second. The linker keeps the label of each such
// reference, and this file looks them up.

#include "check/checker.h"

#include <stdlib.h>

// Where data has addresses of its own, one address may have two labels, so none is trusted.
const Symbol *label_holding(const Checker *checker, uint32_t address) {
    if (checker->image->data_view) {
        return NULL;
    }
    const Symbol *label = image_symbol_at(checker->image, address);
    return label && address - label->value < label->extent && !is_built_in_code(checker, address)
               ? label
               : NULL;
}

const Symbol *next_data_label(const Checker *checker, const Symbol *label) {
    for (const Symbol *next = label; next <= array_last(&checker->image->symbols); next++) {
        if (next->value > label->value && next->extent) {
            return next->section == label->section ? next : NULL;
        }
    }
    return NULL;
}

unsigned element_size(const Symbol *label) {
    switch (label->contents) {
    case CONTENTS_HALVES:
        return 2;
    case CONTENTS_WORDS:
    case CONTENTS_FLOATS:
        return 4;
    case CONTENTS_DOUBLEWORDS:
    case CONTENTS_DOUBLES:
        return 8;
    default:
        return 1;
    }
}

bool is_scalar(const Symbol *label) {
    return label->contents != CONTENTS_TEXT && label->extent == element_size(label);
}

unsigned count_references(const Checker *checker, const Symbol *label, bool counts_stores) {
    unsigned count = 0;
    for (size_t i = 0; i < checker->image->references.count; i++) {
        const DataReference *reference = &checker->image->references.items[i];
        count += reference->label == label->value &&
                 (counts_stores || code_at(checker, reference->site).class != CLASS_STORE);
    }
    return count;
}

// ---- Pointers ----

static int compare_targets(const void *a, const void *b) {
    uint32_t left = ((const DataReference *)a)->target;
    uint32_t right = ((const DataReference *)b)->target;
    return (left > right) - (left < right);
}

static void sort_references(Checker *checker) {
    const DataReferences *references = &checker->image->references;
    for (size_t i = 0; i < references->count; i++) {
        array_push(&checker->references, references->items[i]);
    }
    qsort(checker->references.items, references->count, sizeof(DataReference), compare_targets);
}

const Symbol *label_behind(Checker *checker, uint32_t address) {
    const DataReferences *sorted = &checker->references;
    if (checker->image->references.count == 0) {
        return NULL;
    }
    if (sorted->count == 0) {
        sort_references(checker);
    }
    const DataReference *found = bsearch(&(DataReference){.target = address}, sorted->items,
                                         sorted->count, sizeof *found, compare_targets);
    while (found && found > sorted->items && found[-1].target == address) {
        found--;
    }
    for (const DataReference *other = found;
         found && other <= array_last(sorted) && other->target == address; other++) {
        if (other->label != found->label) {
            return NULL;
        }
    }
    const Symbol *label = found ? label_holding(checker, found->label) : NULL;
    return label && label->value == found->label ? label : NULL;
}

// An address that a .word holds is a pointer too. So is one in the offset table, from which
// position-independent code loads it.
void mark_stored_pointers(Checker *checker) {
    const Object *image = checker->image;
    for (size_t i = 0; i < image->references.count && !image->data_view; i++) {
        DataReference reference = image->references.items[i];
        const Section *section = image_section_at(image, reference.site);
        uint32_t word = reference.site;
        if (section && section_is_code(section)) {
            Instruction load = code_at(checker, reference.site).instruction;
            bool is_from_table = load.operation == OP_LW && load.rs == REGISTER_GP;
            // Such a word also serves as the upper half of the address of every label near it.
            bool is_round = reference.target % 0x10000 == 0;
            word = is_from_table && !is_round ? image->global_pointer + load.immediate : 0;
        }
        if (word && word % 4 == 0 &&
            machine_peek_data(checker->machine, word) == reference.target) {
            shadow_write(&checker->shadow, (Access){word, 4},
                         find_data(checker, reference.target) & ~MARK_SCALAR);
        }
    }
}

Mark find_data(Checker *checker, uint32_t address) {
    const Symbol *label = label_behind(checker, address);
    size_t index = label ? label - checker->image->symbols.items : DETAIL_LIMIT;
    if (index >= DETAIL_LIMIT / 2) {
        return 0;
    }
    bool is_number = is_scalar(label) && label->contents != CONTENTS_SPACE && !checker->is_compiled;
    return make_mark(POINTS_TO_DATA, index) | (is_number ? MARK_SCALAR : 0);
}
