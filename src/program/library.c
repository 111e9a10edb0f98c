// The built-in library: decides which of the names that a program lacks it may have, and assembles
// the members that define them. The routines themselves are in runtime/library/.
//
// A library that supplied any name would turn a forgotten label into a program that runs, so it
// stays out of the way wherever the name looks like a mistake.

#include "program/library.h"
#include "hilo/runtime.h"

#include <strings.h>

// ---- What may be supplied ----

bool is_compiler_support(const char *name) {
    return name[0] == '_' || strncmp(name, "std", strlen("std")) == 0;
}

// glibc's headers turn scanf into __isoc99_scanf, printf into __printf_chk and fopen into fopen64.
// clang turns memcmp into bcmp.
static Slice name_as_written(const char *name) {
    Slice whole = slice_of(name);
    if (slice_is(whole, "fopen64")) {
        return slice_of("fopen");
    }
    if (slice_is(whole, "bcmp")) {
        return slice_of("memcmp");
    }
    size_t prefix = strlen("__isoc99_");
    if (strncmp(name, "__isoc", strlen("__isoc")) == 0) {
        return (Slice){name + prefix, whole.length - prefix};
    }
    const char *suffix = strstr(name, "_chk");
    return suffix && slice_is(slice_of(suffix), "_chk") ? (Slice){name + 2, suffix - name - 2}
                                                        : whole;
}

static bool is_allowed(const UndefinedSymbol *missing, const BuildOptions *options) {
    Slice written = name_as_written(missing->name);
    bool allowed = !options->limits_library ||
                   (!missing->is_used_by_hand && is_compiler_support(written.start));
    for (size_t i = 0; !allowed && i < options->library.count; i++) {
        allowed = slice_is(written, options->library.items[i]);
    }
    return allowed;
}

// Whether the program has a label that was probably meant: one that lacks its .globl, or differs
// only in case. Between two compiled files, both are just different names.
static bool has_likely_label(const Objects *program, const UndefinedSymbol *missing) {
    for (size_t i = 0; i < program->count; i++) {
        const Object *object = program->items[i];
        for (size_t j = 0; j < object->symbols.count; j++) {
            const Symbol *symbol = &object->symbols.items[j];
            bool is_label = symbol->section >= 0 || symbol->section == SYMBOL_COMMON;
            if (is_label && strcasecmp(symbol->name, missing->name) == 0 &&
                (missing->is_used_by_hand ||
                 (strcmp(symbol->name, missing->name) == 0 && !is_compiled(object)))) {
                return true;
            }
        }
    }
    return false;
}

static void hint_not_allowed(ChosenMembers *chosen, const UndefinedSymbol *missing,
                             const Names *allowed) {
    Buffer text = {0};
    buffer_format(&text, "the built-in library has %s, but this test suite allows %s",
                  missing->name, allowed->count ? "only " : "none of its routines");
    for (size_t i = 0; i < allowed->count; i++) {
        buffer_format(&text, i ? ", %s" : "%s", allowed->items[i]);
    }
    array_push(
        &chosen->hints,
        (LinkHint){missing->name, arena_copy_text(&chosen->arena, buffer_text(&text)), false});
    buffer_free(&text);
}

// gcc names these after the types that they work on: __muldf3 multiplies doubles, and __fixsfsi
// turns a float into an int.
static bool is_float_helper(const char *name) {
    return strncmp(name, "__", 2) == 0 && (strstr(name, "sf") || strstr(name, "df"));
}

