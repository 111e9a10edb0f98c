// Holds a submission's source to a test's `forbid` and `require`.

#include "grade/trial.h"

#include <strings.h>

static bool is_among(const Words *mnemonics, const char *mnemonic) {
    for (size_t i = 0; i < mnemonics->count; i++) {
        if (strcasecmp(mnemonics->items[i], mnemonic) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_reported(const Diagnostics *breaches, Position position) {
    for (size_t i = 0; i < breaches->list.count; i++) {
        Position earlier = breaches->list.items[i].position;
        if (earlier.line == position.line && strcmp(earlier.file, position.file) == 0) {
            return true;
        }
    }
    return false;
}

static void find_forbidden(const Attempt *attempt, const Rules *rules, Diagnostics *breaches) {
    for (size_t i = 0; rules->forbidden.count && i < attempt->uses.count; i++) {
        const InstructionUse *use = &attempt->uses.items[i];
        if (is_reported(breaches, use->position)) {
            continue;
        }
        if (is_among(&rules->forbidden, use->mnemonic)) {
            report_error(breaches, use->position,
                         use->position.column
                             ? "%s is forbidden in this exercise"
                             : "this line is assembled as %s, which is forbidden in this exercise",
                         use->mnemonic);
        } else if (use->is_pseudo && rules->forbids_pseudoinstructions) {
            report_error(breaches, use->position,
                         "this %s is a pseudoinstruction, and those are forbidden in this exercise",
                         use->mnemonic);
        }
    }
}

static bool lists(const uint8_t *registers, Register number) {
    return strchr((const char *)registers, (int)number) != NULL;
}

// By the words, so that $16, a macro and an .eqv are all found.
static Position first_use_of(const Objects *objects, Register number) {
    for (size_t i = 0; i < objects->count; i++) {
        const Object *object = objects->items[i];
        for (size_t j = 0; j < object->sections.count; j++) {
            const Section *section = &object->sections.items[j];
            for (uint32_t offset = 0;
                 section_is_code(section) && offset + 4 <= section->bytes.length; offset += 4) {
                uint32_t word = section_word(object, section, offset);
                Operation operation = operation_of(word);
                RegisterUse use =
                    operation ? instruction_registers(operation, word) : (RegisterUse){0};
                if (lists(use.reads, number) || lists(use.writes, number)) {
                    Position position = section_position(object, section, offset);
                    return position.file ? position : (Position){.file = object->name};
                }
            }
        }
    }
    return (Position){0};
}

static void find_forbidden_registers(const Attempt *attempt, const Rules *rules,
                                     Diagnostics *breaches) {
    for (size_t i = 0; i < rules->forbidden_registers.count; i++) {
        Register number = rules->forbidden_registers.items[i];
        Position position = first_use_of(&attempt->parts.objects, number);
        if (position.file) {
            report_error(breaches, position,
                         "this line uses %s, which is forbidden in this exercise",
                         register_name(number));
        }
    }
}

static void find_missing(const Attempt *attempt, const Words *choices, Diagnostics *breaches) {
    for (size_t i = 0; i < attempt->uses.count; i++) {
        if (is_among(choices, attempt->uses.items[i].mnemonic)) {
            return;
        }
    }
    Buffer names = {0};
    for (size_t i = 0; i < choices->count; i++) {
        buffer_format(&names, "%s%s", i ? " or " : "", choices->items[i]);
    }
    report_error(breaches, (Position){0}, "this exercise requires %s, and the program has none",
                 buffer_text(&names));
    buffer_free(&names);
}

bool attempt_keeps_rules(const Attempt *attempt, const Rules *rules, Buffer *problem) {
    Diagnostics breaches = {0};
    find_forbidden(attempt, rules, &breaches);
    find_forbidden_registers(attempt, rules, &breaches);
    for (size_t i = 0; !attempt->is_executable && i < rules->required.count; i++) {
        find_missing(attempt, &rules->required.items[i], &breaches);
    }
    diagnostics_format(problem, &breaches, attempt->submission->sources, false);
    bool keeps_them = breaches.error_count == 0;
    diagnostics_free(&breaches);
    return keeps_them;
}
