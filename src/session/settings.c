// The one table of settings. To add a setting, give it a field in Settings and a row here.

#include "hilo/settings.h"
#include "session/board_settings.h"

Settings default_settings(void) {
    return (Settings){.build.link.layout = DEFAULT_LAYOUT,
                      .load.limits = DEFAULT_LIMITS,
                      .bitmap = DEFAULT_BITMAP,
                      .timing = DEFAULT_TIMING};
}

// ---- Plain values ----

static bool takes(Buffer *problem, const char *what) {
    buffer_format(problem, "it takes %s", what);
    return false;
}

// Each reader has the parameters of a SettingReader.
#define READER(name)                                                                               \
    static bool name(const Setting *setting __attribute__((unused)), const char *value,            \
                     void *field, Buffer *problem)

READER(read_switch) {
    return text_to_switch(value, field) || takes(problem, "true or false, or on or off");
}

READER(read_count) {
    return text_to_count(value, field) || takes(problem, "a whole number, and not a negative one");
}

READER(read_size) {
    return text_to_size(value, field) || takes(problem, "a size such as 4096, 64K or 16M");
}

READER(read_label) {
    *(const char **)field = value;
    return *value || takes(problem, "the name of a label");
}

READER(read_folder) {
    *(const char **)field = value;
    return *value || takes(problem, "the path of a folder");
}

READER(read_address) {
    uint64_t address = 0;
    if (!text_to_count(value, &address) || address > UINT32_MAX || address % 4 != 0) {
        return takes(problem, "a 32-bit address that is a multiple of 4, such as 0x10000000");
    }
    *(uint32_t *)field = address;
    return true;
}

// ---- Values that set more than one field ----

READER(read_dialect) {
    Settings *settings = field;
    int place = place_among(slice_of(value), "spim|mars|gnu|mipsy|auto");
    if (place < 0) {
        Suggestion suggestion = {.misspelt = slice_of(value)};
        for (DialectName name = 0; name < DIALECT_COUNT; name++) {
            suggestion_offer(&suggestion, dialect_text(name));
        }
        takes(problem, "spim|mars|gnu|mipsy, or auto");
        if (suggestion.best) {
            buffer_format(problem, "; did you mean %s?", suggestion.best);
        }
        return false;
    }
    bool is_chosen = place < DIALECT_COUNT;
    settings->build.assembly.has_dialect = is_chosen;
    settings->build.assembly.dialect = is_chosen ? place : DIALECT_SPIM;
    settings->load.dialect = is_chosen ? dialect_settings(place) : NULL;
    return true;
}

READER(read_delay_slots) {
    bool is_on = false;
    bool is_read = read_switch(setting, value, &is_on, problem);
    *(SlotHandling *)field = is_on ? SLOTS_AS_WRITTEN : SLOTS_AS_THE_FILE_NEEDS;
    return is_read;
}

READER(read_check) {
    Settings *settings = field;
    settings->is_checked = settings->check.overflow = strcmp(value, "overflow") == 0;
    return settings->is_checked || text_to_switch(value, &settings->is_checked) ||
           takes(problem, "true or false, or overflow");
}

// Takes the next word of a list such as "stack,bounds". It is empty at the list's end.
static Slice take_item(const char **list) {
    const char *start = *list + strspn(*list, ", ");
    *list = start + strcspn(start, ", ");
    return (Slice){start, *list - start};
}

static bool refuse_kind(Slice word, Buffer *problem) {
    Suggestion suggestion = {.misspelt = word};
    takes(problem, "kinds of finding:");
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        buffer_format(problem, "%s %s", kind ? "," : "", finding_name(kind));
        suggestion_offer(&suggestion, finding_name(kind));
    }
    if (suggestion.best) {
        buffer_format(problem, "; did you mean %s?", suggestion.best);
    }
    return false;
}