// Returns NULL, or what to do about a call that the library has no routine for.
static const char *advise_on_call(Arena *arena, const UndefinedSymbol *missing) {
    if (missing->float_abi != FLOAT_ABI_HARD && is_float_helper(missing->name)) {
        return arena_format(arena,
                            "gcc calls it in place of an FPU instruction; compile without %s",
                            float_abi_option(missing->float_abi));
    }
    Suggestion suggestion = {.misspelt = slice_of(missing->name)};
    for (size_t i = 0; library_routine(i); i++) {
        suggestion_offer(&suggestion, library_routine(i));
    }
    const char *near_miss =
        suggestion.best ? arena_format(arena, "the built-in library has %s", suggestion.best)
                        : NULL;
    if (missing->is_used_by_hand) {
        return near_miss;
    }
    return arena_format(
        arena,
        "%s%sif %s is in another file, name that file too; if it is in the standard "
        "library, link with gcc and give hilo the executable",
        near_miss ? near_miss : "", near_miss ? "; " : "", missing->name);
}

static void hint_no_routine(ChosenMembers *chosen, const UndefinedSymbol *missing) {
    const char *text = advise_on_call(&chosen->arena, missing);
    if (text) {
        array_push(&chosen->hints, (LinkHint){missing->name, text, false});
    }
}

static bool may_supply(ChosenMembers *chosen, const UndefinedSymbol *missing,
                       const Objects *program, const BuildOptions *options) {
    if (!missing->is_required || has_likely_label(program, missing)) {
        return false;
    }
    if (!is_allowed(missing, options)) {
        if (missing->is_called || !missing->is_used_by_hand) {
            hint_not_allowed(chosen, missing, &options->library);
        }
        return false;
    }
    if (missing->is_misused_by_hand) {
        const char *text = arena_format(
            &chosen->arena, "define it here; or for the built-in library's %s, write 'jal %s'",
            missing->name, missing->name);
        array_push(&chosen->hints, (LinkHint){missing->name, text, true});
    }
    return !missing->is_misused_by_hand;
}

// ---- Assembling members ----

// Members are written as if there were no delay slots. With a nop in each, they run either way.
Object *assemble_member(const LibraryMember *member, bool big_endian, MnemonicIndexes *indexes) {
    Buffer text = {0};
    // These go on the first line, which is a comment, so that no line changes its number.
    buffer_format(&text, "HIGH_WORD = %d; LOW_WORD = %d; UNREAD = %d; PARSE_REAL = %d; FAIL = %d ",
                  big_endian ? 0 : 4, big_endian ? 4 : 0, SYSCALL_UNREAD, SYSCALL_PARSE_REAL,
                  SYSCALL_FAIL);
    buffer_append_text(&text, member->text);
    AssemblyOptions options = {.slots = SLOTS_FILLED, .big_endian = big_endian, .indexes = indexes};
    Object *object = assemble_built_in(member->file, buffer_text(&text), options);
    object->needs.delay_slots = DELAY_SLOTS_EITHER;
    buffer_free(&text);
    return object;
}

// Why a name of the library's is linked.
typedef enum { USE_NONE, USE_BY_MEMBER, USE_BY_PROGRAM } Use;

static Use use_of(const Map *uses, const char *name) {
    uint32_t use = USE_NONE;
    return map_find(uses, slice_of(name), &use) ? use : USE_NONE;
}

// Only the names that the program asked for keep their spelling. So a user's own strlen is not the
// one that printf calls, and the debugger never takes a member's label for one of the user's.
static void hide_names(Object *member, const Map *uses) {
    for (size_t i = 0; i < member->symbols.count; i++) {
        Symbol *symbol = &member->symbols.items[i];
        bool is_local = symbol_is_local_definition(symbol);
        Use use = is_local ? USE_NONE : use_of(uses, symbol->name);
        if (is_local || (use == USE_NONE && find_library_member(symbol->name, false))) {
            symbol->type = SYMBOL_INTERNAL;
        }
        if (use != USE_BY_PROGRAM) {
            symbol->name = arena_format(&member->arena, LIBRARY_PREFIX "%s", symbol->name);
        }
    }
    for (size_t i = 0; i < member->sections.count; i++) {
        const Section *section = &member->sections.items[i];
        for (size_t j = 0; j < section->relocations.count; j++) {
            Symbol *target = &member->symbols.items[section->relocations.items[j].symbol];
            if (symbol_is_local_definition(target) &&
                relocation_is_call(member, section, &section->relocations.items[j])) {
                target->type = SYMBOL_LABEL; // A procedure is worth a name in a backtrace.
            }
        }
    }
}

