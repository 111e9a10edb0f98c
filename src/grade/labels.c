// One rule for names: a test's stubs win over everything, and the teacher's global labels and entry
// point win over a submission's.
//
//     lib.s, the teacher's          mine.s, as written          mine.s, as linked
//           .globl get              sum:  jal get               sum:  jal get   (now lib.s's)
//     get:  lw  $v0, n                    ...                         ...
//           jr  $ra                 get:  jr $ra                get.replaced: jr $ra
//
// A relocation names its symbol by an index. So making the symbol `get` undefined in the view of
// mine.s sends every use of it to lib.s, and no instruction is changed. Students rarely write
// .globl, so afterwards each of their labels that the teacher's code uses, such as `sum`, is made
// global.

#include "grade/labels.h"

typedef struct {
    TestLink *link;
    Map winners;  // The Owner of each name that replaces others' labels.
    Map members;  // For each name in the suite's `archive`, the index of its view.
    Map wanted;   // What the teacher's or the test's code uses and does not define.
    Map reserved; // Those of them that the suite itself supplies.
    bool teacher_has_entry;
} Labels;

const char *describe_definition(TestLink *link, const Object *object, const Symbol *symbol) {
    Position position = symbol_position(object, symbol);
    if (!position.file || !position.line) {
        return object->name;
    }
    return arena_format(&link->arena, "%s:%u", position.file, position.line);
}

static bool is_definition(const Symbol *symbol) {
    return symbol->section >= 0 ||
           (symbol->section == SYMBOL_ABSOLUTE && symbol_is_exported(symbol));
}

static bool is_code_label(const Object *object, const Symbol *symbol) {
    return symbol->section >= 0 && section_is_code(&object->sections.items[symbol->section]);
}

// ---- The names that win ----

static void add_winners(Labels *labels, const Object *object) {
    for (size_t i = 0; i < object->symbols.count; i++) {
        const Symbol *symbol = &object->symbols.items[i];
        if (is_definition(symbol) && symbol_is_exported(symbol) &&
            !has_name(&labels->winners, symbol->name)) {
            map_set(&labels->winners, slice_of(symbol->name), OWNER_TEACHER);
        }
    }
}

// Makes the teacher's label of that name global. Returns whether there is one.
static bool export_teachers(const TestLink *link, const char *name) {
    Symbol *found = NULL;
    for (size_t i = 0; i < link->views.count; i++) {
        const View *view = &link->views.items[i];
        const Symbol *symbol = view->owner == OWNER_TEACHER && !view->is_member
                                   ? object_find_symbol(view->object, slice_of(name))
                                   : NULL;
        if (symbol && is_code_label(view->object, symbol) &&
            (!found || symbol_is_exported(symbol))) {
            found = (Symbol *)symbol;
        }
    }
    if (found) {
        found->binding = BINDING_GLOBAL;
    }
    return found != NULL;
}

static void find_teachers_entry(Labels *labels) {
    TestLink *link = labels->link;
    bool has_start = export_teachers(link, "__start");
    labels->teacher_has_entry = export_teachers(link, "main") || has_start;
    if (link->plan->call) {
        return;
    }
    if (link->entry) {
        export_teachers(link, link->entry);
    } else if (!labels->teacher_has_entry && export_teachers(link, "_start")) {
        link->entry = "_start";
    }
}

static void find_winners(Labels *labels) {
    const TestLink *link = labels->link;
    for (size_t i = 0; i < link->plan->stubs.count; i++) {
        map_set(&labels->winners, slice_of(link->plan->stubs.items[i]), OWNER_TEST);
    }
    for (size_t i = 0; i < link->views.count; i++) {
        const View *view = &link->views.items[i];
        if (view->owner == OWNER_TEACHER) {
            add_winners(labels, view->object);
        }
        for (size_t j = 0; view->owner == OWNER_TEACHER_ARCHIVE && j < view->object->symbols.count;
             j++) {
            if (symbol_is_exported(&view->object->symbols.items[j])) {
                map_set(&labels->members, slice_of(view->object->symbols.items[j].name), i);
            }
        }
    }
    const ProgramParts *files = &link->plan->build->files.plain;
    for (size_t i = 0; i < files->handlers.count; i++) {
        add_winners(labels, files->handlers.items[i]);
    }
    for (size_t i = 0; i < files->libraries.count; i++) {
        add_winners(labels, files->libraries.items[i]);
    }
}

