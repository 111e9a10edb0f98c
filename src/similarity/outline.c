// Cuts a submission into phrases: every PHRASE_LENGTH instructions in a row, within a procedure.
//
// A phrase does not keep the names of its registers. It keeps where else each one appears in the
// phrase. So the first two of these begin the same phrase, and the third begins another:
//
//     lw  $t0, 0($a0)        lw  $s3, 0($t9)        lw  $t0, 0($a0)
//     add $v0, $v0, $t0      add $t1, $s3, $t1      add $v0, $v0, $a0

#include "hilo/isa.h"
#include "similarity/comparison.h"

// Two bits for each statement up to `last`: whether the register is its result, or an operand.
static uint32_t role_of(uint8_t number, const Statement *first, const Statement *last) {
    if (number == REGISTER_ZERO || number == REGISTER_SP || number == REGISTER_RA) {
        return ~(uint32_t)number; // These cannot be renamed.
    }
    uint32_t role = 0;
    for (const Statement *statement = first; statement <= last; statement++) {
        role <<= 2;
        bool has_result = !statement->commutes || statement->register_count > 2;
        for (size_t i = 0; i < statement->register_count; i++) {
            if (statement->registers[i] == number) {
                role |= i == 0 && has_result ? 1 : 2;
            }
        }
    }
    return role;
}

static uint32_t hash_phrase(const Statement *first, size_t length) {
    uint32_t hash = 0;
    for (const Statement *statement = first; statement < first + length; statement++) {
        hash = mix_hash(hash, statement->shape);
        uint32_t either_order = 0;
        for (size_t i = 0; i < statement->register_count; i++) {
            uint32_t role = role_of(statement->registers[i], first, statement);
            if (statement->commutes && i + 2 >= statement->register_count) {
                either_order += mix_hash(0, role);
            } else {
                hash = mix_hash(hash, role);
            }
        }
        hash = mix_hash(hash, either_order);
    }
    return hash;
}

// A run that is shorter than a phrase is one phrase, or it could never match.
static Step step_at(const Statements *statements, size_t index) {
    const Statement *first = &statements->items[index];
    size_t length = 1;
    while (length < PHRASE_LENGTH && index + length < statements->count &&
           !first[length].starts_run) {
        length++;
    }
    Step step = {.line = first->line, .file = first->file};
    if (length == PHRASE_LENGTH || first->starts_run) {
        step.phrase = hash_phrase(first, length);
        step.length = length;
    }
    return step;
}

// ---- Code that was given ----

// A starter may give only two lines between its gaps. That is too few to know them by their
// shapes, so their registers must be the same too.
static uint32_t hash_exact_pair(const Statement *first) {
    uint32_t hash = 1;
    for (const Statement *statement = first; statement < first + 2; statement++) {
        hash = mix_hash(hash, statement->shape);
        for (size_t i = 0; i < statement->register_count; i++) {
            hash = mix_hash(hash, statement->registers[i]);
        }
    }
    return hash;
}

static bool was_given(const GivenCode *given, uint32_t hash) {
    return map_name(&given->phrases, (Slice){(const char *)&hash, sizeof hash}) != NULL;
}

static void add_given(GivenCode *given, uint32_t hash) {
    map_set(&given->phrases, (Slice){arena_copy(&given->arena, &hash, sizeof hash), sizeof hash},
            0);
}

void given_code_add(GivenCode *given, Source *file) {
    Statements statements = read_statements(&(SourceList){&file, 1, 1});
    for (size_t i = 0; i < statements.count; i++) {
        Step step = step_at(&statements, i);
        if (step.length > 0) {
            add_given(given, step.phrase);
        }
        if (i + 1 < statements.count) {
            add_given(given, hash_exact_pair(&statements.items[i]));
        }
    }
    array_free(&statements);
}

void given_code_free(GivenCode *given) {
    map_free(&given->phrases);
    arena_free(&given->arena);
}

static void find_given_steps(Step *steps, const Statements *statements, const GivenCode *given) {
    for (size_t i = 0; i < statements->count; i++) {
        size_t length = 0;
        if (steps[i].length > 0 && was_given(given, steps[i].phrase)) {
            length = steps[i].length;
        } else if (i + 1 < statements->count &&
                   was_given(given, hash_exact_pair(&statements->items[i]))) {
            length = 2;
        }
        for (size_t j = 0; j < length; j++) {
            steps[i + j].is_given = true;
        }
    }
}

// ---- Outlines ----

void outline_make(Buffer *out, const SourceList *files, const GivenCode *given) {
    Statements statements = read_statements(files);
    Array(Step) steps = {0};
    array_reserve(&steps, statements.count);
    for (size_t i = 0; i < statements.count; i++) {
        array_push(&steps, step_at(&statements, i));
    }
    find_given_steps(steps.items, &statements, given);
    OutlineHeader header = {steps.count, files->count};
    buffer_append(out, &header, sizeof header);
    buffer_append(out, steps.items, steps.count * sizeof(Step));
    for (size_t i = 0; i < files->count; i++) {
        buffer_append(out, files->items[i]->name, strlen(files->items[i]->name) + 1);
    }
    array_free(&steps);
    array_free(&statements);
}
