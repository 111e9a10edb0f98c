// Keeps the text of each file, and what the assembler made of it. A file is assembled again only
// when it, or a file that it includes, has changed.

#include "editor/workspace.h"

#include <stdlib.h>

Workspace *workspace_new(FileAccess access, const BuildOptions *options) {
    Workspace *workspace = allocate(sizeof *workspace);
    *workspace = (Workspace){.access = access, .options = *options, .clock = 1, .refreshed_at = 1};
    workspace->options.assembly.goes_on_after_errors = true;
    workspace->options.may_be_empty = true;
    return workspace;
}

static void unit_free(Unit *unit) {
    array_free(&unit->files);
    object_free(unit->object);
    diagnostics_free(&unit->diagnostics);
    cross_reference_free(&unit->record);
    array_free(&unit->imports);
    map_free(&unit->first_of_name);
    free(unit->next_of_name);
    array_free(&unit->macros);
    *unit = (Unit){0};
}

static void source_free(Source *source) {
    free(source->bytes);
    array_free(&source->line_starts);
}

void workspace_free(Workspace *workspace) {
    if (!workspace) {
        return;
    }
    for (size_t i = 0; i < workspace->files.count; i++) {
        File *file = workspace->files.items[i];
        source_free(&file->source);
        array_free(&file->lexemes);
        unit_free(&file->unit);
        build_free(&file->build);
        array_free(&file->entries);
        array_free(&file->joined);
    }
    array_free(&workspace->files);
    array_free(&workspace->open);
    array_free(&workspace->fixed_program);
    map_free(&workspace->by_path);
    arena_free(&workspace->arena);
    arena_free(&workspace->answers);
    free(workspace);
}

// ---- Paths ----

// The length of the path's folder, with its last slash.
static size_t folder_length(const char *path, size_t length) {
    while (length > 0 && path[length - 1] != '/') {
        length--;
    }
    return length;
}

// "a/lib/../b.s" and "a/./b.s" are both "a/b.s".
static void simplify_path(Buffer *out, const char *path) {
    for (size_t length = 0; *path; path += length) {
        length = strcspn(path, "/");
        length += path[length] == '/';
        Slice part = {path, length};
        size_t parent = out->length ? folder_length(out->bytes, out->length - 1) : 0;
        Slice last = {buffer_text(out) + parent, out->length - parent};
        if (slice_is(part, "../") && last.length > 1 && !slice_is(last, "../")) {
            out->length = parent;
        } else if (!slice_is(part, "./") && !(slice_is(part, "/") && out->length > 1)) {
            buffer_append(out, part.start, part.length);
        }
    }
}

File *file_named(Workspace *workspace, const char *path) {
    uint32_t index = 0;
    if (map_find(&workspace->by_path, slice_of(path), &index)) {
        return workspace->files.items[index];
    }
    Buffer simple = {0};
    simplify_path(&simple, path);
    if (!map_find(&workspace->by_path, slice_of(buffer_text(&simple)), &index)) {
        File *file = arena_allocate(&workspace->arena, sizeof *file);
        file->path = arena_copy_text(&workspace->arena, buffer_text(&simple));
        index = array_push(&workspace->files, file);
        map_set(&workspace->by_path, slice_of(file->path), index);
    }
    buffer_free(&simple);
    return workspace->files.items[index];
}

const char *workspace_path(Workspace *workspace, const char *path) {
    return file_named(workspace, path)->path;
}

size_t workspace_file_count(const Workspace *workspace) {
    return workspace->files.count;
}

bool has_file(const Files *files, const File *file) {
    for (size_t i = 0; i < files->count; i++) {
        if (files->items[i] == file) {
            return true;
        }
    }
    return false;
}

void add_file_once(Files *files, File *file) {
    if (!has_file(files, file)) {
        array_push(files, file);
    }
}

// ---- Texts ----

