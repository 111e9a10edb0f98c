// From files to an image. `hilo run` and `hilo ld` both come here, so a program means the same
// whether it is built in one step or in several.

#include "system/built_in.h"
#include "system/entry.h"
#include "system/library.h"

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
    bool failed;
} Builder;

static void add_object(Builder *builder, Source *file, Objects *list) {
    bool is_source = file_kind(file) == FILE_SOURCE;
    Object *object = is_source
                         ? assemble(file, builder->sources, &builder->options, builder->diagnostics)
                         : object_read(file, builder->diagnostics);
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
    if (is_source) {
        array_push(&builder->assembled, (Assembled){file, list, list->count});
    }
    array_push(list, object);
}

static bool any_needs_slots(const Objects *objects) {
    for (size_t i = 0; i < objects->count; i++) {
        if (objects->items[i]->needs.delay_slots == DELAY_SLOTS_ON) {
            return true;
        }
    }
    return false;
}

// Where hand-written source meets compiled code, it is assembled again with a nop after each
// branch, which keeps its meaning.
static void fill_delay_slots(Builder *builder) {
    AssemblyOptions options = builder->options;
    options.slots = SLOTS_FILLED;
    for (size_t i = 0; i < builder->assembled.count && !builder->failed; i++) {
        const Assembled *source = &builder->assembled.items[i];
        Object **object = &source->list->items[source->index];
        if ((*object)->needs.delay_slots == DELAY_SLOTS_OFF) {
            Diagnostics repeated = {0};
            object_free(*object);
            *object = assemble(source->file, builder->sources, &options, &repeated);
            builder->failed = *object == NULL;
            if (builder->failed) {
                diagnostics_append(builder->diagnostics, &repeated);
            }
            diagnostics_free(&repeated);
        }
    }
}

bool program_assemble(ProgramParts *parts, const SourceList *files, Sources *sources,
                      const BuildOptions *options, Diagnostics *diagnostics) {
    Builder builder = {.parts = parts,
                       .sources = sources,
                       .options = options->assembly,
                       .diagnostics = diagnostics};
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
    if (any_needs_slots(&parts->objects) || any_needs_slots(&parts->members)) {
        fill_delay_slots(&builder);
    }
    array_free(&builder.assembled);
    return !builder.failed;
}

void program_parts_free(ProgramParts *parts) {
    objects_free(&parts->handlers);
    objects_free(&parts->objects);
    objects_free(&parts->members);
}

// ---- Linking ----

typedef Array(LinkInput) LinkInputs;

static void add_inputs(LinkInputs *inputs, const Objects *objects, LinkInput like) {
    for (size_t i = 0; i < objects->count; i++) {
        like.object = objects->items[i];
        array_push(inputs, like);
    }
}

static bool has_code(const Objects *objects) {
    for (size_t i = 0; i < objects->count; i++) {
        for (size_t j = 0; j < objects->items[i]->sections.count; j++) {
            const Section *section = &objects->items[i]->sections.items[j];
            if (section_is_code(section) && section->size > 0) {
                return true;
            }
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

// The built-in library comes last, so it gives only what nothing else has.
static Object *link_with_library(LinkInputs *inputs, LinkOptions link, const BuildOptions *options,
                                 Diagnostics *diagnostics) {
    Objects program = {0};
    Supply supply = {0};
    link_select(inputs->items, inputs->count, &link, &program);
    supply_library(&supply, &program, options);
    add_inputs(inputs, &supply.members, (LinkInput){.is_built_in = true, .is_optional = true});
    link.hints = supply.hints;
    Object *image = link_objects(inputs->items, inputs->count, &link, diagnostics);
    supply_free(&supply);
    array_free(&program);
    return image;
}

Object *program_link(const ProgramParts *parts, const BuildOptions *options,
                     Diagnostics *diagnostics) {
    Entry entry = choose_entry(parts, options);
    const Object *first = parts->objects.count ? parts->objects.items[0] : NULL;
    if (!entry.symbol && !has_code(&parts->objects) && !options->assembly.is_drop_in) {
        report_error(diagnostics, (Position){.file = first ? first->name : NULL},
                     "the program has no instructions to run");
        return NULL;
    }
    bool big_endian = first ? first->needs.big_endian : options->assembly.big_endian;
    Object *startup = entry.has_startup ? make_startup(entry.startup, big_endian) : NULL;
    Object *end_of_text = make_end_of_text(big_endian);

    LinkInputs inputs = {0};
    if (startup) {
        array_push(&inputs, (LinkInput){.object = startup, .is_built_in = true});
    }
    add_inputs(&inputs, &parts->handlers, (LinkInput){.is_built_in = true, .is_replaceable = true});
    add_inputs(&inputs, &parts->objects,
               (LinkInput){.is_replaceable = options->assembly.is_drop_in});
    array_push(&inputs,
               (LinkInput){.object = end_of_text, .is_built_in = true, .is_replaceable = true});
    add_inputs(&inputs, &parts->members, (LinkInput){.is_optional = true});

    LinkOptions link = options->link;
    link.entry = entry.symbol;
    Object *image = link_with_library(&inputs, link, options, diagnostics);
    if (image && !entry.symbol && image->needs.dialect == DIALECT_SPIM) {
        image->needs.dialect = DIALECT_MARS; // Only MARS starts at the first instruction.
    }
    array_free(&inputs);
    object_free(startup);
    object_free(end_of_text);
    return apply_options(image, &options->assembly, diagnostics);
}

static Object *make_image(const SourceList *files, Sources *sources, const BuildOptions *options,
                          Diagnostics *diagnostics) {
    if (files->count == 1 && file_kind(files->items[0]) == FILE_ELF) {
        Object *object = object_read(files->items[0], diagnostics);
        if (!object || object->kind == OBJECT_EXECUTABLE) {
            return apply_options(object, &options->assembly, diagnostics);
        }
        object_free(object);
    }
    ProgramParts parts = {0};
    Object *image = program_assemble(&parts, files, sources, options, diagnostics)
                        ? program_link(&parts, options, diagnostics)
                        : NULL;
    program_parts_free(&parts);
    return image;
}

Object *program_build(const SourceList *files, Sources *sources, const BuildOptions *options,
                      Diagnostics *diagnostics) {
    Object *image = make_image(files, sources, options, diagnostics);
    if (image) {
        add_library_sources(image, sources);
    }
    return image;
}
