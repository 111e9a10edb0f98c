// Assembles a submission, once for all the tests that build it alike, and notes the instructions
// that it uses, for the tests that forbid or require some.

#include "grade/trial.h"

static void note_use(void *context, const WrittenInstruction *instruction) {
    Attempt *attempt = context;
    for (size_t i = 0; i < attempt->uses.count; i++) {
        const InstructionUse *use = &attempt->uses.items[i];
        if (use->is_pseudo == instruction->is_pseudo &&
            slice_is(instruction->mnemonic, use->mnemonic)) {
            return;
        }
    }
    InstructionUse use = {
        arena_copy(&attempt->arena, instruction->mnemonic.start, instruction->mnemonic.length),
        instruction->is_pseudo, instruction->position};
    use.position.file = arena_copy_text(&attempt->arena, use.position.file);
    array_push(&attempt->uses, use);
}

// Finds the instructions that were not written as such: in an expansion, a .word or an object.
static void note_encoded_uses(Attempt *attempt, const Object *object) {
    bool seen[OPERATION_COUNT] = {[OP_INVALID] = true};
    for (size_t i = 0; i < object->sections.count; i++) {
        const Section *section = &object->sections.items[i];
        for (uint32_t offset = 0; section_is_code(section) && offset + 4 <= section->bytes.length;
             offset += 4) {
            uint32_t word = section_word(object, section, offset);
            Operation operation = word ? operation_of(word) : OP_INVALID; // A nop is no shift.
            if (!seen[operation]) {
                seen[operation] = true;
                Position position = section_position(object, section, offset);
                if (!position.file) {
                    position.file = object->name;
                }
                WrittenInstruction instruction = {slice_of(INSTRUCTION_FORMS[operation].mnemonic),
                                                  .position = position};
                note_use(attempt, &instruction);
            }
        }
    }
}

static bool is_executable(const SourceList *files) {
    if (files->count != 1 || file_kind(files->items[0]) != FILE_ELF) {
        return false;
    }
    Diagnostics ignored = {0};
    Object *object = object_read(files->items[0], &ignored);
    bool is_linked = object && object->kind == OBJECT_EXECUTABLE;
    object_free(object);
    diagnostics_free(&ignored);
    return is_linked;
}

static bool needs_delay_slots(const ProgramParts *parts) {
    const Objects *lists[] = {&parts->objects, &parts->members, &parts->libraries};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t j = 0; j < lists[i]->count; j++) {
            if (lists[i]->items[j]->needs.delay_slots == DELAY_SLOTS_ON) {
                return true;
            }
        }
    }
    return false;
}

AssemblyOptions submission_options(const Build *build) {
    AssemblyOptions options = build->options;
    options.memory_limit = build->memory_limit;
    if (options.slots != SLOTS_AS_WRITTEN && needs_delay_slots(&build->files.plain)) {
        options.slots = SLOTS_FILLED;
    }
    return options;
}

void attempt_assemble(Attempt *attempt, const Build *build, const Submission *submission,
                      Notes *guesses) {
    *attempt = (Attempt){.build = build, .submission = submission};
    choose_files(attempt, guesses);
    attempt->is_executable = is_executable(&attempt->files);
    if (attempt->diagnostics.error_count || attempt->is_executable) {
        return;
    }
    BuildOptions options = {.assembly = submission_options(build)};
    options.assembly.on_instruction = note_use;
    options.assembly.context = attempt;
    program_assemble_or_join(&attempt->parts, &attempt->files, submission->sources, &options,
                             &attempt->diagnostics);
    attempt->has_delay_slots = needs_delay_slots(&attempt->parts);
    const Objects *lists[] = {&attempt->parts.objects, &attempt->parts.members,
                              &attempt->parts.libraries};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t j = 0; j < lists[i]->count; j++) {
            note_encoded_uses(attempt, lists[i]->items[j]);
        }
    }
}

void attempt_free(Attempt *attempt) {
    program_parts_free(&attempt->parts);
    array_free(&attempt->files);
    array_free(&attempt->uses);
    diagnostics_free(&attempt->diagnostics);
    arena_free(&attempt->arena);
}
