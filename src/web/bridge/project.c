// Turns the page's files and settings into an image.

#include "web/bridge/project.h"

#include <stdlib.h>

// The checker makes a program several times slower, and most mistakes show early.
enum { USUALLY_CHECKED = 2000000 };
// The history may need as much again, and a browser's tab has little to spare.
enum { MOST_MEMORY = 256 << 20, MOST_WRITTEN = 64 << 20 };

Project *project_new(void) {
    Project *project = allocate(sizeof *project);
    project->disk.room = MOST_WRITTEN;
    project->settings = default_settings();
    project->settings.load.limits.memory = MOST_MEMORY;
    project->settings.build.assembly.goes_on_after_errors = true;
    project->settings.is_checked = true;
    project->checked_until = USUALLY_CHECKED;
    return project;
}

void project_free(Project *project) {
    if (project) {
        if (project->assignment.trial) {
            project->settings.load.arguments = (Names){0}; // They are the suite's.
        }
        assignment_free(&project->assignment);
        object_free(project->image);
        sources_free(&project->sources);
        diagnostics_free(&project->diagnostics);
        array_free(&project->settings.load.arguments);
        array_free(&project->inputs);
        arena_free(&project->arena);
        disk_free(&project->disk);
        free(project);
    }
}

void project_add_file(Project *project, const char *name, Slice contents, bool is_input) {
    if (assignment_take_file(&project->assignment, name, contents) && !is_input) {
        return;
    }
    disk_put(&project->disk, name, contents);
    if (is_input) {
        array_push(&project->inputs, arena_copy_text(&project->arena, name));
        project->settings.load.name = project->inputs.items[0];
    }
}

// ---- Settings ----

static void set_arguments(Project *project, char *words) {
    for (char *word; (word = strsep(&words, " "));) {
        if (*word) {
            array_push(&project->settings.load.arguments, word);
        }
    }
}

bool project_set(Project *project, const char *name, const char *value, Buffer *problem) {
    char *kept = arena_copy_text(&project->arena, value);
    if (strcmp(name, "arguments") == 0) {
        set_arguments(project, kept);
    } else if (strcmp(name, "debugged-test") == 0) {
        text_to_count(value, &project->assignment.test);
    } else if (strcmp(name, "debugged-step") == 0) {
        text_to_count(value, &project->assignment.step);
    } else if (strcmp(name, "check") == 0) {
        project->checked_until = 0;
    }
    Setting setting;
    bool is_good =
        !find_setting(name, &setting) || settings_set(&project->settings, &setting, kept, problem);
    Limits *limits = &project->settings.load.limits;
    limits->memory = least(limits->memory, MOST_MEMORY);
    return is_good;
}

// ---- Building ----

// The editor marks the assembler's errors at their lines, so those are found as for any program.
static void explain_missing_trial(Project *project) {
    Diagnostics *diagnostics = &project->diagnostics;
    Diagnostics errors = {0};
    object_free(
        session_build(&project->settings, &project->inputs, NULL, &project->sources, &errors));
    const char *news = buffer_text(&project->assignment.news);
    for (size_t i = 0; i < errors.list.count; i++) {
        if (errors.list.items[i].severity == SEVERITY_ERROR &&
            strstr(news, errors.list.items[i].message)) {
            diagnostics_append(diagnostics, &errors);
            break;
        }
    }
    if (diagnostics->error_count == 0) {
        report_error(diagnostics, (Position){0}, "the test cannot begin");
        for (; *news; news += strcspn(news, "\n") + (strchr(news, '\n') != NULL)) {
            report_note(diagnostics, "%.*s", (int)strcspn(news, "\n"), news);
        }
    }
    diagnostics_free(&errors);
}

static bool build_test(Project *project) {
    Assignment *assignment = &project->assignment;
    if (!assignment_open(assignment, &project->disk, &project->inputs, &project->sources,
                         &project->diagnostics) ||
        assignment->test > assignment->suite->tests.count) {
        return false;
    }
    assignment->trial =
        trial_new(&assignment->suite->tests.items[assignment->test - 1], &assignment->submission,
                  assignment->step, &project->image, &assignment->news);
    if (!assignment->trial) {
        explain_missing_trial(project);
        return false;
    }
    array_free(&project->settings.load.arguments);
    project->settings = trial_settings(assignment->trial);
    project->checked_until = 0;
    return true;
}

bool project_build(Project *project) {
    if (project->assignment.test) {
        return build_test(project);
    }
    project->sources = disk_sources(&project->disk);
    project->image = session_build(&project->settings, &project->inputs, NULL, &project->sources,
                                   &project->diagnostics);
    return project->image && project->diagnostics.error_count == 0;
}
