// Decides where a program starts. SPIM calls main, and MARS begins at the first instruction, so a
// program that has both must be read to see which its author meant.
//
//     twice: add $v0, $a0, $a0                 li  $s0, 5
//            jr  $ra                    main:  ...
//     main:  ...
//
// On the left, the code above main is a procedure: it has a label, and it ends by leaving. So the
// program starts at main. On the right it runs on into main, so it is meant to run first.

#include "program/entry.h"
#include "hilo/runtime.h"

typedef struct {
    const Object *object;
    const Symbol *symbol;
} Definition;

static Definition find_definition(const Objects *objects, const char *name) {
    Definition found = {0};
    for (size_t i = 0; i < objects->count; i++) {
        const Symbol *symbol = object_find_symbol(objects->items[i], slice_of(name));
        if (symbol && symbol->section >= 0 && (!found.symbol || symbol->binding != BINDING_LOCAL)) {
            found = (Definition){objects->items[i], symbol};
        }
    }
    return found;
}

static bool has_label_at_start(const Object *object, int32_t section) {
    for (size_t i = 0; i < object->symbols.count; i++) {
        const Symbol *symbol = &object->symbols.items[i];
        if (symbol->section == section && symbol->value == 0 && symbol->type != SYMBOL_INTERNAL) {
            return true;
        }
    }
    return false;
}

static Instruction instruction_at(const Object *object, const Section *section, uint32_t offset) {
    return instruction_decode(section_word(object, section, offset), offset);
}

static bool always_leaves(Instruction instruction) {
    Operation operation = instruction.operation;
    return operation == OP_J || operation == OP_JR || operation == OP_ERET ||
           (operation == OP_BEQ && instruction.rs == instruction.rt) ||
           (operation == OP_BGEZ && instruction.rs == REGISTER_ZERO);
}

// Whether the syscall at `offset` follows `li $v0, 10` or `li $v0, 17`.
static bool is_exit(const Object *object, const Section *section, uint32_t offset) {
    for (; offset >= 4; offset -= 4) {
        Instruction before = instruction_at(object, section, offset - 4);
        uint32_t word = section_word(object, section, offset - 4);
        if (instruction_registers(before.operation, word).writes[0] == REGISTER_V0) {
            return before.rs == REGISTER_ZERO && (before.immediate == 10 || before.immediate == 17);
        }
    }
    return false;
}

static bool falls_through(const Object *object, const Section *section, uint32_t end) {
    Instruction last = instruction_at(object, section, end - 4);
    bool is_slot = object->needs.delay_slots == DELAY_SLOTS_ON && end >= 8 &&
                   always_leaves(instruction_at(object, section, end - 8));
    return !is_slot && !always_leaves(last) &&
           !(last.operation == OP_SYSCALL && is_exit(object, section, end - 4));
}

static const Section *first_text(const Objects *objects) {
    for (size_t i = 0; i < objects->count; i++) {
        for (size_t j = 0; j < objects->items[i]->sections.count; j++) {
            const Section *section = &objects->items[i]->sections.items[j];
            if (section->kind == SECTION_TEXT && section->size > 0) {
                return section;
            }
        }
    }
    return NULL;
}

// Procedures above main have labels and end by leaving. Any other code there is meant to run first.
static bool code_above_main_runs(const Objects *objects, Definition main) {
    const Section *section = &main.object->sections.items[main.symbol->section];
    uint32_t stored = align_up(section->bytes.length, 4); // The rest is known to be zeros.
    uint32_t end = main.symbol->value < stored ? main.symbol->value : stored;
    while (end >= 4 && section_word(main.object, section, end - 4) == 0) {
        end -= 4; // A nop, or padding.
    }
    DialectName dialect = main.object->needs.dialect;
    if (end < 4 || dialect == DIALECT_GNU || dialect == DIALECT_MIPSY ||
        section != first_text(objects)) {
        return false;
    }
    return !has_label_at_start(main.object, main.symbol->section) ||
           falls_through(main.object, section, end);
}

Entry choose_entry(const ProgramParts *parts, const BuildOptions *options) {
    if (options->link.entry || options->starts_at_first_instruction) {
        return (Entry){.symbol = options->link.entry, .lacks_main = !options->link.entry};
    }
    if (find_definition(&parts->handlers, "__start").symbol ||
        find_definition(&parts->objects, "__start").symbol) {
        return (Entry){.symbol = "__start"};
    }
    Definition main = find_definition(&parts->objects, "main");
    if (!main.symbol) {
        main = find_definition(&parts->members, "main");
    }
    Definition start = find_definition(&parts->objects, "_start");
    if (!main.symbol && start.symbol &&
        section_is_code(&start.object->sections.items[start.symbol->section])) {
        return (Entry){.symbol = "_start", .lacks_main = true};
    }
    if (!main.symbol || !section_is_code(&main.object->sections.items[main.symbol->section]) ||
        code_above_main_runs(&parts->objects, main)) {
        return (Entry){.lacks_main = true};
    }
    const Section *first = first_text(&parts->objects);
    if (first && first->has_address && first->address - options->link.layout.text < STARTUP_BYTES) {
        return (Entry){.symbol = "main"}; // The program has taken the startup routine's place.
    }
    DialectName startup = main.object->needs.dialect;
    for (size_t i = 0; i < parts->objects.count; i++) {
        if (startup == DIALECT_SPIM && parts->objects.items[i]->needs.dialect == DIALECT_MARS) {
            startup = DIALECT_MARS;
        }
    }
    return (Entry){.symbol = "__start", .has_startup = true, .startup = startup};
}
