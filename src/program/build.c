// From files to an image. `hilo run` and `hilo ld` both come here, so a program means the same
// whether it is built in one step or in several.

#include "hilo/runtime.h"
#include "program/board.h"
#include "program/constructors.h"
#include "program/entry.h"
#include "program/library.h"
#include "program/linux_libraries.h"

// ---- Assembling ----

typedef struct {
    Source *file;
    Objects *list;
    size_t index;
} Assembled;

typedef struct {
    ProgramParts *parts;
    Sources *sources;
    AssemblyOptions options;
    Diagnostics *diagnostics;
    Array(Assembled) assembled;
    uint64_t stored_bytes;
    size_t image_count; // Of memory images.
    bool failed;
} Builder;

// A file of one line can fill a great deal of memory, so many such files are stopped early.
enum { MOST_STORED_MIB = 512 };

static bool is_full(const Builder *builder) {
    return builder->stored_bytes > (uint64_t)MOST_STORED_MIB << 20;
}

static void count_stored_bytes(Builder *builder, const Object *object) {
    for (size_t i = 0; i < object->sections.count; i++) {
        builder->stored_bytes += object->sections.items[i].bytes.length;
    }
    if (is_full(builder)) {
        report_error(builder->diagnostics, (Position){.file = object->name},
                     "with this file, the program passes the limit of %d MiB of code and "
                     "initialized data",
                     MOST_STORED_MIB);
        builder->failed = true;
    }
}

// The first memory image holds the instructions, and the second the data.
static Object *read_memory_image(Builder *builder, Source *file, const Objects *list) {
    SectionKind kind = SECTION_KERNEL_TEXT;
    if (list != &builder->parts->handlers) {
        kind = builder->image_count++ == 0 ? SECTION_TEXT : SECTION_DATA;
    }
    return memory_image_read(file, kind, builder->options.big_endian, builder->diagnostics);
}

static void add_object(Builder *builder, Source *file, Objects *list) {
    if (is_full(builder)) {
        return;
    }
    bool is_image = builder->options.board && is_memory_image(file);
    bool is_source = !is_image && file_kind(file) == FILE_SOURCE;
    Object *object = NULL;
    if (is_source) {
        object = assemble(file, builder->sources, &builder->options, builder->diagnostics);
    } else {
        object = is_image ? read_memory_image(builder, file, list)
                          : object_read(file, builder->diagnostics);
    }
    if (!object && is_source && is_memory_image(file)) {
        report_note(builder->diagnostics, "%s looks like a memory image, which runs with --board",
                    file->name);
    }
    if (object && object->kind == OBJECT_EXECUTABLE) {
        report_error(builder->diagnostics, (Position){.file = file->name},
                     "this is a finished executable, so it cannot be linked with other files");
        object_free(object);
        object = NULL;
    }
    if (!object) {
        builder->failed = true;
        return;
    }
    count_stored_bytes(builder, object);
    if (is_source) {
        array_push(&builder->assembled, (Assembled){file, list, list->count});
    }
    array_push(object->is_shared ? &builder->parts->libraries : list, object);
}

static bool any_needs_slots(const Objects *objects) {
    for (size_t i = 0; i < objects->count; i++) {
        if (objects->items[i]->needs.delay_slots == DELAY_SLOTS_ON) {
            return true;
        }
    }
    return false;
}

static Object *object_of(const Assembled *source) {
    return source->list->items[source->index];
}

// Its warnings have been reported already.
static void assemble_again(Builder *builder, const Assembled *source) {
    Diagnostics repeated = {0};
    object_free(object_of(source));
    Object *object = assemble(source->file, builder->sources, &builder->options, &repeated);
    source->list->items[source->index] = object;
    builder->failed = object == NULL;
    if (builder->failed) {
        diagnostics_append(builder->diagnostics, &repeated);
    }
    diagnostics_free(&repeated);
}

// If a compiler wrote some of the sources for a big-endian machine, the others follow them.
static void share_byte_order(Builder *builder) {
    Objects objects = {0};
    for (size_t i = 0; i < builder->assembled.count; i++) {
        array_push(&objects, object_of(&builder->assembled.items[i]));
    }
    if (builder->options.is_one_of_several && !builder->options.big_endian) {
        builder->options.big_endian = were_compiled_big_endian(
            objects.items, objects.count, builder->sources, builder->diagnostics);
    }
    for (size_t i = 0; i < objects.count && !builder->failed; i++) {
        if (builder->options.big_endian && !objects.items[i]->needs.big_endian) {
            assemble_again(builder, &builder->assembled.items[i]);
        }
    }
    array_free(&objects);
}

// Where hand-written source meets compiled code, it is assembled again with a nop after each
// branch, which keeps its meaning.
static void fill_delay_slots(Builder *builder) {
    builder->options.slots = SLOTS_FILLED;
    for (size_t i = 0; i < builder->assembled.count && !builder->failed; i++) {
        if (object_of(&builder->assembled.items[i])->needs.delay_slots == DELAY_SLOTS_OFF) {
            assemble_again(builder, &builder->assembled.items[i]);
        }
    }
}

