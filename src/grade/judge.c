// Compares what a program did with what its test expects, and says what differs.

#include "grade/text.h"
#include "grade/trial.h"

#include <inttypes.h>

enum { MOST_DIAGNOSTICS_SHOWN = 5 };

static bool is_last_step(const Trial *trial) {
    return trial->step == array_last(&trial->test_case->steps);
}

// ---- Faults and findings ----

static bool is_as_expected(const Diagnostic *diagnostic, const ExpectedDiagnostic *wanted) {
    const char *kind = diagnostic->kind ? diagnostic->kind : "build";
    bool has_words = !wanted->words || strstr(diagnostic->message, wanted->words);
    for (size_t i = 0; !has_words && i < diagnostic->notes.count; i++) {
        has_words = strstr(diagnostic->notes.items[i].text, wanted->words) != NULL;
    }
    return diagnostic->severity != SEVERITY_NOTE && has_words &&
           (!wanted->kind || strcmp(wanted->kind, kind) == 0) &&
           (!wanted->line || wanted->line == diagnostic->position.line);
}

static bool any_is_as_expected(const Diagnostics *diagnostics, const ExpectedDiagnostic *wanted) {
    for (size_t i = 0; i < diagnostics->list.count; i++) {
        if (is_as_expected(&diagnostics->list.items[i], wanted)) {
            return true;
        }
    }
    return false;
}

static void report_missing(Buffer *out, const char *what, const ExpectedDiagnostic *wanted) {
    buffer_format(out, "expected a %s", what);
    if (wanted->kind) {
        buffer_format(out, " of the kind '%s'", wanted->kind);
    }
    if (wanted->line) {
        buffer_format(out, " at line %" PRIu64, wanted->line);
    }
    if (wanted->words) {
        buffer_append_text(out, " that says ");
        quote_text(out, slice_of(wanted->words));
    }
    buffer_append_text(out, ", but there was no such thing\n");
}

// Shows the first few errors, leaving out those that are `expected`.
static void show_errors(Buffer *out, const Diagnostics *diagnostics, ExpectedDiagnostics expected,
                        Sources *sources) {
    size_t count = 0;
    for (size_t i = 0; i < diagnostics->list.count; i++) {
        const Diagnostic *diagnostic = &diagnostics->list.items[i];
        bool is_news = diagnostic->severity == SEVERITY_ERROR ||
                       (diagnostic->severity == SEVERITY_WARNING && diagnostic->kind);
        for (size_t j = 0; j < expected.count; j++) {
            is_news &= !is_as_expected(diagnostic, &expected.items[j]);
        }
        if (is_news && count++ < MOST_DIAGNOSTICS_SHOWN) {
            diagnostic_format(out, diagnostic, sources, false);
        }
    }
    if (count > MOST_DIAGNOSTICS_SHOWN) {
        buffer_format(out, "... and %zu more\n", count - MOST_DIAGNOSTICS_SHOWN);
    }
}

void judge_failed_build(const Plan *plan, const Diagnostics *errors, Sources *sources,
                        Buffer *problems) {
    if (!plan->fault || !any_is_as_expected(errors, plan->fault)) {
        show_errors(problems, errors, (ExpectedDiagnostics){0}, sources);
    }
}

static void judge_findings(const Trial *trial, Buffer *problems) {
    const Plan *plan = trial->plan;
    for (size_t i = 0; is_last_step(trial) && i < plan->findings.count; i++) {
        if (!any_is_as_expected(&trial->findings, &plan->findings.items[i])) {
            report_missing(problems, "finding", &plan->findings.items[i]);
        }
    }
    show_errors(problems, &trial->findings, plan->findings, trial->sources);
}

// ---- How it ended ----

// Of a case's steps, only the last that runs anything may end as `fault` or `status` says.
static bool is_last_action(const Trial *trial) {
    return trial->step == &trial->test_case->steps.items[trial->test_case->last_action];
}

static void explain_ending(const Trial *trial, uint64_t status, Diagnostics *ending) {
    const Process *process = trial->process;
    const char *call = trial->step->call;
    if (trial->is_out_of_time) {
        process_report(process, ending, "time",
                       "the program ran far past its time limit of %g seconds",
                       trial->plan->seconds);
    } else if (trial->has_run_on) {
        process_report(process, ending, "output",
                       "the program was stopped here, with far more output than the test expects");
    } else if (!process_has_ended(process) || report_undefined_label(trial, ending)) {
        return; // A game may still be running at its time.
    } else if (process->state.status != PROCESS_EXITED) {
        process_explain(process, ending);
    } else if (call && process->state.ending != ENDING_END_OF_TEXT &&
               (status == NO_LIMIT || status == 0)) {
        uint32_t syscall = process->machine->processor.pc - 4;
        report_error(ending, image_position(trial->image, syscall),
                     "the program exited here, but %s must return", call);
        report_note(ending, "a procedure ends with jr $ra");
    } else if (call && process->state.ending == ENDING_END_OF_TEXT &&
               process->machine->processor.pc != trial->return_address) {
        report_error(ending, (Position){0},
                     "%s ran past the program's last instruction, and never returned", call);
        report_note(ending, "a procedure ends with jr $ra");
    }
}

