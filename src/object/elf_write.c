// Writes an object or an image as an ELF32 file:
//
//     header | text and data | debug information | relocations | symbols | note | tables
//
// The tables, at the end, list the sections and (in an executable) the segments to load.

#include "object/elf_writer.h"

#include <stdlib.h>

enum {
    PAGE_BYTES = 4096,
    LONGEST_ZERO_TAIL = 64 * 1024, // Zeros past this are left out where ELF allows it.
    LARGEST_FILE = 256 << 20,      // No larger one could be read back.
    MOST_SECTIONS = 30000,         // With their relocations, they must have 16-bit numbers.
};

uint32_t begin_file_section(ElfWriter *writer, const char *name, Elf32_Shdr header) {
    pad_file(writer, header.sh_addralign >= 4 ? 4 : 1);
    header.sh_name = writer->section_names.length;
    header.sh_offset = writer->file.length;
    buffer_append(&writer->section_names, name, strlen(name) + 1);
    return array_push(&writer->sections, header);
}

void end_file_section(ElfWriter *writer) {
    Elf32_Shdr *header = array_last(&writer->sections);
    header->sh_size = writer->file.length - header->sh_offset;
}

void begin_relocations(ElfWriter *writer, uint32_t type, uint32_t target) {
    Buffer name = {0};
    buffer_format(&name, "%s%s", type == SHT_REL ? ".rel" : ".rela",
                  writer->section_names.bytes + writer->sections.items[target].sh_name);
    size_t entry_size = type == SHT_REL ? sizeof(Elf32_Rel) : sizeof(Elf32_Rela);
    begin_file_section(writer, buffer_text(&name),
                       (Elf32_Shdr){.sh_type = type,
                                    .sh_flags = SHF_INFO_LINK,
                                    .sh_info = target,
                                    .sh_addralign = 4,
                                    .sh_entsize = entry_size});
    buffer_free(&name);
}

// ---- Text and data ----

static uint32_t size_in_file(const Object *object, const Section *section) {
    uint32_t stored = section_stored_size(section);
    bool has_long_tail = section->size - stored > LONGEST_ZERO_TAIL;
    if (stored == 0 && (has_long_tail || section->kind == SECTION_ZEROED)) {
        return 0;
    }
    return has_long_tail && object->kind == OBJECT_EXECUTABLE ? stored : section->size;
}

static uint32_t section_flags(const Section *section) {
    if (section_is_code(section)) {
        return SHF_ALLOC | SHF_EXECINSTR;
    }
    return SHF_ALLOC | (section->kind == SECTION_READ_ONLY ? 0 : SHF_WRITE) |
           (section->kind == SECTION_SMALL_DATA ? SHF_MIPS_GPREL : 0);
}

// A loader maps whole pages, so an address and its offset in the file must agree within a page,
// and sections that share a page must share a segment.
static void add_to_segment(ElfWriter *writer, const Section *section, uint32_t stored) {
    Elf32_Phdr *segment = writer->segments.count ? array_last(&writer->segments) : NULL;
    size_t length = writer->file.length;
    if (!segment || section->address - segment->p_vaddr - segment->p_filesz >= PAGE_BYTES) {
        array_push(&writer->segments,
                   (Elf32_Phdr){.p_type = PT_LOAD,
                                .p_offset = length + (section->address - length) % PAGE_BYTES,
                                .p_vaddr = section->address,
                                .p_paddr = section->address,
                                .p_align = PAGE_BYTES});
        segment = array_last(&writer->segments);
    }
    uint32_t offset = section->address - segment->p_vaddr;
    buffer_append_repeated(&writer->file, 0, segment->p_offset + offset - length);
    segment->p_filesz = offset + stored;
    segment->p_memsz = offset + section->size;
    uint32_t flags = section_flags(section);
    segment->p_flags |= PF_R | (flags & SHF_WRITE ? PF_W : 0) | (flags & SHF_EXECINSTR ? PF_X : 0);
}

static void write_contents(ElfWriter *writer, const Section *section) {
    uint32_t stored = size_in_file(writer->object, section);
    bool is_loaded = writer->object->kind == OBJECT_EXECUTABLE;
    if (is_loaded) {
        add_to_segment(writer, section, stored);
    }
    bool has_bytes = stored || (section->size == 0 && section->kind != SECTION_ZEROED);
    begin_file_section(writer, section->name,
                       (Elf32_Shdr){.sh_type = has_bytes ? SHT_PROGBITS : SHT_NOBITS,
                                    .sh_flags = section_flags(section),
                                    .sh_addr = is_loaded ? section->address : 0,
                                    .sh_size = has_bytes ? stored : section->size,
                                    .sh_addralign = section->alignment});
    buffer_append(&writer->file, section->bytes.bytes, section->bytes.length);
    buffer_append_repeated(&writer->file, 0, stored - section->bytes.length);
}

