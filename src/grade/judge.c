// Compares what a program did with what its test expects, and says what differs.

#include "grade/text.h"
#include "grade/trial.h"

#include <inttypes.h>

enum { MOST_DIAGNOSTICS_SHOWN = 5, MOST_DATA_LINES = 6 };

// ---- What the test did ----

static void describe_data(Buffer *out, const char *text) {
    enum { WIDEST = 100 };
    size_t shown = 0;
    bool is_data = false;
    for (size_t length; *text && shown <= MOST_DATA_LINES; text += length + 1) {
        length = strcspn(text, "\n");
        Slice line = {text, length < WIDEST ? length : WIDEST};
        if (slice_is(line, ".data") || slice_is(line, ".text")) {
            is_data = slice_is(line, ".data");
        } else if (is_data && length) {
            buffer_append_text(out, "  ");
            buffer_append_printable(out, shown++ < MOST_DATA_LINES ? line : slice_of("..."));
            buffer_append_text(out, length > WIDEST ? "...\n" : "\n");
        }
    }
}

void describe_test(Buffer *out, const Plan *plan) {
    buffer_format(out, "%s %s", plan->call ? "called" : "ran",
                  plan->call ? plan->call : "the program");
    const char *joint = " with ";
    for (size_t i = 0; i < plan->set.count; i++, joint = ", ") {
        buffer_format(out, "%s%s = %s", joint, plan->set.items[i].name, plan->set.items[i].written);
    }
    for (size_t i = 0; i < plan->settings.load.arguments.count; i++, joint = ", ") {
        buffer_format(out, "%s%s", i ? "" : joint, i ? " " : "the arguments ");
        quote_text(out, slice_of(plan->settings.load.arguments.items[i]));
    }
    if (plan->input.length) {
        buffer_format(out, "%sthe input ", joint);
        quote_text(out, plan->input);
        joint = ", ";
    }
    for (size_t i = 0; i < plan->stubs.count; i++, joint = ", ") {
        buffer_format(out, "%sa stub for %s", joint, plan->stubs.items[i]);
    }
    buffer_append_byte(out, '\n');
    describe_data(out, plan->fixture_text ? plan->fixture_text : "");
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
    for (size_t i = 0; i < plan->findings.count; i++) {
        if (!any_is_as_expected(&trial->findings, &plan->findings.items[i])) {
            report_missing(problems, "finding", &plan->findings.items[i]);
        }
    }
    show_errors(problems, &trial->findings, plan->findings, trial->sources);
}

// ---- How it ended ----

static void explain_ending(const Trial *trial, Diagnostics *ending) {
    const Process *process = trial->process;
    const Plan *plan = trial->plan;
    if (trial->is_out_of_time) {
        process_report(process, ending, "time",
                       "the program ran far past its time limit of %g seconds", plan->seconds);
    } else if (trial->has_run_on) {
        process_report(process, ending, "output",
                       "the program was stopped here, with far more output than the test expects");
    } else if (process->state.status != PROCESS_EXITED) {
        process_explain(process, ending);
    } else if (plan->call && process->state.ending != ENDING_END_OF_TEXT &&
               (plan->status == NO_LIMIT || plan->status == 0)) {
        uint32_t syscall = process->machine->processor.pc - 4;
        report_error(ending, image_position(trial->image, syscall),
                     "the program exited here, but %s must return", plan->call);
        report_note(ending, "a procedure ends with jr $ra");
    } else if (plan->call && process->state.ending == ENDING_END_OF_TEXT &&
               process->machine->processor.pc != trial->return_address) {
        report_error(ending, (Position){0},
                     "%s ran past the program's last instruction, and never returned", plan->call);
        report_note(ending, "a procedure ends with jr $ra");
    }
}

static int exit_status(const Trial *trial) {
    return trial->is_out_of_time || trial->has_run_on ? STATUS_LIMIT
                                                      : trial->process->state.exit_status;
}

// Returns whether it ended as the test expects, so that what it left behind means something.
static bool judge_ending(const Trial *trial, Buffer *problems) {
    const Plan *plan = trial->plan;
    Diagnostics ending = {0};
    explain_ending(trial, &ending);
    bool is_stopped = trial->process->state.status != PROCESS_EXITED;
    bool is_expected = plan->fault
                           ? any_is_as_expected(&ending, plan->fault)
                           : ending.error_count == 0 ||
                                 (is_stopped && plan->status == (uint64_t)exit_status(trial));
    if (!is_expected && plan->fault) {
        report_missing(problems, "fault", plan->fault);
    }
    if (!is_expected) {
        show_errors(problems, &ending, (ExpectedDiagnostics){0}, trial->sources);
    }
    diagnostics_free(&ending);
    return is_expected;
}

