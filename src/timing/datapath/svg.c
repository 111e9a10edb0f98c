// A datapath in one cycle, as SVG. The workbench shows this same picture in its own colours.

#include "timing/datapath/drawing.h"
#include "timing/model.h"

#include <stdlib.h>

enum { LINE_HEIGHT = 12, CAPTION_LINE = 18, CHARACTER = 6 };

// A page has one style sheet for all its pictures, so each rule names the group.
static const char STYLE[] =
    "<style>\n"
    ".datapath text { font: 11px sans-serif; fill: #1e2329; }\n"
    ".datapath .paper { fill: #ffffff; }\n"
    ".datapath .part { fill: #f4f4f1; stroke: #5a626c; }\n"
    ".datapath .part.control { stroke: #a34a00; }\n"
    ".datapath .middle { text-anchor: middle; } .datapath .end { text-anchor: end; }\n"
    ".datapath .small { font-size: 10px; fill: #5a626c; }\n"
    ".datapath .caption { font-size: 13px; } .datapath .bold { font-weight: bold; }\n"
    ".datapath .code, .datapath .value { font: 10.5px monospace; }\n"
    ".datapath .value { fill: #5a626c; }\n"
    ".datapath .halo { font: bold 10.5px monospace; fill: none; stroke: #ffffff; "
    "stroke-width: 3; }\n"
    ".datapath .value.lit { fill: #17609f; font-weight: bold; }\n"
    ".datapath .value.lit.signal { fill: #a34a00; }\n"
    ".datapath .wire { fill: none; stroke: #b9bab4; marker-end: url(#idle); }\n"
    ".datapath .wire.signal { stroke-dasharray: 3 2; }\n"
    ".datapath .wire.lit { stroke: #17609f; stroke-width: 2; marker-end: url(#lit); }\n"
    ".datapath .wire.lit.signal { stroke: #a34a00; stroke-width: 1.3; stroke-dasharray: none; "
    "marker-end: url(#signal); }\n"
    ".datapath .wire.lit.forward { stroke: #1d6f42; stroke-width: 3; marker-end: url(#forward); }\n"
    ".datapath .head-idle { fill: #b9bab4; } .datapath .head-lit { fill: #17609f; }\n"
    ".datapath .head-signal { fill: #a34a00; } .datapath .head-forward { fill: #1d6f42; }\n"
    ".datapath .stage { fill: #dcebf9; } .datapath .stage.vacant { fill: #f4f4f1; }\n"
    ".datapath .stage.held { fill: #fbe4e1; } .datapath .stage.undrawn { fill: #fdf1c4; }\n"
    "</style>\n";

typedef struct {
    Buffer *out;
    const Datapath *datapath;
    Arena arena;
} Canvas;

static const Drawing *drawing_of(const Datapath *datapath) {
    return datapath->is_pipelined ? &PIPELINED_DRAWING : &SINGLE_CYCLE_DRAWING;
}

static bool is_drawn(const Datapath *datapath, Variant variant) {
    unsigned present = BRANCH_IN_ID << (datapath->config->branch_stage - STAGE_ID);
    if (datapath->config->store_data_stage == STAGE_MEM) {
        present |= STORE_DATA_IN_MEM;
    }
    if (datapath->inverts_zero) {
        present |= FOR_BNE;
    }
    return variant == ALWAYS || (variant & present);
}

bool datapath_labels_wire(const Datapath *datapath, WireName name) {
    const Drawing *drawing = drawing_of(datapath);
    for (size_t i = 0; i < drawing->route_count; i++) {
        const Route *route = &drawing->routes[i];
        if (route->wire == name && route->x && is_drawn(datapath, route->variant)) {
            return true;
        }
    }
    return false;
}

// ---- Parts ----

