// All that a user can choose about how a program is built and run. Each choice is one row of the
// table in session/settings.c. The command line makes an option of each row, a suite makes a key,
// and the workbench makes a field of its links, so the three cannot disagree.

#ifndef HILO_SETTINGS_H
#define HILO_SETTINGS_H

#include "hilo/check.h"
#include "hilo/program.h"
#include "hilo/timing.h"

// Start from default_settings. It borrows the text that it is given.
typedef struct {
    const char *board; // Its name or its file; or NULL. See settings_open_board.
    BuildOptions build;
    LoadOptions load;
    Bitmap bitmap;
    bool has_bitmap; // It was set, and is not just the default.
    bool is_checked;
    CheckOptions check;
    bool is_timed; // No row sets this: each front end has its own reasons to count cycles.
    TimingConfig timing;
} Settings;

Settings default_settings(void);

// Reads the board that the settings name, if any, from `folder`, and changes them to suit it.
// session_build does this itself. The board belongs to `sources`. False after reporting an error.
bool settings_open_board(Settings *settings, const char *folder, Sources *sources,
                         Diagnostics *diagnostics);

// The first step that a setting affects. A command offers the settings of the steps that it takes.
typedef enum { STEP_ASSEMBLE, STEP_LINK, STEP_RUN, STEP_TIME } SettingStep;

typedef struct Setting Setting;

// Stores the value in `field`, or returns false after appending to `problem` what the setting
// takes.
typedef bool SettingReader(const Setting *setting, const char *value, void *field, Buffer *problem);

struct Setting {
    const char *name; // Of the option and of the link's field.
    const char
        *key; // In a suite. "limits.steps" is inside `limits`, and STEP_TIME's are inside `timing`.
    SettingStep step;
    const char *form; // Of its value, for help. NULL for a switch, whose value is "on" or "off".
    const char *help;
    SettingReader *read;
    uint32_t offset;        // Of its field in Settings.
    bool value_is_optional; // The option alone means "on".
};

size_t setting_count(void);
Setting setting_at(size_t index);
bool find_setting(const char *name, Setting *setting);

// Both return false after appending the reason to `problem`, and change nothing then.
bool settings_set(Settings *settings, const Setting *setting, const char *value, Buffer *problem);
bool settings_agree(const Settings *settings, Buffer *problem); // Ask once all of them are set.

#endif
