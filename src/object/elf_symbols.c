// Reads an ELF file's symbol table, and the groups of sections that its symbols name.

#include "object/elf_reader.h"

enum { NOT_LOADED = INT32_MIN }; // For a symbol whose section hilo does not keep.

static int32_t section_of(const ElfReader *reader, const Elf32_Sym *entry) {
    switch (entry->st_shndx) {
    case SHN_UNDEF:
    case SHN_MIPS_SUNDEFINED:
        return SYMBOL_UNDEFINED;
    case SHN_ABS:
        return SYMBOL_ABSOLUTE;
    case SHN_COMMON:
    case SHN_MIPS_SCOMMON:
        return SYMBOL_COMMON;
    default:
        if (entry->st_shndx >= reader->section_count ||
            reader->sections[entry->st_shndx].index == NOT_KEPT) {
            return NOT_LOADED;
        }
        return reader->sections[entry->st_shndx].index;
    }
}

static SymbolType type_of(const Elf32_Sym *entry, const char *name) {
    if (!*name || strncmp(name, "$L", 2) == 0 || strncmp(name, ".L", 2) == 0) {
        return SYMBOL_INTERNAL;
    }
    switch (ELF32_ST_TYPE(entry->st_info)) {
    case STT_FUNC:
        return SYMBOL_FUNCTION;
    case STT_OBJECT:
        return SYMBOL_VARIABLE;
    default:
        return SYMBOL_LABEL;
    }
}

static Binding binding_of(const Elf32_Sym *entry) {
    switch (ELF32_ST_BIND(entry->st_info)) {
    case STB_LOCAL:
        return BINDING_LOCAL;
    case STB_WEAK:
    case STB_GNU_UNIQUE: // A static variable of an inline function, which every file shares.
        return BINDING_WEAK;
    default:
        return BINDING_GLOBAL;
    }
}

static bool is_worth_keeping(const ElfReader *reader, const Elf32_Sym *entry, int32_t section) {
    unsigned type = ELF32_ST_TYPE(entry->st_info);
    bool has_address = section >= 0 || section == SYMBOL_ABSOLUTE;
    return type != STT_SECTION && type != STT_FILE && section != NOT_LOADED &&
           (has_address || reader->object->kind == OBJECT_RELOCATABLE);
}

// A stripped Linux file still has the symbols that its loader needs.
static const FileSection *find_symbol_table(const ElfReader *reader) {
    const FileSection *exported = NULL;
    for (size_t i = 0; i < reader->section_count; i++) {
        if (reader->sections[i].header.sh_type == SHT_SYMTAB) {
            return &reader->sections[i];
        }
        if (reader->sections[i].header.sh_type == SHT_DYNSYM && reader->object->is_linux) {
            exported = &reader->sections[i];
        }
    }
    return exported;
}

static int32_t keep_symbol(ElfReader *reader, const Elf32_Sym *entry, const char *name) {
    int32_t section = section_of(reader, entry);
    if (!is_worth_keeping(reader, entry, section)) {
        return NOT_KEPT;
    }
    Symbol symbol = {.name = name, .section = section, .value = entry->st_value};
    symbol.size = entry->st_size;
    symbol.type = type_of(entry, name);
    symbol.binding = binding_of(entry);
    return (int32_t)array_push(&reader->object->symbols, symbol);
}

static void decode_symbols(ElfReader *reader, const FileSection *table) {
    reader->symbol_count = table->header.sh_size / sizeof(Elf32_Sym);
    reader->symbols = arena_allocate(&reader->scratch, reader->symbol_count * sizeof(Elf32_Sym));
    for (size_t i = 0; i < reader->symbol_count; i++) {
        const char *entry = section_contents(reader, table) + i * sizeof(Elf32_Sym);
#define MEMBER(name) .name = READ_MEMBER(reader, entry, Elf32_Sym, name)
        reader->symbols[i] = (Elf32_Sym){MEMBER(st_name), MEMBER(st_value), MEMBER(st_size),
                                         MEMBER(st_info), MEMBER(st_shndx)};
#undef MEMBER
    }
}

