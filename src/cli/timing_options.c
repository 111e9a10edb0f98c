// Offers each of the model's settings as an option.

#include "cli/timing_options.h"

void add_timing_options(CommandLine *line, TimingOptions *options) {
    for (unsigned i = 0; i < TIMING_SETTING_COUNT; i++) {
        const TimingSetting *setting = timing_setting(i);
        add_option(line, setting->name, setting->placeholder, setting->help,
                   .given = &options->given[i],
                   .list = setting->placeholder ? &options->values[i] : NULL);
    }
}

void read_timing_options(const CommandLine *line, TimingOptions *options) {
    options->config = DEFAULT_TIMING;
    for (unsigned i = 0; i < TIMING_SETTING_COUNT; i++) {
        const char *name = timing_setting(i)->name;
        Names *values = &options->values[i];
        options->any_given |= options->given[i];
        if (options->given[i] && values->count == 0) {
            array_push(values, "on");
        }
        for (size_t j = 0; j < values->count; j++) {
            Buffer problem = {0};
            if (!timing_set(&options->config, name, values->items[j], &problem)) {
                usage_error(line->command, "--%s %s: %s", name, values->items[j],
                            buffer_text(&problem));
            }
        }
        array_free(values);
    }
}

void finish_timing_options(const CommandLine *line, TimingOptions *options) {
    read_timing_options(line, options);
    Buffer problem = {0};
    if (!timing_check(&options->config, &problem)) {
        usage_error(line->command, "%s", buffer_text(&problem));
    }
}
