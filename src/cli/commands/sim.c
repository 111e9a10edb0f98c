// hilo sim: run a program on the cycle-level model, and show where the cycles went.

#include "cli/running.h"
#include "cli/sim/report.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

static int sim_main(int argc, char **argv);

const Command SIM_COMMAND = {
    "sim", "FILE... [-- ARGUMENT...]", "Count cycles on a processor with caches and a predictor",
    "hilo sim sort.s --dcache 1K:16:2 --memory-latency 20 --predictor 2bit:64 --diagram\n"
    "  hilo sim loop.s --model tomasulo --tables 5\n"
    "  hilo sim sort.s --dcache 1K:16:2 --sweep dcache.ways=1,2,4 --plot ways.svg",
    sim_main};

enum {
    USUAL_DIAGRAM_ROWS = 40,
    MAX_DIAGRAM_ROWS = 10000,
    PROFILE_LINES_SHOWN = 30,
    MAX_TABLE_CYCLES = 200
};

typedef struct {
    Run run;
    Sweep sweep; // Without --sweep, it has the one configuration.
    bool wants_diagram, wants_profile;
    const char *range, *diagram_path, *profile_path, *csv_path, *plot_path;
    uint64_t first, last; // The diagram's instructions.
    const char *cycles;   // Those of --tables,
    uint64_t first_cycle, last_cycle;
    Timing *tabled; // and a model whose history is kept for them.

    Buffer shown; // For standard error.
    json_t *report;
    bool save_failed;
} Simulation;

// ---- The command line ----

// Leaves `bound` alone if the text has no number.
static const char *read_bound(const char *text, uint64_t *bound) {
    char *rest = (char *)text;
    if (isdigit((unsigned char)*text)) {
        *bound = strtoull(text, &rest, 10);
    }
    return rest;
}

static void read_range(Simulation *simulation) {
    const char *range = simulation->range ? simulation->range : ":";
    simulation->first = 1;
    const char *rest = read_bound(range, &simulation->first);
    simulation->first += simulation->first == 0; // For those who count from 0.
    simulation->last = simulation->first + USUAL_DIAGRAM_ROWS - 1;
    if (*rest != ':' || *read_bound(rest + 1, &simulation->last) ||
        simulation->last < simulation->first || simulation->last > INT64_MAX) {
        usage_error(&SIM_COMMAND,
                    "--diagram takes the numbers of its first and last instructions, as in "
                    "--diagram=100:120, not '%s'",
                    range);
    }
    if (simulation->last - simulation->first >= MAX_DIAGRAM_ROWS) {
        usage_error(&SIM_COMMAND, "--diagram=%s is too long: the limit is %d instructions", range,
                    MAX_DIAGRAM_ROWS);
    }
}

static void read_cycles(Simulation *simulation) {
    const char *cycles = simulation->cycles;
    const char *rest = "";
    if (strcmp(cycles, "end") == 0) {
        simulation->first_cycle = INT64_MAX;
    } else {
        rest = read_bound(cycles, &simulation->first_cycle);
    }
    simulation->last_cycle = simulation->first_cycle;
    if (*rest == ':' && rest[1]) {
        rest = read_bound(rest + 1, &simulation->last_cycle);
    }
    if (*rest || simulation->first_cycle == 0 || simulation->last_cycle < simulation->first_cycle ||
        simulation->last_cycle > INT64_MAX) {
        usage_error(
            &SIM_COMMAND,
            "--tables takes a cycle counted from 1, a range such as 1:8, or the word end, not '%s'",
            cycles);
    }
    if (simulation->last_cycle - simulation->first_cycle >= MAX_TABLE_CYCLES) {
        usage_error(&SIM_COMMAND, "--tables %s is too long: the limit is %d cycles", cycles,
                    MAX_TABLE_CYCLES);
    }
    if (!is_dynamically_scheduled(&simulation->sweep.points.items[0].config)) {
        usage_error(&SIM_COMMAND, "--tables needs --model scoreboard, tomasulo or speculative; "
                                  "for the others, use --diagram");
    }
}

