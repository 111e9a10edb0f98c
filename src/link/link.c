// The linker. It decides what each name means, gives every section an address, copies the sections
// into one image, and patches each reference with the address that is now known.
//
// Each input is a Module (binutils says input file), and each of its sections a Piece (input
// section). EXECUTABLE_PASSES lists the steps in order.

#include "link/linker.h"

const Layout DEFAULT_LAYOUT = {
    .text = 0x00400000,
    .small_data = 0x10000000,
    .data = 0x10010000,
    .kernel_text = 0x80000000,
    .kernel_data = 0x90000000,
    .global_pointer = 0x10008000,
};

Position piece_position(const Piece *piece, uint32_t offset) {
    const Object *object = piece->module->input.object;
    Position position = section_position(object, piece->section, offset);
    return position.file ? position : (Position){.file = object->name};
}

Position definition_position(const Definition *definition) {
    Position position = symbol_position(definition->module->input.object, definition->symbol);
    if (position.file) {
        return position;
    }
    return definition->piece ? piece_position(definition->piece, definition->offset)
                             : (Position){.file = definition->module->input.object->name};
}

static void admit_inputs(Linker *linker) {
    for (size_t i = 0; i < linker->input_count; i++) {
        const Object *object = linker->inputs[i].input.object;
        if (object->kind == OBJECT_EXECUTABLE) {
            report_error(linker->diagnostics, (Position){.file = object->name},
                         "this is an executable, which cannot be linked with other files");
            report_note(linker->diagnostics, "link the sources or objects that it was made from");
        }
    }
}

static void report_obstacles(Linker *linker) {
    for (size_t i = 0; i < linker->modules.count; i++) {
        const Object *object = linker->modules.items[i]->input.object;
        if (object->obstacle) {
            report_error(linker->diagnostics, (Position){.file = object->name}, "%s",
                         object->obstacle);
        }
    }
    const Global *marker = find_global(linker, "__gnu_lto_slim");
    if (marker) {
        report_error(linker->diagnostics, definition_position(&marker->definition),
                     "this file was compiled with -flto, so it has no MIPS code yet; compile it "
                     "without -flto");
    }
}

static const char *byte_order_text(const Object *object) {
    return object->needs.big_endian ? "big-endian" : "little-endian";
}

static void merge_byte_orders(Linker *linker) {
    const Object *first = linker->modules.items[0]->input.object;
    linker->image->needs.big_endian = first->needs.big_endian;
    linker->own_object.needs.big_endian = first->needs.big_endian;
    for (size_t i = 1; i < linker->modules.count; i++) {
        const Object *object = linker->modules.items[i]->input.object;
        if (object->needs.big_endian != first->needs.big_endian) {
            report_error(linker->diagnostics, (Position){.file = object->name},
                         "this file is %s, but %s is %s", byte_order_text(object), first->name,
                         byte_order_text(first));
            report_note(linker->diagnostics,
                        "assemble all of the files with --big-endian, or none of them");
            return;
        }
    }
}

// A file of data alone can go with code of either kind.
static DelaySlots delay_slots_of(const Object *object) {
    for (size_t i = 0; i < object->sections.count; i++) {
        if (section_is_code(&object->sections.items[i]) && object->sections.items[i].size) {
            return object->needs.delay_slots;
        }
    }
    return DELAY_SLOTS_EITHER;
}

static void merge_needs(Linker *linker) {
    Needs *needs = &linker->image->needs;
    const Object *delayed = NULL;
    for (size_t i = 0; i < linker->modules.count; i++) {
        const LinkInput *input = &linker->modules.items[i]->input;
        DelaySlots slots = delay_slots_of(input->object);
        needs->other_fpu |= input->object->needs.other_fpu;
        if (slots > needs->delay_slots) {
            needs->delay_slots = slots;
            delayed = slots == DELAY_SLOTS_ON ? input->object : NULL;
        }
        if (!input->is_built_in) {
            needs->dialect = dialect_of_both(needs->dialect, input->object->needs.dialect);
        }
    }
    for (size_t i = 0; delayed && i < linker->modules.count; i++) {
        const Object *object = linker->modules.items[i]->input.object;
        if (delay_slots_of(object) == DELAY_SLOTS_OFF) {
            report_error(linker->diagnostics, (Position){.file = object->name},
                         "this file was assembled without delay slots, but %s needs them",
                         delayed->name);
            bool is_linked = object->is_shared || linker->modules.items[i]->input.is_placed;
            report_note(linker->diagnostics,
                        "%s again with --dialect gnu, which puts a nop after each branch",
                        is_linked ? "build it from its source"
                                  : "name its source instead, or assemble it");
        }
    }
}

// The table's size moves the sections after it, and their addresses decide what it must hold.
static void lay_out_with_offset_table(Linker *linker) {
    do {
        lay_out(linker);
    } while (fill_offset_table(linker));
}

static uint32_t first_instruction(const Linker *linker) {
    for (size_t i = 0; i < linker->modules.count; i++) {
        const Module *module = linker->modules.items[i];
        for (size_t j = 0; j < module->input.object->sections.count; j++) {
            const Piece *piece = &module->pieces[j];
            if (!module->input.is_built_in && piece->section->kind == SECTION_TEXT &&
                piece->section->size) {
                return piece->address;
            }
        }
    }
    return linker->options->layout.text;
}

