// Reads an archive made by `ar`. Each member becomes an object with a name such as libm.a(sqrt.o).
//
// After "!<arch>\n" come the members, each at an even offset and behind a header of text. The
// header has room for a name of 16 characters, and there are two ways to hold a longer one:
//
//     GNU    "sqrt.o/"    or "/120":   the name is at offset 120 in the member called "//"
//     BSD    "sqrt.o"     or "#1/20":  the name is the first 20 bytes of this member

#include "object/elf_reader.h"

#define ARCHIVE_MAGIC "!<arch>\n"

typedef struct {
    char name[16], date[12], owner[6], group[6], mode[8], size[10], end[2];
} MemberHeader;

typedef struct {
    Slice name, contents;
} Member;

typedef struct {
    Slice rest;
    Slice long_names;
} ArchiveReader;

static Slice slice_from(Slice slice, size_t start) {
    return (Slice){slice.start + start, slice.length - start};
}

static Slice without_trailing(Slice slice, char padding) {
    while (slice.length && slice.start[slice.length - 1] == padding) {
        slice.length--;
    }
    return slice;
}

static bool parse_field(Slice field, size_t largest, size_t *number) {
    Slice digits = without_trailing(field, ' ');
    uint64_t value = 0; // No field is long enough to overflow it.
    for (size_t i = 0; i < digits.length; i++) {
        if (digits.start[i] < '0' || digits.start[i] > '9') {
            return false;
        }
        value = value * 10 + (digits.start[i] - '0');
    }
    *number = value;
    return digits.length && value <= largest;
}

// Replaces the name that stands in the header with the one that it stands for.
static bool find_name(const ArchiveReader *reader, Member *member) {
    size_t number = 0;
    if (slice_starts_with(member->name, "#1/") && member->name.length > 3) {
        if (!parse_field(slice_from(member->name, 3), member->contents.length, &number)) {
            return false;
        }
        member->name = without_trailing((Slice){member->contents.start, number}, '\0');
        member->contents = slice_from(member->contents, number);
    } else if (slice_starts_with(member->name, "/")) {
        if (!parse_field(slice_from(member->name, 1), reader->long_names.length, &number)) {
            return false;
        }
        Slice name = slice_from(reader->long_names, number);
        const char *end = memchr(name.start, '\n', least(name.length, LONGEST_NAME));
        if (!end) {
            return false;
        }
        member->name = (Slice){name.start, end - name.start};
    }
    member->name = without_trailing(member->name, '/');
    return true;
}

static bool take_member(ArchiveReader *reader, Member *member) {
    const MemberHeader *header = (const MemberHeader *)reader->rest.start;
    size_t size = 0;
    if (reader->rest.length < sizeof *header || memcmp(header->end, "`\n", 2) != 0 ||
        !parse_field((Slice){header->size, sizeof header->size},
                     reader->rest.length - sizeof *header, &size)) {
        return false;
    }
    member->name = without_trailing((Slice){header->name, sizeof header->name}, ' ');
    member->contents = (Slice){reader->rest.start + sizeof *header, size};
    reader->rest =
        slice_from(reader->rest, least(sizeof *header + align_up(size, 2), reader->rest.length));
    return true;
}

static bool refuse_archive(const Source *file, Diagnostics *diagnostics, const char *message) {
    report_error(diagnostics, (Position){.file = file->name}, "%s", message);
    return false;
}

static bool read_member(const Source *file, Member member, Objects *members,
                        Diagnostics *diagnostics) {
    Buffer name = {0};
    buffer_format(&name, "%s(%.*s)", file->name, (int)member.name.length, member.name.start);
    Object *object = NULL;
    if (slice_starts_with(member.contents, ELFMAG)) {
        object = elf_read(buffer_text(&name), member.contents, diagnostics);
    } else {
        report_error(diagnostics, (Position){.file = buffer_text(&name)},
                     "this member is not an object; assemble it with 'hilo as', and put the .o "
                     "file in the archive instead");
    }
    if (object) {
        array_push(members, object);
    }
    buffer_free(&name);
    return object != NULL;
}

// The archive's index of symbols is a member too. hilo goes by the objects' own symbols instead.
static bool read_members(const Source *file, Objects *members, Diagnostics *diagnostics) {
    static const char DAMAGED[] = "this archive is truncated or corrupt; make it again";
    Slice whole = {file->bytes, file->length};
    ArchiveReader reader = {slice_from(whole, strlen(ARCHIVE_MAGIC)), slice_of("")};
    while (reader.rest.length) {
        Member member = {0};
        if (!take_member(&reader, &member)) {
            return refuse_archive(file, diagnostics, DAMAGED);
        }
        if (slice_is(member.name, "//")) {
            reader.long_names = member.contents;
        } else if (slice_is(member.name, "/") || slice_is(member.name, "/SYM64/")) {
            continue;
        } else if (!find_name(&reader, &member)) {
            return refuse_archive(file, diagnostics, DAMAGED);
        } else if (!slice_starts_with(member.name, "__.SYMDEF") &&
                   !read_member(file, member, members, diagnostics)) {
            return false;
        }
    }
    return true;
}

bool archive_read(const Source *file, Objects *members, Diagnostics *diagnostics) {
    if (!slice_starts_with((Slice){file->bytes, file->length}, ARCHIVE_MAGIC)) {
        return refuse_archive(file, diagnostics,
                              "this is a thin archive, which only names its members; make it "
                              "again without ar's T option");
    }
    size_t earlier_count = members->count;
    bool is_sound = read_members(file, members, diagnostics);
    while (!is_sound && members->count > earlier_count) {
        object_free(members->items[--members->count]);
    }
    return is_sound;
}