static void read_command_line(Simulation *simulation, int argc, char **argv) {
    CommandLine line = {.command = &SIM_COMMAND};
    Settings *settings = &simulation->run.program.settings;
    Names lists = {0};
    add_option(&line, "diagram", "FROM:TO", "Chart those instructions by cycle (1:40)",
               .given = &simulation->wants_diagram, .text = &simulation->range,
               .value_is_optional = true);
    add_option(&line, "diagram-file", "FILE", "Save the chart as SVG",
               .text = &simulation->diagram_path, .output = OUTPUT_RESULTS);
    add_option(&line, "tables", "CYCLE|FROM:TO|end",
               "Show the stations, registers and reorder buffer then", .text = &simulation->cycles);
    add_option(&line, "profile", "FILE", "Show the costs of each procedure and line",
               .given = &simulation->wants_profile, .text = &simulation->profile_path,
               .output = OUTPUT_RESULTS, .value_is_optional = true);
    add_option(&line, "sweep", "SETTING=A,B...",
               "Compare values, or a field's as in dcache.ways=1,2; may be repeated",
               .list = &lists);
    add_option(&line, "csv", "FILE", "Save the sweep's table as CSV", .text = &simulation->csv_path,
               .output = OUTPUT_RESULTS);
    add_option(&line, "plot", "FILE", "Draw the sweep as SVG", .text = &simulation->plot_path,
               .output = OUTPUT_RESULTS);
    add_program_options(&line, &simulation->run.program, STEP_TIME);
    add_run_options(&line, &simulation->run);
    command_line_parse(&line, argc, argv);
    settings->is_timed = false; // The sweep has the models, even if there is only one.
    read_range(simulation);
    Buffer problem = {0};
    if (!sweep_make(&simulation->sweep, &settings->timing, &lists, &problem)) {
        usage_error(&SIM_COMMAND, "%s", buffer_text(&problem));
    }
    if (simulation->cycles) {
        read_cycles(simulation);
    }
    if (simulation->plot_path && !lists.count) {
        usage_error(&SIM_COMMAND,
                    "--plot draws a sweep; add one, such as --sweep forwarding=on,off");
    }
    finish_program_options(&line, &simulation->run.program);
    buffer_free(&problem);
    array_free(&lists);
    command_line_free(&line);
}

// ---- The results ----

static void save(Simulation *simulation, const char *path, Buffer *contents) {
    simulation->save_failed |= !save_file(path, contents, OUTPUT_RESULTS);
    buffer_free(contents);
}

static void present_diagram(Simulation *simulation, const Timing *timing) {
    const Run *run = &simulation->run;
    Buffer *shown = &simulation->shown;
    Chart chart = chart_make(timing, run->session.machine, run->program.image, simulation->first,
                             simulation->last);
    uint64_t count = run->session.machine->processor.instructions;
    if (simulation->wants_diagram && chart.rows.count) {
        chart_format_text(shown, &chart);
    }
    if (chart.rows.count == 0) {
        buffer_format(shown,
                      "The chart is empty: it starts at instruction %" PRIu64 ", but only %" PRIu64
                      " ran.\n",
                      simulation->first, count);
    } else if (!simulation->range && count > simulation->last) {
        buffer_format(shown,
                      "The chart has the first %d of %" PRIu64
                      " instructions; --diagram=FROM:TO chooses others.\n",
                      USUAL_DIAGRAM_ROWS, count);
    }
    buffer_append_text(shown, shown->length ? "\n" : "");
    if (simulation->diagram_path) {
        Buffer picture = {0};
        chart_format_svg(&picture, &chart);
        save(simulation, simulation->diagram_path, &picture);
    }
    if (run->report_path) {
        json_object_set_new(simulation->report, "diagram", describe_chart(&chart));
    }
    chart_free(&chart);
}

