// Builds the program that a command line names.

#include "cli/program.h"

static void add_setting_options(CommandLine *line, Settings *settings, SettingStep step) {
    for (size_t i = 0; i < setting_count(); i++) {
        Setting setting = setting_at(i);
        if (setting.step == step) {
            add_option(line, setting.name, setting.form, setting.help, .settings = settings,
                       .given = step == STEP_TIME ? &settings->is_timed : NULL,
                       .value_is_optional = setting.value_is_optional);
        }
    }
}

void add_program_options(CommandLine *line, Program *program, SettingStep last) {
    program->settings = default_settings();
    for (SettingStep step = STEP_ASSEMBLE; step <= last; step++) {
        add_setting_options(line, &program->settings, step);
        if (step == STEP_ASSEMBLE) {
            add_option(line, "allow-dir", "DIR", "Let file syscalls and .include reach DIR too",
                       .list = &program->allowed_folders);
        } else if (step == STEP_LINK) {
            add_option(line, "handler", "FILE",
                       "An exception handler and startup code, in SPIM's form",
                       .list = &program->handlers);
        }
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): the option writes through it later.
void add_engine_option(CommandLine *line, EngineChoice *engine) {
    add_option(line, "engine", "auto|interpreter|translator",
               "What runs the instructions; the results are the same", .choice = engine);
}

bool allow_folders(CommandLine *line, Program *program) {
    for (size_t i = 0; i < program->allowed_folders.count; i++) {
        if (!confinement_allow(&program->confinement, program->allowed_folders.items[i])) {
            return command_line_refuse(line, "--allow-dir takes a folder, and %s is not one",
                                       program->allowed_folders.items[i]);
        }
    }
    return true;
}

bool take_program_operands(CommandLine *line, Program *program) {
    if (line->operands.count == 0) {
        return command_line_refuse(line, "no file was named");
    }
    if (!allow_folders(line, program)) {
        return false;
    }
    for (size_t i = 0; i < line->operands.count; i++) {
        array_push(&program->files, line->operands.items[i]);
        confinement_allow_beside(&program->confinement, line->operands.items[i]);
    }
    for (size_t i = 0; i < program->handlers.count; i++) {
        confinement_allow_beside(&program->confinement, program->handlers.items[i]);
    }
    for (size_t i = 0; i < line->program_arguments.count; i++) {
        array_push(&program->settings.load.arguments, line->program_arguments.items[i]);
    }
    program->settings.load.name = line->operands.items[0];
    program->sources = sources_on_disk(&program->confinement);
    return true;
}

void finish_program_options(CommandLine *line, Program *program) {
    if (!take_program_operands(line, program)) {
        usage_error(line->command, "%s", buffer_text(&line->problem));
    }
}

bool has_link_options(const Program *program) {
    const LinkOptions *link = &program->settings.build.link;
    return program->settings.board || link->entry || program->handlers.count ||
           memcmp(&link->layout, &DEFAULT_LAYOUT, sizeof(Layout)) != 0;
}

bool build_program(Program *program, Diagnostics *diagnostics) {
    sources_free(&program->sources);
    program->sources = sources_on_disk(&program->confinement);
    Object *image = session_build(&program->settings, &program->files, &program->handlers,
                                  &program->sources, diagnostics);
    if (image) {
        object_free(program->image);
        program->image = image;
    }
    return image != NULL;
}

void program_free(Program *program) {
    object_free(program->image);
    sources_free(&program->sources);
    array_free(&program->files);
    array_free(&program->handlers);
    array_free(&program->allowed_folders);
    array_free(&program->settings.load.arguments);
    confinement_free(&program->confinement);
}
