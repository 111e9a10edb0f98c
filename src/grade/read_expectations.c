// Reads what a test expects, apart from registers and memory: text, endings, budgets and pictures.

#include "grade/reader.h"
#include "grade/text.h"

#define FAULT_KINDS                                                                                \
    "address alignment break divide-by-zero floating-point input instruction jump overflow "       \
    "read-only signal stack-overflow syscall trap steps memory output time build"

static void read_pattern(Reader *reader, Plan *plan) {
    const Node *node = node_find(reader->test, "stdout_matches");
    Slice text = {0};
    if (read_yaml_text(reader, node, &text)) {
        Buffer problem = {0};
        plan->pattern = pattern_compile(text.start, &problem);
        if (!plan->pattern) {
            mistake(reader, node, "this is not a regular expression that hilo reads: %s",
                    buffer_text(&problem));
        }
        buffer_free(&problem);
        plan->pattern_text = text.start;
    }
}

static void read_texts(Reader *reader, Plan *plan) {
    int whitespace = read_yaml_choice(reader, setting(reader, "whitespace"),
                                      "a way to compare text", WHITESPACE_CHOICES);
    plan->whitespace = whitespace < 0 ? SPACE_EXACT : whitespace;
    read_yaml_lines(reader, node_find(reader->test, "stdout"), &plan->output);
    read_yaml_lines(reader, node_find(reader->test, "stderr"), &plan->errors);
    plan->output_files = read_named_texts(reader, node_find(reader->test, "output_files"));
    read_pattern(reader, plan);
}

static void read_budget(Reader *reader, Plan *plan) {
    const Node *budget = setting(reader, "budget");
    plan->instruction_budget = plan->cycle_budget = NO_LIMIT;
    if (read_yaml_keys(reader, budget, "a budget", reader->budget_keys)) {
        read_yaml_count(reader, node_find(budget, "instructions"), INT64_MAX,
                        &plan->instruction_budget);
        read_yaml_count(reader, node_find(budget, "cycles"), INT64_MAX, &plan->cycle_budget);
    }
    plan->settings.is_timed = plan->cycle_budget != NO_LIMIT;
}

// A kind, or {kind: ..., line: ..., message: ...}.
static ExpectedDiagnostic read_diagnostic(Reader *reader, const Node *node, const char *what,
                                          const char *kinds) {
    ExpectedDiagnostic wanted = {0};
    const Node *kind = node;
    if (node->kind == NODE_MAP && read_yaml_keys(reader, node, what, reader->diagnostic_keys)) {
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

static void add_pixel(Reader *reader, Plan *plan, const Node *node, Pixel pixel) {
    uint32_t columns = plan->settings.bitmap.width / plan->settings.bitmap.unit_width;
    uint32_t rows = plan->settings.bitmap.height / plan->settings.bitmap.unit_height;
    if (pixel.column >= columns || pixel.row >= rows) {
        mistake(reader, node, "this is outside the display, which is %u units wide and %u high",
                columns, rows);
    }
    plan->pixels.items[plan->pixels.count++] = pixel;
}

static uint32_t read_small_number(Reader *reader, const Node *node) {
    uint64_t number = 0;
    read_yaml_count(reader, node, 0xffffff, &number);
    return number;
}

static void read_pixels(Reader *reader, Plan *plan, const Node *pixels) {
    for (size_t i = 0; i < item_count(pixels); i++) {
        const Node *node = item_at(pixels, i);
        if (node->kind != NODE_LIST || node->count != 3) {
            mistake(reader, node, "each pixel is [column, row, colour], as in [[0, 2, 0xff0000]]");
            continue;
        }
        add_pixel(reader, plan, node,
                  (Pixel){read_small_number(reader, node->items[0]),
                          read_small_number(reader, node->items[1]),
                          read_small_number(reader, node->items[2])});
    }
}

// Each character is a unit, from the top left. A space may be any colour.
static void read_picture(Reader *reader, Plan *plan, const Node *node, Slice picture) {
    const Node *colours = setting(reader, "colours");
    Pixel pixel = {0};
    for (size_t i = 0; i < picture.length; i++, pixel.column++) {
        const char key[] = {picture.start[i], '\0'};
        const Node *colour = colours ? node_find(colours, key) : NULL;
        if (*key == '\n') {
            pixel = (Pixel){.column = -1U, .row = pixel.row + 1};
        } else if (colour) {
            pixel.colour = read_small_number(reader, colour);
            add_pixel(reader, plan, node, pixel);
        } else if (*key != ' ') {
            mistake(reader, node, "'%s' has no colour; add it, as in colours: {\"%s\": 0xff0000}",
                    key, key);
        }
    }
}

static void read_display(Reader *reader, Plan *plan) {
    const Node *pixels = node_find(reader->test, "pixels");
    const Node *node = node_find(reader->test, "picture");
    Slice picture = {0};
    read_yaml_text(reader, node, &picture);
    list_allocate(reader->arena, &plan->pixels, item_count(pixels) + picture.length);
    read_pixels(reader, plan, pixels);
    read_picture(reader, plan, node, picture);
}

void read_expectations(Reader *reader, Plan *plan) {
    plan->status = NO_LIMIT;
    read_yaml_count(reader, node_find(reader->test, "status"), UINT8_MAX, &plan->status);
    read_texts(reader, plan);
    read_budget(reader, plan);
    read_diagnostics(reader, plan);
    read_display(reader, plan);
}