// ---- Relocations ----

static bool addend_fits_its_field(const Relocation *relocation) {
    char field[4] = {0};
    relocation_store(field, relocation->type, false, relocation->addend);
    return relocation_load(field, relocation->type, false) == relocation->addend;
}

// The ABI keeps each addend in the field that it patches. That cannot express everything: `la`
// as lui and ori needs an upper half with no carry, which no R_MIPS_LO16 can be the partner of.
// `next_low` has room for each symbol, and is left zeroed.
static bool addends_fit_in_place(const Object *object, const Section *section, uint32_t *next_low) {
    enum { SEEN = 0x10000 };
    bool fit = true;
    for (size_t i = section->relocations.count; i-- > 0;) {
        const Relocation *relocation = &section->relocations.items[i];
        uint32_t low_half = SEEN | (relocation->addend & 0xffff);
        if (relocation->type == RELOCATION_LOW) {
            next_low[relocation->symbol] = low_half;
        } else if (relocation_needs_partner(object, relocation)) {
            fit &= next_low[relocation->symbol] == low_half;
        } else {
            fit &= relocation->type != RELOCATION_UPPER && addend_fits_its_field(relocation);
        }
    }
    for (size_t i = 0; i < section->relocations.count; i++) {
        next_low[section->relocations.items[i].symbol] = 0;
    }
    return fit;
}

static void write_relocations(ElfWriter *writer, uint32_t index, bool in_place) {
    const Object *object = writer->object;
    const Section *section = &object->sections.items[index];
    size_t contents = writer->sections.items[index + 1].sh_offset;
    begin_relocations(writer, in_place ? SHT_REL : SHT_RELA, index + 1);
    for (size_t i = 0; i < section->relocations.count; i++) {
        const Relocation *relocation = &section->relocations.items[i];
        bool is_upper = relocation->type == RELOCATION_UPPER;
        put_word(writer, relocation->offset);
        put_word(writer, ELF32_R_INFO(writer->symbol_numbers[relocation->symbol],
                                      is_upper ? RELOCATION_HIGH : relocation->type));
        if (in_place) {
            bool is_high = relocation_needs_partner(object, relocation);
            relocation_store(writer->file.bytes + contents + relocation->offset,
                             is_high ? RELOCATION_HIGH : relocation->type, object->needs.big_endian,
                             relocation->addend);
        } else {
            put_word(writer, (uint32_t)relocation->addend - (is_upper ? 0x8000 : 0));
        }
    }
    end_file_section(writer);
}

static void write_all_relocations(ElfWriter *writer) {
    const Object *object = writer->object;
    uint32_t *next_low = allocate(object->symbols.count * sizeof *next_low);
    for (size_t i = 0; i < object->sections.count; i++) {
        const Section *section = &object->sections.items[i];
        if (section->relocations.count) {
            write_relocations(writer, i, addends_fit_in_place(object, section, next_low));
        }
    }
    free(next_low);
}

// ---- Symbols ----

static uint32_t count_section_symbols(const Object *object) {
    if (object->kind == OBJECT_EXECUTABLE) {
        return 0;
    }
    return object->sections.count + (has_line_table(object) ? DEBUG_SECTIONS_WITH_SYMBOLS : 0);
}

// ELF wants the local symbols first. Returns the number of the first that is not.
static uint32_t number_symbols(ElfWriter *writer) {
    const Object *object = writer->object;
    uint32_t first = 1 + count_section_symbols(object);
    uint32_t first_global = 0;
    writer->symbol_numbers = allocate(object->symbols.count * sizeof *writer->symbol_numbers);
    for (int wants_local = 1; wants_local >= 0; wants_local--) {
        first_global = first + writer->symbol_order.count;
        for (size_t i = 0; i < object->symbols.count; i++) {
            if (symbol_is_local_definition(&object->symbols.items[i]) == wants_local) {
                writer->symbol_numbers[i] = first + array_push(&writer->symbol_order, i);
            }
        }
    }
    return first_global;
}