static void choose_entry(Linker *linker) {
    const char *name = linker->options->entry;
    linker->image->global_pointer = linker->options->layout.global_pointer;
    if (!name) {
        linker->image->entry = first_instruction(linker);
        return;
    }
    Definition entry = find_label(linker, name);
    linker->image->entry = definition_address(&entry);
    if (!entry.symbol) {
        report_error(linker->diagnostics, (Position){0},
                     "the program is to start at %s, but that label is not defined", name);
        explain_missing_name(linker, NULL, name);
    }
}

typedef struct {
    void (*run)(Linker *linker);
    bool needs_no_errors; // It relies on what the passes before it have checked.
} Pass;

static const Pass EXECUTABLE_PASSES[] = {
    {.run = admit_inputs},
    {.run = take_modules, .needs_no_errors = true},
    {.run = report_obstacles},
    {.run = merge_byte_orders},
    {.run = merge_needs},
    {.run = allocate_commons},
    {.run = gather_constructors},
    {.run = bind_references},
    {.run = report_undefined},
    {.run = check_float_abis},
    {.run = lay_out_with_offset_table},
    {.run = fill_call_tables},
    {.run = choose_entry},
    {.run = settle_overlaps},
    {.run = merge_sections, .needs_no_errors = true},
    {.run = collect_symbols},
    {.run = relocate},
    {.run = write_map, .needs_no_errors = true},
    {0},
};

static const Pass SHARED_LIBRARY_PASSES[] = {
    {.run = admit_inputs},
    {.run = take_modules, .needs_no_errors = true},
    {.run = report_obstacles},
    {.run = merge_byte_orders},
    {.run = merge_needs},
    {.run = gather_constructors},
    {.run = refuse_shared_constructors},
    {.run = combine_modules, .needs_no_errors = true},
    {0},
};

static void linker_start(Linker *linker, const LinkInput *inputs, size_t count) {
    linker->image = object_new("the program", OBJECT_EXECUTABLE);
    linker->inputs = arena_allocate(&linker->arena, count * sizeof(Module));
    linker->input_count = count;
    for (size_t i = 0; i < count; i++) {
        linker->inputs[i].input = inputs[i];
    }
    Section *own = linker->own_sections;
    own[OWN_SMALL_COMMON] = (Section){.name = "common", .kind = SECTION_SMALL_DATA, .alignment = 1};
    own[OWN_OFFSET_TABLE] = (Section){.name = ".got", .kind = SECTION_SMALL_DATA, .alignment = 4};
    own[OWN_CALL_TABLES] =
        (Section){.name = ".init_array", .kind = SECTION_READ_ONLY, .alignment = 4};
    own[OWN_COMMON] = (Section){.name = "common", .kind = SECTION_ZEROED, .alignment = 1};
    linker->own_object =
        (Object){.name = "the linker", .sections = {.items = own, .count = OWN_SECTION_COUNT}};
    linker->own.input.object = &linker->own_object;
}

static void linker_free(Linker *linker) {
    array_free(&linker->modules);
    array_free(&linker->globals);
    array_free(&linker->fragments);
    array_free(&linker->calls);
    map_free(&linker->global_names);
    map_free(&linker->groups);
    buffer_free(&linker->own_sections[OWN_CALL_TABLES].bytes);
    map_free(&linker->offset_table);
    buffer_free(&linker->own_sections[OWN_OFFSET_TABLE].bytes);
    arena_free(&linker->arena);
}

static Object *run_passes(const Pass *passes, const LinkInput *inputs, size_t count,
                          const LinkOptions *options, Diagnostics *diagnostics) {
    size_t earlier_errors = diagnostics->error_count;
    Linker linker = {.options = options, .diagnostics = diagnostics};
    linker_start(&linker, inputs, count);
    for (const Pass *pass = passes; pass->run; pass++) {
        if (pass->needs_no_errors && diagnostics->error_count > earlier_errors) {
            break;
        }
        pass->run(&linker);
    }
    linker_free(&linker);
    if (diagnostics->error_count == earlier_errors) {
        return linker.image;
    }
    if (options->undefined) {
        options->undefined->count = 0; // The names go with the image.
    }
    object_free(linker.image);
    return NULL;
}

Object *link_objects(const LinkInput *inputs, size_t count, const LinkOptions *options,
                     Diagnostics *diagnostics) {
    return run_passes(EXECUTABLE_PASSES, inputs, count, options, diagnostics);
}

Object *link_shared(const LinkInput *inputs, size_t count, Diagnostics *diagnostics) {
    return run_passes(SHARED_LIBRARY_PASSES, inputs, count, &(LinkOptions){0}, diagnostics);
}

void link_select(const LinkInput *inputs, size_t count, const LinkOptions *options,
                 Objects *taken) {
    Diagnostics unwanted = {0}; // The link itself will report them.
    Linker linker = {.options = options, .diagnostics = &unwanted};
    linker_start(&linker, inputs, count);
    take_modules(&linker);
    for (size_t i = 0; i < count; i++) {
        if (linker.inputs[i].is_taken) {
            array_push(taken, (Object *)inputs[i].object);
        }
    }
    linker_free(&linker);
    object_free(linker.image);
    diagnostics_free(&unwanted);
}
