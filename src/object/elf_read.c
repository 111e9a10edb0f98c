// Reads an ELF32 object or executable, hilo's or another tool's.
//
// The header says where two tables are. The table of sections is for linkers and debuggers: it
// finds the code, data, symbols and relocations. The program headers say what a loader puts in
// memory.

#include "hilo/sort.h"
#include "object/elf_reader.h"

// Where a position-independent executable goes. It must end well below the libraries.
enum { LOAD_BIAS = 0x00400000, LONGEST_MOVABLE = 0x78000000 };

bool refuse_file(ElfReader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_v(reader->diagnostics, SEVERITY_ERROR, NULL, (Position){.file = reader->object->name},
             format, arguments);
    va_end(arguments);
    return false;
}

bool refuse_damage(ElfReader *reader, const char *part) {
    return refuse_file(reader, "this ELF file is truncated or corrupt (in %s); build it again",
                       part);
}

static bool is_in_file(const ElfReader *reader, uint64_t offset, uint64_t size) {
    return offset + size <= reader->file.length;
}

// A copy of a table that is made of words alone, in the host's byte order. NULL if it is not all in
// the file.
static void *read_words(ElfReader *reader, uint32_t offset, size_t size) {
    if (!is_in_file(reader, offset, size)) {
        return NULL;
    }
    uint32_t *words = arena_allocate(&reader->scratch, size + sizeof *words);
    for (size_t i = 0; i < size / 4; i++) {
        words[i] = read_field(reader, reader->file.start + offset + 4 * i, 4);
    }
    return words;
}

const FileSection *file_section_named(const ElfReader *reader, const char *name) {
    for (size_t i = 0; i < reader->section_count; i++) {
        const FileSection *section = &reader->sections[i];
        if (strcmp(section->name, name) == 0 && section->header.sh_type != SHT_NOBITS) {
            return section;
        }
    }
    return NULL;
}

// ---- The header ----

static const char *processor_name(unsigned machine) {
    switch (machine) {
    case EM_386:
        return "x86";
    case EM_X86_64:
        return "x86-64";
    case EM_ARM:
    case EM_AARCH64:
        return "ARM";
    case EM_RISCV:
        return "RISC-V";
    default:
        return "another processor";
    }
}

static void decode_header(ElfReader *reader) {
#define DECODE(member)                                                                             \
    reader->header.member = READ_MEMBER(reader, reader->file.start, Elf32_Ehdr, member)
    DECODE(e_type);
    DECODE(e_machine);
    DECODE(e_entry);
    DECODE(e_phoff);
    DECODE(e_shoff);
    DECODE(e_flags);
    DECODE(e_phnum);
    DECODE(e_shnum);
    DECODE(e_shstrndx);
#undef DECODE
}

static bool read_header(ElfReader *reader) {
    const char *start = reader->file.start;
    if (reader->file.length < sizeof(Elf32_Ehdr)) {
        return refuse_damage(reader, "its header");
    }
    reader->object->needs.big_endian = start[EI_DATA] == ELFDATA2MSB;
    decode_header(reader);
    const Elf32_Ehdr *header = &reader->header;
    if (header->e_machine != EM_MIPS) {
        return refuse_file(reader,
                           "this ELF file is for %s, not MIPS; build it with a MIPS "
                           "compiler such as mipsel-linux-gnu-gcc",
                           processor_name(header->e_machine));
    }
    if (start[EI_CLASS] == ELFCLASS64) {
        return refuse_file(reader,
                           "this is a 64-bit file, but hilo is MIPS32; compile with -mabi=32");
    }
    if (memcmp(start, ELFMAG, SELFMAG) != 0 || start[EI_CLASS] != ELFCLASS32 ||
        (start[EI_DATA] != ELFDATA2LSB && start[EI_DATA] != ELFDATA2MSB) ||
        start[EI_VERSION] != EV_CURRENT) {
        return refuse_damage(reader, "its header");
    }
    reader->object->is_shared = header->e_type == ET_DYN; // Its note says whether it is hilo's.
    if (!reader->object->is_shared && header->e_type != ET_REL && header->e_type != ET_EXEC) {
        return refuse_file(reader, "this ELF file is neither an object nor an executable");
    }
    reader->object->kind = header->e_type == ET_EXEC ? OBJECT_EXECUTABLE : OBJECT_RELOCATABLE;
    reader->object->entry = header->e_entry;
    return true;
}