static Elf32_Sym describe_symbol(const Symbol *symbol) {
    static const uint8_t TYPES[] = {[SYMBOL_LABEL] = STT_NOTYPE,
                                    [SYMBOL_FUNCTION] = STT_FUNC,
                                    [SYMBOL_VARIABLE] = STT_OBJECT,
                                    [SYMBOL_BUFFER] = STT_OBJECT,
                                    [SYMBOL_INTERNAL] = STT_NOTYPE};
    unsigned binding = STB_GLOBAL;
    if (symbol_is_local_definition(symbol)) {
        binding = STB_LOCAL;
    } else if (symbol->binding == BINDING_WEAK) {
        binding = STB_WEAK;
    }
    unsigned section = symbol->section + 1;
    if (symbol->section == SYMBOL_ABSOLUTE) {
        section = SHN_ABS;
    } else if (symbol->section == SYMBOL_COMMON) {
        section = SHN_COMMON;
    }
    return (Elf32_Sym){.st_value = symbol->value,
                       .st_size = symbol->size,
                       .st_info = ELF32_ST_INFO(binding, TYPES[symbol->type]),
                       .st_shndx = section};
}

static void put_symbol(ElfWriter *writer, Elf32_Sym symbol) {
    put_word(writer, symbol.st_name);
    put_word(writer, symbol.st_value);
    put_word(writer, symbol.st_size);
    put_number(writer, 1, symbol.st_info);
    put_number(writer, 1, symbol.st_other);
    put_number(writer, 2, symbol.st_shndx);
}

static void write_strings(ElfWriter *writer, const char *name, const Buffer *strings) {
    begin_file_section(writer, name, (Elf32_Shdr){.sh_type = SHT_STRTAB, .sh_addralign = 1});
    buffer_append(&writer->file, strings->bytes, strings->length);
    end_file_section(writer);
}

static void write_symbols(ElfWriter *writer, uint32_t first_global) {
    uint32_t table = begin_file_section(writer, ".symtab",
                                        (Elf32_Shdr){.sh_type = SHT_SYMTAB,
                                                     .sh_link = writer->sections.count + 1,
                                                     .sh_info = first_global,
                                                     .sh_addralign = 4,
                                                     .sh_entsize = sizeof(Elf32_Sym)});
    put_symbol(writer, (Elf32_Sym){0});
    for (uint32_t i = 0, count = count_section_symbols(writer->object); i < count; i++) {
        put_symbol(writer, (Elf32_Sym){.st_info = STT_SECTION, .st_shndx = i + 1});
    }
    Buffer names = {0};
    buffer_append_byte(&names, '\0');
    for (size_t i = 0; i < writer->symbol_order.count; i++) {
        const Symbol *symbol = &writer->object->symbols.items[writer->symbol_order.items[i]];
        Elf32_Sym entry = describe_symbol(symbol);
        entry.st_name = names.length;
        buffer_append(&names, symbol->name, strlen(symbol->name) + 1);
        put_symbol(writer, entry);
    }
    end_file_section(writer);
    write_strings(writer, ".strtab", &names);
    buffer_free(&names);
    writer->symbol_table = table;
    for (size_t i = 0; i < table; i++) {
        if (writer->sections.items[i].sh_flags & SHF_INFO_LINK) {
            writer->sections.items[i].sh_link = table;
        }
    }
}

// ---- The header and its tables ----

// A file with no such section has the usual ABI.
static void write_abi_flags(ElfWriter *writer) {
    enum { REGISTERS_OF_32_BITS = 1 };
    FloatAbi abi = writer->object->needs.float_abi;
    if (abi == FLOAT_ABI_HARD) {
        return;
    }
    Elf_MIPS_ABIFlags flags = {
        .isa_level = 32, .isa_rev = 2, .gpr_size = REGISTERS_OF_32_BITS, .fp_abi = abi};
    begin_file_section(writer, ABI_FLAGS_SECTION,
                       (Elf32_Shdr){.sh_type = SHT_MIPS_ABIFLAGS, .sh_addralign = 4});
    buffer_append(&writer->file, &flags, sizeof flags); // All that is not zero is single bytes.
    end_file_section(writer);
}

static bool uses_offset_table(const Object *object) {
    for (size_t i = 0; i < object->sections.count; i++) {
        const Section *section = &object->sections.items[i];
        for (size_t j = 0; j < section->relocations.count; j++) {
            RelocationType type = section->relocations.items[j].type;
            if (type == RELOCATION_GOT || type == RELOCATION_CALL) {
                return true;
            }
        }
    }
    return false;
}

// Both tables are made of words alone. Returns the table's offset, or 0 if it is empty.
static uint32_t put_table(ElfWriter *writer, const void *table, size_t size) {
    pad_file(writer, 4);
    uint32_t offset = size ? writer->file.length : 0;
    for (size_t i = 0; i < size; i += 4) {
        put_word(writer, read_number((const char *)table + i, 4, false));
    }
    return offset;
}

