// The map: what the linker did, in the steps that a textbook gives. Members are taken from
// archives, segments are merged, labels get their addresses, and references are patched.

#include "hilo/isa.h"
#include "link/linker.h"

static void write_members(Buffer *out, const Linker *linker) {
    const char *heading = "Archive members\n";
    for (size_t i = 0; i < linker->input_count; i++) {
        const Module *module = &linker->inputs[i];
        if (!module->wanted_name) {
            continue;
        }
        buffer_format(out, "%s  ", heading);
        heading = "";
        column_text(out, module->input.object->name, 28);
        buffer_append_text(out, "taken because ");
        column_text(out, module->wanted_by ? module->wanted_by->input.object->name : "the entry",
                    0);
        buffer_append_text(out, " needs ");
        column_text(out, module->wanted_name, 0);
        buffer_append_byte(out, '\n');
    }
    buffer_append_text(out, *heading ? "" : "\n");
}

static void write_segments(Buffer *out, const Linker *linker) {
    buffer_append_text(out, "Segments merged\n");
    for (size_t i = 0; i < linker->fragments.count; i++) {
        const Fragment *fragment = &linker->fragments.items[i];
        if (i == 0 || fragment->image_section != fragment[-1].image_section) {
            const Section *merged = &linker->image->sections.items[fragment->image_section];
            buffer_format(out, "  %s: 0x%08x to 0x%08x, %u bytes\n", merged->name, merged->address,
                          merged->address + merged->size - 1, merged->size);
        }
        buffer_format(out, "    0x%08x %8u bytes  ", (uint32_t)fragment_address(fragment),
                      fragment->end - fragment->start);
        column_text(out, fragment->piece->section->name, 0);
        buffer_append_text(out, " of ");
        column_text(out, fragment->piece->module->input.object->name, 0);
        bool is_whole = fragment->end - fragment->start == fragment->piece->section->size;
        buffer_append_text(out, is_whole ? "\n" : " (the rest was replaced)\n");
    }
}

static void write_label(Buffer *out, const Definition *definition) {
    const Symbol *symbol = definition->symbol;
    buffer_format(out, "  0x%08x  ", definition_address(definition));
    column_text(out, symbol->name, 20);
    column_text(out, symbol->section == SYMBOL_COMMON ? "common" : binding_name(symbol->binding),
                8);
    column_position(out, definition_position(definition), 24);
    if (definition->piece) {
        column_text(out, definition->piece->section->name, 0);
        buffer_format(out, " at 0x%08x + 0x%x\n", (uint32_t)definition->piece->address,
                      definition->offset);
    } else {
        buffer_append_text(out, "a constant\n");
    }
}

static void write_labels(Buffer *out, const Linker *linker) {
    buffer_append_text(out, "\nLabels resolved\n");
    for (size_t i = 0; i < linker->modules.count; i++) {
        const Module *module = linker->modules.items[i];
        for (size_t j = 0; j < module->input.object->symbols.count; j++) {
            if (module_defines_label(module, j)) {
                write_label(out, &module->references[j].definition);
            }
        }
    }
}

static void write_reference(Buffer *out, const Linker *linker, const Fragment *fragment,
                            const Relocation *relocation) {
    const Piece *piece = fragment->piece;
    const Object *object = piece->module->input.object;
    const Section *merged = &linker->image->sections.items[fragment->image_section];
    uint32_t address = piece->address + relocation->offset;
    uint32_t word = section_word(linker->image, merged, address - merged->address);
    buffer_format(out, "  0x%08x  ", address);
    column_position(out, piece_position(piece, relocation->offset), 18);
    column_text(out, RELOCATION_FORMS[relocation->type].name, 16);
    size_t start = out->length;
    relocation_format_target(out, object, relocation);
    column_end(out, start, 16);
    buffer_format(out, "%08x -> %08x", section_word(object, piece->section, relocation->offset),
                  word);
    if (section_is_code(merged)) {
        buffer_append_text(out, "  ");
        disassemble(out, word, address, NULL);
    }
    buffer_append_byte(out, '\n');
}

static void write_references(Buffer *out, const Linker *linker) {
    buffer_append_text(out, "\nReferences patched\n");
    for (size_t i = 0; i < linker->fragments.count; i++) {
        const Fragment *fragment = &linker->fragments.items[i];
        const Section *section = fragment->piece->section;
        for (size_t j = 0; j < section->relocations.count; j++) {
            if (fragment_holds(fragment, &section->relocations.items[j])) {
                write_reference(out, linker, fragment, &section->relocations.items[j]);
            }
        }
    }
}

void write_map(Linker *linker) {
    Buffer *out = linker->options->map;
    if (!out) {
        return;
    }
    write_members(out, linker);
    write_segments(out, linker);
    write_labels(out, linker);
    write_references(out, linker);
    buffer_format(out, "\nEntry\n  0x%08x  ", linker->image->entry);
    if (!image_format_address(out, linker->image, linker->image->entry)) {
        buffer_append_text(out, "the first instruction");
    }
    buffer_append_byte(out, '\n');
}
