// Finding, opening and making files. An open file is a descriptor of the C library, in binary mode.

#include "platform/windows/win32.h"

#include <fcntl.h>
#include <sddl.h>

// As on POSIX, others may go on using a file that hilo has open.
enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

static HANDLE open_secured(const char *path, DWORD access, DWORD disposition, DWORD flags,
                           void *security) {
    wchar_t *wide = system_path(path);
    if (!wide) {
        return INVALID_HANDLE_VALUE;
    }
    SECURITY_ATTRIBUTES attributes = {sizeof attributes, security, FALSE};
    HANDLE file = CreateFileW(wide, access, SHARE_ALL, &attributes, disposition,
                              flags | FILE_FLAG_BACKUP_SEMANTICS, NULL); // Or no folder opens.
    if (file == INVALID_HANDLE_VALUE) {
        fail_as_system_did();
    }
    free(wide);
    return file;
}

HANDLE open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags) {
    return open_secured(path, access, disposition, flags, NULL);
}

// ---- Examining ----

// A file in OneDrive is a reparse point too, but its tag says that it stands for no other name.
static bool is_link(const char *path, HANDLE file) {
    wchar_t *wide = system_path(path);
    DWORD attributes = GetFileAttributesW(wide);
    free(wide);
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT)) {
        return false;
    }
    FILE_ATTRIBUTE_TAG_INFO found = {0};
    GetFileInformationByHandleEx(file, FileAttributeTagInfo, &found, sizeof found);
    return found.ReparseTag == 0 || IsReparseTagNameSurrogate(found.ReparseTag);
}

