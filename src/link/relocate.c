// Patches each reference in the image, now that every label has an address, and checks that the
// instruction can reach it.
//
// The assembler leaves 0 in a field that it cannot fill, and a relocation that names the place, the
// label and the type of field. With sum at 0x00400040 and count at 0x10018004:
//
//     address   instruction               type          field
//     00400000  jal sum                   R_MIPS_26     0x00400040 / 4                 = 0x100010
//     00400004  beq $t0, $t1, sum         R_MIPS_PC16   (0x00400040 - 0x00400008) / 4  = 14
//     00400008  lui $at, %hi(count)       R_MIPS_HI16   (0x10018004 + 0x8000) >> 16    = 0x1002
//     0040000c  lw  $t0, %lo(count)($at)  R_MIPS_LO16   0x10018004 & 0xffff            = 0x8004
//
// %hi is one more than the upper half here, because lw takes 0x8004 to be negative.

#include "link/linker.h"

// One reference.
typedef struct {
    const Piece *piece;
    const Relocation *relocation;
    const Definition *definition;
    uint32_t address; // Of the word to patch.
    uint32_t target;  // The label's address, plus the addend.
    char *bytes;      // That word, in the image.
} Patch;

static bool fits_16_bits(uint32_t value) {
    return value + 0x8000 <= 0xffff;
}

// ---- References that do not reach ----

static void report_unreachable(Linker *linker, Severity severity, const Patch *patch,
                               const char *format, ...) PRINTF_LIKE(4);

static void report_unreachable(Linker *linker, Severity severity, const Patch *patch,
                               const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_v(linker->diagnostics, severity, NULL,
             piece_position(patch->piece, patch->relocation->offset), format, arguments);
    va_end(arguments);
    const Definition *definition = patch->definition;
    if (definition->piece && definition->symbol->type != SYMBOL_INTERNAL) {
        report_note_at(linker->diagnostics, definition_position(definition),
                       "%s is defined here, in %s", definition->symbol->name,
                       definition->piece->section->name);
    }
}

static void report_transfer(Linker *linker, const Patch *patch, uint32_t target,
                            const char *reason) {
    Severity severity = linker->options->undefined ? SEVERITY_WARNING : SEVERITY_ERROR;
    const char *what = patch->relocation->type == RELOCATION_JUMP ? "jump" : "branch";
    report_unreachable(linker, severity, patch, "the %s at 0x%08x cannot reach %s at 0x%08x: %s",
                       what, patch->address, patch->definition->symbol->name, target,
                       target % 4 ? "an instruction's address is a multiple of 4" : reason);
    const Piece *home = patch->definition->piece;
    if (home && !section_is_code(home->section)) {
        report_note(linker->diagnostics,
                    "that is data; if it is meant as code, put .text above it");
    } else if (target % 4 == 0) {
        report_note(linker->diagnostics, "load the address with la, and go there with jr or jalr");
    }
}

// ---- The value for each type of field ----

static uint32_t jump_value(Linker *linker, const Patch *patch) {
    // A weak function that is absent is called only after a test that it is there.
    bool is_absent = patch->definition->symbol->section == SYMBOL_UNDEFINED;
    if (!is_absent && (patch->target % 4 || (patch->target ^ (patch->address + 4)) >> 28)) {
        report_transfer(linker, patch, patch->target,
                        "it is out of range, as a jump stays within its own 256 MiB region");
    }
    return patch->target;
}

static uint32_t branch_value(Linker *linker, const Patch *patch) {
    int32_t distance = (int32_t)(patch->target - patch->address);
    if (distance % 4 || !fits_16_bits(distance / 4)) {
        report_transfer(linker, patch, patch->target + 4,
                        "it is out of range, as a branch goes at most 32,768 instructions");
    }
    return distance;
}

static uint32_t half_value(Linker *linker, const Patch *patch) {
    if (patch->target > 0xffff && !fits_16_bits(patch->target)) {
        report_unreachable(linker, SEVERITY_ERROR, patch,
                           "%s is 0x%08x, which is out of range for 16 bits",
                           patch->definition->symbol->name, patch->target);
    }
    return patch->target;
}

static uint32_t offset_from_gp(Linker *linker, const Patch *patch, uint32_t address,
                               const char *what) {
    uint32_t global_pointer = linker->options->layout.global_pointer;
    if (!fits_16_bits(address - global_pointer)) {
        report_unreachable(linker, SEVERITY_ERROR, patch,
                           "%s%s is at 0x%08x, out of range of the 32 KiB on each side of $gp "
                           "(0x%08x)",
                           what, patch->definition->symbol->name, address, global_pointer);
    }
    return address - global_pointer;
}