bool program_assemble(ProgramParts *parts, const SourceList *files, Sources *sources,
                      const BuildOptions *options, Diagnostics *diagnostics) {
    Builder builder = {.parts = parts,
                       .sources = sources,
                       .options = options->assembly,
                       .diagnostics = diagnostics};
    builder.options.is_one_of_several = options->handlers.count + files->count > 1;
    for (size_t i = 0; i < options->handlers.count; i++) {
        add_object(&builder, options->handlers.items[i], &parts->handlers);
    }
    for (size_t i = 0; i < files->count; i++) {
        if (file_kind(files->items[i]) == FILE_ARCHIVE) {
            builder.failed |= !archive_read(files->items[i], &parts->members, diagnostics);
        } else {
            add_object(&builder, files->items[i], &parts->objects);
        }
    }
    builder.failed |= !open_shared_libraries(NULL, &parts->libraries, sources, diagnostics);
    share_byte_order(&builder);
    if (!builder.failed && (any_needs_slots(&parts->objects) || any_needs_slots(&parts->members) ||
                            any_needs_slots(&parts->libraries))) {
        fill_delay_slots(&builder);
    }
    array_free(&builder.assembled);
    return !builder.failed;
}

void program_parts_free(ProgramParts *parts) {
    objects_free(&parts->handlers);
    objects_free(&parts->objects);
    objects_free(&parts->members);
    objects_free(&parts->libraries);
}

// ---- Linking ----

static bool has_code(const Objects *objects) {
    for (size_t i = 0; i < objects->count; i++) {
        for (size_t j = 0; j < objects->items[i]->sections.count; j++) {
            const Section *section = &objects->items[i]->sections.items[j];
            if (section_is_code(section) && section->size > 0) {
                return true;
            }
        }
        if (object_find_symbol(objects->items[i], slice_of("__gnu_lto_slim"))) {
            return true; // It was compiled with -flto, as the linker will say.
        }
    }
    return false;
}

// What the user asked for outranks what the files need.
static Object *apply_options(Object *image, const AssemblyOptions *options,
                             Diagnostics *diagnostics) {
    if (!image) {
        return NULL;
    }
    if (options->big_endian && !image->needs.big_endian) {
        report_error(diagnostics, (Position){0},
                     "--big-endian cannot change a file that was assembled little-endian");
        object_free(image);
        return NULL;
    }
    if (options->has_dialect) {
        image->needs.dialect = options->dialect;
    }
    if (options->slots == SLOTS_AS_WRITTEN) {
        image->needs.delay_slots = DELAY_SLOTS_ON;
    }
    return image;
}

static Object *record_libraries(Object *product, const Objects *libraries) {
    for (size_t i = 0; product && i < libraries->count; i++) {
        const Object *library = libraries->items[i];
        array_push(&product->libraries,
                   arena_copy_text(&product->arena, shared_library_name(library->name)));
        product->needs.dialect = dialect_of_both(product->needs.dialect, library->needs.dialect);
    }
    return product;
}

static Object *link_with_stubs(LinkInputs *inputs, LinkOptions link, const Objects *libraries,
                               const BuildOptions *options, Diagnostics *diagnostics) {
    Objects program = {0};
    ChosenMembers stubs = {0};
    Object *image = NULL;
    link_select(inputs->items, inputs->count, &link, &program);
    if (supply_stubs(&stubs, &program, libraries, link.map, diagnostics)) {
        add_link_inputs(inputs, &stubs.members, (LinkInput){.is_built_in = true});
        link.hints = stubs.hints;
        image = record_libraries(link_with_library(inputs, link, options, diagnostics), libraries);
    }
    chosen_members_free(&stubs);
    array_free(&program);
    return image;
}