static bool add_kinds(const char *list, FindingKinds *kinds, Buffer *problem) {
    for (Slice word = take_item(&list); word.length; word = take_item(&list)) {
        FindingKind kind = finding_named(word);
        if (kind == FINDING_KIND_COUNT) {
            return refuse_kind(word, problem);
        }
        *kinds |= 1U << kind;
    }
    return true;
}

READER(read_check_only) {
    Settings *settings = field;
    settings->is_checked = true;
    return add_kinds(value, &settings->check.only, problem) &&
           (settings->check.only || refuse_kind(slice_of(value), problem));
}

READER(read_check_skip) {
    Settings *settings = field;
    settings->is_checked = true;
    return add_kinds(value, &settings->check.skipped, problem);
}

// A shell would take $a0 for a variable, so the dollar sign may be left out.
READER(read_check_results) {
    Settings *settings = field;
    settings->is_checked = true;
    settings->check.results = 0;
    Buffer name = {0};
    bool is_good = *value != '\0';
    for (Slice word = take_item(&value); is_good && word.length; word = take_item(&value)) {
        name.length = 0;
        buffer_append_text(&name, word.start[0] == '$' ? "" : "$");
        buffer_append(&name, word.start, word.length);
        Register number = register_parse((Slice){name.bytes, name.length});
        is_good = number < REGISTER_HI && number != REGISTER_SP && number != REGISTER_RA;
        settings->check.results |= (uint64_t)is_good << number % 64;
    }
    buffer_free(&name);
    return is_good || takes(problem, "registers other than $sp and $ra, such as a0,s7");
}

READER(read_check_pops) {
    Settings *settings = field;
    int place = place_among(slice_of(value), "caller|callee");
    settings->is_checked = true;
    settings->check.callee_pops = place == 1;
    return place >= 0 || takes(problem, "caller or callee");
}

// Each use adds a variable, or replaces the one of that name.
READER(read_variable) {
    static const char LIBRARY_PATH[] = "LD_LIBRARY_PATH=";
    Settings *settings = field;
    Environment *environment = &settings->load.environment;
    size_t length = strcspn(value, "=");
    size_t index = 0;
    if (length == 0 || !value[length]) {
        return takes(problem, "NAME=VALUE");
    }
    while (index < environment->count &&
           strncmp(environment->items[index], value, length + 1) != 0) {
        index++;
    }
    if (index == MOST_VARIABLES) {
        buffer_format(problem, "there may be at most %d variables", MOST_VARIABLES);
        return false;
    }
    environment->items[index] = value;
    environment->count += index == environment->count;
    if (slice_starts_with(slice_of(value), LIBRARY_PATH)) {
        settings->build.library_path = value + strlen(LIBRARY_PATH);
    }
    return true;
}

READER(read_bitmap) {
    Settings *settings = field;
    const char *reason = bitmap_parse(value, &settings->bitmap);
    buffer_append_text(problem, reason ? reason : "");
    settings->has_bitmap = true;
    settings->load.no_devices =
        settings->bitmap.base == DEVICE_BASE; // The display takes their page.
    return !reason;
}

READER(read_timing) {
    return timing_set(field, setting->name, value, problem);
}

// ---- The table ----

#define FIELD(member) .offset = offsetof(Settings, member)
#define WHOLE .offset = 0

