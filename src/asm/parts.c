// The parts of an address that an instruction can hold: how each is written and relocated.

#include "asm/assembler.h"

static const struct {
    const char *name;
    RelocationType relocation;
} PARTS[] = {
    [PART_HIGH] = {"%hi", RELOCATION_HIGH},
    [PART_UPPER] = {"%upper", RELOCATION_UPPER},
    [PART_LOW] = {"%lo", RELOCATION_LOW},
    [PART_GP_RELATIVE] = {"%gp_rel", RELOCATION_GP_RELATIVE},
    [PART_GOT] = {"%got", RELOCATION_GOT},
    [PART_CALL] = {"%call16", RELOCATION_CALL},
};

const char *part_name(Part part) {
    return PARTS[part].name;
}

RelocationType part_relocation(Part part) {
    return PARTS[part].relocation;
}

Part part_named(Slice name) {
    for (Part part = PART_HIGH; part < COUNT_OF(PARTS); part++) {
        if (slice_is(name, PARTS[part].name)) {
            return part;
        }
    }
    return slice_is(name, "%gprel") ? PART_GP_RELATIVE : PART_WHOLE;
}

Part part_relocated_by(RelocationType relocation) {
    for (Part part = PART_HIGH; part < COUNT_OF(PARTS); part++) {
        if (PARTS[part].relocation == relocation) {
            return part;
        }
    }
    return PART_WHOLE;
}
