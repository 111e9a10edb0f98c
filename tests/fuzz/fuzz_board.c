// Any bytes as a board's file, as a memory image, and as a CPU's log.

#include "fuzz.h"
#include "hilo/compare.h"
#include "hilo/generate.h"

static const char PROGRAM[] = "ori $8, $0, 5\n sw $8, 16($0)\n addu $9, $8, $8\n lb $10, 16($0)\n"
                              "mult $9, $10\n mflo $9\n bne $9, $0, stay\n sb $9, 1($8)\n"
                              "stay: jal stay\n";

static Object *build_on(const Board *board, Source *file, Sources *sources) {
    Diagnostics diagnostics = {0};
    BuildOptions options = {.link.layout = DEFAULT_LAYOUT};
    build_for_board(&options, board);
    Object *image = program_build(&(SourceList){&file, 1, 1}, sources, &options, &diagnostics);
    format_and_free(&diagnostics, sources);
    return image;
}

static void run_on(const Board *board, Source *file, Sources *sources) {
    Object *image = build_on(board, file, sources);
    LoadOptions load = small_load();
    if (image) {
        run_image(image, sources, &load, file->length % 2);
    }
    object_free(image);
}

static void generate_for(const Board *board, Diagnostics *diagnostics) {
    GenerateOptions options = {.length = 40,
                               .board = board,
                               .delay_slots = board->delay_slots,
                               .raises_exceptions = board->vector != 0};
    Buffer text = {0};
    operations_parse(slice_of("addiu lui add lw sb sw beq j jr"), options.uses, &text);
    generate_program(&text, &options, diagnostics);
    buffer_free(&text);
}

static size_t read_log(void *context, uint64_t offset, void *bytes, size_t size) {
    const Slice *log = context;
    size = least(size, log->length - offset);
    memcpy(bytes, log->start + offset, size);
    return size;
}

static void compare_with(Slice log, const Object *image, Diagnostics *diagnostics) {
    Process process;
    LoadOptions load = small_load();
    Buffer summary = {0};
    process_load(&process, shared_machine(), image, &load);
    Comparison *comparison = compare_start(&process, (Log){"fuzz.log", read_log, &log},
                                           (CompareOptions){0}, diagnostics);
    if (comparison) {
        process_run(&process, NO_LIMIT);
        compare_finish(comparison, &summary, diagnostics);
    }
    compare_free(comparison);
    process_free(&process);
    buffer_free(&summary);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Sources sources = {0};
    Diagnostics diagnostics = {0};
    Source *input = sources_add(&sources, "fuzz.yaml", data, size);
    Source *program = sources_add(&sources, "program.s", PROGRAM, strlen(PROGRAM));
    const Board *compact = board_open("compact", "", &sources, &diagnostics);
    const Board *board = board_open(input->name, "", &sources, &diagnostics);
    if (board) {
        run_on(board, program, &sources);
        generate_for(board, &diagnostics);
    }
    if (is_memory_image(input)) {
        run_on(compact, input, &sources);
    }
    Object *image = build_on(compact, program, &sources);
    compare_with((Slice){(const char *)data, size}, image, &diagnostics);
    object_free(image);
    format_and_free(&diagnostics, &sources);
    sources_free(&sources);
    return 0;
}
