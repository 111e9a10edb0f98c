// The chart as a picture for slides.

#include "timing/model.h"

#include <inttypes.h>

// In pixels. A character of the instructions' font is about CHARACTER wide.
enum { CELL_WIDTH = 46, CELL_HEIGHT = 30, GAP = 4, BORDER = 12, CHARACTER = 8, TOP = 58 };

static const char STYLE[] =
    "<style>\n"
    "text { font: 13px sans-serif; fill: #1c2430; }\n"
    ".code { font-family: monospace; } .cell, .cycle { text-anchor: middle; }\n"
    ".cycle, .note { font-size: 12px; fill: #55606e; } .flushed { opacity: 0.5; }\n"
    ".path { fill: none; stroke: #c2261f; stroke-width: 2; marker-end: url(#head); }\n"
    "</style>\n"
    "<marker id=\"head\" markerWidth=\"5\" markerHeight=\"4\" refX=\"4\" refY=\"2\" "
    "orient=\"auto\"><path d=\"M0 0L5 2L0 4z\" fill=\"#c2261f\"/></marker>\n"
    "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n";

typedef struct {
    Buffer *out;
    const Chart *chart;
    size_t left; // Of the first column.
} Canvas;

static size_t x_of(const Canvas *canvas, size_t column) {
    return canvas->left + column * CELL_WIDTH;
}

static size_t y_of(size_t row) {
    return TOP + row * CELL_HEIGHT;
}

void begin_svg(Buffer *out, size_t width, size_t height, const char *title, const char *style) {
    buffer_format(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"%zu\" "
                  "viewBox=\"0 0 %zu %zu\">\n<title>%s</title>\n%s",
                  width, height, width, height, title, style);
}

// Labels are the user's, so they are escaped. Bytes past ASCII could be in any encoding.
void draw_svg_text(Buffer *out, const char *style, size_t x, size_t y, const char *text) {
    buffer_format(out, "<text class=\"%s\" x=\"%zu\" y=\"%zu\">", style, x, y);
    for (; *text; text++) {
        if (strchr("<>&", *text)) {
            buffer_format(out, "&#%d;", *text);
        } else {
            buffer_append_byte(out, *text >= ' ' && *text <= '~' ? *text : '?');
        }
    }
    buffer_append_text(out, "</text>\n");
}

static void draw_heading(const Canvas *canvas, Arena *arena) {
    const ChartColumn *columns = canvas->chart->columns.items;
    draw_svg_text(canvas->out, "note", BORDER, TOP - 10,
                  arena_format(arena, "From cycle %" PRIu64, columns[0].cycle));
    for (size_t i = 0; i < canvas->chart->columns.count; i++) {
        size_t middle = x_of(canvas, i) + (CELL_WIDTH - GAP) / 2;
        uint64_t cycle = columns[i].cycle;
        draw_svg_text(canvas->out, "cycle", middle, TOP - 10,
                      arena_format(arena, "%.*" PRIu64, cycle < 100000 ? 1 : 5, cycle % 100000));
        if (columns[i].length > 1) {
            draw_svg_text(canvas->out, "cycle", middle, TOP - 26,
                          arena_format(arena, "x%" PRIu64, columns[i].length));
        }
    }
}

static void draw_cell(const Canvas *canvas, size_t row, size_t column) {
    static const char *const STAGE_COLOURS[] = {"#cfe3f7", "#d3eedb", "#fbe8b8", "#e6dbf5",
                                                "#f9d9c8"};
    static const char *const WORDS[] = {
        [CELL_STALLED] = "stall", [CELL_FROZEN] = "miss", [CELL_FLUSHED] = "flush"};
    ChartCell cell = chart_cell(canvas->chart, row, column);
    if (cell.kind == CELL_EMPTY) {
        return;
    }
    bool is_working = cell.kind == CELL_WORKING;
    size_t x = x_of(canvas, column);
    buffer_format(canvas->out,
                  "<rect x=\"%zu\" y=\"%zu\" width=\"%d\" height=\"%d\" rx=\"%d\" fill=\"%s\"/>\n",
                  x, y_of(row), CELL_WIDTH - GAP, CELL_HEIGHT - GAP, is_working ? 3 : 13,
                  is_working ? STAGE_COLOURS[cell.form->kind] : "#eceef1");
    draw_svg_text(canvas->out, is_working ? "cell" : "cycle", x + (CELL_WIDTH - GAP) / 2,
                  y_of(row) + 18, is_working ? chart_cell_text(cell) : WORDS[cell.kind]);
}

