// The bitmap display on a terminal. Each character is the upper half of a block, so its two colours
// make two square dots. The picture takes the last rows, and the program's text scrolls in those
// above, from where it still passes into the terminal's history.
//
// A picture is drawn when the program waits, because a game has then finished its frame.

#include "cli/terminal_display.h"
#include "cli/cli.h"

#include <stdlib.h>

#define UPPER_HALF "\xe2\x96\x80"
#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define HIDE_CURSOR "\033[?25l"
#define SHOW_CURSOR "\033[?25h"
#define PLAIN "\033[m"

enum { FRAME = NANOSECONDS / 30, PATIENCE = NANOSECONDS / 8 };
enum { FEWEST_TEXT_ROWS = 4, USUAL_ROWS = 24, USUAL_COLUMNS = 80 };
enum { NO_COLOUR = 1 << 24 }; // The terminal's own background.

typedef struct {
    uint32_t upper, lower;
} Cell;

struct TerminalDisplay {
    Bitmap bitmap;
    bool has_few_colours;
    uint16_t rows, columns; // Of the terminal.
    uint32_t width, height; // Of the picture, in dots.
    Cell *shown;            // What each character of it has on the screen,
    bool is_intact;         // unless the program has drawn over it.
    int64_t next_frame;     // The earliest time for it.
    Buffer text;
};

TerminalDisplay *display_open(const Bitmap *bitmap) {
    const char *kind = environment_value("TERM");
    const char *program = environment_value("TERM_PROGRAM");
    if (!terminal_takes_escapes(HANDLE_OUTPUT) || (kind && strcmp(kind, "dumb") == 0)) {
        return NULL;
    }
    TerminalDisplay *display = allocate(sizeof *display);
    display->bitmap = *bitmap;
    display->has_few_colours = program && strcmp(program, "Apple_Terminal") == 0;
    return display;
}

// ---- Scaling ----

static uint32_t picture_rows(const TerminalDisplay *display) {
    return (display->height + 1) / 2;
}

// As large as fits, with a whole number of dots for each unit if there is room for one.
static void fit_picture(TerminalDisplay *display) {
    const Bitmap *bitmap = &display->bitmap;
    uint32_t unit = least(bitmap->unit_width, bitmap->unit_height);
    uint32_t free_rows = display->rows - least(FEWEST_TEXT_ROWS, display->rows - 1);
    double across = (double)display->columns * unit / bitmap->width;
    double down = 2.0 * free_rows * unit / bitmap->height;
    double dots = across < down ? across : down;
    if (dots >= 1) {
        dots = (uint32_t)dots;
    }
    display->width = (uint32_t)(dots * bitmap->width / unit + 0.5);
    display->height = (uint32_t)(dots * bitmap->height / unit + 0.5);
    display->width += display->width == 0;
    display->height += display->height == 0;
    free(display->shown);
    display->shown = allocate(sizeof(Cell) * display->width * picture_rows(display));
}

// The mean of the units under a dot, so that a thin line fades but does not vanish.
static uint32_t colour_of_dot(const TerminalDisplay *display, const Machine *machine, uint32_t x,
                              uint32_t y) {
    if (y >= display->height) {
        return NO_COLOUR;
    }
    const Bitmap *bitmap = &display->bitmap;
    uint32_t columns = bitmap->width / bitmap->unit_width;
    uint32_t rows = bitmap->height / bitmap->unit_height;
    uint32_t red = 0;
    uint32_t green = 0;
    uint32_t blue = 0;
    uint32_t count = 0;
    uint32_t row = y * rows / display->height;
    do {
        uint32_t column = x * columns / display->width;
        do {
            uint32_t word = machine_peek_data(machine, bitmap->base + 4 * (row * columns + column));
            red += word >> 16 & 0xff;
            green += word >> 8 & 0xff;
            blue += word & 0xff;
            count++;
        } while (++column < (x + 1) * columns / display->width);
    } while (++row < (y + 1) * rows / display->height);
    return red / count << 16 | green / count << 8 | blue / count;
}

// ---- Writing ----

// The nearest of the six levels in a terminal's cube of colours: 0, 95, 135, 175, 215 and 255.
static unsigned cube_level(unsigned level) {
    return level < 115 ? level >= 48 : (level - 35) / 40;
}

// `layer` is 3 for the character and 4 for its background.
static void write_colour(TerminalDisplay *display, int layer, uint32_t colour) {
    unsigned red = colour >> 16;
    unsigned green = colour >> 8 & 0xff;
    unsigned blue = colour & 0xff;
    if (colour == NO_COLOUR) {
        buffer_format(&display->text, "\033[%d9m", layer);
    } else if (display->has_few_colours) {
        buffer_format(&display->text, "\033[%d8;5;%um", layer,
                      16 + 36 * cube_level(red) + 6 * cube_level(green) + cube_level(blue));
    } else {
        buffer_format(&display->text, "\033[%d8;2;%u;%u;%um", layer, red, green, blue);
    }
}