// ---- Sections ----

// `names` is the header of the section that holds the names. NULL if this one is not all there.
static const char *section_name(const ElfReader *reader, const Elf32_Shdr *names, uint32_t offset) {
    if (names->sh_type != SHT_STRTAB || !is_in_file(reader, names->sh_offset, names->sh_size) ||
        offset >= names->sh_size) {
        return NULL;
    }
    const char *name = reader->file.start + names->sh_offset + offset;
    return memchr(name, '\0', least(names->sh_size - offset, LONGEST_NAME)) ? name : NULL;
}

static bool read_section_table(ElfReader *reader) {
    const Elf32_Ehdr *header = &reader->header;
    size_t count = header->e_shnum;
    if (header->e_shstrndx == SHN_XINDEX) {
        return refuse_file(reader, "this file has more sections than hilo can read; compile it "
                                   "without -ffunction-sections and -fdata-sections");
    }
    const Elf32_Shdr *headers = read_words(reader, header->e_shoff, count * sizeof(Elf32_Shdr));
    if (!headers || (header->e_shstrndx >= count && (count || header->e_type == ET_REL))) {
        return refuse_damage(reader, "its table of sections");
    }
    reader->sections = arena_allocate(&reader->scratch, count * sizeof(FileSection));
    uint64_t total = 0; // Sections do not share bytes, so reading them all is bounded work.
    for (size_t i = 0; i < count; i++) {
        const char *name = section_name(reader, &headers[header->e_shstrndx], headers[i].sh_name);
        bool has_bytes = headers[i].sh_type != SHT_NOBITS;
        if (has_bytes) {
            total += headers[i].sh_size;
        }
        if (!name || total > reader->file.length ||
            (has_bytes && !is_in_file(reader, headers[i].sh_offset, headers[i].sh_size)) ||
            (headers[i].sh_addralign & (headers[i].sh_addralign - 1))) {
            return refuse_damage(reader, "its table of sections");
        }
        reader->sections[i] = (FileSection){name, headers[i], NOT_KEPT};
    }
    reader->section_count = count;
    return true;
}

// Notes, register masks and unwinding tables mean nothing to hilo's machine.
static bool is_part_of_program(const ElfReader *reader, const FileSection *section) {
    const Elf32_Shdr *header = &section->header;
    bool is_plain = header->sh_type == SHT_PROGBITS || header->sh_type == SHT_NOBITS ||
                    header->sh_type == SHT_INIT_ARRAY || header->sh_type == SHT_FINI_ARRAY ||
                    header->sh_type == SHT_PREINIT_ARRAY;
    bool takes_room = header->sh_size && !(header->sh_flags & SHF_TLS);
    // hilo's own executables may have an empty .data, which tells the loader where data goes.
    return is_plain && (header->sh_flags & SHF_ALLOC) && strcmp(section->name, ".eh_frame") != 0 &&
           (takes_room || !reader->object->is_linux);
}

static SectionKind kind_of(const FileSection *section) {
    uint32_t flags = section->header.sh_flags;
    if (flags & SHF_EXECINSTR) {
        return strncmp(section->name, ".ktext", 6) == 0 ? SECTION_KERNEL_TEXT : SECTION_TEXT;
    }
    if (strncmp(section->name, ".kdata", 6) == 0) {
        return SECTION_KERNEL_DATA;
    }
    if ((flags & SHF_MIPS_GPREL) || strncmp(section->name, ".sdata", 6) == 0 ||
        strncmp(section->name, ".sbss", 5) == 0) {
        return SECTION_SMALL_DATA;
    }
    if (section->header.sh_type == SHT_NOBITS) {
        return SECTION_ZEROED;
    }
    return flags & SHF_WRITE ? SECTION_DATA : SECTION_READ_ONLY;
}

