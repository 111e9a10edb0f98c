// The driver. Most files take one pass, because an address that lies ahead becomes a relocation.
// A file is read again in two cases: it turns out to be for another tool than was assumed, or it
// uses a number before defining it, which the next pass then takes from this one.
//
//           beq  $t0, $t1, done     done is not known yet, so the word gets a relocation
//           li   $t0, SIZE          nor is SIZE, and its value decides how many words li needs
//     done: jr   $ra
//           SIZE = 100000
//
// Pass 1 takes SIZE for an address, and finds out at the last line that it was a number. Pass 2
// gets 100000 from pass 1 and makes two words of the li. Nothing that it looked up has changed, so
// it is the last. Then the beq, whose label is in its own section, has its distance filled in.
// Every other relocation is left for the linker.

#include "asm/pseudo.h"

#include <stdlib.h>

void note_evidence(Assembler *assembler, DialectName dialect) {
    if (!assembler->options->has_dialect &&
        dialect_of_both(assembler->evidence, dialect) != assembler->evidence) {
        assembler->evidence = dialect;
        assembler->is_stopped = true;
    }
}

// SPIM ignores `.set noreorder`, and MARS skips GNU's directives. A file with both is for neither.
void note_gnu_word(Assembler *assembler) {
    assembler->has_gnu_words = true;
    if (assembler->has_noreorder) {
        note_evidence(assembler, DIALECT_GNU);
    }
}

void note_noreorder(Assembler *assembler) {
    assembler->has_noreorder = true;
    if (assembler->has_gnu_words) {
        note_evidence(assembler, DIALECT_GNU);
    }
}

static void free_pass(Assembler *pass) {
    if (!pass) {
        return;
    }
    object_free(pass->object);
    diagnostics_free(&pass->diagnostics);
    arena_free(&pass->arena);
    array_free(&pass->tokens);
    buffer_free(&pass->scratch);
    map_free(&pass->replacement_names);
    map_free(&pass->macro_names);
    map_free(&pass->macro_names_in_any_case);
    array_free(&pass->replacements);
    array_free(&pass->macros);
    array_free(&pass->conditionals);
    array_free(&pass->section_stack);
    map_free(&pass->section_names);
    array_free(&pass->labels);
    map_free(&pass->symbol_names);
    array_free(&pass->symbols);
    map_free(&pass->numbered_labels);
    map_free(&pass->names_not_ahead);
    array_free(&pass->uses_not_ahead);
    map_free(&pass->open_sections);
    array_free(&pass->extension_uses);
    array_free(&pass->extended_form_uses);
    array_free(&pass->saved_modes);
    array_free(&pass->written);
    array_free(&pass->recorded_files);
    free(pass);
}

static bool has_delay_slots(const Assembler *assembler) {
    return assembler->syntax->has_delay_slots ||
           assembler->options->slots != SLOTS_AS_THE_FILE_NEEDS;
}

static unsigned first_conditions(const Assembler *assembler) {
    const AssemblyOptions *options = assembler->options;
    return rows_of_dialect(assembler->syntax->dialect) |
           (has_delay_slots(assembler) ? 0 : IF_NO_SLOTS) |
           (options->big_endian ? IF_BIG_ENDIAN : 0) |
           (options->compact_addresses ? IF_COMPACT : 0) |
           (assembler->syntax->refuses_extensions ? 0 : IF_EXTENDED) |
           (assembler->syntax->copies_expansions ? IF_COPIED : 0);
}

static Mnemonics *mnemonics_for(MnemonicIndexes *indexes, const Syntax *syntax) {
    bool is_gnu = syntax->dialect == DIALECT_GNU;
    Mnemonics **index = is_gnu ? &indexes->with_gnu : &indexes->without_gnu;
    if (!*index) {
        *index = is_gnu ? mnemonics_new() : mnemonics_without_gnu();
    }
    return *index;
}

void mnemonic_indexes_free(MnemonicIndexes *indexes) {
    mnemonics_free(indexes->without_gnu);
    mnemonics_free(indexes->with_gnu);
    *indexes = (MnemonicIndexes){0};
}