bool read_file_symbols(ElfReader *reader) {
    const FileSection *table = find_symbol_table(reader);
    if (!table) {
        return true;
    }
    uint32_t link = table->header.sh_link;
    if (link >= reader->section_count || reader->sections[link].header.sh_type != SHT_STRTAB) {
        return refuse_damage(reader, "its symbols");
    }
    uint32_t names_size = reader->sections[link].header.sh_size;
    const char *names = arena_copy(&reader->object->arena,
                                   section_contents(reader, &reader->sections[link]), names_size);
    reader->symbol_names = names;
    decode_symbols(reader, table);
    reader->symbol_indexes =
        arena_allocate(&reader->scratch, reader->symbol_count * sizeof(int32_t));
    array_reserve(&reader->object->symbols, reader->symbol_count);
    for (size_t i = 0; i < reader->symbol_count; i++) {
        const Elf32_Sym *entry = &reader->symbols[i];
        bool is_common = section_of(reader, entry) == SYMBOL_COMMON;
        if (entry->st_name > names_size ||
            (is_common && (entry->st_value & (entry->st_value - 1)))) {
            return refuse_damage(reader, "its symbols");
        }
        reader->symbol_indexes[i] =
            i ? keep_symbol(reader, entry, names + entry->st_name) : NOT_KEPT;
    }
    return true;
}

// A group has the name of a symbol, or of a section if the symbol is that section's.
static const char *group_name(ElfReader *reader, const Elf32_Sym *symbol) {
    if (ELF32_ST_TYPE(symbol->st_info) == STT_SECTION && symbol->st_shndx < reader->section_count) {
        return arena_copy_text(&reader->object->arena, reader->sections[symbol->st_shndx].name);
    }
    return reader->symbol_names + symbol->st_name;
}

static bool read_group(ElfReader *reader, const FileSection *group) {
    const char *words = section_contents(reader, group);
    if (group->header.sh_size < 4 || group->header.sh_info >= reader->symbol_count) {
        return false;
    }
    if (!(read_field(reader, words, 4) & GRP_COMDAT)) {
        return true;
    }
    const char *name = group_name(reader, &reader->symbols[group->header.sh_info]);
    for (size_t i = 1; i < group->header.sh_size / 4; i++) {
        uint32_t member = read_field(reader, words + 4 * i, 4);
        if (member >= reader->section_count) {
            return false;
        }
        if (reader->sections[member].index != NOT_KEPT) {
            reader->object->sections.items[reader->sections[member].index].group = name;
        }
    }
    return true;
}

bool read_file_groups(ElfReader *reader) {
    for (size_t i = 0; i < reader->section_count; i++) {
        if (reader->sections[i].header.sh_type == SHT_GROUP &&
            !read_group(reader, &reader->sections[i])) {
            return refuse_damage(reader, "its groups of sections");
        }
    }
    return true;
}

// A section's symbol, and symbol 0, are kept only if something refers to them.
int32_t symbol_for_relocation(ElfReader *reader, uint32_t number) {
    Object *object = reader->object;
    const Elf32_Sym *entry = &reader->symbols[number];
    if (reader->symbol_indexes[number] != NOT_KEPT) {
        return reader->symbol_indexes[number];
    }
    Symbol symbol = {.name = "0", .section = SYMBOL_ABSOLUTE, .type = SYMBOL_INTERNAL};
    if (number != 0) {
        symbol.section = section_of(reader, entry);
        if (ELF32_ST_TYPE(entry->st_info) != STT_SECTION || symbol.section < 0) {
            return NOT_KEPT;
        }
        symbol.name = object->sections.items[symbol.section].name;
        symbol.value = entry->st_value;
    }
    reader->symbol_indexes[number] = (int32_t)array_push(&object->symbols, symbol);
    return reader->symbol_indexes[number];
}
