// Finds a label that a test needs and that two of a submission's files both have, as when a folder
// holds hw.s and "hw (old).s". The linker would silently take the first.

#include "grade/labels.h"

typedef struct {
    const Object *object;
    const Symbol *symbol;
} Definition;

static Map labels_of_test(const TestLink *link) {
    Map names = {0};
    for (size_t i = 0; i < link->plan->labels.count; i++) {
        map_set(&names, slice_of(link->plan->labels.items[i].name), 0);
    }
    if (link->entry) {
        map_set(&names, slice_of(link->entry), 0);
    } else {
        map_set(&names, slice_of("main"), 0);
        map_set(&names, slice_of("__start"), 0);
    }
    return names;
}

// A .globl says which one is meant, and so does the order of the suite's `program`.
static void report_pair(TestLink *link, Definition first, Definition second,
                        Diagnostics *diagnostics) {
    const char *name = first.symbol->name;
    const char *places[] = {describe_definition(link, first.object, first.symbol),
                            describe_definition(link, second.object, second.symbol)};
    bool is_second = symbol_is_exported(second.symbol);
    if (symbol_is_exported(first.symbol) && is_second) {
        return; // The linker reports that.
    }
    if (symbol_is_exported(first.symbol) || is_second || link->plan->build->program.count > 0 ||
        strcmp(places[0], places[1]) == 0) {
        add_note(&link->feedback->guesses,
                 "two files have a label %s; the one at %s is used, not %s", name,
                 places[is_second], places[!is_second]);
        return;
    }
    report_error(diagnostics, (Position){0}, "the test needs %s, which is both at %s and at %s",
                 name, places[0], places[1]);
    report_note(diagnostics,
                "remove the file that should not be marked, or write .globl %s in the "
                "one that should",
                name);
}

typedef struct {
    TestLink *link;
    Map needed;        // By the test,
    const Map *wanted; // and by the teacher's code.
    Array(Definition) chosen;
    Map indexes; // Into `chosen`, by name.
    Diagnostics *diagnostics;
} Search;

static void search_object(Search *search, const Object *object, bool takes_globals) {
    for (size_t i = 0; i < object->symbols.count; i++) {
        const Symbol *symbol = &object->symbols.items[i];
        if (symbol->section < 0 || symbol_is_exported(symbol) != takes_globals ||
            !(has_name(&search->needed, symbol->name) || has_name(search->wanted, symbol->name)) ||
            fixture_defines(search->link->plan, symbol->name)) {
            continue;
        }
        Definition definition = {object, symbol};
        uint32_t index = 0;
        if (!map_find(&search->indexes, slice_of(symbol->name), &index)) {
            map_set(&search->indexes, slice_of(symbol->name),
                    array_push(&search->chosen, definition));
        } else if (search->chosen.items[index].object != object) {
            report_pair(search->link, search->chosen.items[index], definition, search->diagnostics);
        }
    }
}

static void search_submission(Search *search, bool takes_globals) {
    for (size_t i = 0; i < search->link->views.count; i++) {
        const View *view = &search->link->views.items[i];
        if (view->owner == OWNER_STUDENT && !view->is_member) {
            search_object(search, view->object, takes_globals);
        }
    }
}

bool check_ambiguity(TestLink *link, const Map *wanted, Diagnostics *diagnostics) {
    if (link->views.count < 2) {
        return true;
    }
    Search search = {link, labels_of_test(link), wanted, .diagnostics = diagnostics};
    array_reserve(&search.chosen, 1);
    size_t earlier_errors = diagnostics->error_count;
    // Global labels come first, so that each of the others is compared with the one that is used.
    search_submission(&search, true);
    search_submission(&search, false);
    array_free(&search.chosen);
    map_free(&search.indexes);
    map_free(&search.needed);
    return diagnostics->error_count == earlier_errors;
}
