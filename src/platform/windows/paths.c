// Paths, which on Windows have many spellings. From C:\work, all of these name one file:
//
//     in.txt    .\IN.TXT    C:in.txt    \work/in.txt    in.txt.    \\?\C:\work\in.txt
//
// Every path goes through `full_path`, which gives C:/lab/in.txt or the same in other letter case.
// `real_path` then opens the file and asks where it is, which follows links and junctions too.
// A device, such as NUL or sub\CON, becomes //./NUL or //./CON, and so is in no folder.

#include "platform/windows/win32.h"

#include <ctype.h>

static const char DEVICES[] = "//./";

// Merely to look at \\server\share sends the user's name and password hash to that server. So hilo
// goes only to those that the user named or is working in, whatever a program or .include asks for.
static Names known_servers;
static Arena typed; // What the user typed, which is kept until hilo ends.

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static void replace_all(char *text, char old, char new) {
    while ((text = strchr(text, old))) {
        *text++ = new;
    }
}

bool same_path(Slice first, Slice second) {
    Arena arena = {0};
    wchar_t *a = widen(arena_copy(&arena, first.start, first.length));
    wchar_t *b = widen(arena_copy(&arena, second.start, second.length));
    bool is_same = CompareStringOrdinal(a, -1, b, -1, TRUE) == CSTR_EQUAL;
    free(a);
    free(b);
    arena_free(&arena);
    return is_same;
}

// ---- One spelling ----

// Changes the slashes, and takes off the \\?\ that may come before a drive or a server.
static char *respell(char *path) {
    replace_all(path, '\\', '/');
    if (starts_with(path, "//?/")) {
        path[2] = '.';
    }
    const char *rest = path + (starts_with(path, DEVICES) ? strlen(DEVICES) : 0);
    if (rest > path && starts_with(rest, "UNC/")) {
        memmove(path + 1, rest + strlen("UNC"), strlen(rest + strlen("UNC")) + 1);
    } else if (rest > path && *rest != '/' && is_absolute_path(rest)) {
        memmove(path, rest, strlen(rest) + 1);
    }
    return path;
}

int standard_descriptor_named(const char *path) {
    return place_among(slice_of(path), "/dev/stdin|/dev/stdout|/dev/stderr");
}

// It looks only at the text, not at the disk.
static char *full_path(const char *path) {
    char *respelt = respell(strdup(strcmp(path, "/dev/null") == 0 ? "NUL" : path));
    wchar_t *wide = widen(respelt);
    DWORD size = GetFullPathNameW(wide, 0, NULL, NULL);
    wchar_t *full = allocate((size + 1) * sizeof *full);
    char *result = size && GetFullPathNameW(wide, size, full, NULL) ? respell(narrow(full)) : NULL;
    free(full);
    free(wide);
    free(respelt);
    if (!result) {
        fail_with(ENOENT);
    }
    return result;
}

bool names_device(const char *path) {
    char *full = full_path(path);
    bool is_device = standard_descriptor_named(path) >= 0 || (full && starts_with(full, DEVICES));
    free(full);
    return is_device;
}

// ---- Servers ----

static Slice server_of(const char *full) {
    bool has_server = starts_with(full, "//") && !starts_with(full, DEVICES);
    return (Slice){full, has_server ? 2 + strcspn(full + 2, "/") : 0};
}

static bool is_known(Slice server) {
    bool is_found = server.length == 0;
    for (size_t i = 0; !is_found && i < known_servers.count; i++) {
        is_found = same_path(server, slice_of(known_servers.items[i]));
    }
    return is_found;
}

static void trust_server_of(const char *path) {
    char *full = full_path(path);
    if (full && !is_known(server_of(full))) {
        array_push(&known_servers, arena_copy(&typed, full, server_of(full).length));
    }
    free(full);
}

// With \\?\ before it, a path may be longer than 260 characters, and is taken just as it is.
wchar_t *system_path(const char *path) {
    char *full = full_path(path);
    if (!full) {
        return NULL;
    }
    if (!is_known(server_of(full))) {
        trust_server_of(".");
    }
    Buffer spelt = {0};
    if (starts_with(full, DEVICES)) {
        buffer_append_text(&spelt, full);
    } else if (!is_known(server_of(full))) {
        fail_with(EACCES);
    } else if (strchr(full + 2, ':')) { // in.txt::$DATA is in.txt, by a name that nobody needs.
        fail_with(ENOENT);
    } else {
        buffer_format(&spelt, *full == '/' ? "//?/UNC%s" : "//?/%s", full + (*full == '/'));
    }
    free(full);
    if (!spelt.length) {
        return NULL;
    }
    buffer_text(&spelt);
    replace_all(spelt.bytes, '/', '\\');
    wchar_t *wide = widen(spelt.bytes);
    buffer_free(&spelt);
    return wide;
}

// ---- Where a path leads ----

