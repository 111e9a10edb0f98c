// The call stack, and the files that its frames are in. A file on disk is named by its path. The
// editor asks for the text of any other by a number, which is one more than its place in the list.

#include "cli/dap/adapter_parts.h"

#include <stdlib.h>

// ---- Files ----

void list_source_files(Debuggee *debuggee) {
    const Names *names = &debuggee->run.program.image->files;
    for (size_t i = 0; i < names->count; i++) {
        SourceFile file = {.name = names->items[i]};
        char *real = is_ordinary_file(file.name) ? real_path(file.name) : NULL;
        if (real) {
            // To an editor, two spellings are two files, so a link in the path is best left alone.
            bool is_plain = is_absolute_path(file.name) && !strstr(file.name, "./");
            file.real_path = arena_copy_text(&debuggee->arena, real);
            file.path = is_plain ? file.name : file.real_path;
        }
        free(real);
        array_push(&debuggee->files, file);
    }
}

static SourceFile *file_numbered(const Adapter *adapter, int64_t reference) {
    const Debuggee *debuggee = adapter->debuggee;
    bool exists = reference > 0 && (uint64_t)reference <= debuggee->files.count;
    return exists ? &debuggee->files.items[reference - 1] : NULL;
}

SourceFile *find_source_file(Adapter *adapter, const json_t *source) {
    Debuggee *debuggee = adapter->debuggee;
    const char *path = text_in(source, "path");
    SourceFile *found = file_numbered(adapter, number_in(source, "sourceReference"));
    char *real = path && debuggee->files.items ? real_path(path) : NULL;
    for (size_t i = 0; real && !found && i < debuggee->files.count; i++) {
        SourceFile *file = &debuggee->files.items[i];
        if (file->real_path && same_path(slice_of(file->real_path), slice_of(real))) {
            found = file;
        }
    }
    if (found && found->path && path && is_absolute_path(path) && strcmp(path, found->path) != 0) {
        found->path = arena_copy_text(&debuggee->arena, path);
    }
    free(real);
    return found;
}

static Source *text_of(const Adapter *adapter, const SourceFile *file) {
    const char *problem = NULL;
    Source *text =
        sources_open(&adapter->debuggee->run.program.sources, file->name, true, &problem);
    return text && source_make_text(text) ? text : NULL;
}

bool put_position(Adapter *adapter, json_t *object, const char *key, Position position) {
    const SourceFile *file = NULL;
    int64_t reference = 1;
    while (position.file && (file = file_numbered(adapter, reference)) &&
           file->name != position.file) {
        reference++;
    }
    if (!file || (!file->path && !text_of(adapter, file))) {
        return false;
    }
    json_t *source = json_object();
    put_text(source, "name", base_name(file->name));
    if (file->path) {
        put_text(source, "path", file->path);
    } else {
        put_number(source, "sourceReference", reference);
        put_text(source, "origin", "built into hilo");
    }
    json_object_set_new(object, key, source);
    put_number(object, "line", (int64_t)position.line - 1 + adapter->first_line);
    return true;
}

const char *give_source(Adapter *adapter, json_t *arguments, json_t *body) {
    const SourceFile *file = find_source_file(adapter, json_object_get(arguments, "source"));
    if (!file) {
        file = file_numbered(adapter, number_in(arguments, "sourceReference"));
    }
    const Source *text = file ? text_of(adapter, file) : NULL;
    if (!text) {
        return "the program has no such source";
    }
    json_object_set_new(body, "content", json_slice_text((Slice){text->bytes, text->length}));
    return NULL;
}

// ---- Frames ----

const char *list_threads(Adapter *adapter UNUSED, json_t *arguments UNUSED, json_t *body) {
    json_array_append_new(put_list(body, "threads"),
                          json_pack("{s:i, s:s}", "id", THREAD_ID, "name", "program"));
    return NULL;
}

static json_t *describe_frame(Adapter *adapter, const StackFrame *frame, size_t index) {
    const Object *image = adapter_process(adapter)->image;
    uint32_t address = frame->frame.address;
    json_t *description =
        json_pack("{s:I, s:i, s:i}", "id", (json_int_t)index + 1, "line", 0, "column", 0);
    Buffer name = {0};
    buffer_append_text(&name, frame->procedure ? frame->procedure->name : "the first code");
    if (frame->frame.skipped) {
        buffer_format(&name, " (then %u calls that are no longer known)", frame->frame.skipped);
    }
    put_buffer(description, "name", &name);
    put_address(description, "instructionPointerReference", address);
    if (put_position(adapter, description, "source", image_position(image, address))) {
        put_number(description, "column", adapter->first_column);
    }
    if (!debugger_position(adapter->debugger, address).file) {
        put_text(description, "presentationHint", "subtle");
    }
    return description;
}

const char *list_frames(Adapter *adapter, json_t *arguments, json_t *body) {
    int64_t start = number_in(arguments, "startFrame"), levels = number_in(arguments, "levels");
    if (start < 0 || levels < 0) {
        return "'startFrame' and 'levels' cannot be negative";
    }
    StackFrames frames = {0};
    debugger_frames(adapter->debugger, &frames);
    json_t *list = put_list(body, "stackFrames");
    size_t end = levels ? least(start + levels, frames.count) : frames.count;
    for (size_t i = start; i < end; i++) {
        json_array_append_new(list, describe_frame(adapter, &frames.items[i], i));
    }
    put_number(body, "totalFrames", (int64_t)frames.count);
    array_free(&frames);
    return NULL;
}