static void draw_box(Canvas *canvas, const char *style, const Part *part, unsigned radius) {
    buffer_format(canvas->out,
                  "<rect class=\"%s\" x=\"%u\" y=\"%u\" width=\"%u\" height=\"%u\" rx=\"%u\"/>\n",
                  style, part->x, part->y, part->width, part->height, radius);
}

static void draw_outline(Canvas *canvas, const Part *part) {
    unsigned x = part->x, y = part->y, width = part->width, height = part->height;
    if (part->shape == SHAPE_ALU) {
        buffer_format(
            canvas->out, "<path class=\"part\" d=\"M%u %ul%u %uV%uL%u %uV%ul8 -6l-8 -6z\"/>\n", x,
            y, width, height / 4, y + height - height / 4, x, y + height, y + height / 2 + 6);
    } else if (part->shape == SHAPE_GATE) {
        buffer_format(canvas->out,
                      "<path class=\"part control\" d=\"M%u %uh%ua%u %u 0 0 1 0 %uH%uz\"/>\n", x, y,
                      width - height / 2, height / 2, height / 2, height, x);
    } else if (part->shape == SHAPE_BOX || part->shape == SHAPE_LATCH) {
        draw_box(canvas, "part", part, 0);
    } else {
        draw_box(canvas, part->shape == SHAPE_CONTROL ? "part control" : "part", part,
                 least(least(width, height) / 2, LINE_HEIGHT));
    }
}

// A multiplexor's numbers stand beside its inputs. Other names are in the middle of the part.
static void draw_name(Canvas *canvas, const Part *part, const char *name) {
    enum { MUX_END = 11, BASELINE = 4, NOTCH = 4 };
    unsigned gaps = 0;
    for (const char *bar = strchr(name, '|'); bar; bar = strchr(bar + 1, '|')) {
        gaps++;
    }
    bool is_mux = part->shape == SHAPE_MUX;
    unsigned step = is_mux && gaps ? (part->height - 2 * MUX_END) / gaps : LINE_HEIGHT;
    unsigned x = part->x + part->width / 2 + (part->shape == SHAPE_ALU ? NOTCH : 0);
    unsigned y = part->y + (part->height - gaps * step) / 2 + BASELINE;
    for (; *name; y += step) {
        size_t length = strcspn(name, "|");
        draw_svg_text(canvas->out, is_mux ? "small middle" : "middle", x, y,
                      arena_copy(&canvas->arena, name, length));
        name += length + (name[length] == '|');
    }
}

static void draw_part(Canvas *canvas, const Part *part) {
    if (part->shape == SHAPE_LEFT_TEXT || part->shape == SHAPE_RIGHT_TEXT) {
        draw_svg_text(canvas->out, part->shape == SHAPE_LEFT_TEXT ? "small" : "small end", part->x,
                      part->y, part->name);
        return;
    }
    draw_outline(canvas, part);
    if (part->shape == SHAPE_LATCH) {
        buffer_format(canvas->out, "<g transform=\"rotate(-90 %u %u)\">\n",
                      part->x + part->width / 2, part->y + part->height / 2);
        draw_name(canvas, part, part->name);
        buffer_append_text(canvas->out, "</g>\n");
    } else if (part->shape == SHAPE_EXTENDER) {
        draw_name(canvas, part,
                  canvas->datapath->extends_with_zeros ? "Zero-|extend" : "Sign-|extend");
    } else {
        draw_name(canvas, part, part->name);
    }
}

// ---- Wires ----

typedef enum { IDLE, LIT_SIGNAL, LIT_DATA, LIT_FORWARD, LAYER_COUNT } Layer;

static bool is_signal(WireName name) {
    return WIRE_FORMS[name].notation >= AS_SIGNAL || name == WIRE_ID_CONTROL ||
           name == WIRE_EX_CONTROL || name == WIRE_MEM_CONTROL;
}

