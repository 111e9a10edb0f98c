// Reads an archive made by `ar`, through libelf. Each member becomes an object with a name such as
// libm.a(sqrt.o).

#include "object/elf_reader.h"

#include <ar.h>

static bool refuse_archive(const Source *file, Diagnostics *diagnostics, const char *message) {
    report_error(diagnostics, (Position){.file = file->name}, "%s", message);
    return false;
}

static bool read_member(const Source *file, const char *member, Slice contents, Objects *members,
                        Diagnostics *diagnostics) {
    // The archive's index and its table of long names are members too.
    if (member[0] == '/' || strncmp(member, "__.SYMDEF", 9) == 0) {
        return true;
    }
    Buffer name = {0};
    Buffer aligned = {0}; // In the archive, a member may start at any even byte.
    buffer_format(&name, "%s(%s)", file->name, member);
    buffer_append(&aligned, contents.start, contents.length);
    Object *object = NULL;
    if (strncmp(buffer_text(&aligned), ELFMAG, SELFMAG) == 0) {
        object = elf_read(buffer_text(&name), (Slice){aligned.bytes, aligned.length}, diagnostics);
    } else {
        report_error(diagnostics, (Position){.file = buffer_text(&name)},
                     "this member is not an object; assemble it with 'hilo as', and put the .o "
                     "file in the archive instead");
    }
    if (object) {
        array_push(members, object);
    }
    buffer_free(&name);
    buffer_free(&aligned);
    return object != NULL;
}

static bool read_members(const Source *file, Elf *archive, Objects *members,
                         Diagnostics *diagnostics) {
    uint64_t end = SARMAG;
    bool is_sound = true;
    for (Elf_Cmd next = ELF_C_READ_MMAP; is_sound && next != ELF_C_NULL;) {
        Elf *member = elf_begin(-1, next, archive);
        const Elf_Arhdr *header = member ? elf_getarhdr(member) : NULL;
        int64_t start = member ? elf_getbase(member) : 0;
        if (!header || header->ar_size < 0 || (uint64_t)start + header->ar_size > file->length) {
            elf_end(member);
            break;
        }
        end = align_up(start + header->ar_size, 2);
        is_sound = read_member(file, header->ar_name, (Slice){file->bytes + start, header->ar_size},
                               members, diagnostics);
        next = elf_next(member);
        elf_end(member);
    }
    return is_sound && (end >= file->length ||
                        refuse_archive(file, diagnostics,
                                       "this archive is truncated or corrupt; make it again"));
}

bool archive_read(const Source *file, Objects *members, Diagnostics *diagnostics) {
    if (strncmp(file->bytes, ARMAG, SARMAG) != 0) {
        return refuse_archive(file, diagnostics,
                              "this is a thin archive, which only names its members; make it "
                              "again without ar's T option");
    }
    size_t earlier_count = members->count;
    elf_version(EV_CURRENT);
    Elf *archive = elf_memory(file->bytes, file->length);
    bool is_sound = read_members(file, archive, members, diagnostics);
    elf_end(archive);
    while (!is_sound && members->count > earlier_count) {
        object_free(members->items[--members->count]);
    }
    return is_sound;
}
