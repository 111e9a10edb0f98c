// Decides which inputs are part of the program, and what each of their names stands for.
//
// A local label is seen only in its own file. Of the global definitions of a name, the strongest
// wins. A member of an archive is taken when it defines a name that is used and still undefined,
// wherever the archive stands among the inputs. For `hilo ld main.o libmath.a`:
//
//     input               defines    uses    result
//     main.o              main       lcm     taken, as every object is; lcm is undefined
//     libmath.a(gcd.o)    gcd                taken third, for lcm.o
//     libmath.a(lcm.o)    lcm        gcd     taken second, for main.o; now gcd is undefined
//     libmath.a(pow.o)    pow                left out, since nothing uses pow

#include "link/linker.h"

const Symbol GP_DISPLACEMENT = {.name = "_gp_disp", .section = SYMBOL_ABSOLUTE};

const Section DISCARDED_SECTION = {.name = ".discarded", .kind = SECTION_ZEROED, .alignment = 1};

// What compilers expect a linker to define. Each is the value of $gp.
static const Symbol *const PROVIDED[] = {
    &GP_DISPLACEMENT,
    &(const Symbol){.name = "_gp", .section = SYMBOL_ABSOLUTE},
    &(const Symbol){.name = "__gnu_local_gp", .section = SYMBOL_ABSOLUTE},
};

typedef enum {
    STRENGTH_BUILT_IN,
    STRENGTH_SHARED,
    STRENGTH_WEAK,
    STRENGTH_COMMON,
    STRENGTH_GLOBAL
} Strength;

static Strength strength_of(const Definition *definition) {
    if (definition->module->input.is_built_in) {
        return STRENGTH_BUILT_IN;
    }
    if (definition->module->input.object->is_shared) {
        return STRENGTH_SHARED;
    }
    if (definition->symbol->section == SYMBOL_COMMON) {
        return STRENGTH_COMMON;
    }
    return definition->symbol->binding == BINDING_WEAK ? STRENGTH_WEAK : STRENGTH_GLOBAL;
}

static Definition definition_in(const Module *module, const Symbol *symbol) {
    const Piece *piece = symbol->section >= 0 ? &module->pieces[symbol->section] : NULL;
    return (Definition){module, symbol, piece, symbol->value};
}

Global *find_global(const Linker *linker, const char *name) {
    uint32_t index = 0;
    bool is_known = map_find(&linker->global_names, slice_of(name), &index);
    return is_known ? &linker->globals.items[index] : NULL;
}

// ---- Taking modules ----

static void report_duplicate(Linker *linker, const Definition *first, const Definition *second) {
    const char *name = first->symbol->name;
    Position earlier = definition_position(first);
    Position later = definition_position(second);
    report_error(linker->diagnostics, later, "the global label %s is defined twice", name);
    if (earlier.line == later.line && strcmp(earlier.file, later.file) == 0) {
        report_note(linker->diagnostics,
                    "that line is linked twice, in %s and in %s; leave one out",
                    first->module->input.object->name, second->module->input.object->name);
        return;
    }
    report_note_at(linker->diagnostics, earlier, "%s is first defined here", name);
    report_note(linker->diagnostics,
                "rename one of them, or remove its .globl to keep it private to its file");
}

static void define_global(Linker *linker, Definition definition) {
    const Symbol *symbol = definition.symbol;
    Global *global = find_global(linker, symbol->name);
    if (!global) {
        map_set(&linker->global_names, slice_of(symbol->name), linker->globals.count);
        array_push(&linker->globals, (Global){.definition = definition, .alignment = 1});
        global = array_last(&linker->globals);
    } else if (strength_of(&definition) > strength_of(&global->definition)) {
        global->definition = definition;
    } else if (strength_of(&definition) == STRENGTH_GLOBAL) {
        report_duplicate(linker, &global->definition, &definition);
    }
    if (symbol->section == SYMBOL_COMMON) {
        if (symbol->size > global->size) {
            global->size = symbol->size;
        }
        if (symbol->value > global->alignment) {
            global->alignment = symbol->value;
        }
    }
}

// Every C++ file that uses an inline function has a copy, in a group of sections. One copy is kept.
static bool is_second_copy(Linker *linker, const Module *module, const Section *section) {
    if (!section->group) {
        return false;
    }
    uint32_t input = module - linker->inputs;
    uint32_t keeper = input;
    if (!map_find(&linker->groups, slice_of(section->group), &keeper)) {
        map_set(&linker->groups, slice_of(section->group), input);
    }
    return keeper != input;
}

static void take(Linker *linker, Module *module) {
    const Object *object = module->input.object;
    module->is_taken = true;
    module->pieces = arena_allocate(&linker->arena, object->sections.count * sizeof(Piece));
    module->references = arena_allocate(&linker->arena, object->symbols.count * sizeof(Reference));
    for (size_t i = 0; i < object->sections.count; i++) {
        const Section *section = &object->sections.items[i];
        if (is_second_copy(linker, module, section)) {
            section = &DISCARDED_SECTION;
        }
        module->pieces[i] = (Piece){.module = module, .section = section};
        for (size_t j = 0; j < section->relocations.count; j++) {
            const Relocation *relocation = &section->relocations.items[j];
            Reference *reference = &module->references[relocation->symbol];
            reference->is_used = true;
            reference->is_used_through_gp |= relocation->type == RELOCATION_GP_RELATIVE;
        }
    }
    for (size_t i = 0; i < object->symbols.count; i++) {
        const Symbol *symbol = &object->symbols.items[i];
        if (symbol_is_exported(symbol) && !is_discarded(module, symbol)) {
            define_global(linker, definition_in(module, symbol));
        }
    }
    array_push(&linker->modules, module);
}

