// Prepares a dynamically linked Linux executable. Linux's own loader will link it, inside the
// machine. But hilo first finds the same libraries and chooses where each will go, so that a
// missing one is explained, and so that messages and breakpoints can use their names:
//
//     0x7dfa0000  ld.so.1      in the image's segments, since it runs first
//     0x7dda0000  libc.so.6    only its labels: the loader maps it, and is given this address
//     0x00400000  the program

#include "program/linux_libraries.h"

#define LIBRARIES_END 0x7e000000U

// The loader asks for more than a library needs, so that it can align it.
enum { LIBRARY_ALIGNMENT = 64 << 10, SPARE_ROOM = 2 * LIBRARY_ALIGNMENT, MOST_LIBRARIES = 64 };

typedef struct {
    const char *name, *path; // The second is as the loader knows it.
    const Source *file;
    Object *object;
    bool is_system; // It is from the sysroot.
} Library;

typedef struct {
    Object *image;
    Sources *sources;
    const char *library_path, *triplet;
    Diagnostics *diagnostics;
    Array(Library) libraries; // The loader is the first.
    const char *obstacle;     // A file that may be the library, and why it could not be read.
} Search;

// ---- Finding ----

static bool find_in_sysroot(Search *search, Library *library) {
    Arena *arena = &search->image->arena;
    const char *folders[] = {arena_format(arena, "/lib/%s", search->triplet),
                             arena_format(arena, "/usr/lib/%s", search->triplet), "/lib",
                             "/usr/lib"};
    const char *problem = NULL;
    for (size_t i = 0; i < COUNT_OF(folders) && !library->file; i++) {
        library->path = arena_format(arena, "%s/%s", folders[i], library->name);
        const char *path =
            arena_format(arena, "%s%s", search->image->dynamic.sysroot, library->path);
        library->file = sources_open(search->sources, path, false, &problem);
    }
    library->is_system = library->file != NULL;
    return library->is_system;
}

// The program chose this path, so it is opened as warily as an include.
static bool find_at(Search *search, Library *library, const char *path) {
    const char *problem = NULL;
    library->path = base_name(library->name);
    library->file = sources_open(search->sources, path, true, &problem);
    if (!library->file && !search->obstacle) {
        search->obstacle = arena_format(&search->image->arena, "%s: %s", path, problem);
    }
    return library->file != NULL;
}

// `folders` has colons between them. $ORIGIN is the folder of the file that needs the library.
static bool find_along(Search *search, Library *library, const char *folders, const Object *user) {
    static const char *const ORIGINS[] = {"$ORIGIN", "${ORIGIN}"};
    Buffer path = {0};
    while (folders && *folders && !library->file) {
        Slice folder = {folders, strcspn(folders, ":")};
        folders += folder.length + (folders[folder.length] == ':');
        path.length = 0;
        for (size_t i = 0; i < COUNT_OF(ORIGINS); i++) {
            if (slice_starts_with(folder, ORIGINS[i])) {
                buffer_append(&path, user->name, base_name(user->name) - user->name);
                buffer_append_byte(&path, '.');
                folder =
                    (Slice){folder.start + strlen(ORIGINS[i]), folder.length - strlen(ORIGINS[i])};
            }
        }
        buffer_append(&path, folder.start, folder.length);
        buffer_format(&path, "%s%s", path.length ? "/" : "", library->name);
        find_at(search, library, buffer_text(&path));
    }
    buffer_free(&path);
    return library->file != NULL;
}

// As the loader would. Last of all, hilo looks beside the file that needs it.
static bool find_library(Search *search, Library *library, const Object *user) {
    search->obstacle = NULL;
    if (strpbrk(library->name, "/\\")) {
        return find_at(search, library, library->name);
    }
    if (find_along(search, library, search->library_path, user) ||
        find_along(search, library, user->dynamic.search_path, user) ||
        find_in_sysroot(search, library)) {
        return true;
    }
    const char *obstacle = search->obstacle;
    find_along(search, library, "$ORIGIN", user);
    search->obstacle = obstacle;
    return library->file != NULL;
}

static void report_missing_loader(Search *search, const char *name) {
    report_error(search->diagnostics, (Position){.file = search->image->name},
                 "this program is dynamically linked, and its loader %s is not in %s/lib", name,
                 search->image->dynamic.sysroot);
    report_note(search->diagnostics,
                "--sysroot DIR names the folder that holds lib/%s and the C library. On Debian and "
                "Ubuntu, the package libc6-%s-cross puts them in /usr/%s",
                name, search->image->needs.big_endian ? "mips" : "mipsel", search->triplet);
    report_note(search->diagnostics, "or link the program with -static, and it needs neither");
}

