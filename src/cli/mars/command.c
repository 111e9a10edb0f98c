// hilo mars: takes the place of MARS 4.5's command line in a script, with its options, its order of
// output and its statuses.

#include "cli/mars/mars.h"

#include <stdlib.h>

static int mars_main(int argc, char **argv);

const Command MARS_COMMAND = {"mars", "[OPTION...] FILE... [pa ARGUMENT...]",
                              "Stand in for MARS, with its options and output",
                              "hilo mars nc sum.asm dec t0", mars_main};

// Scripts drop or compare this line, so it is MARS's own to the letter.
static const char BANNER[] = "MARS 4.5  Copyright 2003-2014 Pete Sanderson and Kenneth Vollmar\n\n";
static const char GAVE_UP[] = "Processing terminated due to errors.\n";

static void flush_text(Mars *mars) {
    bool *has_failed = &mars->run.host.output_failed;
    if (mars->settings.uses_standard_error) {
        fputs(buffer_text(&mars->text), stderr);
    } else if (!*has_failed) {
        *has_failed = !print_buffer(&mars->text);
    }
    mars->text.length = 0;
}

// ---- Building ----

// Files are told apart by their inodes, so one that is named and also found is assembled once.
static void add_file(Mars *mars, Map *seen, const char *path) {
    Program *program = &mars->run.program;
    FileFacts facts = {0};
    examine_path(path, &facts);
    Slice identity = {arena_copy(&mars->arena, &facts.id, sizeof facts.id), sizeof facts.id};
    uint32_t unused = 0;
    if (facts.kind != ENTRY_FOLDER && !map_find(seen, identity, &unused)) {
        map_set(seen, identity, 0);
        array_push(&program->files, path);
        confinement_allow_beside(&program->confinement, path);
    }
}

static void add_neighbours(Mars *mars, Map *seen, const char *path) {
    const char *folder = arena_copy(&mars->arena, path, base_name(path) - path);
    Names names = list_folder(folder, &mars->arena);
    for (size_t i = 0; i < names.count; i++) {
        if (has_ending(names.items[i], "asm|s")) {
            add_file(mars, seen, join_path(&mars->arena, folder, names.items[i]));
        }
    }
}

static void choose_files(Mars *mars) {
    const Names *named = &mars->settings.files;
    Map seen = {0};
    for (size_t i = 0; i < named->count; i++) {
        add_file(mars, &seen, named->items[i]);
        if (i == 0 && mars->settings.takes_whole_folder) {
            add_neighbours(mars, &seen, named->items[0]);
        }
    }
    map_free(&seen);
}

// A lenient link takes a branch that cannot reach its label, as MARS does without a word. It takes
// undefined names too, so if there are any, or it fails, a strict one says what is wrong.
static Object *link_leniently(const ProgramParts *parts, const BuildOptions *options,
                              Diagnostics *diagnostics) {
    Names undefined = {0};
    Diagnostics unspoken = {0};
    BuildOptions lenient = *options;
    lenient.link.undefined = &undefined;
    Object *image = program_link(parts, &lenient, &unspoken);
    if (!image || undefined.count > 0) {
        object_free(image);
        image = program_link(parts, options, diagnostics);
    }
    diagnostics_free(&unspoken);
    array_free(&undefined);
    return image;
}

static bool assemble_and_link(Program *program, Diagnostics *diagnostics) {
    SourceList files = {0};
    ProgramParts parts = {0};
    program->sources = sources_on_disk(&program->confinement);
    for (size_t i = 0; i < program->files.count; i++) {
        array_push(&files,
                   sources_open_named(&program->sources, program->files.items[i], diagnostics));
    }
    if (diagnostics->error_count == 0 && program_assemble(&parts, &files, &program->sources,
                                                          &program->settings.build, diagnostics)) {
        program->image = link_leniently(&parts, &program->settings.build, diagnostics);
    }
    program_parts_free(&parts);
    array_free(&files);
    return program->image != NULL;
}

static bool build(Mars *mars) {
    const MarsSettings *settings = &mars->settings;
    Program *program = &mars->run.program;
    program->settings.build =
        (BuildOptions){.assembly = {.has_dialect = true,
                                    .dialect = DIALECT_MARS,
                                    .syntax = &MARS_SYNTAX,
                                    .slots = settings->delayed_branches ? SLOTS_AS_WRITTEN
                                                                        : SLOTS_AS_THE_FILE_NEEDS,
                                    .bare = settings->no_pseudoinstructions,
                                    .compact_addresses = settings->memory->memory_end != 0},
                       .may_be_empty = true,
                       .sections_may_overlap = true,
                       .has_no_library = true,
                       .link.layout = settings->memory->layout,
                       .starts_at_first_instruction = true};
    choose_files(mars);
    Diagnostics diagnostics = {0};
    bool is_built = assemble_and_link(program, &diagnostics) &&
                    !(settings->warnings_are_errors && diagnostics.warning_count);
    mars_report_diagnostics(mars, &diagnostics);
    diagnostics_free(&diagnostics);
    const Symbol *main = is_built ? object_find_symbol(program->image, slice_of("main")) : NULL;
    if (settings->starts_at_main && main && main->binding != BINDING_LOCAL) {
        program->image->entry = main->value;
    }
    return is_built;
}

