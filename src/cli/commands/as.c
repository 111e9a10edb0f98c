// hilo as: assembles one file to an object.

#include "cli/program.h"

// X.o in the working directory, for dir/X.s.
static const char *default_output(Arena *arena, const char *input) {
    const char *name = base_name(input);
    const char *dot = strrchr(name, '.');
    return arena_format(arena, "%.*s.o",
                        (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)), name);
}

static Object *assemble_path(const char *path, Sources *sources, const AssemblyOptions *options,
                             Diagnostics *diagnostics) {
    Source *file = sources_open_named(sources, path, diagnostics);
    if (file && file_kind(file) != FILE_SOURCE) {
        report_error(diagnostics, (Position){.file = path},
                     "this is already machine code, so there is nothing to assemble");
        return NULL;
    }
    return file ? assemble(file, sources, options, diagnostics) : NULL;
}

static int as_main(int argc, char **argv) {
    CommandLine line = {.command = &AS_COMMAND};
    Program program = {0};
    const char *output = NULL;
    bool wants_listing = false;
    add_option(&line, "output", "FILE", "Write the object to FILE, not to X.o", 'o',
               .text = &output, .output = OUTPUT_OBJECT);
    add_option(&line, "listing", NULL, "Show address, word, expansion and source",
               .given = &wants_listing);
    add_program_options(&line, &program, STEP_ASSEMBLE);
    command_line_parse(&line, argc, argv);
    if (line.operands.count + line.program_arguments.count > 1) {
        usage_error(&AS_COMMAND, "it takes one file at a time; 'hilo ld' joins several");
    }
    finish_program_options(&line, &program);

    Diagnostics diagnostics = {0};
    Buffer contents = {0};
    Object *object = NULL;
    if (settings_open_board(&program.settings, "", &program.sources, &diagnostics)) {
        object = assemble_path(line.operands.items[0], &program.sources,
                               &program.settings.build.assembly, &diagnostics);
    }
    bool is_done = object && object_write(object, &contents, &diagnostics);
    show_diagnostics(&diagnostics, &program.sources);
    if (is_done) {
        if (!output) {
            output = default_output(&object->arena, object->name);
        }
        is_done = save_file(output, &contents, OUTPUT_OBJECT);
    }
    if (is_done && wants_listing) {
        contents.length = 0;
        listing_format(&contents, object, &program.sources);
        is_done = print_buffer(&contents);
    }

    buffer_free(&contents);
    object_free(object);
    diagnostics_free(&diagnostics);
    program_free(&program);
    command_line_free(&line);
    return is_done ? 0 : STATUS_FAILED;
}

const Command AS_COMMAND = {
    .name = "as",
    .operands = "FILE",
    .summary = "Assemble a file to an ELF32 object",
    .example = "hilo as sum.s -o sum.o --listing",
    .main = as_main,
};
