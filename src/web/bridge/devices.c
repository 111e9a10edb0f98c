// The Digital Lab Sim, and the notes that the program plays.

#include "web/bridge/workbench.h"

// The debugger answers for the host when it runs a stretch again, so each note comes here once.
void keep_note(Workbench *workbench, const MidiNote *note, double time) {
    if (!workbench->progress.is_seeking) {
        workbench->notes[workbench->notes_played++ % MOST_NOTES] = (PlayedNote){*note, time};
    }
}

static void describe_notes(const Workbench *workbench, uint64_t heard, Buffer *json) {
    uint64_t played = workbench->notes_played;
    for (uint64_t i = played - least(played - least(heard, played), MOST_NOTES); i < played; i++) {
        const PlayedNote *each = &workbench->notes[i % MOST_NOTES];
        json_open(json, NULL, '{');
        json_number(json, "time", (int64_t)each->time);
        json_number(json, "pitch", each->note.pitch);
        json_number(json, "milliseconds", each->note.milliseconds);
        json_number(json, "instrument", each->note.instrument);
        json_number(json, "volume", each->note.volume);
        json_close(json, '}');
    }
}

EXPORT("devices") const char *page_devices(Workbench *workbench, double notes_heard) {
    const Lab *lab = &workbench->session.process.state.devices.lab;
    Buffer *json = begin_answer(workbench, '{');
    json_flag(json, "hasLab", lab->has_digits || lab->is_scanned);
    json_open(json, "digits", '[');
    json_number(json, NULL, lab->digits[0]);
    json_number(json, NULL, lab->digits[1]);
    json_close(json, ']');
    if (lab->is_down) {
        json_number(json, "key", lab->key);
    }
    json_number(json, "notesPlayed", (int64_t)workbench->notes_played);
    json_open(json, "notes", '[');
    describe_notes(workbench, (uint64_t)notes_heard, json);
    json_close(json, ']');
    return end_answer(workbench);
}