// ---- Running ----

static void load(Mars *mars) {
    const MarsSettings *settings = &mars->settings;
    LoadOptions *options = &mars->run.program.settings.load;
    imitate_mars(&mars->personality, settings->memory, options);
    options->writable_text = settings->writable_text;
    options->limits.steps = settings->step_limit > 0 ? (uint64_t)settings->step_limit : NO_LIMIT;
    for (size_t i = 0; i < settings->arguments.count; i++) {
        array_push(&options->arguments, settings->arguments.items[i]);
    }
    if (settings->dumps.count) {
        mars->run.engine = ENGINE_INTERPRETER; // Only it knows which pages were touched.
    }
    run_load(&mars->run);
}

// `ic` counts fetches from the user's text, and takes repeated ones of one address as one.
typedef struct {
    Observer observer;
    const MemoryConfiguration *memory;
    uint32_t latest;
    uint64_t count;
} FetchCounter;

static void count_fetch(FetchCounter *counter, uint32_t address) {
    if (address != counter->latest && address >= counter->memory->layout.text &&
        address < counter->memory->text_end) {
        counter->latest = address;
        counter->count++;
    }
}

static void count_step(Observer *observer, Machine *machine, const Step *step) {
    (void)machine;
    count_fetch((FetchCounter *)observer, step->decoded->instruction.address);
}

static int execute(Mars *mars) {
    Run *run = &mars->run;
    FetchCounter counter = {.observer.after_step = count_step, .memory = mars->settings.memory};
    if (mars->settings.counts_instructions) {
        machine_add_observer(run->session.machine, &counter.observer);
    }
    flush_text(mars);
    drop_in_run(run);
    machine_remove_observer(run->session.machine, &counter.observer);

    const Processor *processor = &run->session.machine->processor;
    if (run->session.process.state.ending != ENDING_EXIT &&
        processor->instructions < run->session.process.limits.steps) {
        count_fetch(&counter, processor->pc); // What stopped the run was fetched too.
    }
    bool has_failed = mars_report_stop(mars);
    buffer_append_text(&mars->text, has_failed ? GAVE_UP : "");
    if (mars->settings.counts_instructions) {
        buffer_format(&mars->text, "\n%llu\n", (unsigned long long)counter.count);
    }
    buffer_append_byte(&mars->text, '\n');
    mars_show_registers(mars);
    mars_show_memory(mars);
    return drop_in_status(run, has_failed ? mars->settings.run_error_status : 0);
}

static bool claim_dumps(const MarsSettings *settings) {
    for (size_t i = 0; i < settings->files.count; i++) {
        note_input(settings->files.items[i]);
    }
    for (size_t i = 0; i < settings->dumps.count; i++) {
        if (!claim_output_file(settings->dumps.items[i].path, "dump", OUTPUT_RESULTS)) {
            return false;
        }
    }
    return true;
}

static int carry_out(Mars *mars) {
    const MarsSettings *settings = &mars->settings;
    if (!claim_dumps(settings)) {
        return STATUS_FAILED;
    }
    int status = 0;
    if (settings->files.count > 0 && build(mars)) {
        load(mars);
        status = settings->only_assembles ? 0 : execute(mars);
    } else if (settings->files.count > 0) {
        buffer_append_text(&mars->text, GAVE_UP);
        status = settings->assembly_error_status;
    }
    for (size_t i = 0; i < settings->dumps.count; i++) {
        flush_text(mars); // The dump may be to /dev/stdout.
        mars_save_dump(mars, &settings->dumps.items[i]);
    }
    return status;
}

static int show_help(void) {
    Buffer text = {0};
    buffer_format(&text, "usage: hilo mars %s\n\n%s.\n\n", MARS_COMMAND.operands,
                  MARS_COMMAND.summary);
    mars_format_options(&text);
    buffer_format(&text, "\nExample:\n  %s\n", MARS_COMMAND.example);
    return print_buffer(&text) ? 0 : STATUS_FAILED;
}

static int mars_main(int argc, char **argv) {
    if (argc == 1 || asks_for_help(argc, argv) || (argc == 2 && strcmp(argv[1], "h") == 0)) {
        return show_help();
    }
    Mars mars = {0};
    run_init(&mars.run);
    Buffer problems = {0};
    bool is_valid = mars_parse(&mars.settings, argc, argv, &problems);
    buffer_format(&mars.text, "%s%s", mars.settings.no_banner ? "" : BANNER,
                  buffer_text(&problems));
    buffer_free(&problems);
    int status = is_valid ? carry_out(&mars) : 0;
    flush_text(&mars);
    if (mars.run.host.output_failed) {
        status = STATUS_FAILED;
    }

    run_free(&mars.run);
    mars_settings_free(&mars.settings);
    buffer_free(&mars.text);
    arena_free(&mars.arena);
    return status & 0xff;
}