static uint64_t join_halves(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

static FileFacts stream_facts(HANDLE file) {
    return (FileFacts){.kind = ENTRY_DEVICE, .id.inode = (uintptr_t)file};
}

static bool examine_handle(HANDLE file, FileFacts *facts) {
    BY_HANDLE_FILE_INFORMATION found;
    if (GetFileType(file) != FILE_TYPE_DISK) {
        *facts = stream_facts(file);
        return true;
    }
    if (!GetFileInformationByHandle(file, &found)) {
        return fail_as_system_did();
    }
    *facts = (FileFacts){
        .kind = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? ENTRY_FOLDER : ENTRY_FILE,
        .id = {found.dwVolumeSerialNumber, join_halves(found.nFileIndexHigh, found.nFileIndexLow)},
        .size = (int64_t)join_halves(found.nFileSizeHigh, found.nFileSizeLow),
        .modified = nanoseconds_since_1970(found.ftLastWriteTime) / NANOSECONDS};
    facts->permissions = found.dwFileAttributes & FILE_ATTRIBUTE_READONLY ? 0444 : 0644;
    if (facts->kind == ENTRY_FOLDER) {
        facts->permissions = 0755;
    }
    return true;
}

bool examine_descriptor(int descriptor, FileFacts *facts) {
    HANDLE file = handle_of(descriptor);
    if (file == INVALID_HANDLE_VALUE) {
        return fail_with(EBADF);
    }
    if (!examine_handle(file, facts)) { // Under Wine, a file that a Unix shell opened.
        *facts = stream_facts(file);
    }
    return true;
}

// A device is not opened, since that alone can have an effect.
static bool examine(const char *path, bool follows_links, FileFacts *facts) {
    if (standard_descriptor_named(path) >= 0) {
        return examine_descriptor(standard_descriptor_named(path), facts);
    }
    if (names_device(path)) {
        *facts = (FileFacts){.kind = ENTRY_DEVICE};
        return true;
    }
    HANDLE file =
        open_handle(path, 0, OPEN_EXISTING, follows_links ? 0 : FILE_FLAG_OPEN_REPARSE_POINT);
    if (file == INVALID_HANDLE_VALUE) {
        return false;
    }
    bool is_found = examine_handle(file, facts);
    if (!follows_links && is_link(path, file)) {
        facts->kind = ENTRY_LINK;
    }
    CloseHandle(file);
    return is_found;
}

bool examine_path(const char *path, FileFacts *facts) {
    return examine(path, true, facts);
}

bool examine_name(const char *path, FileFacts *facts) {
    return examine(path, false, facts);
}

static bool may_open(const char *path, DWORD access) {
    HANDLE file = open_handle(path, access, OPEN_EXISTING, 0);
    return file != INVALID_HANDLE_VALUE && CloseHandle(file);
}

// A spreadsheet that has the file open does not let it be replaced. This finds that out early.
bool may_write(const char *resolved_path) {
    Arena arena = {0};
    bool may = (may_open(parent_folder(&arena, resolved_path), FILE_ADD_FILE) || errno != EACCES) &&
               (may_open(resolved_path, FILE_WRITE_DATA | DELETE) || errno == ENOENT);
    arena_free(&arena);
    return may;
}

// ---- By name ----

void add_folder_entries(const char *folder, Names *names, Arena *arena) {
    wchar_t *pattern = system_path(join_path(arena, folder, "*"));
    WIN32_FIND_DATAW entry;
    HANDLE listing = pattern ? FindFirstFileW(pattern, &entry) : INVALID_HANDLE_VALUE;
    free(pattern);
    if (listing == INVALID_HANDLE_VALUE) {
        return;
    }
    do {
        char *name = narrow(entry.cFileName);
        array_push(names, arena_copy_text(arena, name));
        free(name);
    } while (FindNextFileW(listing, &entry));
    FindClose(listing);
}

int change_folder(const char *folder) {
    wchar_t *wide = widen(folder);
    bool is_done = SetCurrentDirectoryW(wide) || fail_as_system_did();
    free(wide);
    return is_done ? 0 : -1;
}

int make_folder(const char *path, unsigned permissions) {
    (void)permissions; // It has those of the folder that it is in.
    wchar_t *wide = system_path(path);
    bool is_done = wide && (CreateDirectoryW(wide, NULL) || fail_as_system_did());
    free(wide);
    return is_done ? 0 : -1;
}

int remove_folder(const char *path) {
    wchar_t *wide = system_path(path);
    bool is_done = wide && (RemoveDirectoryW(wide) || fail_as_system_did());
    free(wide);
    return is_done ? 0 : -1;
}

// Windows can only mark a file as read-only, and would then refuse to remove it, as Unix does not.
int set_permissions(const char *path, unsigned permissions) {
    (void)permissions;
    return path_exists(path) ? 0 : -1;
}

int set_modified(const char *path, int64_t seconds) {
    enum { TICKS_IN_SECOND = 10000000 };
    static const int64_t SECONDS_FROM_1601_TO_1970 = 11644473600;
    uint64_t ticks = ((uint64_t)seconds + SECONDS_FROM_1601_TO_1970) * TICKS_IN_SECOND;
    HANDLE file = open_handle(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE) {
        return -1;
    }
    bool is_done =
        SetFileTime(file, NULL, NULL, &(FILETIME){ticks, ticks >> 32}) || fail_as_system_did();
    CloseHandle(file);
    return is_done ? 0 : -1;
}

int remove_file(const char *path) {
    wchar_t *wide = system_path(path);
    bool is_done = wide && (DeleteFileW(wide) || fail_as_system_did());
    free(wide);
    return is_done ? 0 : -1;
}

// A virus scanner holds each new file for a moment, so a refusal is not believed at once.
static bool move_patiently(const wchar_t *old, const wchar_t *new) {
    enum { ATTEMPTS = 10, PAUSE_MILLISECONDS = 30 };
    for (int attempt = 1; !MoveFileExW(old, new, MOVEFILE_REPLACE_EXISTING); attempt++) {
        fail_as_system_did();
        if (attempt == ATTEMPTS || (errno != EBUSY && errno != EACCES)) {
            return false;
        }
        Sleep(PAUSE_MILLISECONDS);
    }
    return true;
}

int rename_file(const char *path, const char *new_path) {
    wchar_t *old = system_path(path);
    wchar_t *new = system_path(new_path);
    bool is_done = old && new &&move_patiently(old, new);
    free(old);
    free(new);
    return is_done ? 0 : -1;
}

// ---- Opening ----

static int adopt(HANDLE file, int flags) {
    if (file == INVALID_HANDLE_VALUE) {
        return -1;
    }
    int descriptor = _open_osfhandle((intptr_t)file, flags | _O_BINARY | _O_NOINHERIT);
    if (descriptor < 0) {
        CloseHandle(file);
    }
    return descriptor;
}

static FILE *stream_of(HANDLE file, const char *mode) {
    int descriptor = adopt(file, 0);
    return descriptor < 0 ? NULL : fdopen(descriptor, mode);
}

int descriptor_open(const char *path, unsigned flags, unsigned permissions) {
    (void)permissions; // A new file has those of its folder.
    if (standard_descriptor_named(path) >= 0) {
        return descriptor_copy(standard_descriptor_named(path));
    }
    FileFacts facts = {0};
    if (flags & (OPEN_NO_LINK | OPEN_WRITE) && examine(path, !(flags & OPEN_NO_LINK), &facts) &&
        (facts.kind == ENTRY_LINK || (facts.kind == ENTRY_FOLDER && flags & OPEN_WRITE))) {
        fail_with(facts.kind == ENTRY_LINK ? ELOOP : EISDIR);
        return -1;
    }
    DWORD access = !(flags & OPEN_WRITE) ? GENERIC_READ
                   : flags & OPEN_READ   ? GENERIC_READ | GENERIC_WRITE
                                         : GENERIC_WRITE | FILE_READ_ATTRIBUTES;
    if (facts.kind == ENTRY_DEVICE) {
        access &= ~FILE_READ_ATTRIBUTES; // CON is the screen only if it is opened just to write.
    }
    DWORD disposition = !(flags & OPEN_CREATE)   ? OPEN_EXISTING
                        : flags & OPEN_EXCLUSIVE ? CREATE_NEW
                                                 : OPEN_ALWAYS;
    HANDLE file = open_handle(path, access, disposition, 0);
    if (file != INVALID_HANDLE_VALUE && flags & OPEN_TRUNCATE) {
        SetEndOfFile(file);
    }
    return adopt(file, flags & OPEN_APPEND ? _O_APPEND : 0);
}

int descriptor_copy(int descriptor) {
    return _dup(descriptor);
}

int descriptor_close(int descriptor) {
    return _close(descriptor);
}

int64_t descriptor_write(int descriptor, const void *bytes, size_t size) {
    int count = _write(descriptor, bytes, least(size, LARGEST_TRANSFER));
    if (count < 0 && errno == EINVAL) { // The C library's answer to a closed pipe, among others.
        fail_as_system_did();
    }
    return count;
}

int64_t descriptor_seek(int descriptor, int64_t offset, int whence) {
    if (GetFileType(handle_of(descriptor)) != FILE_TYPE_DISK) {
        fail_with(ESPIPE);
        return -1;
    }
    return _lseeki64(descriptor, offset, whence);
}

int descriptor_truncate(int descriptor, int64_t size) {
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = size};
    bool is_done =
        SetFileInformationByHandle(handle_of(descriptor), FileEndOfFileInfo, &end, sizeof end) ||
        fail_as_system_did();
    return is_done ? 0 : -1;
}