// Takes the buffer. The file counts as changed only if it is different.
static void replace_text(Workspace *workspace, File *file, Buffer *contents, const char *problem) {
    buffer_text(contents);
    Source source = {.name = file->path, .bytes = contents->bytes, .length = contents->length};
    source_make_text(&source);
    bool is_same_problem = strcmp(problem ? problem : "", file->problem ? file->problem : "") == 0;
    if (file->changed_at && is_same_problem &&
        slices_equal((Slice){source.bytes, source.length},
                     (Slice){file->source.bytes, file->source.length})) {
        source_free(&source);
        return;
    }
    source_free(&file->source);
    file->source = source;
    file->problem = problem ? arena_copy_text(&workspace->arena, problem) : NULL;
    file->changed_at = ++workspace->clock;
    file->is_scanned = false;
}

static void bring_up_to_date(Workspace *workspace, File *file) {
    if (file->is_open || file->read_at == workspace->refreshed_at) {
        return;
    }
    const FileAccess *access = &workspace->access;
    Buffer contents = {0};
    const char *problem = access->read ? access->read(access->context, file->path, true, &contents)
                                       : "there is no such file";
    if (problem) {
        contents.length = 0;
    }
    replace_text(workspace, file, &contents, problem);
    file->read_at = workspace->refreshed_at;
}

void workspace_set_text(Workspace *workspace, const char *path, Slice text) {
    File *file = file_named(workspace, path);
    Buffer contents = {0};
    buffer_append(&contents, text.start, text.length);
    replace_text(workspace, file, &contents, NULL);
    file->is_open = true;
    add_file_once(&workspace->open, file);
    arena_free(&workspace->answers);
}

void workspace_close(Workspace *workspace, const char *path) {
    File *file = file_named(workspace, path);
    size_t kept = 0;
    for (size_t i = 0; i < workspace->open.count; i++) {
        if (workspace->open.items[i] != file) {
            workspace->open.items[kept++] = workspace->open.items[i];
        }
    }
    workspace->open.count = kept;
    file->is_open = false;
    workspace_refresh(workspace);
}

void workspace_refresh(Workspace *workspace) {
    workspace->refreshed_at = ++workspace->clock;
    arena_free(&workspace->answers);
}

void workspace_add_to_program(Workspace *workspace, const char *path) {
    add_file_once(&workspace->fixed_program, file_named(workspace, path));
}

Source *text_of(Workspace *workspace, File *file) {
    bring_up_to_date(workspace, file);
    return file->source.is_text && !file->problem ? &file->source : NULL;
}

Slice workspace_line(Workspace *workspace, const char *path, uint32_t line) {
    Source *source = text_of(workspace, file_named(workspace, path));
    return source ? source_line(source, line) : slice_of("");
}

const Lexemes *lexemes_of(Workspace *workspace, File *file) {
    const Source *source = text_of(workspace, file);
    if (!file->is_scanned) {
        file->is_scanned = true;
        file->lexemes.count = 0;
        array_reserve(&file->lexemes, 1);
        if (source) {
            scan_text((Slice){source->bytes, source->length}, &file->lexemes);
        }
    }
    return &file->lexemes;
}

// ---- Folders ----

static const Files *files_in(Workspace *workspace, const char *path, size_t length) {
    Arena arena = {0};
    File *folder = file_named(workspace, arena_copy(&arena, path, length));
    if (length > 0 && folder->listed_at != workspace->refreshed_at && workspace->access.list) {
        Names paths = {0};
        workspace->access.list(workspace->access.context, folder->path, &paths, &arena);
        folder->listed_at = workspace->refreshed_at;
        folder->entries.count = 0;
        for (size_t i = 0; i < paths.count; i++) {
            array_push(&folder->entries, file_named(workspace, paths.items[i]));
        }
        array_free(&paths);
    }
    // A file that is open may not have been saved yet.
    for (size_t i = 0; length > 0 && i < workspace->open.count; i++) {
        File *file = workspace->open.items[i];
        Slice its_folder = {file->path, folder_length(file->path, strlen(file->path))};
        if (slice_is(its_folder, folder->path)) {
            add_file_once(&folder->entries, file);
        }
    }
    arena_free(&arena);
    return &folder->entries;
}

const Files *files_beside(Workspace *workspace, const File *file) {
    return files_in(workspace, file->path, folder_length(file->path, strlen(file->path)));
}

static void add_closed_files(Files *files, const Files *more) {
    for (size_t i = 0; i < more->count; i++) {
        if (!more->items[i]->is_open) {
            array_push(files, more->items[i]);
        }
    }
}