// Writes the characters of a row that have changed, starting at the left of the screen.
static void write_row(TerminalDisplay *display, const Machine *machine, uint32_t row) {
    Cell pen = {UINT32_MAX, UINT32_MAX};
    uint32_t cursor = 0;
    for (uint32_t x = 0; x < display->width; x++) {
        Cell cell = {colour_of_dot(display, machine, x, 2 * row),
                     colour_of_dot(display, machine, x, 2 * row + 1)};
        Cell *shown = &display->shown[row * display->width + x];
        if (display->is_intact && cell.upper == shown->upper && cell.lower == shown->lower) {
            continue;
        }
        if (x != cursor) {
            buffer_format(&display->text, "\033[%uG", x + 1);
        }
        if (cell.upper != pen.upper) {
            write_colour(display, 3, cell.upper);
        }
        if (cell.lower != pen.lower) {
            write_colour(display, 4, cell.lower);
        }
        buffer_append_text(&display->text, UPPER_HALF);
        pen = *shown = cell;
        cursor = x + 1;
    }
}

// A failure shows at the program's next output, which is reported.
static void send_text(TerminalDisplay *display) {
    write_standard_output((Slice){display->text.bytes, display->text.length});
    display->text.length = 0;
}

// Does so again after the window has changed its size, and after Ctrl-Z.
static void take_last_rows(TerminalDisplay *display) {
    uint16_t rows = 0;
    uint16_t columns = 0;
    if (!measure_terminal(HANDLE_OUTPUT, &rows, &columns) || !rows || !columns) {
        rows = USUAL_ROWS;
        columns = USUAL_COLUMNS;
    }
    if (rows != display->rows || columns != display->columns) {
        join_screen();
        display->rows = rows;
        display->columns = columns;
        fit_picture(display);
    }
    if (divide_screen()) {
        uint32_t count = picture_rows(display);
        for (uint32_t i = 0; i < count; i++) {
            buffer_append_text(&display->text, "\033D"); // Down a row, which may scroll.
        }
        buffer_format(&display->text, "\033[%uA" SAVE_CURSOR "\033[1;%ur" RESTORE_CURSOR, count,
                      rows - count);
        send_text(display);
        display->is_intact = false;
    }
}

static void draw(TerminalDisplay *display, const Machine *machine) {
    int64_t start = steady_time();
    take_last_rows(display);
    Buffer *text = &display->text;
    uint32_t count = picture_rows(display);
    buffer_append_text(text, SAVE_CURSOR HIDE_CURSOR);
    size_t empty = text->length;
    for (uint32_t row = 0; row < count; row++) {
        size_t before = text->length;
        buffer_format(text, "\033[%uH", display->rows - count + row + 1);
        size_t moved = text->length;
        write_row(display, machine, row);
        if (text->length == moved) {
            text->length = before;
        }
    }
    if (text->length > empty) {
        buffer_append_text(text, PLAIN RESTORE_CURSOR SHOW_CURSOR);
        send_text(display);
    }
    text->length = 0;
    display->is_intact = true;
    // A large picture or a slow terminal gets fewer frames, and at most half of the time.
    int64_t cost = steady_time() - start;
    display->next_frame = start + (2 * cost > FRAME ? 2 * cost : FRAME);
}

// ---- When to draw ----

int64_t display_before_request(TerminalDisplay *display, const Machine *machine,
                               const HostRequest *request) {
    if (!display) {
        return 0;
    }
    int64_t now = steady_time();
    int64_t early = display->next_frame - now;
    bool is_input = !request->path && request->handle == HANDLE_INPUT;
    if ((request->service == HOST_READ && is_input) ||
        (request->service == HOST_SLEEP && request->number > early) ||
        (request->service == HOST_POLL && early < 0)) {
        draw(display, machine);
        return steady_time() - now;
    }
    if (request->service == HOST_WRITE && request->handle <= HANDLE_ERRORS &&
        memchr(request->from, '\033', request->size)) {
        display->is_intact = false;
    }
    return 0;
}

void display_keep_up(TerminalDisplay *display, const Machine *machine) {
    if (display && steady_time() > display->next_frame + PATIENCE) {
        draw(display, machine);
    }
}

void display_close(TerminalDisplay *display, const Machine *machine, bool line_is_open) {
    if (!display) {
        return;
    }
    take_last_rows(display);
    join_screen();
    display->is_intact = false;
    buffer_append_text(&display->text, line_is_open ? "\r\n" : "\r");
    for (uint32_t row = 0; row < picture_rows(display); row++) {
        write_row(display, machine, row);
        buffer_append_text(&display->text, PLAIN "\r\n");
    }
    send_text(display);
    buffer_free(&display->text);
    free(display->shown);
    free(display);
}
