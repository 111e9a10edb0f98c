// Where each type of relocation keeps its value. The linker stores addresses in these fields, and
// an object file stores addends in them.

#include "hilo/object.h"

const RelocationForm RELOCATION_FORMS[RELOCATION_UPPER + 1] = {
    [RELOCATION_HALF] = {"R_MIPS_16", 2, 16, 0, 0},
    [RELOCATION_WORD] = {"R_MIPS_32", 4, 32, 0, 0},
    [RELOCATION_JUMP] = {"R_MIPS_26", 4, 26, 2, 0},
    [RELOCATION_HIGH] = {"R_MIPS_HI16", 4, 16, 16, 0x8000},
    [RELOCATION_LOW] = {"R_MIPS_LO16", 4, 16, 0, 0},
    [RELOCATION_GP_RELATIVE] = {"R_MIPS_GPREL16", 4, 16, 0, 0},
    [RELOCATION_GOT] = {"R_MIPS_GOT16", 4, 16, 0, 0},
    [RELOCATION_BRANCH] = {"R_MIPS_PC16", 4, 16, 2, 0},
    [RELOCATION_CALL] = {"R_MIPS_CALL16", 4, 16, 0, 0},
    [RELOCATION_GP_WORD] = {"R_MIPS_GPREL32", 4, 32, 0, 0},
    [RELOCATION_UPPER] = {"R_MIPS_HI16", 4, 16, 16, 0}, // As a file holds it.
};

void relocation_store(char *place, RelocationType type, bool big_endian, uint32_t value) {
    const RelocationForm *form = &RELOCATION_FORMS[type];
    uint32_t mask = UINT32_MAX >> (32 - form->width);
    uint32_t field = (value + form->rounding) >> form->shift & mask;
    uint32_t rest = read_number(place, form->size, big_endian) & ~mask;
    write_number(place, form->size, big_endian, rest | field);
}

int32_t relocation_load(const char *place, RelocationType type, bool big_endian) {
    const RelocationForm *form = &RELOCATION_FORMS[type];
    uint32_t field = sign_extend(read_number(place, form->size, big_endian), form->width);
    return (int32_t)(field << form->shift);
}

uint32_t section_stored_size(const Section *section) {
    if (section->relocations.count == 0) {
        return section->bytes.length;
    }
    const Relocation *last = array_last(&section->relocations);
    uint32_t end = last->offset + RELOCATION_FORMS[last->type].size;
    return end > section->bytes.length ? end : section->bytes.length;
}

bool relocation_is_call(const Object *object, const Section *section,
                        const Relocation *relocation) {
    enum { JAL_OPCODE = 3 };
    return relocation->type == RELOCATION_CALL ||
           (relocation->type == RELOCATION_JUMP &&
            section_word(object, section, relocation->offset) >> 26 == JAL_OPCODE);
}

void relocation_format_target(Buffer *out, const Object *object, const Relocation *relocation) {
    // A branch's addend allows for counting from the next instruction, which the source did not.
    int64_t addend = (int64_t)relocation->addend + (relocation->type == RELOCATION_BRANCH ? 4 : 0);
    buffer_append_printable(out, slice_of(object->symbols.items[relocation->symbol].name));
    if (addend) {
        buffer_append_text(out, addend > 0 ? "+" : "");
        buffer_append_decimal(out, addend);
    }
}