// `start` holds what every pass starts with.
static Assembler *run_pass(Assembler *start, Source *file) {
    Assembler *pass = allocate(sizeof *pass);
    *pass = *start;
    pass->syntax = pass->options->syntax ? pass->options->syntax : syntax_for(pass->evidence);
    if (pass->takes_plain_registers && pass->has_noreorder) {
        Syntax *syntax = arena_allocate(&pass->arena, sizeof *syntax);
        *syntax = *pass->syntax;
        syntax->has_delay_slots = true; // As QtMips has.
        pass->syntax = syntax;
    }
    pass->conditions = first_conditions(pass);
    pass->mnemonics = mnemonics_for(pass->indexes, pass->syntax);
    pass->object = object_new(file->name, OBJECT_RELOCATABLE);
    pass->section = pass->previous_section = section_named(pass, slice_of(".text"), SECTION_TEXT);
    if (pass->options->cross_reference) {
        cross_reference_free(pass->options->cross_reference);
    }
    read_file(pass, file);
    for (size_t i = 0; i < pass->options->further_file_count && !pass->is_stopped; i++) {
        enter_section(pass, section_named(pass, slice_of(".text"), SECTION_TEXT));
        read_file(pass, pass->options->further_files[i]);
    }
    if (!pass->is_stopped && pass->conditionals.count > 0) {
        report_error(&pass->diagnostics, array_last(&pass->conditionals)->position,
                     "this .if has no .endif");
    }
    check_extension_uses(pass);
    return pass;
}

// The next pass needs no more, and would otherwise double the memory used.
static void keep_only_symbols(Assembler *pass) {
    for (size_t i = 0; i < pass->object->sections.count; i++) {
        Section *section = &pass->object->sections.items[i];
        buffer_free(&section->bytes);
        array_free(&section->relocations);
        array_free(&section->lines);
    }
}

static Assembler *run_passes(Assembler *start, Source *file) {
    Assembler *previous = NULL;
    for (unsigned count = 1;; count++) {
        start->previous = previous;
        Assembler *pass = run_pass(start, file);
        bool has_overrun = pass->syntax->runs_despite_errors && pass->has_looked_ahead && !previous;
        bool is_settled = pass->is_past_limit || (look_ahead_was_right(pass) && !has_overrun);
        free_pass(previous);
        pass->previous = previous = NULL;
        if (pass->evidence != start->evidence) {
            start->evidence = pass->evidence;
            free_pass(pass);
        } else if (is_settled) {
            return pass;
        } else if (count >= MAX_PASSES) {
            report_error(&pass->diagnostics, (Position){.file = file->name},
                         "names that are used before they are defined have not settled on their "
                         "values within the limit of %d passes; define them earlier",
                         MAX_PASSES);
            return pass;
        } else {
            keep_only_symbols(pass);
            previous = pass;
        }
    }
}

// A file with errors may have been written for another assembler, which takes what was refused.
static Assembler *read_as_another_tool(Assembler *failed, Assembler *start, Source *file) {
    if (has_mostly_plain_registers(failed)) {
        start->takes_plain_registers = true;
        start->has_noreorder = failed->has_noreorder;
        free_pass(failed);
        return run_passes(start, file);
    }
    if (!failed->has_gnu_words || start->options->has_dialect || start->evidence == DIALECT_GNU) {
        return failed;
    }
    DialectName evidence = start->evidence;
    free_pass(failed);
    start->evidence = DIALECT_GNU;
    Assembler *pass = run_passes(start, file);
    if (pass->diagnostics.error_count == 0) {
        return pass;
    }
    free_pass(pass);
    start->evidence = evidence;
    return run_passes(start, file);
}

static DelaySlots slots_needed(const Assembler *assembler) {
    if (assembler->options->slots == SLOTS_EITHER) {
        return DELAY_SLOTS_EITHER;
    }
    if (has_delay_slots(assembler)) {
        return DELAY_SLOTS_ON;
    }
    return assembler->has_branches ? DELAY_SLOTS_OFF : DELAY_SLOTS_EITHER;
}