Files files_near(Workspace *workspace, const File *file) {
    Files near = {0};
    for (size_t i = 0; i < workspace->open.count; i++) {
        array_push(&near, workspace->open.items[i]);
    }
    add_closed_files(&near, &workspace->fixed_program);
    add_closed_files(&near, files_beside(workspace, file));
    size_t length = folder_length(file->path, strlen(file->path));
    if (length > 1) {
        add_closed_files(&near,
                         files_in(workspace, file->path, folder_length(file->path, length - 1)));
    }
    return near;
}

// ---- Units ----

static const char *read_from_workspace(void *context, const char *path, bool is_include,
                                       Buffer *contents) {
    (void)is_include;
    Reader *reader = context;
    File *file = file_named(reader->workspace, path);
    bring_up_to_date(reader->workspace, file);
    add_file_once(reader->asked, file);
    buffer_append(contents, file->source.bytes, file->source.length);
    return file->problem;
}

Sources sources_from(Reader *reader) {
    return (Sources){.read = read_from_workspace, .context = reader};
}

bool is_entry_name(Slice name) {
    return slice_is(name, "main") || slice_is(name, "__start") || slice_is(name, "_start");
}

static void find_entry(Unit *unit) {
    for (size_t i = 0; i < unit->record.definitions.count; i++) {
        const NameDefinition *definition = &unit->record.definitions.items[i];
        if (definition->kind <= DEFINES_DATA && is_entry_name(slice_of(definition->name))) {
            unit->has_entry = true;
            unit->exports_entry |= definition->binding != BINDING_LOCAL;
        }
    }
}

// A weak definition, such as .extern makes, is one too: another file may have the real one.
static void find_imports(Unit *unit) {
    const Object *object = unit->object;
    uint32_t *numbers = allocate((object->symbols.count + 1) * sizeof *numbers); // From 1.
    for (size_t i = 0; i < object->sections.count; i++) {
        const Section *section = &object->sections.items[i];
        for (size_t j = 0; j < section->relocations.count; j++) {
            const Relocation *relocation = &section->relocations.items[j];
            const Symbol *symbol = &object->symbols.items[relocation->symbol];
            if (symbol->section != SYMBOL_UNDEFINED && symbol->binding != BINDING_WEAK) {
                continue;
            }
            if (!numbers[relocation->symbol]) {
                numbers[relocation->symbol] =
                    array_push(&unit->imports, (Import){.name = symbol->name}) + 1;
            }
            unit->imports.items[numbers[relocation->symbol] - 1].is_called |=
                relocation_is_call(object, section, relocation);
        }
    }
    free(numbers);
}

static bool is_current(Workspace *workspace, const Unit *unit) {
    for (size_t i = 0; i < unit->files.count; i++) {
        bring_up_to_date(workspace, unit->files.items[i]);
        if (unit->files.items[i]->changed_at > unit->made_at) {
            return false;
        }
    }
    return unit->made_at != 0;
}

Unit *unit_of(Workspace *workspace, File *file) {
    Unit *unit = &file->unit;
    if (is_current(workspace, unit)) {
        return unit;
    }
    unit_free(unit);
    array_push(&unit->files, file);
    bring_up_to_date(workspace, file);
    Reader reader = {workspace, &unit->files};
    Sources sources = sources_from(&reader);
    AssemblyOptions options = workspace->options.assembly;
    options.cross_reference = &unit->record;
    SourceList joined = {0};
    for (size_t i = 0; i < file->joined.count; i++) {
        bring_up_to_date(workspace, file->joined.items[i]);
        array_push(&unit->files, file->joined.items[i]);
        array_push(&joined, &file->joined.items[i]->source);
    }
    options.further_files = joined.items;
    options.further_file_count = joined.count;
    unit->object = file_kind(&file->source) == FILE_ELF
                       ? object_read(&file->source, &unit->diagnostics)
                       : assemble(&file->source, &sources, &options, &unit->diagnostics);
    array_free(&joined);
    sources_free(&sources);
    unit->made_at = ++workspace->clock;
    find_entry(unit);
    if (unit->object) {
        find_imports(unit);
    }
    return unit;
}