// What the teacher's code takes from the suite's `archive`, `library` or `data` is never the
// submission's to supply.
static void add_wanted(Labels *labels, const Object *object) {
    const Plan *plan = labels->link->plan;
    for (size_t i = 0; i < object->symbols.count; i++) {
        const char *name = object->symbols.items[i].name;
        if (object->symbols.items[i].section != SYMBOL_UNDEFINED ||
            has_name(&labels->wanted, name)) {
            continue;
        }
        map_set(&labels->wanted, slice_of(name), 0);
        uint32_t member = 0;
        bool is_member = map_find(&labels->members, slice_of(name), &member);
        if (is_member || fixture_defines(plan, name) || has_word(&plan->library, name)) {
            map_set(&labels->reserved, slice_of(name), 0);
        }
        if (is_member) {
            add_wanted(labels, labels->link->views.items[member].object);
        }
    }
}

// ---- Labels that lose ----

static bool is_unconditional(Instruction instruction) {
    switch (instruction.operation) {
    case OP_BEQ:
        return instruction.rs == instruction.rt;
    case OP_BGEZ:
        return instruction.rs == REGISTER_ZERO;
    default:
        return instruction.operation == OP_J || instruction.operation == OP_JR;
    }
}

// A syscall above it is most likely an exit, and a nop a delay slot.
static bool is_reached_from_above(const Object *object, const Symbol *symbol) {
    const Section *section = &object->sections.items[symbol->section];
    uint32_t slot = object->needs.delay_slots == DELAY_SLOTS_ON ? 4 : 0;
    if (symbol->value < 4 + slot || symbol->value > section->bytes.length) {
        return false;
    }
    uint32_t word = section_word(object, section, symbol->value - 4 - slot);
    Instruction above = instruction_decode(word, 0);
    return word != 0 && above.operation != OP_SYSCALL && !is_unconditional(above);
}

// The `exit` of `beq $t0, $zero, exit` is a place inside a procedure, not a stand-in for the
// teacher's `exit`. Such a label is never called, and is reached by a test or from the line above.
static bool is_inner_label(const Object *object, uint32_t index) {
    const Symbol *symbol = &object->symbols.items[index];
    if (!is_code_label(object, symbol) || symbol_is_exported(symbol)) {
        return false;
    }
    bool is_tested = false;
    for (size_t i = 0; i < object->sections.count; i++) {
        const Section *section = &object->sections.items[i];
        for (size_t j = 0; section_is_code(section) && j < section->relocations.count; j++) {
            const Relocation *use = &section->relocations.items[j];
            if (use->symbol != index) {
                continue;
            }
            Instruction user = instruction_decode(section_word(object, section, use->offset), 0);
            bool is_branch = use->type == RELOCATION_BRANCH && user.operation != OP_BGEZAL &&
                             user.operation != OP_BLTZAL;
            if (!is_branch && user.operation != OP_J) {
                return false;
            }
            is_tested |= !is_unconditional(user);
        }
    }
    return is_tested || is_reached_from_above(object, symbol);
}

// Its own file still uses the label, but nothing can find it by name.
static void hide_label(TestLink *link, Symbol *symbol) {
    symbol->binding = BINDING_LOCAL;
    symbol->name = arena_format(&link->arena, "%s.submitted", symbol->name);
}

// Every use of the label goes to the winner.
static void replace_label(TestLink *link, Object *object, uint32_t index) {
    Symbol old = object->symbols.items[index];
    object->symbols.items[index] =
        (Symbol){.name = old.name, .section = SYMBOL_UNDEFINED, .binding = BINDING_GLOBAL};
    if (old.section >= 0 && old.value < object->sections.items[old.section].size) {
        old.name = arena_format(&link->arena, "%s" REPLACED_SUFFIX, old.name);
        old.binding = BINDING_LOCAL;
        array_push(&object->symbols, old);
    }
}

static void yield_to_teacher(TestLink *link, Object *object, uint32_t index) {
    Symbol *symbol = &object->symbols.items[index];
    const char *place = describe_definition(link, object, symbol);
    if (is_inner_label(object, index)) {
        add_note(&link->feedback->clashes,
                 "the teacher has a label %s too; only your own branches go to the one at %s",
                 symbol->name, place);
        hide_label(link, symbol);
        return;
    }
    add_note(&link->feedback->clashes, "the teacher's %s is used in place of the one at %s",
             symbol->name, place);
    replace_label(link, object, index);
}

// Data that a test passes by address is private to the test. Data that it does not pass can be
// reached only by name, so the submission's label of that name is a placeholder.
static void yield_to_test_data(TestLink *link, Object *object, uint32_t index) {
    const Symbol *symbol = &object->symbols.items[index];
    bool is_passed = has_name(&link->plan->build->suite->passed_labels, symbol->name);
    if (!link->plan->passes_data && !is_passed) {
        yield_to_teacher(link, object, index);
    } else if (!is_passed) {
        add_note(&link->feedback->hints,
                 "the test has its own %s, but your code uses the one at %s", symbol->name,
                 describe_definition(link, object, symbol));
    }
}