// clang-format off
static const Setting SETTINGS[] = {
    {"dialect", "dialect", STEP_ASSEMBLE, "spim|mars|gnu|mipsy",
     "Follow that tool, whatever the files look like", read_dialect, WHOLE},
    {"delay-slots", "delay_slots", STEP_ASSEMBLE, NULL,
     "Always run the instruction after a branch or jump", read_delay_slots, FIELD(build.assembly.slots)},
    {"big-endian", "big_endian", STEP_ASSEMBLE, NULL,
     "Put the most significant byte first", read_switch, FIELD(build.assembly.big_endian)},
    {"bare", "bare", STEP_ASSEMBLE, NULL,
     "Allow no pseudoinstructions", read_switch, FIELD(build.assembly.bare)},
    {"board", "board", STEP_ASSEMBLE, "NAME|FILE",
     "Use a bare processor: textbook, compact, mips32 or a YAML file", read_board_name, FIELD(board)},

    {"text-base", "text_base", STEP_LINK, "ADDRESS",
     "Where text starts (0x00400000)", read_address, FIELD(build.link.layout.text)},
    {"data-base", "data_base", STEP_LINK, "ADDRESS",
     "Where .data starts (0x10010000)", read_address, FIELD(build.link.layout.data)},
    {"entry", "entry", STEP_LINK, "SYMBOL",
     "Start there, with no startup routine", read_label, FIELD(build.link.entry)},

    {"writable-text", "writable_text", STEP_RUN, NULL,
     "Let the program change its own instructions", read_switch, FIELD(load.writable_text)},
    {"env", "env", STEP_RUN, "NAME=VALUE",
     "Add to a Linux program's environment", read_variable, WHOLE},
    {"sysroot", "sysroot", STEP_RUN, "DIR",
     "Where a Linux program's libraries are", read_folder, FIELD(build.sysroot)},
    {"interrupt-at", "interrupt_at", STEP_RUN, "ADDRESS[:N]",
     "Raise a hardware interrupt on reaching it, the Nth time", read_interrupts, FIELD(load.interrupts)},
    {"max-steps", "limits.steps", STEP_RUN, "N",
     "Stop after N instructions", read_count, FIELD(load.limits.steps)},
    {"max-memory", "limits.memory", STEP_RUN, "SIZE",
     "Stop if it needs more memory (1G)", read_size, FIELD(load.limits.memory)},
    {"max-output", "limits.output", STEP_RUN, "SIZE",
     "Stop if it writes more", read_size, FIELD(load.limits.output)},
    {"check", "check", STEP_RUN, "overflow",
     "Find mistakes as it runs; also products that overflow", read_check, WHOLE, .value_is_optional = true},
    {"check-only", "check.only", STEP_RUN, "KIND,...",
     "Check for these kinds of mistake alone", read_check_only, WHOLE},
    {"check-skip", "check.skip", STEP_RUN, "KIND,...",
     "Check for all kinds of mistake but these", read_check_skip, WHOLE},
    {"check-results", "check.results", STEP_RUN, "REGISTER,...",
     "Check, with these registers carrying results too", read_check_results, WHOLE},
    {"check-pops", "check.pops", STEP_RUN, "caller|callee",
     "Check, with arguments popped by that one (caller)", read_check_pops, WHOLE},
    {"bitmap", "bitmap", STEP_RUN, "WxH[:UNIT][@BASE]",
     "The display's settings (512x256:1@0x10010000)", read_bitmap, WHOLE},
};
// clang-format on

// The timing model's rows follow these. They stay beside the model, where a sweep needs them too.
size_t setting_count(void) {
    return COUNT_OF(SETTINGS) + TIMING_SETTING_COUNT;
}

Setting setting_at(size_t index) {
    if (index < COUNT_OF(SETTINGS)) {
        return SETTINGS[index];
    }
    const TimingSetting *row = timing_setting(index - COUNT_OF(SETTINGS));
    return (Setting){row->name, row->name,   STEP_TIME,    row->placeholder,
                     row->help, read_timing, FIELD(timing)};
}

bool find_setting(const char *name, Setting *setting) {
    for (size_t i = 0; i < setting_count(); i++) {
        *setting = setting_at(i);
        if (strcmp(setting->name, name) == 0) {
            return true;
        }
    }
    return false;
}

bool settings_set(Settings *settings, const Setting *setting, const char *value, Buffer *problem) {
    Settings changed = *settings;
    if (!setting->read(setting, value, (char *)&changed + setting->offset, problem)) {
        return false;
    }
    *settings = changed;
    return true;
}

bool settings_agree(const Settings *settings, Buffer *problem) {
    return timing_check(&settings->timing, problem);
}
