// What the table of settings and the session need for boards.

#ifndef HILO_SESSION_BOARD_SETTINGS_H
#define HILO_SESSION_BOARD_SETTINGS_H

#include "hilo/settings.h"

SettingReader read_board_name;
SettingReader read_interrupts; // Each use adds to those before.

// False after reporting a label that the image lacks.
bool check_interrupt_labels(const Settings *settings, const Object *image,
                            Diagnostics *diagnostics);

#endif
