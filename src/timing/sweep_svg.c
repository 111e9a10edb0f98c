// A sweep as a picture. The first setting runs along the bottom, and each combination of the others
// has a colour. There is a panel for the cycles, and one for each other figure that varies.

#include "timing/model.h"

// In pixels. A character is about CHARACTER wide.
enum {
    LEFT = 76,
    RIGHT = 24,
    BORDER = 12,
    CHARACTER = 7,
    LINE = 18,
    PANEL_HEIGHT = 170,
    ABOVE_PANEL = 36,
    BELOW_PANEL = 44,
    NARROWEST_PANEL = 520
};

static const char STYLE[] = "<style>\n"
                            "text { font: 12px sans-serif; fill: #1c2430; } .title { font-size: "
                            "14px; font-weight: bold; }\n"
                            ".middle { text-anchor: middle; } .end { text-anchor: end; }\n"
                            ".grid { stroke: #dde1e6; } .axis { stroke: #55606e; }\n"
                            "polyline { fill: none; stroke-width: 2; }\n"
                            "</style>\n"
                            "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n";

// Okabe and Ito's, which people who are colour-blind can tell apart.
static const char *const COLOURS[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#000000"};

typedef struct {
    const char *title;
    double values[MAX_SWEEP_POINTS]; // Negative where a point has no such figure.
} Panel;

typedef Array(Panel) Panels;

typedef struct {
    Buffer *out;
    const Sweep *sweep;
    size_t places, series; // Point number place * series + s is in series s.
    size_t step;           // From one place to the next.
    bool has_lines;        // The places are numbers. Otherwise there are bars.
    Arena arena;
} Plot;

// ---- What to draw ----

static double percentage(const CacheConfig *cache, const CacheFigures *figures) {
    return cache->size ? 100 * ratio(figures->misses, figures->accesses) : -1;
}

static Panels choose_panels(Plot *plot) {
    enum {
        CYCLES,
        TIME,
        CACHES,
        TLBS = CACHES + CACHE_COUNT,
        FAULTS = TLBS + TLB_COUNT,
        BRANCHES,
        COUNT
    };
    Panel all[COUNT] = {[CYCLES] = {.title = "Cycles"},
                        [TIME] = {.title = "Time (ns)"},
                        [FAULTS] = {.title = "Page faults"},
                        [BRANCHES] = {.title = "Mispredicted branches (%)"}};
    const SweepPoint *points = plot->sweep->points.items;
    bool clocks_differ = false;
    for (size_t i = 0; i < plot->sweep->points.count; i++) {
        TimingFigures figures = timing_figures(points[i].timing);
        clocks_differ |= figures.cycle_time != timing_figures(points[0].timing).cycle_time;
        all[CYCLES].values[i] = (double)figures.cycles;
        all[TIME].values[i] = figures.nanoseconds;
        all[FAULTS].values[i] = (double)figures.pages.faults;
        all[BRANCHES].values[i] =
            100 * ratio(figures.branches.mispredicted, figures.branches.executed);
        for (CacheName name = 0; name < CACHE_COUNT; name++) {
            all[CACHES + name].values[i] =
                percentage(&points[i].config.caches[name], &figures.caches[name]);
        }
        for (TlbName name = 0; name < TLB_COUNT; name++) {
            all[TLBS + name].values[i] =
                percentage(&points[i].config.tlbs[name], &figures.tlbs[name]);
        }
    }
    Panels panels = {0};
    for (unsigned kind = 0; kind < COUNT; kind++) {
        bool varies = false;
        for (size_t i = 0; i < plot->sweep->points.count; i++) {
            varies |= all[kind].values[i] != all[kind].values[0];
        }
        if (!all[kind].title) {
            all[kind].title =
                arena_format(&plot->arena, "Miss rate of the %s (%%)",
                             kind < TLBS ? cache_name(kind - CACHES) : tlb_name(kind - TLBS));
        }
        if (kind == CYCLES || (kind == TIME ? clocks_differ : varies)) {
            array_push(&panels, all[kind]);
        }
    }
    return panels;
}

static const char *label_at(const Plot *plot, size_t place) {
    return plot->sweep->points.items[place * plot->series].values.items[0];
}

static const char *series_name(Plot *plot, size_t series) {
    const char *name = "";
    for (size_t i = 1; i < plot->sweep->settings.count; i++) {
        name = arena_format(&plot->arena, "%s%s%s=%s", name, i > 1 ? ", " : "",
                            plot->sweep->settings.items[i],
                            plot->sweep->points.items[series].values.items[i]);
    }
    return name;
}

// 1, 2 or 5 times a power of ten, so that at most five of them reach the highest value.
static double grid_step(double highest) {
    static const double FACTORS[] = {2, 2.5, 2};
    double step = highest > 0 ? 1e-9 : 1;
    for (unsigned i = 0; 5 * step < highest; i++) {
        step *= FACTORS[i % COUNT_OF(FACTORS)];
    }
    return step;
}

static const char *grid_label(Plot *plot, double value) {
    static const char *const PREFIXES[] = {"", " k", " M", " G"};
    size_t prefix = 0;
    for (; value > 999.9 && prefix + 1 < COUNT_OF(PREFIXES); prefix++) {
        value /= 1000;
    }
    return arena_format(&plot->arena, "%g%s", value, PREFIXES[prefix]);
}

// ---- Drawing ----

static size_t x_of(const Plot *plot, size_t place) {
    return LEFT + place * plot->step + plot->step / 2;
}

static const char *colour_of(size_t series) {
    return COLOURS[series % COUNT_OF(COLOURS)];
}

// When the colours run out, they come round again paler.
static const char *paint_of(Plot *plot, size_t series) {
    size_t round = series / COUNT_OF(COLOURS);
    return arena_format(&plot->arena, "fill=\"%s\" opacity=\"%.2f\"", colour_of(series),
                        1.0 / (double)(round + 1));
}

static void draw_series(Plot *plot, const Panel *panel, size_t series, size_t bottom,
                        double scale) {
    Buffer line = {0};
    double bar = 0.7 * (double)plot->step / (double)plot->series;
    for (size_t place = 0; place < plot->places; place++) {
        double value = panel->values[place * plot->series + series];
        double x = (double)x_of(plot, place);
        double y = (double)bottom - value * scale;
        if (value < 0) {
            continue;
        }
        const char *shape = plot->has_lines ? "circle" : "rect";
        if (plot->has_lines) {
            buffer_format(&line, "%.0f,%.1f ", x, y);
            buffer_format(plot->out, "<circle cx=\"%.0f\" cy=\"%.1f\" r=\"3.5\"", x, y);
        } else {
            buffer_format(plot->out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"",
                          x + bar * ((double)series - (double)plot->series / 2), y, 0.92 * bar,
                          value * scale);
        }
        buffer_format(plot->out, " %s><title>%.10g</title></%s>\n", paint_of(plot, series), value,
                      shape);
        if (plot->series == 1) {
            draw_svg_text(plot->out, "middle", x_of(plot, place), (size_t)y - 8,
                          arena_format(&plot->arena, value < 1000 ? "%.3g" : "%.0f", value));
        }
    }
    if (line.length) {
        buffer_format(plot->out, "<polyline points=\"%s\" stroke=\"%s\" %s/>\n", buffer_text(&line),
                      colour_of(series), paint_of(plot, series));
    }
    buffer_free(&line);
}

static void draw_panel(Plot *plot, const Panel *panel, size_t top) {
    size_t bottom = top + ABOVE_PANEL + PANEL_HEIGHT;
    size_t right = LEFT + plot->places * plot->step;
    double highest = 0;
    for (size_t i = 0; i < plot->sweep->points.count; i++) {
        if (panel->values[i] > highest) {
            highest = panel->values[i];
        }
    }
    double step = grid_step(highest);
    size_t lines = (size_t)(highest / step) + 1;
    draw_svg_text(plot->out, "title", BORDER, top + LINE, panel->title);
    for (size_t i = 0; i <= lines; i++) {
        size_t y = bottom - i * PANEL_HEIGHT / lines;
        buffer_format(plot->out, "<path class=\"%s\" d=\"M%d %zuH%zu\"/>\n", i ? "grid" : "axis",
                      LEFT, y, right);
        draw_svg_text(plot->out, "end", LEFT - 8, y + 4, grid_label(plot, (double)i * step));
    }
    for (size_t place = 0; place < plot->places; place++) {
        draw_svg_text(plot->out, "middle", x_of(plot, place), bottom + LINE, label_at(plot, place));
    }
    draw_svg_text(plot->out, "middle", (LEFT + right) / 2, bottom + 2 * LINE,
                  plot->sweep->settings.items[0]);
    for (size_t series = 0; series < plot->series; series++) {
        draw_series(plot, panel, series, bottom, PANEL_HEIGHT / ((double)lines * step));
    }
}

static void draw_key(Plot *plot, size_t series) {
    size_t y = BORDER + series * LINE;
    buffer_format(plot->out, "<rect x=\"%d\" y=\"%zu\" width=\"12\" height=\"12\" %s/>\n", LEFT, y,
                  paint_of(plot, series));
    draw_svg_text(plot->out, "key", LEFT + LINE, y + 11, series_name(plot, series));
}

static Plot lay_out(Buffer *out, const Sweep *sweep) {
    enum { WIDEST_FIGURE = 10, NARROWEST_BAR = 6 };
    Plot plot = {out, sweep, .places = sweep->first_count,
                 .series = sweep->points.count / sweep->first_count, .has_lines = true};
    size_t longest = plot.series == 1 ? WIDEST_FIGURE : 0;
    for (size_t place = 0; place < plot.places; place++) {
        uint64_t number = 0;
        const char *label = label_at(&plot, place);
        longest = later(longest, strlen(label));
        plot.has_lines &= text_to_size(label, &number) || strcmp(label, "full") == 0;
    }
    plot.step = later(NARROWEST_PANEL / plot.places, CHARACTER * longest + BORDER);
    if (!plot.has_lines) {
        plot.step = later(plot.step, NARROWEST_BAR * plot.series);
    }
    return plot;
}

void sweep_format_svg(Buffer *out, const Sweep *sweep) {
    enum { WHOLE_PANEL = ABOVE_PANEL + PANEL_HEIGHT + BELOW_PANEL };
    Plot plot = lay_out(out, sweep);
    Panels panels = choose_panels(&plot);
    size_t keys = sweep->settings.count > 1 ? plot.series : 0;
    size_t width = plot.places * plot.step;
    for (size_t series = 0; series < keys; series++) {
        width = later(width, LINE + CHARACTER * strlen(series_name(&plot, series)));
    }
    size_t top = BORDER + keys * LINE;
    begin_svg(out, LEFT + width + RIGHT, top + panels.count * WHOLE_PANEL, "A sweep", STYLE);
    for (size_t series = 0; series < keys; series++) {
        draw_key(&plot, series);
    }
    for (size_t i = 0; i < panels.count; i++) {
        draw_panel(&plot, &panels.items[i], top + i * WHOLE_PANEL);
    }
    buffer_append_text(out, "</svg>\n");
    array_free(&panels);
    arena_free(&plot.arena);
}
