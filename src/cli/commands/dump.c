// hilo dump: shows the parts of objects and executables, or exports a segment for a hardware lab.

#include "cli/dump_views.h"
#include "cli/program.h"

typedef struct {
    bool views[VIEW_COUNT];
    bool is_export;
    unsigned format; // An ExportFormat.
    SegmentChoice segment;
    const char *output;
} DumpFlags;

static void add_dump_options(CommandLine *line, DumpFlags *flags) {
    add_option(line, "header", NULL, "Show the kind of file, and its sections",
               .given = &flags->views[VIEW_HEADER]);
    add_option(line, "text", NULL, "Show the instructions, with labels and source lines",
               .given = &flags->views[VIEW_TEXT]);
    add_option(line, "data", NULL, "Show the data; with --format, export it instead of the text",
               .given = &flags->views[VIEW_DATA]);
    add_option(line, "relocations", NULL, "Show the places that the linker must patch",
               .given = &flags->views[VIEW_RELOCATIONS]);
    add_option(line, "symbols", NULL, "Show the labels", .given = &flags->views[VIEW_SYMBOLS]);
    add_option(line, "lines", NULL, "Show the source line of each address",
               .given = &flags->views[VIEW_LINES]);
    add_option(line, "format", "binary|hex|readmemh|ihex|logisim|coe|mif",
               "Link the files, and export the text or the data", .choice = &flags->format,
               .given = &flags->is_export);
    add_option(line, "kernel", NULL, "With --format, export the kernel's text or data",
               .given = &flags->segment.kernel);
    add_option(line, "built-in", NULL, "With --format, keep the startup routine and library",
               .given = &flags->segment.with_built_in);
    add_option(line, "output", "FILE", "Write to FILE, not to standard output", 'o',
               .text = &flags->output, .output = OUTPUT_RESULTS);
}

static void choose_views(DumpFlags *flags) {
    size_t count = 0;
    for (View view = 0; view < VIEW_COUNT; view++) {
        count += flags->views[view];
    }
    flags->segment.data = flags->views[VIEW_DATA];
    if (flags->is_export && count > (flags->views[VIEW_TEXT] || flags->views[VIEW_DATA])) {
        usage_error(&DUMP_COMMAND, "--format exports one segment: choose --text or --data");
    }
    if (!flags->is_export && (flags->segment.kernel || flags->segment.with_built_in)) {
        usage_error(&DUMP_COMMAND, "--kernel and --built-in go with --format");
    }
    for (View view = 0; count == 0 && view < VIEW_COUNT; view++) {
        flags->views[view] = true;
    }
}

// ---- Showing ----

static void show_file(Buffer *out, Source *file, Program *program, const DumpFlags *flags,
                      Diagnostics *diagnostics) {
    Objects objects = {0};
    if (file_kind(file) == FILE_ARCHIVE) {
        archive_read(file, &objects, diagnostics);
    } else if (file_kind(file) == FILE_ELF) {
        array_push(&objects, object_read(file, diagnostics));
    } else {
        array_push(&objects, assemble(file, &program->sources, &program->settings.build.assembly,
                                      diagnostics));
    }
    for (size_t i = 0; i < objects.count && objects.items[i]; i++) {
        add_library_sources(objects.items[i], &program->sources);
        dump_object(out, flags->output ? NULL : stdout, objects.items[i], flags->views,
                    &program->sources);
        object_free(objects.items[i]);
    }
    array_free(&objects);
}

static void show_each_file(Buffer *out, Program *program, const DumpFlags *flags,
                           Diagnostics *diagnostics) {
    for (size_t i = 0; i < program->files.count; i++) {
        Source *file = sources_open_named(&program->sources, program->files.items[i], diagnostics);
        if (file) {
            show_file(out, file, program, flags, diagnostics);
        }
    }
}

// ---- Exporting ----

