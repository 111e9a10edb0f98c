// Packs files into the end of a workbench link. For `hilo workbench lab/main.s lab/in.txt`:
//
//     #link=2&title=main.s&source=bWFpbjoK&name=main.s&data=NDIK&data-name=in.txt&end=link

#include "cli/workbench/link.h"

#include "hilo/asm.h"

#include <ctype.h>

// The page's own limits.
enum { LARGEST_SOURCE = 4 << 20, LARGEST_FILE = 64 << 20 };

typedef struct {
    const char *path, *name;
    LinkRole role;
    Buffer contents;
} LinkedFile;

typedef struct {
    Array(LinkedFile) files;
    Arena arena;
} Bundle;

// ---- Choosing the files ----

// An .include is looked for beside its file, and a data file where the program is run.
static const char *name_on_page(const char *path, const char *first_path) {
    size_t folder_length = base_name(first_path) - first_path;
    if (folder_length > 0 && strncmp(path, first_path, folder_length) == 0) {
        return path + folder_length;
    }
    path += strncmp(path, "./", 2) == 0 ? 2 : 0;
    return is_absolute_path(path) || (folder_length > 0 && strstr(path, "../")) ? base_name(path)
                                                                                : path;
}

static bool add_file(Bundle *bundle, const char *path, LinkRole role) {
    const char *first_path = bundle->files.count ? bundle->files.items[0].path : path;
    LinkedFile file = {path, name_on_page(path, first_path), .role = role};
    const char *problem = read_whole_file(path, &file.contents);
    buffer_text(&file.contents);
    if (!problem && file.contents.length > LARGEST_FILE) {
        problem = "it is larger than the workbench's limit of 64 MiB";
    }
    for (size_t i = 0; !problem && i < bundle->files.count; i++) {
        const LinkedFile *other = &bundle->files.items[i];
        if (strcmp(other->name, file.name) != 0) {
            continue;
        }
        if (slices_equal((Slice){other->contents.bytes, other->contents.length},
                         (Slice){file.contents.bytes, file.contents.length})) {
            buffer_free(&file.contents);
            return true;
        }
        problem = arena_format(&bundle->arena, "%s would have the same name there", other->path);
    }
    array_push(&bundle->files, file);
    if (problem) {
        complain("cannot open %s in the workbench: %s", path, problem);
    }
    return !problem;
}

static Source source_of(const LinkedFile *file) {
    return (Source){file->path, file->contents.bytes, .length = file->contents.length};
}

// If nothing is named as source or is machine code, the first file is taken to be the program.
static void choose_roles(Bundle *bundle) {
    bool has_program = false;
    bool has_executable = false;
    for (size_t i = 0; i < bundle->files.count; i++) {
        LinkedFile *file = &bundle->files.items[i];
        Source source = source_of(file);
        if (file_kind(&source) != FILE_SOURCE) {
            file->role = ROLE_LINKED;
            has_executable |= elf_type(&source) == ELF_EXECUTABLE;
        } else if (is_assembly_name(file->path)) {
            file->role = has_ending(file->path, "inc") ? ROLE_SHOWN : ROLE_ASSEMBLED;
        }
        has_program |= file->role == ROLE_LINKED || file->role == ROLE_ASSEMBLED;
    }
    if (!has_program) {
        bundle->files.items[0].role = ROLE_ASSEMBLED;
    }
    // An executable is finished. The other files are its source, its libraries or its data.
    for (size_t i = 0; has_executable && i < bundle->files.count; i++) {
        LinkedFile *file = &bundle->files.items[i];
        Source source = source_of(file);
        if (file->role == ROLE_ASSEMBLED) {
            file->role = ROLE_SHOWN;
        } else if (file->role == ROLE_LINKED && elf_type(&source) != ELF_EXECUTABLE) {
            file->role = ROLE_DATA;
        }
    }
}