static void settle_students_label(Labels *labels, Object *object, uint32_t index) {
    TestLink *link = labels->link;
    Symbol *symbol = &object->symbols.items[index];
    uint32_t unit = 0;
    if (has_name(&labels->winners, symbol->name)) {
        yield_to_teacher(link, object, index);
    } else if (labels->teacher_has_entry && !link->entry && strcmp(symbol->name, "__start") == 0) {
        add_note(&link->feedback->clashes,
                 "the program starts at the teacher's main, not at the __start at %s",
                 describe_definition(link, object, symbol));
        hide_label(link, symbol);
    } else if (has_name(&labels->reserved, symbol->name) &&
               !fixture_defines(link->plan, symbol->name)) {
        add_note(&link->feedback->clashes, "the teacher's code uses its own %s, not the one at %s",
                 symbol->name, describe_definition(link, object, symbol));
        hide_label(link, symbol);
    } else if (has_name(&labels->reserved, symbol->name)) {
        symbol->binding = BINDING_LOCAL;
    } else if (!is_code_label(object, symbol) &&
               map_find(&link->plan->fixture_labels, slice_of(symbol->name), &unit) &&
               unit != LABEL_OF_CODE) {
        yield_to_test_data(link, object, index);
    } else if (symbol_is_exported(symbol) && has_name(&labels->members, symbol->name)) {
        symbol->binding = BINDING_WEAK; // The member may be linked for another of its labels.
    }
}

static void settle_view(Labels *labels, const View *view) {
    Object *object = view->object;
    for (uint32_t i = 0, count = object->symbols.count; i < count; i++) {
        Symbol *symbol = &object->symbols.items[i];
        if (!is_definition(symbol)) {
            continue;
        }
        uint32_t winner = OWNER_STUDENT;
        map_find(&labels->winners, slice_of(symbol->name), &winner);
        if (view->owner == OWNER_TEST) {
            symbol->binding = winner == OWNER_TEST ? BINDING_GLOBAL : BINDING_LOCAL;
        } else if (winner == OWNER_TEST && is_code_label(object, symbol)) {
            replace_label(labels->link, object, i);
        } else if (winner == OWNER_TEST) {
            symbol->binding = BINDING_LOCAL;
        } else if (view->owner == OWNER_STUDENT) {
            settle_students_label(labels, object, i);
        }
    }
}

// ---- Labels that others use ----

// Makes global each label of `owner` that is in `wanted`, unless that name is global already.
static void export_wanted(const TestLink *link, Owner owner, const Map *wanted, Map *globals) {
    for (size_t i = 0; wanted->count && i < link->views.count; i++) {
        const View *view = &link->views.items[i];
        for (size_t j = 0; view->owner == owner && j < view->object->symbols.count; j++) {
            Symbol *symbol = &view->object->symbols.items[j];
            if (symbol->section >= 0 && has_name(wanted, symbol->name) &&
                !has_name(globals, symbol->name)) {
                symbol->binding = BINDING_GLOBAL;
                map_set(globals, slice_of(symbol->name), 0);
            }
        }
    }
}

static void export_labels(const Labels *labels) {
    const TestLink *link = labels->link;
    Map globals = {0};
    Map undefined = {0};
    Map for_teacher = {0};
    for (size_t i = 0; i < link->views.count; i++) {
        const View *view = &link->views.items[i];
        for (size_t j = 0; j < view->object->symbols.count; j++) {
            const Symbol *symbol = &view->object->symbols.items[j];
            if (symbol->section == SYMBOL_UNDEFINED) {
                map_set(&undefined, slice_of(symbol->name), 0);
                if (view->owner != OWNER_STUDENT && !has_name(&labels->members, symbol->name)) {
                    map_set(&for_teacher, slice_of(symbol->name), 0);
                }
            } else if (symbol->section >= 0 && symbol_is_exported(symbol) && !view->is_member) {
                map_set(&globals, slice_of(symbol->name), 0);
            }
        }
    }
    export_wanted(link, OWNER_TEST, &undefined, &globals);
    export_wanted(link, OWNER_STUDENT, &for_teacher, &globals);
    map_free(&globals);
    map_free(&undefined);
    map_free(&for_teacher);
}

bool settle_labels(TestLink *link, Diagnostics *diagnostics) {
    Labels labels = {.link = link};
    find_teachers_entry(&labels);
    find_winners(&labels);
    for (size_t i = 0; i < link->views.count; i++) {
        if (link->views.items[i].owner <= OWNER_TEACHER) {
            add_wanted(&labels, link->views.items[i].object);
        }
    }
    for (size_t i = 0; i < link->views.count; i++) {
        settle_view(&labels, &link->views.items[i]);
    }
    bool is_clear = check_ambiguity(link, &labels.wanted, diagnostics);
    export_labels(&labels);
    map_free(&labels.winners);
    map_free(&labels.members);
    map_free(&labels.wanted);
    map_free(&labels.reserved);
    return is_clear;
}
