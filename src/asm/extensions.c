// mipsy and QtMips give a meaning to words that other programs use as their own names: `end` is an
// instruction in one, and `a0` a register in the other. This file decides which is meant, so that a
// program's own names keep their meaning and a slip still gets its error.
//
//     li  $t0, 5                li    t0, 5
//     add $a0, t0, $t0          addiu a0, t0, 1
//
// On the left, a dollar sign was forgotten. On the right, the first pass fails in the same way, but
// finds that nearly no register has the sign. So the file is read again, as QtMips would read it.

#include "asm/pseudo.h"

// ---- Registers ----

Register register_without_dollar(Slice name) {
    char text[MAX_KEYWORD] = "$";
    if (name.length == 0 || name.length >= sizeof text || !strchr("tsavfkgrz", name.start[0])) {
        return REGISTER_NONE;
    }
    memcpy(text + 1, name.start, name.length);
    Register number = register_parse((Slice){text, name.length + 1});
    return number < REGISTER_HI ? number : REGISTER_NONE;
}

Register register_loosely_named(Slice name) {
    char lower[MAX_KEYWORD];
    return name.start[0] == '$' ? register_parse(lower_case(name, lower))
                                : register_without_dollar(name);
}

Register register_spelt_otherwise(Assembler *assembler, const Token *name) {
    bool has_dollar = name->text.start[0] == '$';
    Register number = register_loosely_named(name->text);
    if (number == REGISTER_NONE || assembler->syntax->refuses_extensions ||
        is_defined_here(assembler, name->text)) {
        return REGISTER_NONE;
    }
    assembler->plain_register_count += !has_dollar;
    return has_dollar || assembler->takes_plain_registers ? number : REGISTER_NONE;
}

bool has_mostly_plain_registers(const Assembler *assembler) {
    return assembler->plain_register_count > 3 * assembler->dollar_register_count;
}

// ---- Mnemonics ----

static const ExtensionUse *first_use_of(const Assembler *assembler, Slice name) {
    for (size_t i = 0; i < assembler->extension_uses.count; i++) {
        if (slices_equal(assembler->extension_uses.items[i].mnemonic->name, name)) {
            return &assembler->extension_uses.items[i];
        }
    }
    return NULL;
}

// Among data, the word is a value in a list or a label that lacks its colon.
bool uses_extension(Assembler *assembler, const Mnemonic *mnemonic) {
    bool is_among_data = !section_is_code(current_section(assembler)) && assembler->list;
    if (assembler->syntax->refuses_extensions || is_among_data || lacks_colon(assembler)) {
        return false;
    }
    if (!first_use_of(assembler, mnemonic->name)) {
        array_push(&assembler->extension_uses,
                   (ExtensionUse){mnemonic, NULL, position_at(assembler, assembler->first_word)});
    }
    return true;
}

void check_macro_against_extensions(Assembler *assembler, Slice name) {
    const ExtensionUse *use = first_use_of(assembler, name);
    if (use) {
        report_error(&assembler->diagnostics, use->position,
                     "the macro %s is used above its definition", shown(assembler, name));
        report_note_at(&assembler->diagnostics, position_at(assembler, assembler->first_word),
                       "move this definition above that line");
    }
}

static bool is_missing_label(const Assembler *assembler, Slice name) {
    uint32_t index = 0;
    return map_find(&assembler->symbol_names, name, &index) &&
           symbol_at(assembler, index)->section == SYMBOL_UNDEFINED &&
           symbol_at(assembler, index)->binding == BINDING_LOCAL;
}

// `end` alone on a line is a label that lacks its colon if something jumps to it. And if no frame
// was ever begun, it can only wreck the stack.
static void check_frame_words(Assembler *assembler) {
    bool has_frames = first_use_of(assembler, slice_of("begin")) != NULL;
    for (size_t i = 0; i < assembler->extension_uses.count; i++) {
        const ExtensionUse *use = &assembler->extension_uses.items[i];
        Slice name = use->mnemonic->name;
        if (place_among(name, "begin|end|trap") >= 0 && is_missing_label(assembler, name)) {
            report_error(&assembler->diagnostics, use->position,
                         "%s is used as a label, but here it is an instruction",
                         shown(assembler, name));
        } else if (slice_is(name, "end") && !has_frames && !assembler->uses_frame_pointer) {
            report_error(&assembler->diagnostics, use->position, "this end has no begin");
        } else {
            continue;
        }
        report_note(&assembler->diagnostics,
                    "a label ends with a colon, as in %s:", shown(assembler, name));
    }
}

// ---- Operands ----

void note_extended_form(Assembler *assembler, const Mnemonic *mnemonic, const PseudoForm *form) {
    for (size_t i = 0; i < assembler->extended_form_uses.count; i++) {
        if (assembler->extended_form_uses.items[i].form == form) {
            return;
        }
    }
    array_push(&assembler->extended_form_uses,
               (ExtensionUse){mnemonic, form, position_at(assembler, assembler->first_word)});
}

// `add $t0, $t1` is right in mipsy, but anywhere else an operand has probably been left out.
static void warn_of_extended_forms(Assembler *assembler) {
    for (size_t i = 0; i < assembler->extended_form_uses.count; i++) {
        const ExtensionUse *use = &assembler->extended_form_uses.items[i];
        Buffer expansion = {0};
        write_expansion(&expansion, use->form);
        report_warning(&assembler->diagnostics, use->position,
                       "SPIM and MARS do not take \"%s %s\"; hilo reads it as \"%s\"",
                       shown(assembler, use->mnemonic->name), use->form->row->operands,
                       buffer_text(&expansion));
        note_forms(assembler, use->mnemonic);
        buffer_free(&expansion);
    }
}

void check_extension_uses(Assembler *assembler) {
    if (assembler->is_stopped) {
        return;
    }
    if (assembler->diagnostics.error_count == 0) {
        check_frame_words(assembler);
    }
    bool is_for_another_tool = assembler->extension_uses.count > 0 || assembler->has_gnu_words ||
                               assembler->syntax->has_named_sections ||
                               assembler->syntax->dialect == DIALECT_MIPSY;
    if (!is_for_another_tool) {
        warn_of_extended_forms(assembler);
    }
}
