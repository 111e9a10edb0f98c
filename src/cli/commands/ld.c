// hilo ld: link to an ELF executable or a shared library.

#include "cli/gdb/procedure_sizes.h"
#include "cli/program.h"

static int ld_main(int argc, char **argv);

const Command LD_COMMAND = {
    "ld", "FILE...", "Link sources, objects and libraries to an executable",
    "hilo ld main.o sort.o -o sort --map\n  hilo ld --shared sort.s -o libsort.so", ld_main};

static int ld_main(int argc, char **argv) {
    Program program = {0};
    const char *output = "a.out";
    const char *map_path = NULL;
    bool wants_map = false;
    bool is_shared = false;
    CommandLine line = {.command = &LD_COMMAND};
    add_option(&line, "output", "FILE", "Where to write it (a.out)", 'o', .text = &output,
               .output = OUTPUT_EXECUTABLE);
    add_option(&line, "map", "FILE", "Explain the layout", .given = &wants_map, .text = &map_path,
               .output = OUTPUT_RESULTS, .value_is_optional = true);
    add_option(&line, "shared", NULL, "Make a shared library", .given = &is_shared);
    add_program_options(&line, &program, STEP_LINK);
    command_line_parse(&line, argc, argv);
    finish_program_options(&line, &program);
    if (is_shared && (wants_map || has_link_options(&program))) {
        usage_error(&LD_COMMAND, "a shared library has no addresses until it is loaded, so --map, "
                                 "--entry, --handler and the bases do not go with --shared");
    }
    program.settings.build.product = is_shared ? PRODUCT_SHARED_LIBRARY : PRODUCT_EXECUTABLE;
    command_line_free(&line);

    Buffer map = {0};
    Buffer contents = {0};
    Diagnostics diagnostics = {0};
    program.settings.build.link.map = wants_map ? &map : NULL;
    bool done = build_program(&program, &diagnostics);
    if (done && program.image->is_linux) {
        report_error(&diagnostics, (Position){.file = program.image->name},
                     "this is a finished executable, so there is nothing to link");
        done = false;
    }
    if (done) {
        image_size_procedures(program.image);
    }
    done = done && object_write(program.image, &contents, &diagnostics);
    show_diagnostics(&diagnostics, &program.sources);
    done = done && claims_still_hold() && save_file(output, &contents, OUTPUT_EXECUTABLE) &&
           (map_path ? save_file(map_path, &map, OUTPUT_RESULTS) : print_buffer(&map));
    buffer_free(&map);
    buffer_free(&contents);
    program_free(&program);
    return done ? 0 : STATUS_FAILED;
}