static unsigned file_type(const Object *object) {
    if (object->kind == OBJECT_EXECUTABLE) {
        return ET_EXEC;
    }
    return object->is_shared ? ET_DYN : ET_REL;
}

static void write_tables_and_header(ElfWriter *writer) {
    const Object *object = writer->object;
    size_t segment_count = writer->segments.count;
    size_t section_count = writer->sections.count;
    uint32_t segments =
        put_table(writer, writer->segments.items, segment_count * sizeof(Elf32_Phdr));
    uint32_t sections =
        put_table(writer, writer->sections.items, section_count * sizeof(Elf32_Shdr));
    size_t length = writer->file.length;

    writer->file.length = 0; // Back to the room that was left for the header.
    buffer_append(&writer->file, ELFMAG, SELFMAG);
    put_number(writer, 1, ELFCLASS32);
    put_number(writer, 1, object->needs.big_endian ? ELFDATA2MSB : ELFDATA2LSB);
    put_number(writer, 1, EV_CURRENT);
    pad_file(writer, EI_NIDENT);
    put_number(writer, 2, file_type(object));
    put_number(writer, 2, EM_MIPS);
    put_word(writer, EV_CURRENT);
    put_word(writer, object->entry);
    put_word(writer, segments);
    put_word(writer, sections);
    put_word(writer, EF_MIPS_ARCH_32R2 | EF_MIPS_ABI_O32 | EF_MIPS_NOREORDER |
                         (object->needs.other_fpu ? EF_MIPS_NAN2008 : 0) |
                         (uses_offset_table(object) ? EF_MIPS_PIC | EF_MIPS_CPIC : 0));
    put_number(writer, 2, sizeof(Elf32_Ehdr));
    put_number(writer, 2, segment_count ? sizeof(Elf32_Phdr) : 0);
    put_number(writer, 2, segment_count);
    put_number(writer, 2, sizeof(Elf32_Shdr));
    put_number(writer, 2, section_count);
    put_number(writer, 2, section_count - 1); // The section names.
    writer->file.length = length;
}

static void write_file(ElfWriter *writer) {
    const Object *object = writer->object;
    uint32_t first_global = number_symbols(writer);
    begin_file_section(writer, "", (Elf32_Shdr){0});
    buffer_append_repeated(&writer->file, 0, sizeof(Elf32_Ehdr));
    for (size_t i = 0; i < object->sections.count; i++) {
        write_contents(writer, &object->sections.items[i]);
    }
    if (has_line_table(object)) {
        write_line_table(writer);
    }
    write_all_relocations(writer);
    write_symbols(writer, first_global);
    write_groups(writer);
    write_abi_flags(writer);
    write_note(writer);
    write_strings(writer, ".shstrtab", &writer->section_names);
    write_tables_and_header(writer);
}

static bool check_limits(const Object *object, uint64_t size, Diagnostics *diagnostics) {
    Position file = {.file = object->kind == OBJECT_EXECUTABLE ? NULL : object->name};
    size_t count = object->sections.count;
    for (size_t i = 0; i < object->sections.count; i++) {
        count += object->sections.items[i].group != NULL; // A group is a section too.
    }
    if (count > MOST_SECTIONS) {
        report_error(diagnostics, file, "there are %zu sections, and the limit for a file is %d",
                     count, MOST_SECTIONS);
    } else if (size > LARGEST_FILE) {
        report_error(diagnostics, file, "the file would be larger than the limit of 256 MiB");
        report_note(diagnostics, "a large array takes no room in the file if it is declared with "
                                 ".comm, or comes from sbrk");
    }
    return count <= MOST_SECTIONS && size <= LARGEST_FILE;
}

bool object_write(const Object *object, Buffer *out, Diagnostics *diagnostics) {
    uint64_t contents = 0;
    for (size_t i = 0; i < object->sections.count; i++) {
        contents += size_in_file(object, &object->sections.items[i]);
    }
    if (!check_limits(object, contents, diagnostics)) {
        return false;
    }
    ElfWriter writer = {.object = object};
    write_file(&writer);
    bool fits = check_limits(object, writer.file.length, diagnostics);
    if (fits) {
        buffer_append(out, writer.file.bytes, writer.file.length);
    }
    buffer_free(&writer.file);
    buffer_free(&writer.section_names);
    array_free(&writer.sections);
    array_free(&writer.segments);
    array_free(&writer.symbol_order);
    free(writer.symbol_numbers);
    return fits;
}
