// The structures and numbers of ELF32 that hilo uses, under the names that the System V ABI and its
// MIPS supplement give them. Only some hosts have an <elf.h>.

#ifndef HILO_OBJECT_ELF32_H
#define HILO_OBJECT_ELF32_H

#include <stdint.h>

// ---- The header ----

#define ELFMAG "\177ELF"
enum { SELFMAG = 4, EI_CLASS = 4, EI_DATA = 5, EI_VERSION = 6, EI_NIDENT = 16 };
enum { ELFCLASS32 = 1, ELFCLASS64 = 2, ELFDATA2LSB = 1, ELFDATA2MSB = 2, EV_CURRENT = 1 };
enum { ET_REL = 1, ET_EXEC = 2, ET_DYN = 3 };
enum { EM_386 = 3, EM_MIPS = 8, EM_ARM = 40, EM_X86_64 = 62, EM_AARCH64 = 183, EM_RISCV = 243 };

enum {
    EF_MIPS_NOREORDER = 0x1,
    EF_MIPS_PIC = 0x2,
    EF_MIPS_CPIC = 0x4,
    EF_MIPS_ABI2 = 0x20, // n32
    EF_MIPS_FP64 = 0x200,
    EF_MIPS_NAN2008 = 0x400,
    EF_MIPS_ABI = 0xf000, // A field, which is 0 in old o32 files.
    EF_MIPS_ABI_O32 = 0x1000,
    EF_MIPS_MICROMIPS = 0x02000000,
    EF_MIPS_ARCH_ASE_M16 = 0x04000000,
};
#define EF_MIPS_ARCH 0xf0000000U
#define EF_MIPS_ARCH_32R2 0x70000000U
#define EF_MIPS_ARCH_32R6 0x90000000U

typedef struct {
    uint8_t e_ident[EI_NIDENT];
    uint16_t e_type, e_machine;
    uint32_t e_version, e_entry, e_phoff, e_shoff, e_flags;
    uint16_t e_ehsize, e_phentsize, e_phnum, e_shentsize, e_shnum, e_shstrndx;
} Elf32_Ehdr;

// ---- Sections ----

enum {
    SHT_PROGBITS = 1,
    SHT_SYMTAB = 2,
    SHT_STRTAB = 3,
    SHT_RELA = 4,
    SHT_NOTE = 7,
    SHT_NOBITS = 8,
    SHT_REL = 9,
    SHT_INIT_ARRAY = 14,
    SHT_FINI_ARRAY = 15,
    SHT_PREINIT_ARRAY = 16,
    SHT_GROUP = 17,
    SHT_MIPS_DWARF = 0x7000001e,
    SHT_MIPS_ABIFLAGS = 0x7000002a,
};

enum {
    SHF_WRITE = 0x1,
    SHF_ALLOC = 0x2,
    SHF_EXECINSTR = 0x4,
    SHF_INFO_LINK = 0x40,
    SHF_GROUP = 0x200,
    SHF_TLS = 0x400,
    SHF_COMPRESSED = 0x800,
    SHF_MIPS_GPREL = 0x10000000,
};
#define SHF_EXCLUDE 0x80000000U

typedef struct {
    uint32_t sh_name, sh_type, sh_flags, sh_addr, sh_offset, sh_size;
    uint32_t sh_link, sh_info, sh_addralign, sh_entsize;
} Elf32_Shdr;

// An SHT_GROUP section is a word of flags, and then the numbers of the group's sections.
enum { GRP_COMDAT = 1 };

// The contents of .MIPS.abiflags.
#define ABI_FLAGS_SECTION ".MIPS.abiflags"
typedef struct {
    uint16_t version;
    uint8_t isa_level, isa_rev, gpr_size, cpr1_size, cpr2_size, fp_abi;
    uint32_t isa_ext, ases, flags1, flags2;
} Elf_MIPS_ABIFlags;

// The contents of .reginfo.
typedef struct {
    uint32_t ri_gprmask, ri_cprmask[4], ri_gp_value;
} Elf32_RegInfo;

// ---- Segments ----

enum { PT_LOAD = 1, PT_INTERP = 3, PT_MIPS_ABIFLAGS = 0x70000003 };
enum { PF_X = 1, PF_W = 2, PF_R = 4 };

typedef struct {
    uint32_t p_type, p_offset, p_vaddr, p_paddr, p_filesz, p_memsz, p_flags, p_align;
} Elf32_Phdr;

// ---- Symbols ----

enum { STB_LOCAL, STB_GLOBAL, STB_WEAK, STB_GNU_UNIQUE = 10 };
enum { STT_NOTYPE, STT_OBJECT, STT_FUNC, STT_SECTION, STT_FILE };

enum {
    SHN_UNDEF = 0,
    SHN_MIPS_SCOMMON = 0xff03,
    SHN_MIPS_SUNDEFINED = 0xff04,
    SHN_ABS = 0xfff1,
    SHN_COMMON = 0xfff2,
    SHN_XINDEX = 0xffff,
};

typedef struct {
    uint32_t st_name, st_value, st_size;
    uint8_t st_info, st_other;
    uint16_t st_shndx;
} Elf32_Sym;

#define ELF32_ST_BIND(info) ((info) >> 4)
#define ELF32_ST_TYPE(info) ((info) % 16)
#define ELF32_ST_INFO(binding, type) ((binding) << 4 | (type))

// ---- Relocations ----

// RelocationType has those that the linker patches.
enum { R_MIPS_NONE = 0, R_MIPS_32 = 2, R_MIPS_LITERAL = 8, R_MIPS_JALR = 37 };

typedef struct {
    uint32_t r_offset, r_info;
} Elf32_Rel;

typedef struct {
    uint32_t r_offset, r_info;
    int32_t r_addend;
} Elf32_Rela;

#define ELF32_R_SYM(info) ((info) >> 8)
#define ELF32_R_TYPE(info) ((info) % 256)
#define ELF32_R_INFO(symbol, type) ((symbol) << 8 | (type))

#endif
