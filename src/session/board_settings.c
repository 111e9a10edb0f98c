// The settings that concern a board, and the interrupts that a testbench would raise.

#include "session/board_settings.h"

bool settings_open_board(Settings *settings, const char *folder, Sources *sources,
                         Diagnostics *diagnostics) {
    if (!settings->board || settings->build.assembly.board) {
        return true;
    }
    const Board *board = board_open(settings->board, folder, sources, diagnostics);
    if (board) {
        build_for_board(&settings->build, board);
    }
    return board != NULL;
}

bool read_board_name(const Setting *setting, const char *value, void *field, Buffer *problem) {
    (void)setting;
    if (place_among(slice_of(value), BUILT_IN_BOARDS) >= 0 || strpbrk(value, "./\\")) {
        *(const char **)field = value;
        return true;
    }
    buffer_append_text(problem,
                       "it takes " BUILT_IN_BOARDS ", or a file such as lab.yaml or ./lab");
    return false;
}

// ---- --interrupt-at ----

static bool read_number_in(Slice text, uint64_t *number) {
    char digits[32] = "0x";
    // As a log shows an address: eight digits, with no 0x.
    bool is_bare = text.length == 8 && text.start[0] == '0' && text.start[1] != 'x';
    if (text.length > sizeof digits - 3) {
        return false;
    }
    memcpy(digits + 2, text.start, text.length);
    return text_to_count(is_bare ? digits : digits + 2, number);
}

static bool read_request(Slice text, InterruptRequest *request) {
    static const char LABEL_CHARACTERS[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$";
    Slice place = {text.start, strspn(text.start, LABEL_CHARACTERS)};
    uint64_t address = 0;
    *request = (InterruptRequest){.visits = 1};
    if (place.length < text.length) {
        Slice count = {place.start + place.length + 1, text.length - place.length - 1};
        if (count.start[-1] != ':' || !read_number_in(count, &request->visits)) {
            return false;
        }
    }
    if (place.length && (*place.start < '0' || *place.start > '9')) {
        request->label = place;
        request->address = 1; // No instruction is there, should the label be missing.
        return request->visits > 0;
    }
    bool is_good = read_number_in(place, &address) && address <= UINT32_MAX && address % 4 == 0;
    request->address = address;
    return is_good && request->visits > 0;
}

bool read_interrupts(const Setting *setting, const char *value, void *field, Buffer *problem) {
    (void)setting;
    InterruptRequests *requests = field;
    do {
        value += strspn(value, ", ");
        Slice text = {value, strcspn(value, ", ")};
        if (requests->count == MOST_INTERRUPT_REQUESTS) {
            buffer_format(problem, "the limit is %d interrupts", MOST_INTERRUPT_REQUESTS);
            return false;
        }
        if (!read_request(text, &requests->items[requests->count++])) {
            buffer_append_text(problem, "it takes a label or an instruction's address, and perhaps "
                                        "a count from 1, as in 0x3018 or loop:3");
            return false;
        }
        value += text.length;
    } while (*value);
    return true;
}

bool check_interrupt_labels(const Settings *settings, const Object *image,
                            Diagnostics *diagnostics) {
    for (size_t i = 0; i < settings->load.interrupts.count; i++) {
        Slice label = settings->load.interrupts.items[i].label;
        if (label.length && !object_find_symbol(image, label)) {
            report_error(diagnostics, (Position){0},
                         "an interrupt is to come at %.*s, but the program has no such label",
                         (int)label.length, label.start);
            return false;
        }
    }
    return true;
}