// Routes share stretches, so the lit ones are drawn over the idle ones.
static Layer layer_of(const Datapath *datapath, WireName name) {
    static const bool FORWARDS[WIRE_COUNT] = {
        [WIRE_MEM_TO_A] = true,    [WIRE_MEM_TO_B] = true,          [WIRE_WB_TO_A] = true,
        [WIRE_WB_TO_B] = true,     [WIRE_MEM_TO_COMPARED_1] = true, [WIRE_MEM_TO_COMPARED_2] = true,
        [WIRE_WB_TO_STORED] = true};
    if (!datapath->wires[name].is_active) {
        return IDLE;
    }
    return is_signal(name) ? LIT_SIGNAL : FORWARDS[name] ? LIT_FORWARD : LIT_DATA;
}

static const char *style_of(const Datapath *datapath, WireName name) {
    static const char *const STYLES[LAYER_COUNT] = {"", " lit signal", " lit", " lit forward"};
    Layer layer = layer_of(datapath, name);
    return layer == IDLE && is_signal(name) ? " signal" : STYLES[layer];
}

static const char *value_of(Canvas *canvas, WireName name) {
    Buffer value = {0};
    wire_format(&value, name, canvas->datapath->wires[name]);
    const char *text = arena_copy_text(&canvas->arena, buffer_text(&value));
    buffer_free(&value);
    return text;
}

static void draw_route(Canvas *canvas, const Route *route) {
    const char *value = value_of(canvas, route->wire);
    buffer_format(canvas->out, "<path class=\"wire%s\" d=\"%s\"><title>%s%s%s</title></path>\n",
                  style_of(canvas->datapath, route->wire), route->path,
                  WIRE_FORMS[route->wire].name, *value ? " = " : "", value);
}

static void draw_value(Canvas *canvas, const Route *route) {
    const WireForm *form = &WIRE_FORMS[route->wire];
    const char *text = value_of(canvas, route->wire);
    if (form->notation == AS_SIGNAL || form->notation == AS_TWO_BITS) {
        text = arena_format(&canvas->arena, "%s%s%s", form->name, *text ? "=" : "", text);
    }
    if (!*text) {
        return;
    }
    // The halo keeps it readable where it crosses a line.
    const char *anchor = route->x < 0 ? " end" : "";
    draw_svg_text(canvas->out, arena_format(&canvas->arena, "halo%s", anchor), abs(route->x),
                  route->y, text);
    draw_svg_text(
        canvas->out,
        arena_format(&canvas->arena, "value%s%s", style_of(canvas->datapath, route->wire), anchor),
        abs(route->x), route->y, text);
}

// ---- The instructions, and the caption ----

static const char *shortened(Canvas *canvas, const char *text, unsigned width) {
    int most = (int)(width / CHARACTER) - 2;
    return (int)strlen(text) <= most ? text
                                     : arena_format(&canvas->arena, "%.*s..", most - 2, text);
}

static void draw_stage(Canvas *canvas, Stage stage) {
    static const unsigned EDGES[STAGE_COUNT + 1] = {0, 186, 460, 700, 858, DRAWING_WIDTH};
    static const struct {
        const char *style, *words;
    } LOOKS[] = {[OCCUPANT_NONE] = {"stage vacant", ""},
                 [OCCUPANT_BUBBLE] = {"stage vacant", ""},
                 [OCCUPANT_WORKING] = {"stage", ""},
                 [OCCUPANT_STALLED] = {"stage held", ": stalled"},
                 [OCCUPANT_WRONG_PATH] = {"stage held", ": to be flushed"},
                 [OCCUPANT_UNDRAWN] = {"stage undrawn", ": no path drawn"}};
    Occupant occupant = canvas->datapath->stages[stage];
    const char *words = LOOKS[occupant.kind].words;
    if (!canvas->datapath->is_pipelined) {
        draw_box(canvas, LOOKS[occupant.kind].style,
                 &(Part){.x = 2, .y = 2, .width = DRAWING_WIDTH - 4, .height = 24}, 4);
        const char *text = shortened(canvas, occupant.text, DRAWING_WIDTH / 2);
        draw_svg_text(canvas->out, "caption bold middle", DRAWING_WIDTH / 2, 19,
                      arena_format(&canvas->arena, "%s%s", text, words));
        return;
    }
    Part box = {.x = EDGES[stage] + 2, .y = 2, .width = EDGES[stage + 1] - EDGES[stage] - 4, 32};
    draw_box(canvas, LOOKS[occupant.kind].style, &box, 4);
    draw_svg_text(canvas->out, "bold middle", box.x + box.width / 2, 15,
                  arena_format(&canvas->arena, "%s%s", FIVE_STAGES[stage].name, words));
    draw_svg_text(canvas->out, "code middle", box.x + box.width / 2, 29,
                  shortened(canvas, occupant.text, box.width));
}

