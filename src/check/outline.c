// Reads the user's code once, before it runs, to find its procedures and the few instructions that
// need a closer look. So the other instructions cost nothing more when they run.
//
//     main:  jal  twice       twice IS_CALLED, and has a way to return, so it IS_PROCEDURE
//            move $a0, $v0    RUNS_ON, because a procedure comes next        (fall_through.c)
//     twice: mult $a0, $a1    LOSES_RESULT, because no path leads to an mflo (lost_results.c)
//            jr   $ra
//
// None of this is a finding yet. Code that never runs is never blamed.

#include "check/checker.h"
#include "hilo/runtime.h"

#include <stdlib.h>

enum { MOST_TEXT = 16 << 20 };

static bool is_users_text(const Section *section) {
    return section->kind == SECTION_TEXT && !section->is_built_in && section->size > 0;
}

static void measure_text(const Object *image, Outline *outline) {
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        if (is_users_text(section) && outline->count == 0) {
            outline->start = section->address;
        }
        uint64_t size = (uint64_t)(section->address - outline->start) + section->size;
        if (is_users_text(section) && size <= MOST_TEXT && size / 4 >= outline->count) {
            outline->count = size / 4 + 1;
        }
    }
    outline->facts = allocate((outline->count + 1) * sizeof(CodeFacts));
}

static void set_hand_written(Outline *outline, uint32_t start, uint32_t size, bool is_so) {
    uint32_t first = (start - outline->start) / 4;
    for (uint32_t i = first; i < outline->count && i - first < size / 4; i++) {
        CodeFacts *facts = &outline->facts[i];
        facts->flags = (facts->flags & ~IS_HAND_WRITTEN) | (is_so ? IS_HAND_WRITTEN : 0);
    }
}

// A compiler gives each of its functions a type and a size.
static void read_symbol(Checker *checker, const Symbol *symbol) {
    uint32_t index = (symbol->value - checker->outline.start) / 4;
    if (index >= checker->outline.count || symbol->section < 0 || symbol->type == SYMBOL_INTERNAL ||
        strcmp(symbol->name, END_OF_TEXT_LABEL) == 0) {
        return;
    }
    CodeFacts *facts = &checker->outline.facts[index];
    facts->labels += facts->labels < UINT8_MAX;
    if (!checker->outline.main && strcmp(symbol->name, "main") == 0) {
        checker->outline.main = symbol->value;
    }
    if (symbol->type == SYMBOL_FUNCTION || symbol->value == checker->outline.main) {
        facts->flags |= IS_CALLED | IS_PROCEDURE;
    }
    if (symbol->type == SYMBOL_FUNCTION && checker->is_compiled) {
        set_hand_written(&checker->outline, symbol->value, symbol->size, false);
    }
}

static void read_jump(Checker *checker, uint32_t address) {
    Outline *outline = &checker->outline;
    Decoded jump = code_at(checker, address);
    if (!operation_has_delay_slot(jump.instruction.operation)) {
        return;
    }
    CodeFacts *target =
        has_fixed_target(&jump) ? facts_at(outline, jump.instruction.immediate) : NULL;
    if (is_link(&jump)) {
        array_push(&outline->calls, address);
    }
    if (target) {
        target->flags |= is_link(&jump) ? IS_CALLED : IS_TARGET;
        target->last = address;
        if (!target->first) {
            target->first = address;
        }
    }
}

// jal is also used as a goto, to code that never returns. And a procedure may begin with a few
// lines of its own before the label that it calls recursively. Neither label starts a procedure.
static void find_procedures(Checker *checker) {
    Outline *outline = &checker->outline;
    uint32_t end = outline->start + 4 * outline->count;
    for (uint32_t i = 0, latest = outline->start; i < outline->count; i++) {
        outline->facts[i].procedure = latest;
        if (outline->facts[i].flags & IS_CALLED) {
            latest = outline->start + 4 * i;
        }
    }
    for (uint32_t address = end - 4; facts_at(outline, address); address -= 4) {
        CodeFacts *facts = facts_at(outline, address);
        if (!(facts->flags & IS_CALLED)) {
            continue;
        }
        bool is_called_from_outside = facts->first < address || facts->last >= end;
        if (!(facts->flags & IS_PROCEDURE) && is_called_from_outside &&
            may_return(checker, address)) {
            facts->flags |= IS_PROCEDURE;
        }
        end = address;
    }
}

void suspect(Checker *checker, uint32_t address, unsigned flag) {
    Operation operation = code_at(checker, address).instruction.operation;
    facts_at(&checker->outline, address)->flags |= flag;
    checker->outline.has_suspects |= operation != OP_SYSCALL && operation != OP_J;
}

static void for_hand_written(Checker *checker, void (*read)(Checker *checker, uint32_t address)) {
    const Outline *outline = &checker->outline;
    for (uint32_t i = 0; i < outline->count; i++) {
        if (outline->facts[i].flags & IS_HAND_WRITTEN) {
            read(checker, outline->start + 4 * i);
        }
    }
}

