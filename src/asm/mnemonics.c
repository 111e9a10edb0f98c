// An index of every mnemonic, real or not. Every command waits for it, so it is built cheaply: in
// one block, from slices of the two tables.

#include "asm/pseudo.h"

#include <stdlib.h>

static const PseudoRow ROWS[] = {
#define PSEUDO(...) {__VA_ARGS__},
#define SUMMARY(...)
// clang-format off
#include "asm/gnu_forms.def"
#include "asm/pseudoinstructions.def"
#include "asm/extensions.def"
// clang-format on
#undef SUMMARY
#undef PSEUDO
};

static const struct {
    const char *mnemonic, *text;
} SUMMARIES[] = {
#define PSEUDO(...)
#define SUMMARY(...) {__VA_ARGS__},
// clang-format off
#include "asm/pseudoinstructions.def"
#include "asm/extensions.def"
#include "asm/gnu_forms.def"
// clang-format on
#undef SUMMARY
#undef PSEUDO
};

enum {
    MAX_MNEMONICS = OPERATION_COUNT + COUNT_OF(ROWS) / 2,
    MAX_FORMS = 4 * COUNT_OF(ROWS),
    SLOT_COUNT = 2048
};

_Static_assert(MAX_MNEMONICS < SLOT_COUNT / 2, "the hash table must stay sparse");

struct Mnemonics {
    uint16_t slots[SLOT_COUNT]; // An index into `all`, plus 1.
    size_t count, form_count;
    Arena arena;
    Mnemonic all[MAX_MNEMONICS];
    PseudoForm forms[MAX_FORMS];
};

static size_t slot_for(const Mnemonics *mnemonics, Slice name) {
    uint32_t hash = 0;
    for (size_t i = 0; i < name.length; i++) {
        hash = hash * 33 + (uint8_t)name.start[i];
    }
    for (size_t slot = hash * 0x9e3779b1U >> 16;; slot++) {
        unsigned entry = mnemonics->slots[slot % SLOT_COUNT];
        if (entry == 0 || slices_equal(mnemonics->all[entry - 1].name, name)) {
            return slot % SLOT_COUNT;
        }
    }
}

const Mnemonic *mnemonic_named(const Mnemonics *mnemonics, Slice name) {
    unsigned entry = mnemonics->slots[slot_for(mnemonics, name)];
    return entry ? &mnemonics->all[entry - 1] : NULL;
}

static Mnemonic *add_mnemonic(Mnemonics *mnemonics, Slice name) {
    uint16_t *slot = &mnemonics->slots[slot_for(mnemonics, name)];
    if (*slot == 0) {
        mnemonics->all[mnemonics->count] = (Mnemonic){.name = name, .is_extension = true};
        *slot = ++mnemonics->count;
    }
    return &mnemonics->all[*slot - 1];
}

static Slice take_word(const char **next) {
    const char *start = *next;
    while (**next > ' ' && **next != ':') {
        ++*next;
    }
    return (Slice){start, *next - start};
}

static void add_row(Mnemonics *mnemonics, const PseudoRow *row) {
    for (const char *next = row->mnemonics; *next; next += *next == ' ') {
        Mnemonic *mnemonic = add_mnemonic(mnemonics, take_word(&next));
        Slice partner = mnemonic->name;
        if (*next == ':') {
            next++;
            partner = take_word(&next);
        }
        PseudoForm *form = &mnemonics->forms[mnemonics->form_count++];
        *form = (PseudoForm){.row = row, .partner = partner, .next = mnemonic->forms};
        mnemonic->forms = form;
        mnemonic->is_extension &= (row->when & IF_EXTENDED) || (row->when & ALL) == GNU;
        mnemonic->has_form_before_real |= (row->when & BEFORE_REAL) != 0;
    }
}