static const char *join_notes(Arena *arena, const ChartRow *row) {
    const char *text = "";
    for (size_t i = 0; i < row->notes.count; i++) {
        text = arena_format(arena, "%s%s%s", text, i ? "; " : "", row->notes.items[i]);
    }
    return text;
}

static const char *row_label(Arena *arena, const ChartRow *row) {
    return row->timed.number ? arena_format(arena, "#%" PRIu64 " %s", row->timed.number, row->text)
                             : arena_format(arena, "(%s)", row->text);
}

static void draw_row(const Canvas *canvas, Arena *arena, size_t index) {
    const ChartRow *row = &canvas->chart->rows.items[index];
    buffer_append_text(canvas->out, row->timed.number ? "<g>\n" : "<g class=\"flushed\">\n");
    draw_svg_text(canvas->out, "code", BORDER, y_of(index) + 18, row_label(arena, row));
    for (size_t column = row->first_column; column < row->end_column; column++) {
        draw_cell(canvas, index, column);
    }
    buffer_append_text(canvas->out, "</g>\n");
    if (row->notes.count) {
        draw_svg_text(canvas->out, "note", x_of(canvas, row->end_column) + GAP, y_of(index) + 18,
                      join_notes(arena, row));
    }
}

// An arrow runs from the latch at the start of the cycle down to the stage that takes the value.
static void draw_forwards(const Canvas *canvas, size_t index) {
    const ChartRow *rows = canvas->chart->rows.items;
    const TimedInstruction *timed = &rows[index].timed;
    for (unsigned i = 0; i < timed->forward_count; i++) {
        size_t column = rows[index].first_column;
        uint64_t tick = tick_of_forward(canvas->chart, timed, timed->forwards[i]);
        while (canvas->chart->columns.items[column].tick < tick) {
            column++;
        }
        for (size_t writer = index; writer-- > 0;) {
            if (rows[writer].timed.number == timed->forwards[i].writer) {
                buffer_format(canvas->out, "<path class=\"path\" d=\"M%zu %zuL%zu %zu\"/>\n",
                              x_of(canvas, column) - 2 * GAP, y_of(writer) + CELL_HEIGHT / 2,
                              x_of(canvas, column) + GAP + 2, y_of(index) + CELL_HEIGHT / 3);
                break;
            }
        }
    }
}

void chart_format_svg(Buffer *out, const Chart *chart) {
    Arena arena = {0};
    Canvas canvas = {out, chart, 24 * CHARACTER};
    size_t width = 0;
    for (size_t i = 0; i < chart->rows.count; i++) {
        const ChartRow *row = &chart->rows.items[i];
        canvas.left = later(canvas.left, 2 * BORDER + CHARACTER * strlen(row_label(&arena, row)));
        width = later(width, row->end_column * CELL_WIDTH +
                                 (CHARACTER - 1) * strlen(join_notes(&arena, row)));
    }
    width += canvas.left + BORDER;
    size_t height = y_of(chart->rows.count) + BORDER;
    begin_svg(out, width, height, "Instructions by cycle", STYLE);
    if (chart->rows.count) {
        draw_heading(&canvas, &arena);
    }
    for (size_t i = 0; i < chart->rows.count; i++) {
        draw_row(&canvas, &arena, i);
    }
    for (size_t i = 0; i < chart->rows.count; i++) {
        draw_forwards(&canvas, i);
    }
    buffer_append_text(out, "</svg>\n");
    arena_free(&arena);
}
