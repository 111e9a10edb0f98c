// hilo generate: writes a random test for a CPU.

#include "hilo/generate.h"
#include "cli/program.h"

#include <inttypes.h>

// The subset that the textbook's processor has, with what it takes to make a constant.
#define USUAL_INSTRUCTIONS "add,sub,and,or,slt,addi,lw,sw,beq,j"

static void add_setting(CommandLine *line, Settings *settings, const char *name) {
    Setting setting;
    find_setting(name, &setting);
    add_option(line, setting.name, setting.form, setting.help, .settings = settings);
}

static void read_instructions(const Names *lists, GenerateOptions *options) {
    Buffer problem = {0};
    for (size_t i = 0; i < lists->count; i++) {
        if (!operations_parse(slice_of(lists->items[i]), options->uses, &problem)) {
            usage_error(&GENERATE_COMMAND, "--instructions: %s", buffer_text(&problem));
        }
    }
}

static void choose_usual_instructions(GenerateOptions *options) {
    const Board *board = options->board;
    if (!board || !board->lists_instructions) {
        read_instructions(&(Names){(const char *[]){USUAL_INSTRUCTIONS}, 1, 1}, options);
        return;
    }
    for (Operation operation = OP_NOP + 1; operation < OPERATION_COUNT; operation++) {
        bool is_system = INSTRUCTION_FORMS[operation].class == CLASS_SYSTEM;
        options->uses[operation] =
            !board->lacks[operation] && (!is_system || options->raises_exceptions);
    }
}

// The program is right only for the machine that it was made for, so it says which that is.
static void write_heading(Buffer *out, const GenerateOptions *options, const Settings *settings) {
    buffer_format(out, "# A random test from hilo generate, with the seed %" PRIu64 ".\n",
                  options->seed);
    buffer_append_text(out, "# Its addresses and values are right for: hilo run");
    if (settings->board) {
        buffer_append_text(out, " --board ");
        buffer_append_printable(out, slice_of(settings->board));
    }
    if (options->delay_slots && !(options->board && options->board->delay_slots)) {
        buffer_append_text(out, " --delay-slots");
    }
    if (options->big_endian && !(options->board && options->board->big_endian)) {
        buffer_append_text(out, " --big-endian");
    }
    buffer_append_text(out, "\n\n");
}

static int generate_main(int argc, char **argv) {
    enum { USUAL_LENGTH = 200 };
    GenerateOptions options = {.seed = 1, .length = USUAL_LENGTH};
    Settings settings = default_settings();
    Names lists = {0};
    CommandLine line = {.command = &GENERATE_COMMAND, .operands_are_text = true};
    add_option(&line, "instructions", "LIST", "Use only these (" USUAL_INSTRUCTIONS ")",
               .list = &lists);
    add_option(&line, "seed", "N", "Each number gives another program (1)",
               .number = &options.seed);
    add_option(&line, "length", "N", "Write N instructions (200)", .number = &options.length);
    add_option(&line, "exceptions", NULL, "Raise exceptions too, and add a handler for them",
               .given = &options.raises_exceptions);
    add_setting(&line, &settings, "board");
    add_setting(&line, &settings, "delay-slots");
    add_setting(&line, &settings, "big-endian");
    command_line_parse(&line, argc, argv);
    if (line.operands.count || line.program_arguments.count) {
        usage_error(&GENERATE_COMMAND, "it takes only options. Write a list of instructions with "
                                       "commas and no spaces");
    }
    if (options.length == 0 || options.length > LONGEST_GENERATED) {
        usage_error(&GENERATE_COMMAND, "--length takes a number from 1 to %d", LONGEST_GENERATED);
    }
    read_instructions(&lists, &options);

    Confinement confinement = {0};
    Sources sources = sources_on_disk(&confinement);
    Diagnostics diagnostics = {0};
    Buffer out = {0};
    bool is_done = settings_open_board(&settings, "", &sources, &diagnostics);
    options.board = settings.build.assembly.board;
    options.delay_slots = settings.build.assembly.slots == SLOTS_AS_WRITTEN;
    options.big_endian = settings.build.assembly.big_endian;
    if (lists.count == 0) {
        choose_usual_instructions(&options);
    }
    write_heading(&out, &options, &settings);
    is_done = is_done && generate_program(&out, &options, &diagnostics);
    show_diagnostics(&diagnostics, &sources);
    is_done = is_done && print_buffer(&out);
    buffer_free(&out);
    sources_free(&sources);
    array_free(&lists);
    command_line_free(&line);
    return is_done ? 0 : STATUS_FAILED;
}

const Command GENERATE_COMMAND = {
    .name = "generate",
    .operands = "",
    .summary = "Write a random program that tests your own CPU",
    .example = "hilo generate --board textbook --instructions addu,ori,lw,sw,beq --seed 7 > test.s",
    .main = generate_main,
};