// A CPU in a lab starts at the first word of its ROM.
static void check_start(const Object *image, uint32_t first, Diagnostics *diagnostics) {
    const Section *start = image_section_at(image, image->entry);
    if (image->entry == first) {
        return;
    }
    if (start && start->is_built_in && image->entry < first) {
        report_warning(diagnostics, (Position){0},
                       "the startup routine is left out, so the first word belongs at 0x%08x",
                       first);
        report_note(diagnostics, "--entry main links without the routine, and --built-in keeps it");
    } else {
        report_warning(diagnostics, image_position(image, image->entry),
                       "the program starts at 0x%08x, but the first word exported is at 0x%08x",
                       image->entry, first);
    }
}

// A board's memory is loaded from one file, so the text goes with its handler, and with the data if
// that shares the memory. The file starts where the board's text or data does.
static void choose_memory(SegmentChoice *segment, const Object *image) {
    const Board *board = image->board;
    uint32_t start = segment->data ? board->data : board->text;
    uint32_t inside = segment->data ? start : image->entry;
    const BoardMemory *memory =
        board_memory_at(board, inside, 4, segment->data ? MAY_WRITE : MAY_EXECUTE);
    if (!memory || start == AFTER_TEXT) {
        return;
    }
    segment->address = memory->address + (inside - board_home(board, inside));
    segment->size = memory->size;
    segment->start = start - segment->address < segment->size ? start : UINT32_MAX;
    segment->with_other_kind = !segment->data && board->data == AFTER_TEXT;
}

static void export_segment(Buffer *out, const Object *image, const DumpFlags *flags,
                           Diagnostics *diagnostics) {
    SegmentChoice segment = flags->segment;
    if (image->board && !segment.kernel) {
        choose_memory(&segment, image);
    }
    Excerpt excerpt;
    if (image_excerpt(image, segment, &excerpt, diagnostics)) {
        export_excerpt(out, &excerpt, flags->format);
        if (excerpt.bytes.length == 0) {
            report_warning(diagnostics, (Position){0}, "the program has no %s%s to export",
                           segment.kernel ? "kernel " : "", segment.data ? "data" : "text");
        } else if (!segment.data && !segment.kernel) {
            check_start(image, excerpt.address, diagnostics);
        }
    }
    buffer_free(&excerpt.bytes);
}

static int dump_main(int argc, char **argv) {
    DumpFlags flags = {0};
    Program program = {0};
    CommandLine line = {.command = &DUMP_COMMAND};
    add_dump_options(&line, &flags);
    add_program_options(&line, &program, STEP_LINK);
    command_line_parse(&line, argc, argv);
    choose_views(&flags);
    finish_program_options(&line, &program);
    command_line_free(&line);

    Diagnostics diagnostics = {0};
    Buffer out = {0};
    // Link options mean nothing to a file on its own, so they ask to see the linked program.
    if (!flags.is_export && !has_link_options(&program)) {
        show_each_file(&out, &program, &flags, &diagnostics);
    } else if (build_program(&program, &diagnostics)) {
        if (flags.is_export) {
            export_segment(&out, program.image, &flags, &diagnostics);
        } else {
            dump_object(&out, flags.output ? NULL : stdout, program.image, flags.views,
                        &program.sources);
        }
    }
    bool is_done = diagnostics.error_count == 0;
    show_diagnostics(&diagnostics, &program.sources);
    is_done = is_done &&
              (flags.output ? save_file(flags.output, &out, OUTPUT_RESULTS) : print_buffer(&out));
    buffer_free(&out);
    program_free(&program);
    return is_done ? 0 : STATUS_FAILED;
}

const Command DUMP_COMMAND = {
    .name = "dump",
    .operands = "FILE...",
    .summary = "Show what is in an object or executable, or export it for a hardware lab",
    .example = "hilo dump main.o --text --relocations\n  hilo dump cpu-test.s --format readmemh -o "
               "rom.hex",
    .main = dump_main,
};