static void keep_section(ElfReader *reader, FileSection *from) {
    Object *object = reader->object;
    from->index = (int32_t)object_add_section(object, slice_of(from->name), kind_of(from));
    Section *section = array_last(&object->sections);
    section->group = group_from_name(section->name);
    section->size = from->header.sh_size;
    section->alignment = from->header.sh_addralign ? from->header.sh_addralign : 1;
    if (object->kind == OBJECT_EXECUTABLE) {
        section->has_address = true;
        section->address = from->header.sh_addr;
    }
    if (from->header.sh_type == SHT_NOBITS) {
        return;
    }
    section->is_in_file = object->file.start &&
                          (uint64_t)from->header.sh_offset + section->size <= object->file.length;
    if (section->is_in_file) {
        section->bytes =
            (Buffer){(char *)object->file.start + from->header.sh_offset, section->size, 0};
    } else {
        buffer_append(&section->bytes, section_contents(reader, from), section->size);
    }
}

static bool read_sections(ElfReader *reader) {
    typedef struct {
        uint32_t address, number;
    } Kept;
    Array(Kept) kept = {0};
    for (size_t i = 0; i < reader->section_count; i++) {
        if (is_part_of_program(reader, &reader->sections[i])) {
            bool has_address = reader->object->kind == OBJECT_EXECUTABLE;
            array_push(&kept, (Kept){has_address ? reader->sections[i].header.sh_addr : 0, i});
        }
    }
    array_sort_by(&kept, Kept, address);
    // hilo's note describes the sections in the file's order, in which a board's code comes first.
    for (size_t i = 1; !reader->object->is_linux && i < kept.count; i++) {
        const Kept *before = &kept.items[i - 1];
        if (kept.items[i].address - before->address <
            reader->sections[before->number].header.sh_size) {
            array_sort_by(&kept, Kept, number);
            break;
        }
    }
    for (size_t i = 0; i < kept.count; i++) {
        keep_section(reader, &reader->sections[kept.items[i].number]);
    }
    array_free(&kept);
    return true;
}

// ---- Executables ----

// One past the highest address that the file may use.
static uint64_t address_limit(const ElfReader *reader) {
    return reader->header.e_type == ET_DYN ? LONGEST_MOVABLE : (uint64_t)UINT32_MAX + 1;
}

// Code may share addresses with data, for a board that has a memory for each.
static bool check_addresses(ElfReader *reader) {
    Object *object = reader->object;
    uint64_t ends[2] = {0}; // Of the data so far, and of the code.
    bool has_two_spaces = false;
    for (size_t i = 0; object->kind == OBJECT_EXECUTABLE && i < object->sections.count; i++) {
        const Section *section = &object->sections.items[i];
        bool is_code = section_is_code(section);
        bool overlaps = section->address < ends[is_code];
        has_two_spaces |= section->address < ends[!is_code];
        ends[is_code] = (uint64_t)section->address + section->size;
        if (overlaps || ends[is_code] > address_limit(reader) ||
            (has_two_spaces && reader->header.e_type != ET_EXEC)) {
            return refuse_damage(reader, "the addresses of its sections");
        }
    }
    if (has_two_spaces) {
        image_separate_spaces(object);
    }
    return true;
}

// What follows the segments, such as the tables for debuggers, is often most of the file.
static void copy_loaded_part(ElfReader *reader, const Elf32_Phdr *headers, size_t count) {
    size_t length = reader->wants_library ? reader->file.length : 0;
    for (const Elf32_Phdr *header = headers; header < headers + count; header++) {
        if (header->p_type == PT_LOAD && is_in_file(reader, header->p_offset, header->p_filesz) &&
            header->p_offset + header->p_filesz > length) {
            length = header->p_offset + header->p_filesz;
        }
    }
    Object *object = reader->object;
    object->file = (Slice){arena_copy(&object->arena, reader->file.start, length), length};
}

static void add_segment(ElfReader *reader, const Elf32_Phdr *header) {
    Object *object = reader->object;
    Segment segment = {
        .address = header->p_vaddr,
        .size = header->p_memsz,
        .bytes = {object->file.start + (header->p_filesz ? header->p_offset : 0), header->p_filesz},
        .writable = header->p_flags & PF_W,
        .executable = header->p_flags & PF_X,
        .load_distance = header->p_paddr - header->p_vaddr,
    };
    array_push(&object->segments, segment);
    // The C library finds its thread-local data through the program headers.
    if (reader->header.e_phoff - header->p_offset < header->p_filesz) {
        object->program_headers = header->p_vaddr + (reader->header.e_phoff - header->p_offset);
    }
}