static void judge_status(const Trial *trial, Buffer *problems) {
    uint64_t expected = trial->plan->status;
    bool has_findings = trial->findings.warning_count && expected == STATUS_FAULT;
    if (expected != NO_LIMIT && expected != (uint64_t)exit_status(trial) && !has_findings) {
        buffer_format(problems, "expected the exit status %" PRIu64 ", but it was %d\n", expected,
                      exit_status(trial));
    }
}

// ---- What it left behind ----

static void judge_text(const Trial *trial, const char *what, Slice expected, const Buffer *actual,
                       Buffer *problems) {
    if (expected.start && !texts_agree(expected, buffer_slice(actual), trial->plan->whitespace)) {
        buffer_append_text(problems, what);
        format_difference(problems, expected, buffer_slice(actual), trial->plan->whitespace);
    }
}

static void judge_pattern(const Plan *plan, Slice output, Buffer *problems) {
    PatternResult result = pattern_search(plan->pattern, output);
    if (result != PATTERN_FOUND) {
        buffer_append_text(problems, "expected the output to match /");
        buffer_append_printable(problems, slice_of(plan->pattern_text));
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
    const Plan *plan = trial->plan;
    const Sandbox *sandbox = &trial->sandbox;
    judge_text(trial, "the output", plan->output, &sandbox->output, problems);
    if (plan->pattern) {
        judge_pattern(plan, buffer_slice(&sandbox->output), problems);
    }
    judge_text(trial, "standard error", plan->errors, &sandbox->errors, problems);
    for (size_t i = 0; i < plan->output_files.count; i++) {
        const NamedText *expected = &plan->output_files.items[i];
        const DiskFile *file = disk_find(&sandbox->disk, expected->name);
        if (file) {
            judge_text(trial, expected->name, expected->text, &file->contents, problems);
        } else {
            buffer_format(problems, "expected a file called %s, but there is none\n",
                          expected->name);
        }
    }
}

static void judge_display(const Trial *trial, Buffer *problems) {
    const Plan *plan = trial->plan;
    uint32_t columns = plan->settings.bitmap.width / plan->settings.bitmap.unit_width;
    size_t wrong = 0;
    for (size_t i = 0; i < plan->pixels.count; i++) {
        Pixel pixel = plan->pixels.items[i];
        uint32_t address = plan->settings.bitmap.base + 4 * (pixel.row * columns + pixel.column);
        uint32_t colour = machine_word(trial->process->machine, address) & 0xffffff;
        if (colour != pixel.colour && wrong++ == 0) {
            buffer_format(problems,
                          "expected the display to be 0x%06x at column %u, row %u, but it is "
                          "0x%06x\n",
                          pixel.colour, pixel.column, pixel.row, colour);
        }
    }
    if (wrong > 1) {
        buffer_format(problems, "in all, %zu of the %zu units that the test looks at are wrong\n",
                      wrong, plan->pixels.count);
    }
}

static void judge_budget(const char *what, uint64_t budget, uint64_t used, Buffer *problems) {
    if (used > budget) {
        buffer_format(problems, "it took %" PRIu64 " %s, but its budget is %" PRIu64 "\n", used,
                      what, budget);
    }
}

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
    process_report_notes(trial->process, &notes);
    diagnostics_format(problems, &notes, trial->sources, false);
    diagnostics_free(&notes);
    if (starts_at_first_instruction(trial)) {
        buffer_append_text(problems,
                           "note: there is no main, so it started at the first instruction\n");
    }
}

void judge_trial(const Trial *trial, Buffer *problems) {
    const Plan *plan = trial->plan;
    judge_findings(trial, problems); // First, since they often explain the rest.
    if (judge_ending(trial, problems)) {
        judge_status(trial, problems);
        judge_texts(trial, problems);
        judge_places(trial, problems);
        judge_display(trial, problems);
        judge_budget("instructions", plan->instruction_budget,
                     trial->process->machine->processor.instructions, problems);
        judge_budget("cycles", plan->cycle_budget, trial->cycles, problems);
    } else if (trial->sandbox.output.length) {
        judge_text(trial, "by then, the output", plan->output, &trial->sandbox.output, problems);
    }
    if (problems->length) {
        add_explanations(trial, problems);
    }
}
