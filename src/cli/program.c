// Builds the program that a command line names.

#include "cli/session.h"

void add_program_options(CommandLine *line, Program *program) {
    LinkOptions *link = &program->options.link;
    link->layout = DEFAULT_LAYOUT;
    add_assembly_options(line, &program->assembly);
    add_option(line, "text-base", "ADDRESS", "Where text starts (0x00400000)",
               .address = &link->layout.text);
    add_option(line, "data-base", "ADDRESS", "Where .data starts (0x10010000)",
               .address = &link->layout.data);
    add_option(line, "entry", "SYMBOL", "Start there, with no startup routine",
               .text = &link->entry);
    add_option(line, "handler", "FILE", "An exception handler and startup code, in SPIM's form",
               .list = &program->handlers);
}

void finish_program_options(const CommandLine *line, Program *program) {
    finish_assembly_options(line, &program->assembly);
    program->options.assembly = program->assembly.options;
    const Layout *layout = &program->options.link.layout;
    if (layout->text % 4 != 0 || layout->data % 4 != 0) {
        usage_error(line->command, "--text-base and --data-base take multiples of 4");
    }
    for (size_t i = 0; i < line->operands.count; i++) {
        array_push(&program->files, line->operands.items[i]);
    }
    for (size_t i = 0; i < program->handlers.count; i++) {
        confinement_allow_beside(&program->assembly.confinement, program->handlers.items[i]);
    }
}

static bool open_all(Program *program, const Names *paths, SourceList *list,
                     Diagnostics *diagnostics) {
    bool opened = true;
    for (size_t i = 0; i < paths->count; i++) {
        Source *source = open_input(&program->sources, paths->items[i], diagnostics);
        opened &= source != NULL;
        array_push(list, source);
    }
    return opened;
}

bool build_program(Program *program, Diagnostics *diagnostics) {
    sources_free(&program->sources);
    program->sources = sources_on_disk(&program->assembly.confinement);
    SourceList files = {0};
    BuildOptions options = program->options;
    options.handlers = (SourceList){0};
    for (size_t i = 0; i < program->options.handlers.count; i++) {
        array_push(&options.handlers, program->options.handlers.items[i]);
    }
    bool opened = open_all(program, &program->handlers, &options.handlers, diagnostics);
    opened &= open_all(program, &program->files, &files, diagnostics);
    Object *image = opened ? program_build(&files, &program->sources, &options, diagnostics) : NULL;
    if (image) {
        object_free(program->image);
        program->image = image;
    }
    array_free(&files);
    array_free(&options.handlers);
    return image != NULL;
}

void program_free(Program *program) {
    object_free(program->image);
    sources_free(&program->sources);
    array_free(&program->files);
    array_free(&program->handlers);
    array_free(&program->options.handlers);
    confinement_free(&program->assembly.confinement);
}