// For each name, the first optional input that defines it.
static Map index_members(const Linker *linker) {
    Map members = {0};
    for (size_t i = linker->input_count; i-- > 0;) {
        const LinkInput *input = &linker->inputs[i].input;
        for (size_t j = 0; input->is_optional && j < input->object->symbols.count; j++) {
            if (symbol_is_exported(&input->object->symbols.items[j])) {
                map_set(&members, slice_of(input->object->symbols.items[j].name), i);
            }
        }
    }
    return members;
}

static void take_member_for(Linker *linker, const Map *members, const char *name,
                            const Module *user) {
    uint32_t index = 0;
    if (map_find(members, slice_of(name), &index) && !find_global(linker, name)) {
        Module *member = &linker->inputs[index];
        member->wanted_name = name;
        member->wanted_by = user;
        take(linker, member);
    }
}

static void take_needed_members(Linker *linker) {
    Map members = index_members(linker);
    if (linker->options->entry && members.count &&
        !find_label(linker, linker->options->entry).symbol) {
        take_member_for(linker, &members, linker->options->entry, NULL);
    }
    // The list grows as it is read, since a member may need others.
    for (size_t i = 0; members.count && i < linker->modules.count; i++) {
        const Module *module = linker->modules.items[i];
        for (size_t j = 0; j < module->input.object->symbols.count; j++) {
            const Symbol *symbol = &module->input.object->symbols.items[j];
            if (symbol->section == SYMBOL_UNDEFINED && symbol->binding != BINDING_WEAK &&
                module->references[j].is_used) {
                take_member_for(linker, &members, symbol->name, module);
            }
        }
    }
    map_free(&members);
}

void take_modules(Linker *linker) {
    for (size_t i = 0; i < linker->input_count; i++) {
        if (!linker->inputs[i].input.is_optional) {
            take(linker, &linker->inputs[i]);
        }
    }
    take_needed_members(linker);
    linker->modules.count = 0; // They are laid out in the order given, not the order taken.
    for (size_t i = 0; i < linker->input_count; i++) {
        if (linker->inputs[i].is_taken) {
            array_push(&linker->modules, &linker->inputs[i]);
        }
    }
    take(linker, &linker->own);
}

// ---- Common symbols ----

static void note_uses_through_gp(Linker *linker, const Module *module) {
    for (size_t i = 0; i < module->input.object->symbols.count; i++) {
        const char *name = module->input.object->symbols.items[i].name;
        Global *global =
            module->references[i].is_used_through_gp ? find_global(linker, name) : NULL;
        if (global) {
            global->is_used_through_gp = true;
        }
    }
}

// A common symbol is a request for zeroed space, which files that use the same name share.
void allocate_commons(Linker *linker) {
    for (size_t i = 0; i < linker->modules.count; i++) {
        note_uses_through_gp(linker, linker->modules.items[i]);
    }
    for (size_t i = 0; i < linker->globals.count; i++) {
        Global *global = &linker->globals.items[i];
        if (global->definition.symbol->section != SYMBOL_COMMON) {
            continue;
        }
        OwnSection home = global->is_used_through_gp ? OWN_SMALL_COMMON : OWN_COMMON;
        Section *section = &linker->own_sections[home];
        uint64_t offset = align_up(section->size, global->alignment);
        if (offset + global->size > UINT32_MAX) {
            report_error(linker->diagnostics, definition_position(&global->definition),
                         "the %u bytes of %s do not fit in the 4 GiB of memory", global->size,
                         global->definition.symbol->name);
            return;
        }
        global->definition.piece = &linker->own.pieces[home];
        global->definition.offset = offset;
        section->size = offset + global->size;
        if (global->alignment > section->alignment) {
            section->alignment = global->alignment;
        }
    }
}

// ---- Binding references ----

Definition find_label(const Linker *linker, const char *name) {
    const Global *global = find_global(linker, name);
    if (global) {
        return global->definition;
    }
    Definition built_in = {0};
    for (size_t i = 0; i < linker->modules.count; i++) {
        const Module *module = linker->modules.items[i];
        const Symbol *symbol = object_find_symbol(module->input.object, slice_of(name));
        if (symbol && !module->input.is_built_in) {
            return definition_in(module, symbol);
        }
        if (symbol && !built_in.symbol) {
            built_in = definition_in(module, symbol);
        }
    }
    return built_in;
}

static Definition resolve(Linker *linker, const Module *module, const Symbol *symbol) {
    // A shared library keeps to its own labels, whatever the program that loads it calls its own.
    if (symbol_is_local_definition(symbol) ||
        (module->input.object->is_shared && symbol->section >= 0)) {
        return definition_in(module, symbol);
    }
    const Global *global = find_global(linker, symbol->name);
    if (global) {
        return global->definition;
    }
    for (size_t i = 0; i < COUNT_OF(PROVIDED); i++) {
        if (strcmp(symbol->name, PROVIDED[i]->name) == 0) {
            return (Definition){&linker->own, PROVIDED[i], NULL,
                                linker->options->layout.global_pointer};
        }
    }
    Definition label = find_table_bound(linker, symbol->name);
    if (!label.symbol && module->input.is_built_in) {
        label = find_label(linker, symbol->name);
    }
    // A weak reference to nothing is the address 0.
    bool is_zero = !label.symbol && symbol->binding == BINDING_WEAK;
    return is_zero ? (Definition){.module = module, .symbol = symbol} : label;
}

void bind_references(Linker *linker) {
    for (size_t i = 0; i < linker->modules.count; i++) {
        Module *module = linker->modules.items[i];
        for (size_t j = 0; j < module->input.object->symbols.count; j++) {
            const Symbol *symbol = &module->input.object->symbols.items[j];
            module->references[j].definition = resolve(linker, module, symbol);
        }
    }
}