static Object *finish(Assembler *pass, Diagnostics *diagnostics) {
    const AssemblyOptions *options = pass->options;
    pass->object->needs.dialect = pass->syntax->dialect;
    pass->object->needs.delay_slots = slots_needed(pass);
    pass->object->needs.big_endian = options->big_endian;
    if (!pass->is_past_limit) {
        resolve_branches(pass);
        finish_symbols(pass);
    }
    record_bindings(pass);
    for (size_t i = 0; i < pass->written.count; i++) {
        options->on_instruction(options->context, &pass->written.items[i]);
    }
    diagnostics_append(diagnostics, &pass->diagnostics);
    // A file that was not read to its end would seem to lack the labels that come later.
    bool goes_on = options->goes_on_after_errors && !pass->is_stopped;
    bool is_tolerated = (pass->syntax->runs_despite_errors || goes_on) && !pass->is_past_limit;
    if (pass->diagnostics.error_count > 0 && !is_tolerated) {
        return NULL;
    }
    Object *object = pass->object;
    pass->object = NULL;
    return object;
}

// As mipsy's courses start a file.
static bool has_attribute_of_mipsy(const Source *file, const AssemblyOptions *options) {
    static const char ATTRIBUTE[] = "#![tabsize(";
    bool has_it = strstr(file->bytes, ATTRIBUTE) != NULL;
    for (size_t i = 0; i < options->further_file_count; i++) {
        has_it |= strstr(options->further_files[i]->bytes, ATTRIBUTE) != NULL;
    }
    return has_it;
}

static Object *assemble_text(Source *file, Sources *sources, const AssemblyOptions *options,
                             Diagnostics *diagnostics) {
    MnemonicIndexes own_indexes = {0};
    Assembler start = {
        .options = options,
        .indexes = options->indexes ? options->indexes : &own_indexes,
        .sources = sources,
        .modes = {.spare = REGISTER_AT},
        .evidence = options->has_dialect ? options->dialect : options->least_dialect,
        .expansion_budget = (MAX_EXPANSION_MIB << 20) + EXPANSION_PER_BYTE * (int64_t)file->length,
    };
    if (!options->has_dialect && has_attribute_of_mipsy(file, options)) {
        start.evidence = dialect_of_both(start.evidence, DIALECT_MIPSY);
    }
    // An editor shows the text that it has, and not the files that cpp read.
    start.has_gnu_words = starts_with_line_marker(file->bytes);
    start.has_line_markers = start.has_gnu_words && !options->cross_reference && !options->syntax;
    Assembler *pass = run_passes(&start, file);
    if (pass->diagnostics.error_count > 0 && !pass->is_past_limit) {
        pass = read_as_another_tool(pass, &start, file);
    }
    bool is_foreign = pass->diagnostics.error_count > 0 && !pass->syntax->runs_despite_errors &&
                      report_foreign_text(file, diagnostics);
    Object *object = is_foreign ? NULL : finish(pass, diagnostics);
    free_pass(pass);
    mnemonic_indexes_free(&own_indexes);
    return object;
}

Object *assemble(Source *file, Sources *sources, const AssemblyOptions *options,
                 Diagnostics *diagnostics) {
    if (!source_make_text(file)) {
        report_binary_file(file, diagnostics);
        return NULL;
    }
    Object *object = assemble_text(file, sources, options, diagnostics);
    Diagnostics *doubts = options->is_one_of_several ? NULL : diagnostics;
    if (object && !options->big_endian && were_compiled_big_endian(&object, 1, sources, doubts)) {
        AssemblyOptions again = *options;
        Diagnostics repeated = {0};
        again.big_endian = true;
        again.on_instruction = NULL;
        object_free(object);
        object = assemble_text(file, sources, &again, &repeated);
        diagnostics_free(&repeated);
    }
    return object;
}