static void present_tables(Simulation *simulation) {
    json_t *list = json_array();
    uint64_t final = UINT64_MAX;
    for (uint64_t cycle = simulation->first_cycle;
         cycle <= simulation->last_cycle && cycle <= final; cycle++) {
        CycleTables tables =
            cycle_tables_make(simulation->tabled, simulation->run.program.image, cycle);
        final = tables.final;
        if (cycle > final && cycle != INT64_MAX && final) {
            buffer_format(&simulation->shown,
                          "There is no cycle %" PRIu64 ", so this is the last.\n", cycle);
        }
        cycle_tables_format(&simulation->shown, &tables);
        buffer_append_byte(&simulation->shown, '\n');
        json_array_append_new(list, describe_cycle_tables(&tables));
        cycle_tables_free(&tables);
    }
    json_object_set_new(simulation->report, "tables", list);
}

static void present_profile(Simulation *simulation, const Timing *timing) {
    Program *program = &simulation->run.program;
    Profile profile = profile_make(timing, program->image);
    if (simulation->profile_path) {
        Buffer text = {0};
        profile_format(&text, &profile, timing, &program->sources, SIZE_MAX);
        save(simulation, simulation->profile_path, &text);
    } else {
        profile_format(&simulation->shown, &profile, timing, &program->sources,
                       PROFILE_LINES_SHOWN);
        buffer_append_byte(&simulation->shown, '\n');
    }
    if (simulation->run.report_path) {
        json_object_set_new(simulation->report, "profile", describe_profile(&profile));
    }
    profile_free(&profile);
}

static void present_figures(Simulation *simulation, const Timing *timing) {
    if (simulation->sweep.settings.count) {
        sweep_format(&simulation->shown, &simulation->sweep, false);
        json_object_set_new(simulation->report, "sweep", describe_sweep(&simulation->sweep));
    } else {
        timing_format_summary(&simulation->shown, timing);
    }
    if (simulation->csv_path) {
        Buffer table = {0};
        sweep_format(&table, &simulation->sweep, true);
        save(simulation, simulation->csv_path, &table);
    }
    if (simulation->plot_path) {
        Buffer picture = {0};
        sweep_format_svg(&picture, &simulation->sweep);
        save(simulation, simulation->plot_path, &picture);
    }
}

// The first configuration drives the clock, and is the one that is charted and profiled.
static void simulate(Simulation *simulation) {
    Timing *timing = simulation->sweep.points.items[0].timing;
    bool is_charted = simulation->wants_diagram || simulation->diagram_path;
    if (is_charted) {
        uint32_t rows = simulation->last - simulation->first + 1;
        timing_keep_history(timing, rows, simulation->last);
    }
    if (simulation->wants_profile) {
        timing_keep_profile(timing);
    }
    for (size_t i = 0; i < simulation->sweep.points.count; i++) {
        timing_attach(simulation->sweep.points.items[i].timing, simulation->run.session.machine);
    }
    simulation->run.session.clock = timing;
    if (simulation->cycles) {
        simulation->tabled = timing_new(timing_config(timing));
        timing_keep_cycles(simulation->tabled, simulation->first_cycle, simulation->last_cycle);
        timing_attach(simulation->tabled, simulation->run.session.machine);
    }
    run_to_stop(&simulation->run);

    simulation->report = describe_timing(timing);
    if (is_charted) {
        present_diagram(simulation, timing);
    }
    if (simulation->tabled) {
        present_tables(simulation);
    }
    if (simulation->wants_profile) {
        present_profile(simulation, timing);
    }
    present_figures(simulation, timing);
}

static int sim_main(int argc, char **argv) {
    Simulation simulation = {0};
    Run *run = &simulation.run;
    run_init(run);
    read_command_line(&simulation, argc, argv);
    defer_termination();
    if (run_build(run) && run_load(run)) {
        simulate(&simulation);
    }
    int status = run_finish(run, simulation.report);
    // The figures must not begin in the middle of the program's last line.
    bool ends_line = run->host.line_is_open && !run->ending.list.count;
    fprintf(stderr, "%s%s", ends_line ? "\n" : "", buffer_text(&simulation.shown));
    buffer_free(&simulation.shown);
    run_free(run);
    timing_free(simulation.tabled);
    sweep_free(&simulation.sweep);
    complete_termination();
    return simulation.save_failed ? STATUS_FAILED : status;
}
