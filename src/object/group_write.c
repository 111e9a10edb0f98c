// Writes an object's COMDAT groups. Each is a section that lists the group's sections with their
// relocations, and points at the symbol whose name the group has.

#include "hilo/sort.h"
#include "object/elf_writer.h"

typedef struct {
    uint32_t symbol, section; // Their numbers in the file.
} Member;

typedef Array(Member) Members;

// Of the file's section `number`, or of the one that it holds the relocations for. NULL if none.
static const char *group_of(const ElfWriter *writer, uint32_t number) {
    const Elf32_Shdr *header = &writer->sections.items[number];
    uint32_t index = (header->sh_flags & SHF_INFO_LINK ? header->sh_info : number) - 1;
    if (index >= writer->object->sections.count) {
        return NULL;
    }
    const Section *section = &writer->object->sections.items[index];
    return group_from_name(section->name) ? NULL : section->group;
}

static Members list_members(const ElfWriter *writer) {
    const Object *object = writer->object;
    Members members = {0};
    Map symbols = {0};
    for (uint32_t number = 1; number < writer->sections.count; number++) {
        const char *group = group_of(writer, number);
        if (group && symbols.count == 0) {
            for (size_t i = 0; i < object->symbols.count; i++) {
                map_set(&symbols, slice_of(object->symbols.items[i].name),
                        writer->symbol_numbers[i]);
            }
        }
        Member member = {.section = number};
        if (group && map_find(&symbols, slice_of(group), &member.symbol)) {
            array_push(&members, member);
        }
    }
    map_free(&symbols);
    array_sort_by(&members, Member, symbol);
    return members;
}

void write_groups(ElfWriter *writer) {
    Members members = list_members(writer);
    for (size_t i = 0; i < members.count;) {
        uint32_t symbol = members.items[i].symbol;
        begin_file_section(writer, ".group",
                           (Elf32_Shdr){.sh_type = SHT_GROUP,
                                        .sh_link = writer->symbol_table,
                                        .sh_info = symbol,
                                        .sh_addralign = 4,
                                        .sh_entsize = 4});
        put_word(writer, GRP_COMDAT);
        for (; i < members.count && members.items[i].symbol == symbol; i++) {
            put_word(writer, members.items[i].section);
            writer->sections.items[members.items[i].section].sh_flags |= SHF_GROUP;
        }
        end_file_section(writer);
    }
    array_free(&members);
}