static void take_member(ChosenMembers *chosen, const char *name, bool big_endian) {
    const LibraryMember *member = find_library_member(name, true);
    for (size_t i = 0; i < chosen->members.count; i++) {
        if (strcmp(chosen->members.items[i]->name, member->file) == 0) {
            return;
        }
    }
    array_push(&chosen->members, assemble_member(member, big_endian, chosen->indexes));
}

static void take_what_members_need(ChosenMembers *chosen, Map *uses) {
    // The list grows as it is read.
    for (size_t i = 0; i < chosen->members.count; i++) {
        const Object *member = chosen->members.items[i];
        for (size_t j = 0; j < member->symbols.count; j++) {
            const Symbol *symbol = &member->symbols.items[j];
            if (symbol->section == SYMBOL_UNDEFINED && use_of(uses, symbol->name) == USE_NONE) {
                map_set(uses, slice_of(symbol->name), USE_BY_MEMBER);
                take_member(chosen, symbol->name, member->needs.big_endian);
            }
        }
    }
}

static void supply_library(ChosenMembers *chosen, const Objects *program,
                           const BuildOptions *options) {
    if (options->has_no_library) {
        return;
    }
    UndefinedSymbols undefined = find_undefined(program);
    Map uses = {0};
    for (size_t i = 0; i < undefined.count; i++) {
        const UndefinedSymbol *missing = &undefined.items[i];
        if (!find_library_member(missing->name, false)) {
            if (missing->is_called && !options->limits_library && i < MOST_GUESSES) {
                hint_no_routine(chosen, missing);
            }
        } else if (may_supply(chosen, missing, program, options)) {
            map_set(&uses, slice_of(missing->name), USE_BY_PROGRAM);
            take_member(chosen, missing->name, program->items[0]->needs.big_endian);
        }
    }
    take_what_members_need(chosen, &uses);
    for (size_t i = 0; i < chosen->members.count; i++) {
        hide_names(chosen->members.items[i], &uses);
    }
    map_free(&uses);
    array_free(&undefined);
}

void chosen_members_free(ChosenMembers *chosen) {
    objects_free(&chosen->members);
    array_free(&chosen->hints);
    arena_free(&chosen->arena);
}

// ---- Linking ----

void add_link_inputs(LinkInputs *inputs, const Objects *objects, LinkInput like) {
    for (size_t i = 0; i < objects->count; i++) {
        like.object = objects->items[i];
        array_push(inputs, like);
    }
}

// The built-in library comes last, so it gives only what nothing else has.
Object *link_with_library(LinkInputs *inputs, LinkOptions link, const BuildOptions *options,
                          Diagnostics *diagnostics) {
    Objects program = {0};
    ChosenMembers chosen = {.indexes = options->assembly.indexes};
    for (size_t i = 0; i < link.hints.count; i++) {
        array_push(&chosen.hints, link.hints.items[i]);
    }
    link_select(inputs->items, inputs->count, &link, &program);
    supply_library(&chosen, &program, options);
    add_link_inputs(inputs, &chosen.members, (LinkInput){.is_built_in = true, .is_optional = true});
    link.hints = chosen.hints;
    Object *image = link_objects(inputs->items, inputs->count, &link, diagnostics);
    chosen_members_free(&chosen);
    array_free(&program);
    return image;
}

void add_library_sources(const Object *image, Sources *sources) {
    for (size_t i = 0; i < image->files.count; i++) {
        const LibraryMember *member = find_library_file(image->files.items[i]);
        uint32_t known = 0;
        if (member && !map_find(&sources->by_name, slice_of(member->file), &known)) {
            sources_add(sources, member->file, member->text, strlen(member->text));
        }
    }
}
