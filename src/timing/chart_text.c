// The chart as text, in pages that fit a terminal.

#include "timing/model.h"

#include <inttypes.h>
#include <stdio.h>

// A page runs wide rather than hold only a few rows.
enum { PAGE_COLUMNS = 16, WIDE_PAGE_COLUMNS = 28, FEW_ROWS = 8, TEXT_WIDTH = 27 };

// Out of order, a row may be of any length. So a page is cut into strips that fit the screen.
enum { OVERLAPPING_ROWS = 16, SCREEN_WIDTH = 80 };

typedef struct {
    size_t first_row, end_row, first_column, end_column;
    int number_width, text_width;
} ChartPage;

static ChartPage page_from(const Chart *chart, size_t first_row) {
    const ChartRow *rows = chart->rows.items;
    ChartPage page = {first_row, first_row, rows[first_row].first_column, 0, 1, TEXT_WIDTH};
    for (; page.end_row < chart->rows.count; page.end_row++) {
        const ChartRow *row = &rows[page.end_row];
        size_t width = page.end_row - first_row < FEW_ROWS ? WIDE_PAGE_COLUMNS : PAGE_COLUMNS;
        // Flushed rows stay with the instruction before them.
        if (chart->is_out_of_order
                ? page.end_row - first_row == OVERLAPPING_ROWS
                : page.end_row > first_row && row->timed.number &&
                      row->end_column > later(page.end_column, page.first_column + width)) {
            break;
        }
        page.end_column = later(page.end_column, row->end_column);
    }
    for (uint64_t number = array_last(&chart->rows)->timed.number; number >= 10; number /= 10) {
        page.number_width++;
    }
    return page;
}

// A column has room for the last three digits of its cycle. One that stands for several says so.
static void format_heading(Buffer *out, const Chart *chart, const ChartPage *page) {
    const ChartColumn *columns = chart->columns.items;
    const ChartColumn *last = &columns[page->end_column - 1];
    size_t margin = page->number_width + 2 + page->text_width;
    size_t start = out->length;
    buffer_format(out, "cycles %" PRIu64 " to %" PRIu64, columns[page->first_column].cycle,
                  last->cycle + last->length - 1);
    column_end(out, start, margin);
    for (size_t i = page->first_column; i < page->end_column; i++) {
        buffer_format(out, columns[i].cycle < 1000 ? " %-3u" : " %03u",
                      (unsigned)(columns[i].cycle % 1000));
    }
    buffer_end_line(out);
    start = out->length;
    for (size_t i = page->first_column; i < page->end_column; i++) {
        if (columns[i].length > 1) {
            size_t place = start + margin + 4 * (i - page->first_column);
            buffer_append_repeated(out, ' ', 1 + later(place, out->length) - out->length);
            buffer_format(out, "x%" PRIu64, columns[i].length);
        }
    }
    if (out->length > start) {
        buffer_end_line(out);
    }
}

static void format_number(Buffer *out, const ChartRow *row, int width) {
    if (row->timed.number) {
        buffer_format(out, "%*" PRIu64 "  ", width, row->timed.number);
    } else {
        buffer_format(out, "%*s  ", width, "x");
    }
}

static void format_grid(Buffer *out, const Chart *chart, const ChartPage *page) {
    format_heading(out, chart, page);
    for (size_t i = page->first_row; i < page->end_row; i++) {
        const ChartRow *row = &chart->rows.items[i];
        if (row->first_column >= page->end_column || row->end_column <= page->first_column) {
            continue;
        }
        format_number(out, row, page->number_width);
        buffer_format(out, "%-*.*s", page->text_width, page->text_width, row->text);
        for (size_t column = page->first_column;
             column < earlier(row->end_column, page->end_column); column++) {
            ChartCell cell = chart_cell(chart, i, column);
            buffer_format(out, "%c%-3s", cell.is_forwarded_to ? '>' : ' ', chart_cell_text(cell));
        }
        buffer_end_line(out);
    }
}

static void format_strips(Buffer *out, const Chart *chart, const ChartPage *page) {
    ChartPage strip = *page;
    uint64_t last_cycle = chart->columns.items[page->end_column - 1].cycle;
    size_t widest =
        2 * snprintf(NULL, 0, "%" PRIu64, last_cycle) + strlen("cycles  to ") - page->number_width;
    for (size_t i = page->first_row; i < page->end_row; i++) {
        widest = later(widest, strlen(chart->rows.items[i].text));
    }
    strip.text_width = (int)earlier(widest, TEXT_WIDTH);
    size_t columns = (SCREEN_WIDTH - strip.number_width - 2 - strip.text_width) / 4;
    for (; strip.first_column < page->end_column; strip.first_column += columns) {
        strip.end_column = earlier(strip.first_column + columns, page->end_column);
        buffer_append_text(out, strip.first_column > page->first_column ? "\n" : "");
        format_grid(out, chart, &strip);
    }
}

static void format_page(Buffer *out, const Chart *chart, const ChartPage *page) {
    if (chart->is_out_of_order) {
        format_strips(out, chart, page);
    } else {
        format_grid(out, chart, page);
    }
    bool has_notes = false;
    for (size_t i = page->first_row; i < page->end_row; i++) {
        const ChartRow *row = &chart->rows.items[i];
        for (size_t note = 0; note < row->notes.count; note++) {
            buffer_append_text(out, has_notes ? "" : "\n");
            has_notes = true;
            format_number(out, row, page->number_width);
            buffer_format(out, "%s\n", row->notes.items[note]);
        }
    }
    buffer_append_byte(out, '\n');
}

void chart_format_text(Buffer *out, const Chart *chart) {
    for (size_t row = 0; row < chart->rows.count;) {
        ChartPage page = page_from(chart, row);
        format_page(out, chart, &page);
        row = page.end_row;
    }
    if (chart->is_out_of_order) {
        for (unsigned i = 0; i < chart->stages.count; i++) {
            buffer_format(out, "%s%s %s", i ? "   " : "", chart->stages.items[i].label,
                          chart->stages.items[i].name);
        }
        buffer_append_text(out, "\n-- waiting   .. everything waits for memory\n");
        return;
    }
    buffer_append_text(out, "-- stalled   .. waiting for memory   xx flushed   > takes a forwarded "
                            "value\n");
}

void timing_format_pipeline(Buffer *out, const Timing *timing, Machine *machine,
                            const Object *image, uint32_t count) {
    uint64_t last = timing->instructions;
    Chart chart = chart_make(timing, machine, image, last - earlier(last, count) + 1, last);
    if (chart.rows.count) {
        chart_format_text(out, &chart);
    } else {
        buffer_append_text(out, "The pipeline is empty: no instruction has run yet.\n");
    }
    chart_free(&chart);
}