static void report_missing_library(Search *search, const char *name, const Object *user) {
    report_error(search->diagnostics, (Position){.file = user->name},
                 "this needs the library %s, which is neither beside it nor in %s/lib", name,
                 search->image->dynamic.sysroot);
    if (search->obstacle) {
        report_note(search->diagnostics, "hilo also tried %s", search->obstacle);
    }
    report_note(search->diagnostics,
                "if it is your own library, name its folder with --env LD_LIBRARY_PATH=DIR. "
                "Otherwise install it in the sysroot, choose another with --sysroot DIR, or link "
                "the program with -static");
}

static bool add_library(Search *search, Library library) {
    Position position = {.file = library.file->name};
    if (search->libraries.count >= MOST_LIBRARIES) {
        report_error(search->diagnostics, (Position){.file = search->image->name},
                     "this needs more than the limit of %d shared libraries", MOST_LIBRARIES);
        return false;
    }
    library.object = linux_library_read(library.file, search->diagnostics);
    if (!library.object) {
        return false;
    }
    array_push(&search->libraries, library);
    bool big_endian = search->image->needs.big_endian;
    if (library.object->needs.big_endian != big_endian) {
        report_error(search->diagnostics, position, "this is %s-endian, but %s is %s-endian",
                     big_endian ? "little" : "big", search->image->name,
                     big_endian ? "big" : "little");
        report_note(search->diagnostics, "it needs a sysroot and libraries for %s",
                    search->triplet);
        return false;
    }
    return true;
}

static bool is_known(const Search *search, const char *name) {
    for (size_t i = 0; i < search->libraries.count; i++) {
        if (strcmp(base_name(search->libraries.items[i].name), base_name(name)) == 0) {
            return true;
        }
    }
    // musl's loader is its C library too.
    return strcmp(name, "libc.so") == 0 && strstr(search->image->dynamic.loader, "ld-musl");
}

static bool add_needed_by(Search *search, const Object *user) {
    for (size_t i = 0; i < user->libraries.count; i++) {
        Library library = {.name =
                               arena_copy_text(&search->image->arena, user->libraries.items[i])};
        if (is_known(search, library.name)) {
            continue;
        }
        if (!find_library(search, &library, user)) {
            report_missing_library(search, library.name, user);
            return false;
        }
        if (!add_library(search, library)) {
            return false;
        }
    }
    return true;
}

static bool find_all(Search *search) {
    Library loader = {.name = base_name(search->image->dynamic.loader)};
    if (strchr(loader.name, '\\') || !find_in_sysroot(search, &loader)) {
        report_missing_loader(search, loader.name);
        return false;
    }
    bool are_found = add_library(search, loader) && add_needed_by(search, search->image);
    // The list grows as it is read, since a library may need others.
    for (size_t i = 1; are_found && i < search->libraries.count; i++) {
        are_found = add_needed_by(search, search->libraries.items[i].object);
    }
    return are_found;
}

// ---- Adding their sections and labels to the image ----

static void take_sections(Object *image, const Library *library, uint32_t first_file) {
    for (size_t i = 0; i < library->object->sections.count; i++) {
        Section *from = &library->object->sections.items[i];
        Section section = *from;
        *from = (Section){0};
        section.name = arena_copy_text(&image->arena, section.name);
        section.group = NULL;
        section.is_built_in = library->is_system;
        for (size_t j = 0; j < section.lines.count; j++) {
            section.lines.items[j].file += first_file;
        }
        array_push(&image->sections, section);
    }
}

// A system library names only the functions that it exports. The code between them takes the
// library's own name, so that it is not blamed on the function before it.
static void name_other_code(Object *image, const Library *library, uint32_t first_section) {
    const Object *from = library->object;
    Symbol label = {.name = library->name, .type = SYMBOL_FUNCTION};
    for (size_t i = 0; i < from->sections.count + from->symbols.count; i++) {
        const Symbol *before = i < from->symbols.count ? &from->symbols.items[i] : NULL;
        label.value = before ? before->value + before->size
                             : from->sections.items[i - from->symbols.count].address;
        const Section *section = image_section_at(from, label.value);
        const Symbol *around = image_symbol_at(from, label.value);
        if (section && section_is_code(section) &&
            (!around || (around->size && label.value - around->value >= around->size))) {
            label.section = (int32_t)(first_section + (section - from->sections.items));
            array_push(&image->symbols, label);
        }
    }
}

