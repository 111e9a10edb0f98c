// Builds the image: copies neighbouring pieces of one kind into one section, with their lines, and
// gathers every label under its final address.

#include "link/linker.h"

// Joining two pieces means storing the zeros between them. Short runs are always worth it; long
// ones share a budget, after which a new section is begun instead.
enum { SHORT_FILL = 64, FILL_BUDGET = 256 * 1024 };

void merge_file_names(Linker *linker) {
    Object *image = linker->image;
    Map known = {0};
    for (size_t i = 0; i < linker->modules.count; i++) {
        Module *module = linker->modules.items[i];
        const Names *files = &module->input.object->files;
        module->image_files = arena_allocate(&linker->arena, files->count * sizeof(uint32_t));
        for (size_t j = 0; j < files->count; j++) {
            if (!map_find(&known, slice_of(files->items[j]), &module->image_files[j])) {
                map_set(&known, slice_of(files->items[j]), image->files.count);
                module->image_files[j] =
                    array_push(&image->files, arena_copy_text(&image->arena, files->items[j]));
            }
        }
    }
    map_free(&known);
}

static bool is_built_in_code(const Piece *piece) {
    return (piece->module->input.is_built_in || piece->section->is_built_in) &&
           section_is_code(piece->section);
}

static uint32_t stored_end(const Fragment *fragment) {
    uint32_t stored = section_stored_size(fragment->piece->section);
    return stored < fragment->end ? stored : fragment->end;
}

static bool joins(const Section *merged, const Fragment *fragment, uint32_t *fill_budget) {
    const Section *section = fragment->piece->section;
    uint32_t offset = fragment_address(fragment) - merged->address;
    uint32_t padding_allowed = section->has_address || !section->alignment ? 1 : section->alignment;
    if (merged->kind != section->kind || merged->is_built_in != is_built_in_code(fragment->piece) ||
        offset - merged->size >= padding_allowed ||
        (uint64_t)offset + (fragment->end - fragment->start) > UINT32_MAX) {
        return false;
    }
    uint32_t fill = stored_end(fragment) > fragment->start ? offset - merged->bytes.length : 0;
    if (fill > SHORT_FILL && fill > *fill_budget) {
        return false;
    }
    if (fill > SHORT_FILL) {
        *fill_budget -= fill;
    }
    return true;
}

static void begin_section(Object *image, const Fragment *fragment) {
    SectionKind kind = fragment->piece->section->kind;
    bool is_built_in = is_built_in_code(fragment->piece);
    const char *name = section_kind_name(kind);
    if (is_built_in) {
        name = kind == SECTION_TEXT ? ".text.built_in" : ".ktext.built_in";
    }
    array_push(&image->sections, (Section){.name = name,
                                           .kind = kind,
                                           .alignment = fragment_address(fragment) % 4 ? 1 : 4,
                                           .has_address = true,
                                           .address = fragment_address(fragment),
                                           .is_built_in = is_built_in});
}

static void copy_bytes(Section *merged, const Fragment *fragment, uint32_t offset) {
    const Buffer *bytes = &fragment->piece->section->bytes;
    uint32_t end = stored_end(fragment);
    if (end <= fragment->start) {
        return;
    }
    buffer_append_repeated(&merged->bytes, 0, offset - merged->bytes.length);
    if (bytes->length > fragment->start) {
        size_t present = least(bytes->length, end);
        buffer_append(&merged->bytes, bytes->bytes + fragment->start, present - fragment->start);
    }
    buffer_append_repeated(&merged->bytes, 0,
                           offset + (end - fragment->start) - merged->bytes.length);
}

static void add_line(Section *merged, Line line) {
    if (merged->lines.count && array_last(&merged->lines)->offset == line.offset) {
        merged->lines.count--;
    }
    if (line.line || (merged->lines.count && array_last(&merged->lines)->line)) {
        array_push(&merged->lines, line);
    }
}

static void copy_expanded_lines(Section *merged, const Fragment *fragment, uint32_t offset) {
    const Section *section = fragment->piece->section;
    for (size_t i = 0; i < section->expanded_lines.count; i++) {
        Line line = section->expanded_lines.items[i];
        if (line.offset >= fragment->start && line.offset < fragment->end) {
            line.offset += offset - fragment->start;
            line.file = fragment->piece->module->image_files[line.file];
            array_push(&merged->expanded_lines, line);
        }
    }
}

static void copy_lines(Section *merged, const Fragment *fragment, uint32_t offset) {
    const Section *section = fragment->piece->section;
    const uint32_t *image_files = fragment->piece->module->image_files;
    array_reserve(&merged->lines, section->lines.count + 1);
    add_line(merged, (Line){.offset = offset}); // The previous piece's last line ends here.
    for (size_t i = 0; i < section->lines.count; i++) {
        Line line = section->lines.items[i];
        if (line.offset >= fragment->end) {
            break;
        }
        uint32_t distance = line.offset > fragment->start ? line.offset - fragment->start : 0;
        add_line(merged,
                 (Line){offset + distance, line.line ? image_files[line.file] : 0, line.line});
    }
}

