// --feedback: a file for each student, directly in one folder whatever the student is called.

#include "cli/grading/grading.h"

#include <errno.h>

// With those above it, if they are missing. Another shard may be making them too.
static bool make_folders(Arena *arena, const char *folder) {
    char *path = arena_format(arena, "%s/", folder);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!path_exists(path) && make_folder(path, 0777) != 0 && errno != EEXIST && !slash[1]) {
            return false;
        }
        *slash = '/';
    }
    bool is_made = is_folder(folder);
    errno = ENOTDIR;
    return is_made;
}

// Files are named before the class is cut into shards, so that shards may share the folder.
bool feedback_files_open(FeedbackFiles *files, Work *work) {
    if (!files->folder) {
        return true;
    }
    if (!make_folders(&files->arena, files->folder)) {
        complain("cannot make the folder %s: %s", files->folder, error_text(errno));
        return false;
    }
    Map taken = {0};
    for (size_t i = 0; i < work->jobs.count; i++) {
        Job *job = &work->jobs.items[i];
        const char *suffix = job->student ? job->student->feedback_suffix : FEEDBACK_SUFFIX;
        job->feedback_file = portable_file_name(job->name, suffix, &taken, &work->arena);
    }
    map_free(&taken);
    return true;
}

static Slice id_of(const FileFacts *facts) {
    return (Slice){(const char *)&facts->id, sizeof facts->id};
}

bool feedback_files_save(FeedbackFiles *files, const Job *job, const Buffer *text) {
    Arena arena = {0};
    const char *path = join_path(&arena, files->folder, job->feedback_file);
    FileFacts facts;
    // To macOS and Windows, Émile and émile are one name.
    if (examine_name(path, &facts) && map_name(&files->written, id_of(&facts))) {
        path =
            join_path(&arena, files->folder,
                      arena_format(&arena, "%zu-%s", files->written.count + 1, job->feedback_file));
    }
    if (examine_name(path, &facts) && facts.kind == ENTRY_LINK) { // It could lead anywhere.
        remove_file(path);
    }
    bool is_saved = save_file(path, text, OUTPUT_RESULTS);
    if (is_saved && examine_name(path, &facts) && facts.id.inode) { // Some disks number no files.
        Slice id = id_of(&facts);
        map_set(&files->written, (Slice){arena_copy(&files->arena, id.start, id.length), id.length},
                0);
    }
    arena_free(&arena);
    return is_saved;
}

void feedback_files_close(FeedbackFiles *files) {
    map_free(&files->written);
    arena_free(&files->arena);
}
