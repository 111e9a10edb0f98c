// Reads what a test expects, apart from registers and memory: text, endings and pictures.

#include "grade/reader.h"
#include "grade/text.h"

#define FAULT_KINDS                                                                                \
    "address alignment break divide-by-zero floating-point input instruction jump overflow "       \
    "read-only signal stack-overflow syscall trap steps memory output time build"

// A pattern, or {not: pattern}.
static void read_pattern(Reader *reader, TestStep *step) {
    const Node *node = node_find(step->node, "stdout_matches");
    if (node && node->count == 1 && node_find(node, "not")) {
        step->pattern_is_unwanted = true;
        node = node->items[0];
    }
    Slice text = {0};
    if (read_yaml_text(reader, node, &text)) {
        Buffer problem = {0};
        step->pattern = pattern_compile(text.start, &problem);
        if (!step->pattern) {
            mistake(reader, node, "this is not a regular expression that hilo reads: %s",
                    buffer_text(&problem));
        }
        buffer_free(&problem);
        step->pattern_text = text.start;
    }
}

// A kind, or {kind: ..., line: ..., message: ...}.
static ExpectedDiagnostic read_diagnostic(Reader *reader, const Node *node, const char *what,
                                          const char *kinds) {
    ExpectedDiagnostic wanted = {0};
    const Node *kind = node;
    if (node->kind == NODE_MAP &&
        read_yaml_keys(reader, node, what, keys_of(reader, MAP_DIAGNOSTIC))) {
        kind = node_find(node, "kind");
        read_yaml_count(reader, node_find(node, "line"), UINT32_MAX, &wanted.line);
        wanted.words = read_yaml_name(reader, node_find(node, "message"));
    }
    if (read_yaml_choice(reader, kind, what, kinds) >= 0) {
        wanted.kind = kind->text.start;
    }
    return wanted;
}

static const char *finding_kinds(Arena *arena) {
    const char *kinds = finding_name(0);
    for (FindingKind kind = 1; kind < FINDING_KIND_COUNT; kind++) {
        kinds = arena_format(arena, "%s %s", kinds, finding_name(kind));
    }
    return kinds;
}

// A kind that a test expects is looked for and counted, whatever `check` says.
static void expect_kind(CheckOptions *check, FindingKind kind) {
    check->overflow |= kind == FINDING_OVERFLOW;
    check->skipped &= ~(1U << kind);
    check->hinted &= ~(1U << kind);
    if (check->only) {
        check->only |= 1U << kind;
    }
}

static void read_diagnostics(Reader *reader, Plan *plan) {
    const Node *fault = node_find(reader->test, "fault");
    if (fault) {
        ExpectedDiagnostic *wanted = arena_allocate(reader->arena, sizeof *wanted);
        *wanted = read_diagnostic(reader, fault, "a fault", FAULT_KINDS);
        plan->fault = wanted;
    }
    const Node *findings = node_find(reader->test, "findings");
    plan->settings.is_checked |= findings != NULL;
    list_allocate(reader->arena, &plan->findings, item_count(findings));
    plan->settings.check.keeps_consequences = findings != NULL;
    const char *kinds = findings ? finding_kinds(reader->arena) : NULL;
    for (size_t i = 0; i < item_count(findings); i++) {
        ExpectedDiagnostic finding =
            read_diagnostic(reader, item_at(findings, i), "a finding", kinds);
        plan->findings.items[plan->findings.count++] = finding;
        if (finding.kind) {
            expect_kind(&plan->settings.check, finding_named(slice_of(finding.kind)));
        }
    }
}

// ---- The bitmap display ----

static void add_pixel(Reader *reader, const Plan *plan, TestStep *step, const Node *node,
                      Pixel pixel) {
    uint32_t columns = plan->settings.bitmap.width / plan->settings.bitmap.unit_width;
    uint32_t rows = plan->settings.bitmap.height / plan->settings.bitmap.unit_height;
    if (pixel.column + pixel.count > columns || pixel.row >= rows) {
        mistake(reader, node, "this is outside the display, which is %u units wide and %u high",
                columns, rows);
    }
    step->pixels.items[step->pixels.count++] = pixel;
}

static uint32_t read_small_number(Reader *reader, const Node *node) {
    uint64_t number = 0;
    read_yaml_count(reader, node, 0xffffff, &number);
    return number;
}

static void read_pixels(Reader *reader, const Plan *plan, TestStep *step, const Node *pixels) {
    for (size_t i = 0; i < item_count(pixels); i++) {
        const Node *node = item_at(pixels, i);
        if (node->kind != NODE_LIST || node->count < 3 || node->count > 4) {
            mistake(reader, node, "each pixel is [column, row, colour], as in [[0, 2, 0xff0000]]");
            continue;
        }
        add_pixel(reader, plan, step, node,
                  (Pixel){read_small_number(reader, node->items[0]),
                          read_small_number(reader, node->items[1]),
                          read_small_number(reader, node->items[2]),
                          node->count == 4 ? read_small_number(reader, node->items[3]) : 1});
    }
}

// Each character is a unit, from the top left. A space may be any colour.
static void read_picture(Reader *reader, const Plan *plan, TestStep *step, Slice picture) {
    const Node *node = node_find(step->node, "picture");
    const Node *colours = setting(reader, "colours");
    Pixel pixel = {.count = 1};
    for (size_t i = 0; i < picture.length; i++, pixel.column++) {
        const char key[] = {picture.start[i], '\0'};
        const Node *colour = colours ? node_find(colours, key) : NULL;
        if (*key == '\n') {
            pixel = (Pixel){.column = -1U, .row = pixel.row + 1, .count = 1};
        } else if (colour) {
            pixel.colour = read_small_number(reader, colour);
            add_pixel(reader, plan, step, node, pixel);
        } else if (*key != ' ') {
            mistake(reader, node, "'%s' has no colour; add it, as in colours: {\"%s\": 0xff0000}",
                    key, key);
        }
    }
}

static void read_display(Reader *reader, const Plan *plan, TestStep *step) {
    const Node *pixels = node_find(step->node, "pixels");
    Slice picture = {0};
    read_yaml_lines(reader, node_find(step->node, "picture"), &picture);
    list_allocate(reader->arena, &step->pixels, item_count(pixels) + picture.length);
    read_pixels(reader, plan, step, pixels);
    read_picture(reader, plan, step, picture);
}

void read_step_expectations(Reader *reader, const Plan *plan, TestStep *step) {
    read_yaml_lines(reader, node_find(step->node, "stdout"), &step->output);
    read_yaml_lines(reader, node_find(step->node, "stderr"), &step->errors);
    step->output_files = read_named_texts(reader, node_find(step->node, "output_files"));
    read_pattern(reader, step);
    read_display(reader, plan, step);
    read_digits(reader, step);
}

void read_expectations(Reader *reader, Plan *plan) {
    int whitespace = read_yaml_choice(reader, setting(reader, "whitespace"),
                                      "a way to compare text", WHITESPACE_CHOICES);
    plan->whitespace = whitespace < 0 ? SPACE_EXACT : whitespace;
    read_budget(reader, plan);
    read_diagnostics(reader, plan);
}