static Mnemonics *index_mnemonics(unsigned dialects) {
    Mnemonics *mnemonics = reallocate(NULL, sizeof *mnemonics);
    memset(mnemonics, 0, offsetof(Mnemonics, all));
    for (Operation operation = OP_INVALID + 1; operation < OPERATION_COUNT; operation++) {
        Slice name = slice_of(INSTRUCTION_FORMS[operation].mnemonic);
        *add_mnemonic(mnemonics, name) = (Mnemonic){.name = name, .operation = operation};
    }
    // Each form goes to the front of its list, so the last row goes in first.
    for (size_t i = COUNT_OF(ROWS); i-- > 0;) {
        if (ROWS[i].when & dialects) {
            add_row(mnemonics, &ROWS[i]);
        }
    }
    return mnemonics;
}

Mnemonics *mnemonics_new(void) {
    return index_mnemonics(ALL);
}

Mnemonics *mnemonics_without_gnu(void) {
    return index_mnemonics(SPIM | MARS);
}

void mnemonics_free(Mnemonics *mnemonics) {
    if (mnemonics) {
        arena_free(&mnemonics->arena);
    }
    free(mnemonics);
}

Arena *mnemonics_arena(Mnemonics *mnemonics) {
    return &mnemonics->arena;
}

const char *mnemonic_at(size_t index) {
    size_t real_count = OPERATION_COUNT - (OP_INVALID + 1);
    if (index < real_count) {
        return INSTRUCTION_FORMS[OP_INVALID + 1 + index].mnemonic;
    }
    index -= real_count;
    return index < COUNT_OF(SUMMARIES) ? SUMMARIES[index].mnemonic : NULL;
}

// ---- The list for users ----

static const char *expansion_text(Arena *arena, const PseudoForm *form) {
    Buffer text = {0};
    write_expansion(&text, form);
    const char *copy = arena_copy_text(arena, buffer_text(&text));
    buffer_free(&text);
    return copy;
}

size_t describe_forms(const Mnemonic *mnemonic, unsigned conditions, Arena *arena,
                      Pseudoinstruction *list) {
    if (!mnemonic->is_extension) {
        conditions &= ~IF_EXTENDED; // A student is shown only what SPIM and MARS take too.
    }
    size_t count = 0;
    for (const PseudoForm *form = mnemonic->forms; form; form = form->next) {
        if (!row_applies(form->row, conditions) || is_special_case(form->row)) {
            continue;
        }
        const char *operands = form->row->operands;
        size_t same = 0;
        while (same < count && strcmp(list[same].operands, operands) != 0) {
            same++;
        }
        if (same == count) {
            list[count++] = (Pseudoinstruction){
                .mnemonic = arena_copy(arena, mnemonic->name.start, mnemonic->name.length),
                .operands = operands,
                .expansion = expansion_text(arena, form)};
        }
    }
    return count;
}

const Pseudoinstruction *pseudoinstruction_list(DialectName dialect, Arena *arena, size_t *count) {
    Mnemonics *mnemonics = mnemonics_new();
    Pseudoinstruction *list = arena_allocate(arena, mnemonics->form_count * sizeof *list);
    unsigned conditions =
        rows_of_dialect(dialect) | IF_EXTENDED | (dialect == DIALECT_GNU ? 0 : IF_NO_SLOTS);
    *count = 0;
    for (size_t i = 0; i < COUNT_OF(SUMMARIES) + OPERATION_COUNT - 1; i++) {
        const InstructionForm *real =
            i < COUNT_OF(SUMMARIES) ? NULL : &INSTRUCTION_FORMS[i - COUNT_OF(SUMMARIES) + 1];
        Slice name = slice_of(real ? real->mnemonic : SUMMARIES[i].mnemonic);
        size_t added =
            describe_forms(mnemonic_named(mnemonics, name), conditions, arena, list + *count);
        for (; added > 0; added--) {
            list[(*count)++].summary = real ? real->summary : SUMMARIES[i].text;
        }
    }
    mnemonics_free(mnemonics);
    return list;
}
