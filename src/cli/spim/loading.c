// Reads, links and loads a program as SPIM does, and reports trouble in SPIM's form.

#include "cli/drop_in.h"
#include "cli/spim/spim.h"

#include <stdlib.h>

static const char HANDLER[] = {
#include "cli/spim/exceptions.s.bytes"
    0};
static const char HANDLER_NAME[] = "<built-in exceptions.s>";

// ---- Reading ----

static void format_message(Buffer *out, const Diagnostic *diagnostic, Sources *sources) {
    Position position = diagnostic->position;
    buffer_append_text(out, "spim: (parser) ");
    buffer_append_printable(out, slice_of(diagnostic->message));
    if (position.line) {
        Slice line = sources_line(sources, position.file, position.line);
        enum { LONGEST_QUOTE = 1000 };
        line.length = least(line.length, LONGEST_QUOTE);
        buffer_format(out, " on line %u of file %s\n\t  ", position.line, position.file);
        buffer_append_printable(out, line);
        buffer_append_text(out, "\n\t  ");
        for (size_t i = 0; i + 1 < position.column && i < line.length; i++) {
            buffer_append_byte(out, line.start[i] == '\t' ? '\t' : ' ');
        }
        buffer_append_byte(out, '^');
    }
    buffer_append_byte(out, '\n');
}

// Warnings are left out: a script may take any word on standard error for a failure.
static void show_errors(Spim *spim, Diagnostics *diagnostics) {
    Buffer text = {0};
    for (size_t i = 0; i < diagnostics->list.count; i++) {
        if (diagnostics->list.items[i].severity == SEVERITY_ERROR) {
            format_message(&text, &diagnostics->list.items[i], &spim->run.program.sources);
            spim->had_errors = true;
        }
    }
    fputs(buffer_text(&text), stderr);
    buffer_free(&text);
    diagnostics_free(diagnostics);
}

// A handler may use pseudoinstructions even on the bare machine.
static void assemble_source(Spim *spim, Source *source, bool is_handler) {
    Program *program = &spim->run.program;
    BuildOptions options = program->settings.build;
    SourceList none = {0};
    SourceList one = {.items = &source, .count = 1};
    options.handlers = is_handler ? one : none;
    options.assembly.bare &= !is_handler;
    Diagnostics diagnostics = {0};
    program_assemble(&spim->parts, is_handler ? &none : &one, &program->sources, &options,
                     &diagnostics);
    show_errors(spim, &diagnostics);
}

static bool read_path(Spim *spim, const char *path, bool is_handler) {
    Program *program = &spim->run.program;
    const char *problem = NULL;
    path = typed_path(path);
    Source *source = sources_open(&program->sources, path, false, &problem);
    if (!source) {
        fprintf(stderr, "Cannot open file: `%s'\n", path);
        return false;
    }
    confinement_allow_beside(&program->confinement, path);
    assemble_source(spim, source, is_handler);
    return true;
}

bool spim_read(Spim *spim, const char *path) {
    return read_path(spim, path, false);
}

static Source *add_text(Spim *spim, const char *name, const char *text) {
    return sources_add(&spim->run.program.sources, name, text, strlen(text));
}

void spim_read_text(Spim *spim, const char *name, const char *text) {
    assemble_source(spim, add_text(spim, name, text), false);
}

static void announce_handler(const Spim *spim, const char *name) {
    if (!spim->settings.quiet) {
        printf("Loaded: %s\n", name);
        fflush(stdout);
    }
}

static bool read_handlers(Spim *spim) {
    if (!spim->settings.handler_files) {
        assemble_source(spim, add_text(spim, HANDLER_NAME, HANDLER), true);
        announce_handler(spim, HANDLER_NAME);
        return true;
    }
    char *rest = arena_copy_text(&spim->run.program.sources.arena, spim->settings.handler_files);
    for (const char *path = NULL; (path = strtok_r(rest, ";", &rest));) {
        if (!read_path(spim, path, true)) {
            return false;
        }
        announce_handler(spim, path);
    }
    return true;
}

bool spim_open(Spim *spim, const SpimSettings *settings) {
    *spim = (Spim){.settings = *settings};
    run_init(&spim->run);
    Program *program = &spim->run.program;
    program->sources = sources_on_disk(&program->confinement);
    program->settings.build.assembly = (AssemblyOptions){
        .has_dialect = true,
        .dialect = DIALECT_SPIM,
        .syntax = &SPIM_SYNTAX,
        .slots = settings->delayed_branches ? SLOTS_AS_WRITTEN : SLOTS_AS_THE_FILE_NEEDS,
        .bare = settings->bare || settings->no_pseudoinstructions};
    program->settings.build.may_be_empty = true;
    program->settings.build.sections_may_overlap = true;
    program->settings.build.has_no_library = true;
    program->settings.build.link.undefined = &spim->undefined;
    if (settings->bare) {
        program->settings.build.link.layout.data = DEFAULT_LAYOUT.small_data;
    }
    return settings->no_handler || read_handlers(spim);
}

