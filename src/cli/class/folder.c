// A folder on disk as a Download: a zip file that has been unpacked, or a class's repositories.

#include "cli/class/downloads.h"

#include <errno.h>
#include <stdlib.h>

typedef struct {
    Download download;
    const char *path;
    Array(FileId) omitted;
    Arena arena;
} Folder;

static bool is_omitted(const Folder *folder, const FileFacts *facts) {
    for (size_t i = 0; i < folder->omitted.count; i++) {
        FileId id = folder->omitted.items[i];
        if (id.device == facts->id.device && id.inode == facts->id.inode) {
            return true;
        }
    }
    return false;
}

// A hidden folder is listed, since .git shows a repository, but not entered. Nor is a link, so the
// search ends.
static void add_entries(Folder *folder, const char *inner) {
    Arena arena = {0};
    const char *outer = join_path(&arena, folder->path, inner);
    Names names = list_folder(outer, &arena);
    for (size_t i = 0; i < names.count && folder->download.entries.count <= MOST_DOWNLOAD_ENTRIES;
         i++) {
        const char *name = names.items[i];
        FileFacts facts;
        if (!examine_name(join_path(&arena, outer, name), &facts) || is_omitted(folder, &facts)) {
            continue;
        }
        bool is_folder = facts.kind == ENTRY_FOLDER;
        const char *path =
            arena_format(&folder->arena, "%s%s%s", inner, name, is_folder ? "/" : "");
        array_push(&folder->download.entries, (DownloadEntry){path, facts.size});
        if (is_folder && (name[0] != '.' || name[1] == ' ')) {
            add_entries(folder, path);
        }
    }
    arena_free(&arena);
}

static const char *read_entry(Download *download, size_t entry, Buffer *contents) {
    const Folder *folder = (Folder *)download;
    Arena arena = {0};
    const char *path = join_path(&arena, folder->path, download->entries.items[entry].path);
    Sources disk = sources_on_disk(NULL);
    FileFacts facts;
    const char *problem = NULL;
    if (!examine_name(path, &facts)) {
        problem = error_text(errno);
    } else if (facts.kind == ENTRY_LINK) {
        problem = "it is a symbolic link, which could lead to someone else's work";
    } else if (facts.kind != ENTRY_FILE) {
        problem = "it is not an ordinary file";
    } else {
        problem = disk.read(disk.context, path, false, contents);
    }
    arena_free(&arena);
    return problem;
}

static void close_folder(Download *download) {
    Folder *folder = (Folder *)download;
    array_free(&download->entries);
    array_free(&folder->omitted);
    arena_free(&folder->arena);
    free(folder);
}

Download *open_folder(const char *path, const Names *omitted, const char **problem) {
    char *real = real_path(path);
    if (!real) {
        *problem = error_text(errno);
        return NULL;
    }
    Folder *folder = allocate(sizeof *folder);
    folder->path = path;
    folder->download =
        (Download){arena_copy_text(&folder->arena, base_name(real)), .read = read_entry,
                   .unzip = open_zip_bytes, .close = close_folder};
    free(real);
    for (size_t i = 0; i < omitted->count; i++) {
        FileFacts facts;
        if (examine_path(omitted->items[i], &facts)) {
            array_push(&folder->omitted, facts.id);
        }
    }
    add_entries(folder, "");
    if (folder->download.entries.count > MOST_DOWNLOAD_ENTRIES) {
        *problem = TOO_MANY_ENTRIES;
        close_folder(&folder->download);
        return NULL;
    }
    return &folder->download;
}