static void look_for_suspects(Checker *checker, uint32_t address) {
    Decoded decoded = code_at(checker, address);
    if (is_wanted(checker, FINDING_FALL_THROUGH)) {
        look_for_fall_through(checker, &decoded);
    }
    if (is_wanted(checker, FINDING_LOST_RESULT) && loses_result(checker, &decoded)) {
        suspect(checker, address, LOSES_RESULT);
    }
}

// Code that runs on into main is the program's beginning, and that may be a procedure.
static void look_for_early_start(Checker *checker) {
    uint32_t pc = checker->machine->processor.pc;
    uint32_t above_main = checker->outline.main - 4;
    const CodeFacts *start = facts_at(&checker->outline, pc);
    if (flags_at(&checker->outline, above_main) & RUNS_ON && start && start->flags & IS_PROCEDURE &&
        start->first && pc <= above_main) {
        suspect(checker, pc, STARTS_EARLY);
    }
}

static void read_code(Checker *checker) {
    for_hand_written(checker, read_jump);
    find_procedures(checker);
    for_hand_written(checker, look_for_suspects);
}

// ---- Reading the same code only once ----

struct LatestOutline {
    Buffer inputs;
    Outline outline;
};

// All that read_code goes by: the code, what the labels have said of it, and the options.
static void list_inputs(const Checker *checker, Buffer *inputs) {
    const Outline *outline = &checker->outline;
    const uint64_t numbers[] = {outline->start,
                                outline->count,
                                outline->main,
                                checker->wanted,
                                checker->options.results,
                                checker->machine->delay_slots,
                                checker->machine->big_endian};
    buffer_append(inputs, numbers, sizeof numbers);
    for (uint32_t i = 0; i < outline->count; i++) {
        buffer_append_byte(inputs, outline->facts[i].flags);
        buffer_append_byte(inputs, outline->facts[i].labels);
    }
    for (size_t i = 0; i < checker->image->sections.count; i++) {
        const Section *section = &checker->image->sections.items[i];
        const uint64_t place[] = {section->address, section->size, section->bytes.length,
                                  section->is_built_in};
        if (section_is_code(section)) {
            buffer_append(inputs, place, sizeof place);
            buffer_append(inputs, section->bytes.bytes, section->bytes.length);
        }
    }
}

static void copy_outline(Outline *copy, const Outline *outline) {
    outline_free(copy);
    *copy = *outline;
    size_t size = (outline->count + 1) * sizeof(CodeFacts);
    copy->facts = memcpy(reallocate(NULL, size), outline->facts, size);
    copy->calls = (Addresses){0};
    for (size_t i = 0; i < outline->calls.count; i++) {
        array_push(&copy->calls, outline->calls.items[i]);
    }
}

// A suite loads the same code for each of its tests, and for each of their random inputs.
static void read_or_recall_code(Checker *checker, LatestOutline *latest) {
    Buffer inputs = {0};
    list_inputs(checker, &inputs);
    if (inputs.length == latest->inputs.length &&
        memcmp(inputs.bytes, latest->inputs.bytes, inputs.length) == 0) {
        copy_outline(&checker->outline, &latest->outline);
    } else {
        read_code(checker);
        copy_outline(&latest->outline, &checker->outline);
    }
    buffer_free(&latest->inputs);
    latest->inputs = inputs;
}

LatestOutline *latest_outline_new(void) {
    return allocate(sizeof(LatestOutline));
}

void latest_outline_free(LatestOutline *latest) {
    if (latest) {
        buffer_free(&latest->inputs);
        outline_free(&latest->outline);
        free(latest);
    }
}

// ---- The whole outline ----

void make_outline(Checker *checker, LatestOutline *latest) {
    const Object *image = checker->image;
    Outline *outline = &checker->outline;
    measure_text(image, outline);
    if (process_has_own_runtime(checker->process)) {
        return;
    }
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        uint32_t end = section->address + section->size;
        if (is_users_text(section)) {
            set_hand_written(outline, section->address, section->size, true);
        }
        uint32_t index = (end - outline->start) / 4;
        if (is_users_text(section) && index < outline->count &&
            machine_peek_word(checker->machine, end) == END_OF_TEXT_WORD) {
            outline->facts[index].flags |= IS_END_OF_TEXT;
        }
    }
    for (size_t i = 0; i < image->symbols.count; i++) {
        read_symbol(checker, &image->symbols.items[i]);
    }
    // On a board, what lies beside the code may run too.
    if (latest && !image->board) {
        read_or_recall_code(checker, latest);
    } else {
        read_code(checker);
    }
    look_for_early_start(checker);
}

void outline_free(Outline *outline) {
    free(outline->facts);
    array_free(&outline->calls);
}
