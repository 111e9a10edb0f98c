// hilo explain: works an encoding, an arithmetic algorithm, a cache or the datapath step by step.

#include "hilo/explain.h"
#include "cli/cli.h"

#include <ctype.h>
#include <inttypes.h>

static bool is_negative_number(const char *word) {
    return word[0] == '-' && (isdigit((unsigned char)word[1]) || word[1] == '.' ||
                              strncasecmp(word, "-inf", 4) == 0 || strcasecmp(word, "-nan") == 0);
}

// getopt would take -7 for an option. With a space in front it is an operand like any other.
static void protect_negative_numbers(int argc, char **argv, Arena *arena) {
    for (int i = 1; i < argc; i++) {
        if (is_negative_number(argv[i])) {
            argv[i] = arena_format(arena, " %s", argv[i]);
        }
    }
}

static void add_datapath_options(CommandLine *line, ExplainOptions *options,
                                 const char **picture_path) {
    add_option(line, "pipelined", NULL, "datapath: the pipelined one, not the single-cycle one",
               .given = &options->is_pipelined);
    add_option(line, "given", "PLACE=VALUE,...",
               "datapath: what registers and memory hold at first", .text = &options->given);
    add_option(line, "svg", "FILE", "datapath: save the picture", .text = picture_path,
               .output = OUTPUT_RESULTS);
}

static ExplainOptions read_options(CommandLine *line, int argc, char **argv,
                                   const char **picture_path) {
    bool has_bits = false, has_adder = false, is_unsigned = false, is_double = false;
    uint64_t bits = 0;
    unsigned adder = 0, method = 0, rounding = 0;
    add_option(line, "bits", "N", "The width of integers or addresses, 2 to 32 (default 32)",
               .given = &has_bits, .number = &bits);
    add_option(line, "unsigned", NULL, "Read integers as unsigned, not two's complement",
               .given = &is_unsigned);
    add_option(line, "adder", "ripple|lookahead", "add and sub: show that adder's gate delays",
               .given = &has_adder, .choice = &adder);
    add_option(line, "method", "serial|wide|narrow|shared|array|booth",
               "multiply: serial, the default, is wide, narrow and shared in turn",
               .choice = &method);
    add_option(line, "double", NULL, "float: use double precision", .given = &is_double);
    add_option(line, "round", "nearest|zero|up|down", "float: the rounding mode",
               .choice = &rounding);
    ExplainOptions options = {0};
    add_option(line, "words", NULL, "cache: addresses and sizes count words, not bytes",
               .given = &options.counts_words);
    add_option(line, "page-size", "BYTES", "tlb: the size of a page (4K)",
               .text = &options.page_size);
    add_option(line, "frames", "N", "tlb: how many pages fit in memory (all)",
               .text = &options.frames);
    add_option(line, "page-table", "PAGE=FRAME,...", "tlb: the pages that start in memory",
               .text = &options.page_table);
    add_option(line, "in-tlb", "PAGE,...", "tlb: those that start in the TLB, the oldest first",
               .text = &options.in_tlb);
    bool has_cycle = false;
    add_datapath_options(line, &options, picture_path);
    add_option(line, "cycle", "N", "datapath: the cycle to show", .given = &has_cycle,
               .number = &options.cycle);
    command_line_parse(line, argc, argv);
    if (has_cycle && !options.cycle) {
        usage_error(line->command, "--cycle counts from 1");
    }
    if (has_bits && (bits < EXPLAIN_FEWEST_BITS || bits > EXPLAIN_MOST_BITS)) {
        usage_error(line->command, "--bits takes %d to %d, not %" PRIu64, EXPLAIN_FEWEST_BITS,
                    EXPLAIN_MOST_BITS, bits);
    }
    options.bits = (unsigned)bits;
    options.is_unsigned = is_unsigned;
    options.adder = has_adder ? ADDER_RIPPLE + adder : ADDER_UNTIMED;
    options.multiplier = method;
    options.format = is_double ? FORMAT_DOUBLE : FORMAT_SINGLE;
    options.rounding = rounding;
    return options;
}

static void append_words(Buffer *request, const Names *words) {
    for (size_t i = 0; i < words->count; i++) {
        buffer_format(request, "%s ", words->items[i]);
    }
}

static int explain_main(int argc, char **argv) {
    Arena arena = {0};
    protect_negative_numbers(argc, argv, &arena);
    CommandLine line = {.command = &EXPLAIN_COMMAND, .operands_are_text = true};
    const char *picture_path = NULL;
    ExplainOptions options = read_options(&line, argc, argv, &picture_path);
    Buffer picture = {0};
    options.picture = picture_path ? &picture : NULL;
    Buffer request = {0};
    append_words(&request, &line.operands);
    append_words(&request, &line.program_arguments);
    if (!request.length) {
        usage_error(
            &EXPLAIN_COMMAND,
            "name a topic (add, sub, shift, multiply, divide, float, cache, tlb, datapath or "
            "instructions), an instruction or a word");
    }

    Buffer text = {0};
    Sources sources = {0};
    Diagnostics diagnostics = {0};
    ExplainOutcome outcome =
        explain(&text, buffer_text(&request), &options, &sources, &diagnostics);
    show_diagnostics(&diagnostics, &sources);
    bool is_printed = print_buffer(&text);
    if (picture_path && outcome == EXPLAINED) {
        is_printed &= save_file(picture_path, &picture, OUTPUT_RESULTS);
    }
    buffer_free(&picture);
    sources_free(&sources);
    buffer_free(&request);
    command_line_free(&line);
    arena_free(&arena);
    return outcome == EXPLAIN_MISUSED           ? STATUS_USAGE
           : outcome == EXPLAINED && is_printed ? 0
                                                : STATUS_FAILED;
}

const Command EXPLAIN_COMMAND = {
    .name = "explain",
    .operands = "TOPIC [OPERAND...]",
    .summary = "Work an encoding, arithmetic, a cache or the datapath step by step",
    .example = "hilo explain add -7 -2 --bits 4        also sub\n"
               "  hilo explain shift -6 right 2 --bits 8\n"
               "  hilo explain multiply 13 11 --bits 4 --unsigned\n"
               "  hilo explain divide 7 3 --bits 4\n"
               "  hilo explain float 0.1                 a number's bits; or 0x3dcccccd\n"
               "  hilo explain float 1.5 + 0.375         also -, x and /\n"
               "  hilo explain cache 64:16:2 0 4 w32 64  SIZE:BLOCK:WAYS, and addresses\n"
               "  hilo explain tlb 4:2 0x1230 0x5000     ENTRIES:WAYS, and addresses\n"
               "  hilo explain datapath 'lw $t0, 8($t1)' control signals; --svg draws them\n"
               "  hilo explain 'add $t0, $t1, $t2'       an instruction's fields; or 0x012a4020\n"
               "  hilo explain blt                       its reference entry\n"
               "  hilo explain instructions              the whole reference",
    .main = explain_main,
};