// Only the assembler can tell what a file includes. The page will show any errors.
static bool add_included_files(Bundle *bundle) {
    Confinement confinement = {0};
    Sources sources = sources_on_disk(&confinement);
    for (size_t i = 0; i < bundle->files.count; i++) {
        const LinkedFile *file = &bundle->files.items[i];
        confinement_allow_beside(&confinement, file->path);
        sources_add(&sources, file->path, file->contents.bytes, file->contents.length);
    }
    size_t named = bundle->files.count;
    for (size_t i = 0; i < named; i++) {
        if (bundle->files.items[i].role == ROLE_ASSEMBLED) {
            Diagnostics ignored = {0};
            object_free(
                assemble(sources.files.items[i], &sources, &(AssemblyOptions){0}, &ignored));
            diagnostics_free(&ignored);
        }
    }
    bool are_added = true;
    for (size_t i = named; are_added && i < sources.files.count; i++) {
        const char *path = arena_copy_text(&bundle->arena, sources.files.items[i]->name);
        // What .incbin asked for has not been read as text.
        are_added =
            add_file(bundle, path, sources.files.items[i]->is_text ? ROLE_SHOWN : ROLE_DATA);
    }
    sources_free(&sources);
    confinement_free(&confinement);
    return are_added;
}

// ---- Writing ----

static void format_name(Buffer *out, const char *field, const char *name) {
    buffer_format(out, "&%s=", field);
    for (; *name; name++) {
        if (isalnum((unsigned char)*name) || strchr("-_.", *name)) {
            buffer_append_byte(out, *name);
        } else {
            buffer_format(out, "%%%02X", (unsigned char)*name);
        }
    }
}

// As base64url: each digit has six bits.
static void format_contents(Buffer *out, const char *field, const Buffer *contents) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    buffer_format(out, "&%s=", field);
    uint32_t bits = 0;
    unsigned count = 0;
    for (size_t i = 0; i < contents->length; i++) {
        bits = bits << 8 | (uint8_t)contents->bytes[i];
        for (count += 8; count >= 6; count -= 6) {
            buffer_append_byte(out, DIGITS[bits >> (count - 6) & 63]);
        }
    }
    if (count > 0) {
        buffer_append_byte(out, DIGITS[bits << (6 - count) & 63]);
    }
}

static bool format_file(Buffer *out, const LinkedFile *file) {
    bool is_text = file->role == ROLE_ASSEMBLED || file->role == ROLE_SHOWN;
    if (is_text && file->contents.length > LARGEST_SOURCE) {
        complain("%s is larger than the workbench's limit of 4 MiB for source", file->path);
        return false;
    }
    format_contents(out, is_text ? "source" : "data", &file->contents);
    format_name(out, is_text ? "name" : "data-name", file->name);
    if (file->role == ROLE_SHOWN || file->role == ROLE_LINKED) {
        format_name(out, is_text ? "unassembled" : "linked", file->name);
    }
    return true;
}

// A file of the same name on disk is the user's own, and is kept.
static void add_extra(Bundle *bundle, size_t count_on_disk, const LinkExtra *extra) {
    for (size_t i = 0; i < count_on_disk; i++) {
        if (strcmp(bundle->files.items[i].name, extra->name) == 0) {
            return;
        }
    }
    LinkedFile file = {extra->name, extra->name, .role = extra->role};
    buffer_append(&file.contents, extra->contents.start, extra->contents.length);
    array_push(&bundle->files, file);
}

bool format_link(Buffer *out, const Names *paths, const LinkExtras *extras) {
    Bundle bundle = {0};
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < paths->count; i++) {
        is_sound = add_file(&bundle, paths->items[i], ROLE_DATA);
    }
    if (is_sound && bundle.files.count > 0) {
        choose_roles(&bundle);
        is_sound = add_included_files(&bundle);
    }
    for (size_t i = 0, count = bundle.files.count; i < extras->files.count; i++) {
        add_extra(&bundle, count, &extras->files.items[i]);
    }
    if (bundle.files.count > 0) {
        buffer_append_text(out, "#link=2");
        format_name(out, "title", extras->title ? extras->title : bundle.files.items[0].name);
    }
    for (size_t i = 0; i < extras->settings.count; i += 2) {
        format_name(out, extras->settings.items[i], extras->settings.items[i + 1]);
    }
    for (size_t i = 0; i < bundle.files.count; i++) {
        is_sound = is_sound && format_file(out, &bundle.files.items[i]);
        buffer_free(&bundle.files.items[i].contents);
    }
    buffer_append_text(out, "&end=link");
    array_free(&bundle.files);
    arena_free(&bundle.arena);
    return is_sound;
}
