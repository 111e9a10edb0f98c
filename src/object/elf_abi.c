// Reads what an ELF file says of the processor and the conventions that its code was compiled for.
// Most of it is in the header's flags, but the use of the FPU is in .MIPS.abiflags.

#include "object/elf_reader.h"

static const char ADVICE[] = "hilo runs 32-bit MIPS code up to release 2; compile with";

bool check_architecture(ElfReader *reader) {
    uint32_t flags = reader->header.e_flags;
    if (flags & EF_MIPS_ABI2) {
        return refuse_file(reader, "this file is for the n32 ABI, but %s -mabi=32", ADVICE);
    }
    if ((flags & EF_MIPS_ARCH) >= EF_MIPS_ARCH_32R6) {
        return refuse_file(reader, "this file is for MIPS release 6, but %s -march=mips32r2",
                           ADVICE);
    }
    if (flags & (EF_MIPS_ARCH_ASE_M16 | EF_MIPS_MICROMIPS)) {
        return refuse_file(reader, "this file has %s code, but %s -mno-mips16 -mno-micromips",
                           flags & EF_MIPS_ARCH_ASE_M16 ? "MIPS16" : "microMIPS", ADVICE);
    }
    // A finished executable may pass its arguments as it likes.
    if ((flags & EF_MIPS_ABI) > EF_MIPS_ABI_O32 && reader->object->kind == OBJECT_RELOCATABLE) {
        reader->object->obstacle = OTHER_ABI_MESSAGE;
    }
    reader->object->needs.other_fpu = flags & (EF_MIPS_FP64 | EF_MIPS_NAN2008);
    return true;
}

void read_abi_flags(ElfReader *reader, Slice flags) {
    if (flags.length >= sizeof(Elf_MIPS_ABIFlags)) {
        unsigned fp_abi = READ_MEMBER(reader, flags.start, Elf_MIPS_ABIFlags, fp_abi);
        needs_add_fp_abi(&reader->object->needs, fp_abi);
    }
}

bool read_abi_section(ElfReader *reader) {
    const FileSection *section = file_section_named(reader, ABI_FLAGS_SECTION);
    if (section) {
        read_abi_flags(reader, (Slice){section_contents(reader, section), section->header.sh_size});
    }
    return true;
}