// ---- Loading ----

static void choose_load_options(Spim *spim) {
    const SpimSettings *settings = &spim->settings;
    LoadOptions *load = &spim->run.program.settings.load;
    SpimMachine machine = {settings->quiet, settings->delayed_loads, settings->data_bytes,
                           settings->stack_bytes};
    imitate_spim(&spim->personality, machine, load);
    load->name = settings->arguments.count ? settings->arguments.items[0] : NULL;
    load->arguments.count = 0;
    for (size_t i = 1; i < settings->arguments.count; i++) {
        array_push(&load->arguments, settings->arguments.items[i]);
    }
}

bool spim_load(Spim *spim) {
    Program *program = &spim->run.program;
    Diagnostics diagnostics = {0};
    spim->undefined.count = 0;
    Object *image = program_link(&spim->parts, &program->settings.build, &diagnostics);
    show_errors(spim, &diagnostics);
    if (!image) {
        return false;
    }
    Object *old_image = program->image;
    program->image = image;
    choose_load_options(spim);
    run_load(&spim->run);
    object_free(old_image);
    return true;
}

// SPIM lists names in the order of its hash table, and saved outputs have that order in them.
static uint32_t listing_place(const char *name) {
    uint32_t hash = strlen(name);
    for (; *name; name++) {
        hash = hash * 613 + *name;
    }
    return hash % (1U << 30) % 8191;
}

static int compare_places(const void *a, const void *b) {
    const char *first = *(const char *const *)a;
    const char *second = *(const char *const *)b;
    int difference = (int)listing_place(first) - (int)listing_place(second);
    return difference ? difference : strcmp(first, second);
}

void spim_list_undefined(const Spim *spim) {
    const Object *image = spim->run.program.image;
    const Section *start = image_section_at(image, image->entry);
    bool needs_main = !start || start->is_built_in;
    Names names = {0};
    for (size_t i = 0; i < spim->undefined.count; i++) {
        if (needs_main || strcmp(spim->undefined.items[i], "main") != 0) {
            array_push(&names, spim->undefined.items[i]);
        }
    }
    if (names.count) {
        qsort(names.items, names.count, sizeof *names.items, compare_places);
        puts("The following symbols are undefined:");
        for (size_t i = 0; i < names.count; i++) {
            puts(names.items[i]);
        }
        puts("");
        fflush(stdout);
    }
    array_free(&names);
}

// ---- Stopping ----

static void format_fatal_exception(Buffer *out, Spim *spim) {
    Machine *machine = spim->run.session.machine;
    uint32_t pc = machine->processor.pc;
    uint32_t word = machine_word(machine, pc);
    if (word == UNDEFINED_REFERENCE_WORD) {
        buffer_format(out, "Instruction references undefined symbol at 0x%08x\n  ", pc);
        spim_format_instruction(out, spim, pc);
    } else if (!instruction_has_even_pairs(operation_of(word), word)) {
        buffer_append_text(out, "Odd FP double register number\n");
    } else if (!machine->exception_vector || machine->exception.needed == MAY_EXECUTE) {
        buffer_format(out, "Attempt to execute non-instruction at 0x%08x\n",
                      machine->exception_vector ? pc : EXCEPTION_VECTOR);
    } else if (pc < STACK_END) {
        uint32_t size = STACK_END - spim->run.session.process.stack_start;
        buffer_format(out, "Can't expand stack segment past %u bytes.\nUse -lstack # with # > %u\n",
                      size, size);
    } else {
        format_hilo_explanation(out, &spim->run);
    }
}

static void format_stop(Buffer *out, Spim *spim) {
    const Process *process = &spim->run.session.process;
    const Processor *processor = &process->machine->processor;
    switch (process->state.ending) {
    case ENDING_EXIT:
        break;
    case ENDING_END_OF_TEXT:
        buffer_format(out, "Attempt to execute non-instruction at 0x%08x\n", processor->pc);
        break;
    case ENDING_EXCEPTION:
        format_fatal_exception(out, spim);
        break;
    case ENDING_UNKNOWN_SYSCALL:
        buffer_format(out, "Unknown system call: %d\n", (int32_t)processor->registers[REGISTER_V0]);
        break;
    case ENDING_BAD_POINTER:
        buffer_append_text(out, "Memory address out of bounds\n");
        break;
    default:
        format_hilo_explanation(out, &spim->run);
    }
}

int spim_report_stop(Spim *spim) {
    const Process *process = &spim->run.session.process;
    Buffer text = {0};
    if (process_has_ended(process)) {
        format_stop(&text, spim);
    }
    fputs(buffer_text(&text), stderr);
    buffer_free(&text);
    return drop_in_status(&spim->run, 0);
}

void spim_close(Spim *spim) {
    run_free(&spim->run);
    program_parts_free(&spim->parts);
    array_free(&spim->undefined);
}