static void draw_caption(Canvas *canvas, unsigned y) {
    const Names *notes = &canvas->datapath->notes;
    Buffer cycle = {0};
    datapath_format_cycle(&cycle, canvas->datapath);
    draw_svg_text(canvas->out, "caption bold", 8, y += CAPTION_LINE, buffer_text(&cycle));
    for (size_t i = 0; i < notes->count; i++) {
        draw_svg_text(canvas->out, "caption", 8, y += CAPTION_LINE, notes->items[i]);
    }
    buffer_free(&cycle);
}

// ---- The whole picture ----

static void draw_background(Buffer *out) {
    static const char *const HEADS[] = {"idle", "lit", "signal", "forward"};
    buffer_append_text(out, "<rect class=\"paper\" width=\"100%\" height=\"100%\"/>\n");
    for (size_t i = 0; i < COUNT_OF(HEADS); i++) {
        buffer_format(out,
                      "<marker id=\"%s\" markerUnits=\"userSpaceOnUse\" markerWidth=\"7\" "
                      "markerHeight=\"8\" refX=\"6\" refY=\"4\" orient=\"auto\">"
                      "<path class=\"head-%s\" d=\"M0 0L7 4L0 8z\"/></marker>\n",
                      HEADS[i], HEADS[i]);
    }
}

static void draw_hardware(Canvas *canvas, const Drawing *drawing) {
    const Datapath *datapath = canvas->datapath;
    const Route *end = drawing->routes + drawing->route_count;
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        for (const Route *route = drawing->routes; route < end; route++) {
            if (route->path && is_drawn(datapath, route->variant) &&
                layer_of(datapath, route->wire) == layer) {
                draw_route(canvas, route);
            }
        }
    }
    for (size_t i = 0; i < drawing->part_count; i++) {
        if (is_drawn(datapath, drawing->parts[i].variant)) {
            draw_part(canvas, &drawing->parts[i]);
        }
    }
    for (const Route *route = drawing->routes; route < end; route++) {
        if (route->x && is_drawn(datapath, route->variant)) {
            draw_value(canvas, route);
        }
    }
}

void datapath_format_svg(Buffer *out, const Datapath *datapath, bool has_caption) {
    const Drawing *drawing = drawing_of(datapath);
    Canvas canvas = {.out = out, .datapath = datapath};
    size_t caption_height = has_caption ? (datapath->notes.count + 2) * CAPTION_LINE : 0;
    begin_svg(out, DRAWING_WIDTH, drawing->height + caption_height, drawing->title, STYLE);
    buffer_append_text(out, "<g class=\"datapath\">\n");
    draw_background(out);
    draw_hardware(&canvas, drawing);
    for (Stage stage = 0; datapath->cycle && stage < (datapath->is_pipelined ? STAGE_COUNT : 1);
         stage++) {
        draw_stage(&canvas, stage);
    }
    if (has_caption) {
        draw_caption(&canvas, drawing->height);
    }
    buffer_append_text(out, "</g>\n</svg>\n");
    arena_free(&canvas.arena);
}