// ---- New files ----

const char *temporary_folder(Arena *arena) {
    wchar_t wide[MAX_PATH + 2] = {0};
    GetTempPathW(COUNT_OF(wide), wide);
    char *folder = narrow(wide);
    const char *kept = arena_copy_text(arena, typed_path(folder));
    free(folder);
    return kept;
}

// Who may use the file, or NULL if its folder should say. The caller frees it with LocalFree.
static void *security_of(const char *path) {
    wchar_t *wide = system_path(path);
    DWORD size = 0;
    void *security = NULL;
    if (wide && !GetFileSecurityW(wide, DACL_SECURITY_INFORMATION, NULL, 0, &size) && size) {
        security = LocalAlloc(LPTR, size);
    }
    if (security && !GetFileSecurityW(wide, DACL_SECURITY_INFORMATION, security, size, &size)) {
        security = LocalFree(security);
    }
    free(wide);
    return security;
}

// The same, for a file that only this user may use.
static void *private_security(Arena *arena) {
    union {
        TOKEN_USER token;
        char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    } user;
    HANDLE token = NULL;
    char *name = NULL;
    void *security = NULL;
    if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) &&
        GetTokenInformation(token, TokenUser, &user, sizeof user, &(DWORD){0}) &&
        ConvertSidToStringSidA(user.token.User.Sid, &name)) {
        // Inherit nothing, and allow all access to that user.
        const char *rule = arena_format(arena, "D:P(A;;FA;;;%s)", name);
        ConvertStringSecurityDescriptorToSecurityDescriptorA(rule, SDDL_REVISION_1, &security,
                                                             NULL);
    }
    LocalFree(name);
    CloseHandle(token);
    return security;
}

static HANDLE create(const NewFile *wanted, DWORD flags, Arena *arena, const char **path) {
    *path = join_path(arena, wanted->folder,
                      arena_format(arena, "%s%016llx%s", wanted->prefix,
                                   (unsigned long long)random_seed(), wanted->suffix));
    void *security = wanted->model ? security_of(wanted->model) : private_security(arena);
    if (!security && !wanted->model) {
        fail_with(EACCES);
        return INVALID_HANDLE_VALUE;
    }
    HANDLE file = open_secured(*path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, flags, security);
    LocalFree(security);
    return file;
}

FILE *stream_create(const NewFile *wanted, Arena *arena, const char **path) {
    return stream_of(create(wanted, 0, arena, path), "wb");
}

// Not tmpfile, which tries the root of the drive.
FILE *stream_open_nameless(void) {
    Arena arena = {0};
    const char *path = NULL;
    NewFile wanted = {temporary_folder(&arena), "hilo-", .suffix = ".tmp"};
    FILE *stream = stream_of(create(&wanted, FILE_FLAG_DELETE_ON_CLOSE, &arena, &path), "w+b");
    arena_free(&arena);
    return stream;
}
