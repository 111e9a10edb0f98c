// Prepares a dynamically linked Linux executable. Linux's own loader will link it, inside the
// machine. But hilo first finds the same libraries, so that it can explain one that is missing, and
// so that a program in a suite has them without a real disk.

#include "program/linux_libraries.h"

enum { MOST_LIBRARIES = 64 };

typedef struct {
    Object *image;
    Sources *sources;
    const char *library_path, *triplet;
    Diagnostics *diagnostics;
    FoundLibraries libraries;
    const char *obstacle; // A file that may be the library, and why it could not be read.
} Search;

static bool find_in_sysroot(Search *search, FoundLibrary *library) {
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
static bool find_at(Search *search, FoundLibrary *library, const char *path) {
    const char *problem = NULL;
    library->path = base_name(library->name);
    library->file = sources_open(search->sources, path, true, &problem);
    if (!library->file && !search->obstacle) {
        search->obstacle = arena_format(&search->image->arena, "%s: %s", path, problem);
    }
    return library->file != NULL;
}

// `folders` has colons between them. $ORIGIN is the folder of the file that needs the library.
static bool find_along(Search *search, FoundLibrary *library, const char *folders,
                       const Object *user) {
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
static bool find_library(Search *search, FoundLibrary *library, const Object *user) {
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

static bool add_library(Search *search, FoundLibrary library) {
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
        FoundLibrary library = {
            .name = arena_copy_text(&search->image->arena, user->libraries.items[i])};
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
    FoundLibrary loader = {.name = base_name(search->image->dynamic.loader)};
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

Object *add_linux_libraries(Object *executable, Sources *sources, const BuildOptions *options,
                            Diagnostics *diagnostics) {
    Search search = {executable, sources, options->library_path,
                     executable->needs.big_endian ? "mips-linux-gnu" : "mipsel-linux-gnu",
                     .diagnostics = diagnostics};
    executable->dynamic.sysroot = options->sysroot
                                      ? arena_copy_text(&executable->arena, options->sysroot)
                                      : arena_format(&executable->arena, "/usr/%s", search.triplet);
    bool is_ready =
        !executable->dynamic.loader ||
        (find_all(&search) && place_linux_libraries(executable, &search.libraries, diagnostics));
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