static char *device_path(const char *path) {
    return standard_descriptor_named(path) >= 0 ? strdup(path) : full_path(path);
}

char *real_path(const char *path) {
    if (names_device(path)) {
        return device_path(path);
    }
    HANDLE file = open_handle(path, 0, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE) {
        return NULL;
    }
    DWORD size = GetFinalPathNameByHandleW(file, NULL, 0, 0) + 1;
    wchar_t *final = allocate(size * sizeof *final);
    char *real = NULL;
    if (GetFinalPathNameByHandleW(file, final, size, 0) || fail_as_system_did()) {
        real = respell(narrow(final));
        trust_server_of(real); // The user has given it a drive letter.
    }
    free(final);
    CloseHandle(file);
    return real;
}

char *resolve_folders(const char *path) {
    if (names_device(path)) {
        return device_path(path);
    }
    Arena arena = {0};
    char *full = full_path(path);
    char *folder = full ? real_path(parent_folder(&arena, full)) : NULL;
    char *resolved = folder ? strdup(join_path(&arena, folder, base_name(full))) : NULL;
    free(folder);
    free(full);
    arena_free(&arena);
    return resolved;
}

// ---- What the user types ----

const char *typed_path(const char *word) {
    char *path = respell(arena_copy_text(&typed, word));
    size_t length = strlen(path);
    if (length > 1 && path[length - 1] == '"') { // What is left of "my class\".
        path[length - 1] = '/';
    }
    if (isalpha((unsigned char)path[0]) && path[1] == ':' && path[2] != '/') { // As in C:in.txt.
        char *folder = full_path((char[]){path[0], ':', '\0'});
        path = folder ? join_path(&typed, folder, path + 2) : path;
        free(folder);
    }
    trust_server_of(path);
    return path;
}

// After a mismatch, only the latest * needs to take one more character.
static bool matches(const wchar_t *pattern, const wchar_t *name) {
    const wchar_t *after_star = NULL;
    const wchar_t *resume = NULL;
    while (*name) {
        if (*pattern == L'*') {
            after_star = ++pattern;
            resume = name;
        } else if (*pattern == L'?' ||
                   CompareStringOrdinal(pattern, 1, name, 1, TRUE) == CSTR_EQUAL) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++resume;
        } else {
            return false;
        }
    }
    return pattern[wcsspn(pattern, L"*")] == L'\0';
}

// As a POSIX shell does: in order, in any part of the path, and without names that start with a
// dot.
static void add_matches(Names *paths, const char *folder, const char *rest) {
    const char *part = strpbrk(rest, "*?");
    if (!part) {
        const char *path = arena_format(&typed, "%s%s", folder, rest);
        FileFacts facts;
        if (*base_name(path) ? examine_name(path, &facts) : is_folder(path)) {
            array_push(paths, path);
        }
        return;
    }
    while (part > rest && part[-1] != '/') {
        part--;
    }
    folder = arena_format(&typed, "%s%.*s", folder, (int)(part - rest), rest);
    size_t length = strcspn(part, "/");
    wchar_t *pattern = widen(arena_copy(&typed, part, length));
    Names names = list_folder(folder, &typed);
    for (size_t i = 0; i < names.count; i++) {
        wchar_t *name = widen(names.items[i]);
        if ((*name != L'.' || *pattern == L'.') && matches(pattern, name)) {
            add_matches(paths, join_path(&typed, folder, names.items[i]), part + length);
        }
        free(name);
    }
    free(pattern);
}

void add_typed_paths(Names *paths, const char *word) {
    const char *path = typed_path(word);
    size_t before = paths->count;
    if (strpbrk(path, "*?")) {
        add_matches(paths, "", path);
    }
    if (paths->count == before) {
        array_push(paths, path);
    }
}

// ---- Words for cmd and PowerShell ----

// One or the other gives these a meaning even between double quotes. The last three are curly ones.
static size_t unquotable_length(const char *text) {
    static const char *const UNQUOTABLE[] = {"\"", "$",  "%",      "`",      "!",
                                             "\\", "\n", "\u201c", "\u201d", "\u201e"};
    for (size_t i = 0; i < COUNT_OF(UNQUOTABLE); i++) {
        if (starts_with(text, UNQUOTABLE[i])) {
            return strlen(UNQUOTABLE[i]);
        }
    }
    return 0;
}

bool shell_can_quote(const char *word) {
    while (*word && !unquotable_length(word)) {
        word++;
    }
    return !*word;
}

// What cannot be quoted becomes a wildcard, which still finds the file.
void format_shell_word(Buffer *out, const char *word) {
    const char *quote = is_plain_shell_word(word) && !strpbrk(word, ",@") ? "" : "\"";
    buffer_append_text(out, quote);
    while (*word) {
        size_t length = unquotable_length(word);
        buffer_append_printable(out, length ? slice_of("?") : (Slice){word, 1});
        word += length ? length : 1;
    }
    buffer_append_text(out, quote);
}