static Object *link_executable(const ProgramParts *parts, const BuildOptions *options,
                               Diagnostics *diagnostics) {
    Entry entry = choose_entry(parts, options);
    const Object *first = parts->objects.count ? parts->objects.items[0] : NULL;
    if (!entry.symbol && !has_code(&parts->objects) && !options->may_be_empty) {
        report_error(diagnostics, (Position){.file = first ? first->name : NULL},
                     "the program has no instructions to run");
        if (parts->libraries.count) {
            report_note(diagnostics, "a shared library needs a program to call it; name that too");
        }
        return NULL;
    }
    bool big_endian = first ? first->needs.big_endian : options->assembly.big_endian;
    Object *startup = entry.has_startup
                          ? make_startup(entry.startup, big_endian, options->assembly.indexes)
                          : NULL;
    Object *wrapper = NULL;
    if (startup) {
        wrapper = wrap_main(startup, parts);
    } else if (options->link.entry) {
        wrapper = wrap_entry(&entry.symbol, parts, options);
    }
    Object *end_of_text = make_end_of_text(big_endian);

    LinkInputs inputs = {0};
    if (startup) {
        array_push(&inputs, (LinkInput){.object = startup, .is_built_in = true});
    }
    add_link_inputs(&inputs, &parts->handlers,
                    (LinkInput){.is_built_in = true, .is_replaceable = true});
    add_link_inputs(&inputs, &parts->objects,
                    (LinkInput){.is_replaceable = options->sections_may_overlap});
    array_push(&inputs,
               (LinkInput){.object = end_of_text, .is_built_in = true, .is_replaceable = true});
    add_link_inputs(&inputs, &parts->members, (LinkInput){.is_optional = true});
    if (wrapper) {
        array_push(&inputs, (LinkInput){.object = wrapper, .is_built_in = true});
    }

    LinkOptions link = options->link;
    link.entry = entry.symbol;
    Object *image = parts->libraries.count
                        ? link_with_stubs(&inputs, link, &parts->libraries, options, diagnostics)
                        : link_with_library(&inputs, link, options, diagnostics);
    if (image && entry.lacks_main && image->needs.dialect == DIALECT_SPIM) {
        image->needs.dialect = DIALECT_MARS; // Only MARS starts anywhere but at main.
    }
    array_free(&inputs);
    object_free(startup);
    object_free(wrapper);
    object_free(end_of_text);
    return apply_options(image, &options->assembly, diagnostics);
}

// Every member of an archive goes in, since there is no telling which a program will need.
static Object *link_shared_library(const ProgramParts *parts, const BuildOptions *options,
                                   Diagnostics *diagnostics) {
    LinkInputs inputs = {0};
    add_link_inputs(&inputs, &parts->objects, (LinkInput){0});
    add_link_inputs(&inputs, &parts->members, (LinkInput){0});
    Object *library = link_shared(inputs.items, inputs.count, diagnostics);
    array_free(&inputs);
    return apply_options(record_libraries(library, &parts->libraries), &options->assembly,
                         diagnostics);
}

// Takes the executable. One that is meant for a file is loaded too, so that `hilo ld` reports
// whatever would stop it from running.
static Object *finish_executable(Object *executable, const Objects *libraries,
                                 const BuildOptions *options, Diagnostics *diagnostics) {
    if (!executable || libraries->count == 0) {
        return executable;
    }
    Object *loaded = load_shared_libraries(executable, libraries, options, diagnostics);
    bool keeps_executable = loaded && options->product == PRODUCT_EXECUTABLE;
    object_free(keeps_executable ? loaded : executable);
    return keeps_executable ? executable : loaded;
}

Object *program_link(const ProgramParts *parts, const BuildOptions *options,
                     Diagnostics *diagnostics) {
    if (options->product == PRODUCT_SHARED_LIBRARY) {
        return link_shared_library(parts, options, diagnostics);
    }
    if (options->assembly.board) {
        Object *image = link_for_board(parts, options, diagnostics);
        return fit_to_board(apply_options(image, &options->assembly, diagnostics), options,
                            diagnostics);
    }
    return finish_executable(link_executable(parts, options, diagnostics), &parts->libraries,
                             options, diagnostics);
}

// Takes an executable that was read from a file.
static Object *open_executable(Object *executable, Sources *sources, const BuildOptions *options,
                               Diagnostics *diagnostics) {
    Objects libraries = {0};
    if (options->assembly.board || (executable && executable->data_view)) {
        return fit_to_board(apply_options(executable, &options->assembly, diagnostics), options,
                            diagnostics);
    }
    if (executable && executable->is_linux) {
        executable = add_linux_libraries(executable, sources, options, diagnostics);
    }
    if (executable && !open_shared_libraries(executable, &libraries, sources, diagnostics)) {
        object_free(executable);
        executable = NULL;
    }
    Object *image = finish_executable(executable, &libraries, options, diagnostics);
    objects_free(&libraries);
    return apply_options(image, &options->assembly, diagnostics);
}

static Object *make_image(const SourceList *files, Sources *sources, const BuildOptions *options,
                          Diagnostics *diagnostics) {
    if (files->count == 1 && file_kind(files->items[0]) == FILE_ELF &&
        options->product != PRODUCT_SHARED_LIBRARY) {
        Object *object = object_read(files->items[0], diagnostics);
        if (!object || object->kind == OBJECT_EXECUTABLE) {
            return open_executable(object, sources, options, diagnostics);
        }
        object_free(object);
    }
    ProgramParts parts = {0};
    Object *image = program_assemble_or_join(&parts, files, sources, options, diagnostics)
                        ? program_link(&parts, options, diagnostics)
                        : NULL;
    program_parts_free(&parts);
    return image;
}

Object *program_build(const SourceList *files, Sources *sources, const BuildOptions *options,
                      Diagnostics *diagnostics) {
    MnemonicIndexes indexes = {0};
    BuildOptions sharing = *options;
    if (!sharing.assembly.indexes) {
        sharing.assembly.indexes = &indexes;
    }
    Object *image = make_image(files, sources, &sharing, diagnostics);
    if (image) {
        add_library_sources(image, sources);
    }
    mnemonic_indexes_free(&indexes);
    return image;
}