// Of labels in one place the first is shown, so printf goes before _IO_printf.
static void take_symbols(Object *image, const Library *library, uint32_t first_file,
                         bool with_underscore) {
    for (size_t i = 0; i < library->object->symbols.count; i++) {
        Symbol symbol = library->object->symbols.items[i];
        if (symbol.section >= 0 && (*symbol.name == '_') == with_underscore) {
            symbol.name = arena_copy_text(&image->arena, symbol.name);
            symbol.section += (int32_t)image->sections.count;
            symbol.file += symbol.line ? first_file : 0;
            if (library->is_system) { // So the program's own label of that name is found first.
                symbol.binding = BINDING_LOCAL;
            }
            array_push(&image->symbols, symbol);
        }
    }
}

static void take_library(Object *image, const Library *library) {
    uint32_t first_file = image->files.count;
    for (size_t i = 0; i < library->object->files.count; i++) {
        array_push(&image->files, arena_copy_text(&image->arena, library->object->files.items[i]));
    }
    take_symbols(image, library, first_file, false);
    take_symbols(image, library, first_file, true);
    if (library->is_system) {
        name_other_code(image, library, image->sections.count);
    }
    take_sections(image, library, first_file);
}

static void take_loader(Object *image, const Object *loader) {
    image->dynamic.loader_address = loader->dynamic.load_bias;
    image->dynamic.loader_entry = loader->entry;
    for (size_t i = 0; i < loader->segments.count; i++) {
        Segment segment = loader->segments.items[i];
        segment.bytes.start = arena_copy(&image->arena, segment.bytes.start, segment.bytes.length);
        array_push(&image->segments, segment);
    }
}

static uint64_t image_end(const Object *image) {
    const Section *last = image->sections.count ? array_last(&image->sections) : NULL;
    uint64_t end = last ? (uint64_t)last->address + last->size : 0;
    for (size_t i = 0; i < image->segments.count; i++) {
        const Segment *segment = &image->segments.items[i];
        if ((uint64_t)segment->address + segment->size > end) {
            end = (uint64_t)segment->address + segment->size;
        }
    }
    return end;
}

static bool place_all(Search *search) {
    Object *image = search->image;
    DynamicLinking *dynamic = &image->dynamic;
    uint32_t address = LIBRARIES_END;
    dynamic->found = arena_allocate(&image->arena, search->libraries.count * sizeof(LinuxLibrary));
    for (size_t i = 0; i < search->libraries.count; i++) {
        const Library *library = &search->libraries.items[i];
        uint64_t size = image_end(library->object);
        uint64_t room = align_up(size, LIBRARY_ALIGNMENT) + SPARE_ROOM;
        if (image_end(image) + room > address) {
            report_error(search->diagnostics, (Position){.file = image->name},
                         "this program leaves no room in memory for %s", library->name);
            return false;
        }
        address -= room;
        image_move(library->object, address);
        if (i > 0) {
            Slice file = {arena_copy(&image->arena, library->file->bytes, library->file->length),
                          library->file->length};
            dynamic->found[dynamic->found_count++] =
                (LinuxLibrary){library->path, file, address, size};
        }
    }
    take_loader(image, search->libraries.items[0].object);
    for (size_t i = search->libraries.count; i-- > 0;) { // Sections stay in order of address.
        take_library(image, &search->libraries.items[i]);
    }
    image_sort_symbols(image);
    return true;
}

Object *add_linux_libraries(Object *executable, Sources *sources, const BuildOptions *options,
                            Diagnostics *diagnostics) {
    Search search = {executable, sources, options->library_path,
                     executable->needs.big_endian ? "mips-linux-gnu" : "mipsel-linux-gnu",
                     .diagnostics = diagnostics};
    executable->dynamic.sysroot = options->sysroot
                                      ? arena_copy_text(&executable->arena, options->sysroot)
                                      : arena_format(&executable->arena, "/usr/%s", search.triplet);
    bool is_ready = !executable->dynamic.loader || (find_all(&search) && place_all(&search));
    for (size_t i = 0; i < search.libraries.count; i++) {
        object_free(search.libraries.items[i].object);
    }
    array_free(&search.libraries);
    array_free(&executable->libraries); // Those would be taken for hilo's own kind.
    if (!is_ready) {
        object_free(executable);
    }
    return is_ready ? executable : NULL;
}