// A position-independent function works out $gp from its own address in $t9, which a hand-written
// `jal` does not put there. In hilo $gp is a constant, so the function is changed to do without:
//
//     gcc      lui   $gp, %hi(_gp_disp)            lui   $gp, %hi(_gp)
//              addiu $gp, $gp, %lo(_gp_disp)       addiu $gp, $gp, %lo(_gp)
//              addu  $gp, $gp, $t9                 nop
//
//     clang    lui   $v0, %hi(_gp_disp)            lui   $v0, %hi(_gp)
//              addiu $v0, $v0, %lo(_gp_disp)       addiu $t9, $zero, %lo(_gp)
//              ...                                 ...
//              addu  $s0, $v0, $t9                 addu  $s0, $v0, $t9
static uint32_t gp_displacement_value(const Patch *patch, const Fragment *fragment) {
    enum {
        ADD_T9_TO_GP = 0x0399e021,
        LUI_V0 = 0x3c020000,
        ADDIU_V0 = 0x24420000,
        ADDIU_T9 = 0x24190000
    };
    const Object *object = patch->piece->module->input.object;
    const Section *section = patch->piece->section;
    uint32_t from_start = patch->relocation->type == RELOCATION_LOW ? 4 : 0;
    uint32_t start = patch->relocation->offset - from_start;
    if ((uint64_t)start + 12 <= least(fragment->end, section->bytes.length)) {
        if (section_word(object, section, start + 8) == ADD_T9_TO_GP) {
            memset(patch->bytes - from_start + 8, 0, 4);
            return patch->target;
        }
        if (section_word(object, section, start) == LUI_V0 &&
            section_word(object, section, start + 4) == ADDIU_V0) {
            write_number(patch->bytes - from_start + 4, 4, object->needs.big_endian, ADDIU_T9);
            return patch->target;
        }
    }
    return patch->target - (patch->address - from_start);
}

static uint32_t field_value(Linker *linker, const Patch *patch, const Fragment *fragment) {
    switch (patch->relocation->type) {
    case RELOCATION_HALF:
        return half_value(linker, patch);
    case RELOCATION_JUMP:
        return jump_value(linker, patch);
    case RELOCATION_BRANCH:
        return branch_value(linker, patch);
    case RELOCATION_GP_RELATIVE:
        return offset_from_gp(linker, patch, patch->target, "");
    case RELOCATION_GP_WORD:
        return patch->target - linker->options->layout.global_pointer;
    case RELOCATION_GOT:
    case RELOCATION_CALL:
        return offset_from_gp(linker, patch,
                              offset_table_entry(linker, patch->piece->module, patch->relocation),
                              "the offset table's entry for ");
    default:
        if (patch->definition->symbol == &GP_DISPLACEMENT) {
            return gp_displacement_value(patch, fragment);
        }
        return patch->target;
    }
}

// ---- Patching ----

// The checker needs to know which label an address was made from. An upper half says too little.
static void keep_reference(Object *image, const Patch *patch) {
    RelocationType type = patch->relocation->type;
    if (patch->definition->symbol->extent && type != RELOCATION_HIGH && type != RELOCATION_UPPER) {
        array_push(
            &image->references,
            (DataReference){patch->address, definition_address(patch->definition), patch->target});
    }
}

static void relocate_fragment(Linker *linker, const Fragment *fragment) {
    const Piece *piece = fragment->piece;
    const Section *merged = &linker->image->sections.items[fragment->image_section];
    bool big_endian = linker->image->needs.big_endian;
    for (size_t i = 0; i < piece->section->relocations.count; i++) {
        const Relocation *relocation = &piece->section->relocations.items[i];
        if (!fragment_holds(fragment, relocation)) {
            continue;
        }
        Patch patch = {.piece = piece, .relocation = relocation};
        patch.definition = &piece->module->references[relocation->symbol].definition;
        patch.address = piece->address + relocation->offset;
        patch.target = definition_address(patch.definition) + relocation->addend;
        patch.bytes = merged->bytes.bytes + (patch.address - merged->address);
        if (patch.definition->symbol) {
            relocation_store(patch.bytes, relocation->type, big_endian,
                             field_value(linker, &patch, fragment));
            keep_reference(linker->image, &patch);
        } else if (section_is_code(merged) && RELOCATION_FORMS[relocation->type].size == 4) {
            write_number(patch.bytes, 4, big_endian, UNDEFINED_REFERENCE_WORD);
        }
    }
}

void relocate(Linker *linker) {
    for (size_t i = 0; i < linker->fragments.count; i++) {
        relocate_fragment(linker, &linker->fragments.items[i]);
    }
}