static int exit_status(const Trial *trial) {
    return trial->is_out_of_time || trial->has_run_on ? STATUS_LIMIT
                                                      : trial->process->state.exit_status;
}

// Returns whether it ended as the test expects, so that what it left behind means something.
static bool judge_ending(const Trial *trial, Buffer *problems) {
    const ExpectedDiagnostic *fault = is_last_action(trial) ? trial->plan->fault : NULL;
    uint64_t status = is_last_action(trial) ? trial->test_case->status : NO_LIMIT;
    Diagnostics ending = {0};
    explain_ending(trial, status, &ending);
    bool is_stopped = trial->process->state.status != PROCESS_EXITED;
    bool is_expected =
        fault ? any_is_as_expected(&ending, fault)
              : ending.error_count == 0 || (is_stopped && status == (uint64_t)exit_status(trial));
    if (!is_expected && fault) {
        report_missing(problems, "fault", fault);
    }
    if (!is_expected) {
        show_errors(problems, &ending, (ExpectedDiagnostics){0}, trial->sources);
    }
    diagnostics_free(&ending);
    return is_expected;
}

static void judge_status(const Trial *trial, Buffer *problems) {
    uint64_t expected = trial->test_case->status;
    bool has_findings = trial->findings.warning_count && expected == STATUS_FAULT;
    if (expected != NO_LIMIT && trial->game.has_reached_deadline &&
        !process_has_ended(trial->process)) {
        buffer_format(problems, "expected the program to have exited, but it is still running\n");
    } else if (expected != NO_LIMIT && expected != (uint64_t)exit_status(trial) && !has_findings) {
        buffer_format(problems, "expected the exit status %" PRIu64 ", but it was %d\n", expected,
                      exit_status(trial));
    }
}

// ---- What it left behind ----

static void judge_text(const Trial *trial, const char *what, Slice expected, Slice actual,
                       Buffer *problems) {
    if (expected.start && !texts_agree(expected, actual, trial->plan->whitespace)) {
        buffer_append_text(problems, what);
        format_difference(problems, expected, actual, trial->plan->whitespace);
    }
}

static void judge_pattern(const TestStep *step, Slice output, Buffer *problems) {
    PatternResult result = pattern_search(step->pattern, output);
    if (result != (step->pattern_is_unwanted ? PATTERN_ABSENT : PATTERN_FOUND)) {
        buffer_format(problems, "expected the output %sto match /",
                      step->pattern_is_unwanted ? "not " : "");
        buffer_append_printable(problems, slice_of(step->pattern_text));
        buffer_append_text(problems, "/, but it is ");
        quote_text(problems, output);
        buffer_append_byte(problems, '\n');
    }
    if (result == PATTERN_PAST_LIMIT) {
        buffer_append_text(problems, "note: the search met its match limit and gave up. If this "
                                     "output is right, the suite needs a simpler pattern\n");
    }
}

static void judge_texts(const Trial *trial, Buffer *problems) {
    const TestStep *step = trial->step;
    judge_text(trial, "the output", step->output, step_output(trial), problems);
    if (step->pattern) {
        judge_pattern(step, step_output(trial), problems);
    }
    judge_text(trial, "standard error", step->errors, step_errors(trial), problems);
    for (size_t i = 0; i < step->output_files.count; i++) {
        const NamedText *expected = &step->output_files.items[i];
        const DiskFile *file = disk_find(&trial->sandbox.disk, expected->name);
        if (file) {
            judge_text(trial, expected->name, expected->text, buffer_slice(&file->contents),
                       problems);
        } else {
            buffer_format(problems, "expected a file called %s, but there is none\n",
                          expected->name);
        }
    }
}

uint32_t colour_at(const Trial *trial, uint32_t column, uint32_t row) {
    const Bitmap *bitmap = &trial->plan->settings.bitmap;
    uint32_t address = bitmap->base + 4 * (row * (bitmap->width / bitmap->unit_width) + column);
    uint64_t word = 0;
    machine_read(trial->process->machine, address, 4, &word);
    return word & 0xffffff;
}