// The loader makes memory usable from each data section on. If the user chose where data starts but
// the program has none there, an empty section keeps that choice. `next` is the next section's
// address. A board's layout needs none, since a board has its memories anyway.
static void keep_data_base(const Linker *linker, uint64_t next) {
    Object *image = linker->image;
    uint32_t base = linker->options->layout.data;
    const Section *last = image->sections.count ? array_last(&image->sections) : NULL;
    bool is_passed = last && (last->address >= base || base - last->address < last->size);
    bool is_chosen =
        base != DEFAULT_LAYOUT.data && linker->options->layout.kernel_data != AFTER_DATA;
    if (is_chosen && !is_passed && base < next) {
        array_push(&image->sections, (Section){.name = section_kind_name(SECTION_DATA),
                                               .kind = SECTION_DATA,
                                               .alignment = 4,
                                               .has_address = true,
                                               .address = base});
    }
}

void merge_sections(Linker *linker) {
    Object *image = linker->image;
    uint32_t fill_budget = FILL_BUDGET;
    merge_file_names(linker);
    for (size_t i = 0; i < linker->fragments.count; i++) {
        Fragment *fragment = &linker->fragments.items[i];
        if (i == 0 || !joins(array_last(&image->sections), fragment, &fill_budget)) {
            keep_data_base(linker, fragment_address(fragment));
            begin_section(image, fragment);
        }
        Section *merged = array_last(&image->sections);
        uint32_t offset = fragment_address(fragment) - merged->address;
        fragment->image_section = image->sections.count - 1;
        merged->size = offset + (fragment->end - fragment->start);
        copy_bytes(merged, fragment, offset);
        copy_lines(merged, fragment, offset);
        copy_expanded_lines(merged, fragment, offset);
    }
    keep_data_base(linker, UINT64_MAX);
    if (linker->options->has_two_spaces) {
        image_separate_spaces(image);
    }
}

// ---- Symbols ----

// A label after the last byte of its section has the address of whatever comes next.
static bool is_trailing(const Definition *definition) {
    return definition->piece && definition->offset >= definition->piece->section->size;
}

static bool was_replaced(const Linker *linker, const Definition *definition) {
    if (!definition->module->input.is_replaceable || !definition->piece ||
        is_trailing(definition)) {
        return false;
    }
    for (size_t i = 0; i < linker->fragments.count; i++) {
        const Fragment *fragment = &linker->fragments.items[i];
        if (fragment->piece == definition->piece && definition->offset >= fragment->start &&
            definition->offset < fragment->end) {
            return false;
        }
    }
    return true;
}

static void add_symbol(Linker *linker, const Definition *definition) {
    Object *image = linker->image;
    Symbol symbol = *definition->symbol;
    uint32_t index = 0;
    if (symbol.section == SYMBOL_COMMON &&
        map_find(&linker->global_names, slice_of(symbol.name), &index)) {
        symbol.size = symbol.extent = linker->globals.items[index].size;
    }
    symbol.name = arena_copy_text(&image->arena, symbol.name);
    symbol.value = definition_address(definition);
    if (symbol.line) {
        symbol.file = definition->module->image_files[symbol.file];
    }
    if (was_replaced(linker, definition)) {
        symbol.type = SYMBOL_INTERNAL;
    }
    bool is_data = definition->piece && !section_is_code(definition->piece->section);
    const Object *space = is_data ? image_data(image) : image;
    const Section *home = definition->piece ? image_section_at(space, symbol.value) : NULL;
    if (!home && definition->piece) {
        home = image_section_at(space, symbol.value - 1);
    }
    symbol.section = home ? home - image->sections.items : SYMBOL_ABSOLUTE;
    array_push(&image->symbols, symbol);
}

static void collect_from(Linker *linker, const Module *module, bool trailing) {
    for (size_t i = 0; i < module->input.object->symbols.count; i++) {
        const Definition *definition = &module->references[i].definition;
        if (module_defines_label(module, i) && is_trailing(definition) == trailing) {
            add_symbol(linker, definition);
        }
    }
}

// Trailing labels come last, so that a place is named by a label of its own if it has one.
void collect_symbols(Linker *linker) {
    for (int trailing = 0; trailing < 2; trailing++) {
        for (size_t i = 0; i < linker->modules.count; i++) {
            collect_from(linker, linker->modules.items[i], trailing);
        }
    }
    image_sort_symbols(linker->image);
    if (linker->options->has_two_spaces) {
        image_separate_spaces(linker->image); // Its view needs the symbols too.
    }
}
