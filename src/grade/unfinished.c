// Links a submission that uses labels which it does not define, so that its finished parts can run.
//
// Each instruction that uses such a label becomes a `break`. That would stop `beqz $a0, todo` even
// when it is not taken, so a label that branches use is defined instead, at a `break` of its own.

#include "grade/labels.h"
#include "hilo/runtime.h"

static bool is_branched_to(const TestLink *link, const char *name) {
    for (size_t i = 0; i < link->views.count; i++) {
        const Object *object = link->views.items[i].object;
        for (size_t j = 0; j < object->sections.count; j++) {
            const Section *section = &object->sections.items[j];
            for (size_t k = 0; k < section->relocations.count; k++) {
                const Relocation *use = &section->relocations.items[k];
                const Symbol *symbol = &object->symbols.items[use->symbol];
                if (use->type == RELOCATION_BRANCH && symbol->section == SYMBOL_UNDEFINED &&
                    strcmp(symbol->name, name) == 0) {
                    return true;
                }
            }
        }
    }
    return false;
}

static Object *make_dead_ends(const TestLink *link, const Names *undefined, bool big_endian) {
    Object *object = object_new("<undefined labels>", OBJECT_RELOCATABLE);
    object->needs.big_endian = big_endian;
    uint32_t text = object_add_section(object, slice_of(".text"), SECTION_TEXT);
    Section *section = &object->sections.items[text];
    // The first word stops a program that runs past its end, as the linker's own would have.
    write_number(buffer_extend(&section->bytes, 4), 4, big_endian, END_OF_TEXT_WORD);
    for (size_t i = 0; i < undefined->count; i++) {
        if (is_branched_to(link, undefined->items[i])) {
            uint32_t index = object_add_symbol(object, slice_of(undefined->items[i]));
            Symbol *symbol = &object->symbols.items[index];
            symbol->section = (int32_t)text;
            symbol->value = section->bytes.length;
            symbol->binding = BINDING_GLOBAL;
            write_number(buffer_extend(&section->bytes, 4), 4, big_endian,
                         UNDEFINED_REFERENCE_WORD);
        }
    }
    section->size = section->bytes.length;
    return object;
}

static Object *link_without(TestLink *link, BuildOptions options, Names *undefined) {
    Diagnostics diagnostics = {0};
    options.link.undefined = undefined;
    Object *image = program_link(&link->parts, &options, &diagnostics);
    diagnostics_free(&diagnostics);
    return image;
}

Object *link_unfinished(TestLink *link, BuildOptions options, Trial *trial) {
    Names names = {0};
    Object *first = link_without(link, options, &names);
    Object *image = NULL;
    if (first && names.count > 0 && names.count <= MAX_DIAGNOSTICS) {
        Object *dead_ends = make_dead_ends(link, &names, first->needs.big_endian);
        Names rest = {0};
        array_push(&link->made, dead_ends);
        array_push(&link->parts.objects, dead_ends);
        image = link_without(link, options, &rest);
        array_free(&rest);
    }
    for (size_t i = 0; image && i < names.count; i++) {
        array_push(&trial->undefined, arena_copy_text(&image->arena, names.items[i]));
    }
    array_free(&names);
    object_free(first);
    return image;
}

// ---- Reaching one ----

static bool has_whole_word(Slice text, const char *word) {
    for (const char *found; (found = slice_find(text, word));) {
        const char *end = found + strlen(word);
        bool starts = found == text.start || strchr(" \t,(:+", found[-1]);
        if (starts && (end == text.start + text.length || strchr(" \t,()+-#\r", *end))) {
            return true;
        }
        text = (Slice){found + 1, text.start + text.length - found - 1};
    }
    return false;
}

// The label of a dead end, or the one on the line that faulted; or NULL.
static const char *name_reached(const Trial *trial, uint32_t pc, Position position) {
    const Symbol *symbol = image_symbol_at(trial->image, pc);
    Slice line = sources_line(trial->sources, position.file, position.line);
    for (size_t i = 0; i < trial->undefined.count; i++) {
        const char *name = trial->undefined.items[i];
        if ((symbol && strcmp(symbol->name, name) == 0) || has_whole_word(line, name)) {
            return name;
        }
    }
    return NULL;
}

bool report_undefined_label(const Trial *trial, Diagnostics *ending) {
    const Machine *machine = trial->process->machine;
    uint32_t pc = machine->processor.pc;
    if (!trial->undefined.count || trial->process->state.status != PROCESS_FAULTED || pc % 4 ||
        machine_peek_word(machine, pc) != UNDEFINED_REFERENCE_WORD) {
        return false;
    }
    Position position = image_position(trial->image, pc);
    const char *name = name_reached(trial, pc, position);
    for (size_t i = 0; name && i < trial->unlinked.list.count; i++) {
        const Diagnostic *error = &trial->unlinked.list.items[i];
        if (error->severity == SEVERITY_ERROR && has_whole_word(slice_of(error->message), name)) {
            report_error(ending, position.file ? position : error->position, "%s", error->message);
            for (size_t j = 0; j < error->notes.count; j++) {
                report_note_at(ending, error->notes.items[j].position, "%s",
                               error->notes.items[j].text);
            }
            return true;
        }
    }
    report_error(ending, position, "this line uses a label that is undefined");
    return true;
}