static bool read_segments(ElfReader *reader) {
    if (!reader->object->is_linux) {
        return true;
    }
    size_t count = reader->header.e_phnum;
    const Elf32_Phdr *headers =
        read_words(reader, reader->header.e_phoff, count * sizeof(Elf32_Phdr));
    if (!headers) {
        return refuse_damage(reader, "its program headers");
    }
    copy_loaded_part(reader, headers, count);
    uint64_t total = 0;
    for (const Elf32_Phdr *header = headers; header < headers + count; header++) {
        Slice contents = {0};
        if (is_in_file(reader, header->p_offset, header->p_filesz)) {
            contents = (Slice){reader->file.start + header->p_offset, header->p_filesz};
        }
        if (header->p_type == PT_INTERP && !read_loader_name(reader, contents)) {
            return false;
        }
        if (header->p_type == PT_DYNAMIC) {
            reader->dynamic_table = contents;
        }
        if (header->p_type == PT_MIPS_ABIFLAGS) {
            read_abi_flags(reader, contents);
        }
        if (header->p_type != PT_LOAD || header->p_memsz == 0) {
            continue;
        }
        total += header->p_filesz;
        if ((header->p_filesz && !is_in_file(reader, header->p_offset, header->p_filesz)) ||
            header->p_filesz > header->p_memsz || total / 2 > reader->file.length ||
            (uint64_t)header->p_vaddr + header->p_memsz > address_limit(reader)) {
            return refuse_damage(reader, "its program headers");
        }
        add_segment(reader, header);
    }
    reader->object->program_header_count = count;
    return reader->object->segments.count || refuse_damage(reader, "its program headers");
}

static bool read_dynamic_needs(ElfReader *reader) {
    const Object *object = reader->object;
    bool is_movable = object->is_linux && reader->header.e_type == ET_DYN;
    if (reader->wants_library && (!is_movable || object->segments.items[0].address != 0)) {
        return refuse_file(reader, "this is not a shared library for Linux; make one with "
                                   "gcc -shared -fPIC");
    }
    if (!reader->wants_library && is_movable && !object->dynamic.loader) {
        return refuse_file(reader, "this is a shared library for Linux, not a program; link a "
                                   "program with it by gcc, and run that");
    }
    return !(reader->wants_library || object->dynamic.loader) || read_dynamic_table(reader);
}

static bool finish_image(ElfReader *reader) {
    Object *object = reader->object;
    if (object->is_linux) {
        const Symbol *global_pointer = object_find_symbol(object, slice_of("_gp"));
        object->global_pointer = global_pointer ? global_pointer->value : 0;
    }
    if (object->kind == OBJECT_EXECUTABLE) {
        image_sort_symbols(object);
    }
    if (object->data_view) {
        image_separate_spaces(object);
    }
    if (object->is_linux && reader->header.e_type == ET_DYN && !reader->wants_library) {
        image_move(object, LOAD_BIAS);
    }
    return true;
}

// ---- The whole file ----

static Object *read_as(const char *name, Slice file, bool wants_library, Diagnostics *diagnostics) {
    static bool (*const STEPS[])(ElfReader *) = {
        read_header,           check_architecture, read_section_table, read_abi_section,
        read_note_needs,       read_segments,      read_dynamic_needs, read_sections,
        read_file_symbols,     read_file_groups,   read_note_details,  check_addresses,
        read_file_relocations, read_file_lines,    finish_image,
    };
    ElfReader reader = {.file = file, .diagnostics = diagnostics, .wants_library = wants_library};
    reader.object = object_new(name, OBJECT_RELOCATABLE);
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < COUNT_OF(STEPS); i++) {
        is_sound = STEPS[i](&reader);
    }
    arena_free(&reader.scratch);
    if (!is_sound) {
        object_free(reader.object);
    }
    return is_sound ? reader.object : NULL;
}

Object *elf_read(const char *name, Slice file, Diagnostics *diagnostics) {
    return read_as(name, file, false, diagnostics);
}

Object *linux_library_read(const Source *file, Diagnostics *diagnostics) {
    return read_as(file->name, (Slice){file->bytes, file->length}, true, diagnostics);
}

Object *object_read(const Source *file, Diagnostics *diagnostics) {
    return elf_read(file->name, (Slice){file->bytes, file->length}, diagnostics);
}