static void judge_display(const Trial *trial, Buffer *problems) {
    size_t wrong = 0;
    size_t seen = 0;
    for (size_t i = 0; i < trial->step->pixels.count; i++) {
        Pixel pixel = trial->step->pixels.items[i];
        for (uint32_t column = pixel.column; column < pixel.column + pixel.count; column++) {
            uint32_t colour = colour_at(trial, column, pixel.row);
            if (colour != pixel.colour && wrong++ == 0) {
                buffer_format(problems,
                              "expected the display to be 0x%06x at column %u, row %u, but it is "
                              "0x%06x\n",
                              pixel.colour, column, pixel.row, colour);
            }
        }
        seen += pixel.count;
    }
    if (wrong > 1) {
        buffer_format(problems, "in all, %zu of the %zu units that the test looks at are wrong\n",
                      wrong, seen);
    }
}

// ---- What it cost ----

static void judge_budget(const char *what, uint64_t budget, uint64_t used, Buffer *problems) {
    if (used > budget) {
        buffer_format(problems, "it took %" PRIu64 " %s, but its budget is %" PRIu64 "\n", used,
                      what, budget);
    }
}

uint64_t cost_of(const Mix *mix, const uint32_t *weights) {
    uint64_t cost = 0;
    for (size_t i = 0; i < OPERATION_COUNT; i++) {
        cost += mix->counts[i] * weights[i];
    }
    return cost;
}

static void judge_cost(const Trial *trial, Buffer *problems) {
    enum { MOST_NAMED = 3 };
    const uint32_t *weights = trial->plan->weights;
    uint64_t cost = cost_of(trial->mix, weights);
    if (cost <= trial->plan->cost_budget) {
        return;
    }
    buffer_format(problems, "its instructions cost %" PRIu64 ", but its budget is %" PRIu64 "\n",
                  cost, trial->plan->cost_budget);
    Mix rest = *trial->mix;
    for (size_t named = 0; named < MOST_NAMED && cost_of(&rest, weights); named++) {
        size_t dearest = 0;
        for (size_t i = 0; i < OPERATION_COUNT; i++) {
            if (rest.counts[i] * weights[i] > rest.counts[dearest] * weights[dearest]) {
                dearest = i;
            }
        }
        buffer_format(problems, "%s%s, %" PRIu64 " at %u each", named ? "; " : "most went on ",
                      mix_mnemonic(dearest), rest.counts[dearest], weights[dearest]);
        rest.counts[dearest] = 0;
    }
    buffer_append_byte(problems, '\n');
}

static void judge_budgets(const Trial *trial, Buffer *problems) {
    const Plan *plan = trial->plan;
    judge_budget("instructions", plan->instruction_budget,
                 trial->process->machine->processor.instructions, problems);
    judge_budget("cycles", plan->cycle_budget, trial->cycles, problems);
    if (plan->cost_budget != NO_LIMIT) {
        judge_cost(trial, problems);
    }
}

// ---- The verdict ----

// Findings of the kinds that do not count.
static void add_hints(const Trial *trial, Buffer *problems) {
    size_t count = 0;
    for (size_t i = 0; i < trial->findings.list.count && count < MOST_DIAGNOSTICS_SHOWN; i++) {
        const Diagnostic *finding = &trial->findings.list.items[i];
        if (finding->severity == SEVERITY_NOTE) {
            buffer_append_text(problems, count++ ? "" : "hint: this may be why the test failed\n");
            diagnostic_format(problems, finding, trial->sources, false);
        }
    }
}

static void add_explanations(const Trial *trial, Buffer *problems) {
    add_hints(trial, problems);
    Diagnostics notes = {0};
    process_report_further_notes(trial->process, &trial->findings, &notes);
    diagnostics_format(problems, &notes, trial->sources, false);
    diagnostics_free(&notes);
    if (starts_at_first_instruction(trial)) {
        buffer_append_text(problems,
                           "note: there is no main, so it started at the first instruction\n");
    }
}

void judge_step(const Trial *trial, Buffer *problems) {
    judge_findings(trial, problems); // First, since they often explain the rest.
    if (trial->step->action == ACTION_NONE || judge_ending(trial, problems)) {
        if (is_last_action(trial)) {
            judge_status(trial, problems);
        }
        judge_texts(trial, problems);
        judge_places(trial, problems);
        judge_display(trial, problems);
        judge_digits(trial, problems);
        if (is_last_step(trial)) {
            judge_budgets(trial, problems);
        }
    } else if (step_output(trial).length) {
        judge_text(trial, "by then, the output", trial->step->output, step_output(trial), problems);
    }
    if (problems->length) {
        add_explanations(trial, problems);
    }
}
