// --similarity and --matches: the pairs of submissions that are most alike, as a table and as lines
// side by side. Each worker outlines what it has marked, and the outlines are compared at the end.

#include "cli/grading/grading.h"

enum { MOST_STRETCHES_LISTED = 12, MOST_PAIRS_SHOWN = 100, LINE_WIDTH = 50 };

bool similarity_open(Similarity *similarity, const Suite *suite) {
    const char *pairs = similarity->pairs_path;
    const char *lines = similarity->lines_path;
    if (pairs || lines) {
        similarity->comparison = comparison_new();
        for (size_t i = 0; i < suite->starter.count; i++) {
            given_code_add(&similarity->given, suite->starter.items[i]);
        }
    }
    return (!pairs || claim_output_file(pairs, "--similarity", OUTPUT_RESULTS)) &&
           (!lines || claim_output_file(lines, "--matches", OUTPUT_RESULTS));
}

void similarity_close(Similarity *similarity) {
    comparison_free(similarity->comparison);
    given_code_free(&similarity->given);
}

// ---- One submission ----

static void open_each(Sources *sources, const Names *paths) {
    for (size_t i = 0; i < paths->count; i++) {
        const char *problem = NULL;
        sources_open(sources, paths->items[i], false, &problem);
    }
}

// What is compared is what the grader read; or every source, if it could not choose among them.
void outline_submission(Buffer *out, const Similarity *similarity, const OpenSubmission *open) {
    Sources *sources = open->submission.sources;
    if (sources->files.count == 0) {
        open_each(sources, &open->submission.files);
        open_each(sources, &open->submission.strays);
    }
    SourceList files = {0};
    for (size_t i = 0; i < sources->files.count; i++) {
        Source *file = sources->files.items[i];
        if (!offered_include(open->job->suite->suite, file->name) &&
            !is_among_files(file, &files)) {
            array_push(&files, file);
        }
    }
    outline_make(out, &files, &similarity->given);
    array_free(&files);
}

// ---- The table ----

// Writes "a.s:3-9 = b.s:12-18" for the stretch that starts there. Returns where it ends.
static size_t format_stretch(Buffer *out, const Matches *matches, size_t start) {
    size_t end = start + 1;
    while (end < matches->count && !matches->items[end].starts_stretch) {
        end++;
    }
    for (size_t side = 0; side < 2; side++) {
        buffer_append_text(out, side == 0 ? "" : " = ");
        buffer_append_printable(out, slice_of(base_name(matches->items[start].files[side])));
        buffer_format(out, ":%u-%u", matches->items[start].lines[side],
                      matches->items[end - 1].lines[side]);
    }
    return end;
}

static void format_stretches(Buffer *out, const Matches *matches) {
    size_t next = 0;
    for (size_t listed = 0; next < matches->count && listed < MOST_STRETCHES_LISTED; listed++) {
        buffer_append_text(out, listed ? "; " : "");
        next = format_stretch(out, matches, next);
    }
    buffer_append_text(out, next < matches->count ? "; and more" : "");
}

static void format_row(Buffer *out, const Work *work, SimilarPair pair, const Matches *matches) {
    format_csv_field(out, work->jobs.items[pair.first].name);
    buffer_append_byte(out, ',');
    format_csv_field(out, work->jobs.items[pair.second].name);
    buffer_format(out, ",%.2f,", pair.score);
    Buffer stretches = {0};
    format_stretches(&stretches, matches);
    format_csv_field(out, buffer_text(&stretches));
    buffer_append_byte(out, '\n');
    buffer_free(&stretches);
}

// ---- Side by side ----

// Tabs and other runs of spaces become one space, so that the columns stay straight.
static void format_line(Buffer *out, Sources *sources, const char *file, uint32_t line) {
    const char *problem = NULL;
    sources_open(sources, file, false, &problem); // A lone file cannot be opened as an include.
    Slice text = sources_line(sources, file, line);
    buffer_format(out, "%5u ", line);
    size_t width = 0;
    for (size_t i = 0; i < text.length; i++) {
        bool is_blank = text.start[i] == ' ' || text.start[i] == '\t';
        if (is_blank && out->bytes[out->length - 1] == ' ') {
            continue;
        }
        bool starts_character = (text.start[i] & 0xc0) != 0x80; // In UTF-8.
        if (starts_character && width == LINE_WIDTH) {
            break;
        }
        width += starts_character;
        buffer_append_printable(out, is_blank ? slice_of(" ") : (Slice){text.start + i, 1});
    }
    buffer_append_repeated(out, ' ', LINE_WIDTH - width);
}

static void format_sides(Buffer *out, const Work *work, SimilarPair pair, const Matches *matches) {
    const Job *jobs[] = {&work->jobs.items[pair.first], &work->jobs.items[pair.second]};
    Sources sources[2];
    OpenSubmission open[2];
    for (size_t side = 0; side < 2; side++) {
        submission_open(&open[side], jobs[side], &sources[side]);
        buffer_append_text(out, side == 0 ? "\n==== " : " and ");
        buffer_append_printable(out, slice_of(jobs[side]->name));
    }
    buffer_format(out, ": %.2f\n", pair.score);
    for (size_t i = 0; i < matches->count; i++) {
        const Match *match = &matches->items[i];
        if (match->starts_stretch) {
            buffer_append_byte(out, '\n');
            format_stretch(out, matches, i);
            buffer_append_byte(out, '\n');
        }
        for (size_t side = 0; side < 2; side++) {
            format_line(out, &sources[side], match->files[side], match->lines[side]);
        }
        buffer_end_line(out);
    }
    for (size_t side = 0; side < 2; side++) {
        sources_free(&sources[side]);
        submission_close(&open[side]);
    }
}

// ---- Both ----

typedef void PairFormat(Buffer *out, const Work *work, SimilarPair pair, const Matches *matches);

static bool save_pairs(const char *path, const char *heading, PairFormat *format, const Work *work,
                       Comparison *comparison, const SimilarPair *pairs, size_t count) {
    OutputFile file;
    if (!output_file_open(&file, path, OUTPUT_RESULTS)) {
        return false;
    }
    bool is_written = fputs(heading, file.stream) >= 0;
    Buffer text = {0};
    for (size_t i = 0; is_written && i < count; i++) {
        Matches matches = comparison_match_lines(comparison, pairs[i]);
        text.length = 0;
        format(&text, work, pairs[i], &matches);
        is_written = fwrite(text.bytes, 1, text.length, file.stream) == text.length;
        array_free(&matches);
    }
    buffer_free(&text);
    return output_file_close(&file, is_written);
}

bool similarity_finish(Similarity *similarity, const Work *work) {
    static const char CAUTION[] =
        "These instructions are alike. That does not show who wrote them, or that anyone copied:\n"
        "students may share a lecture's example, or find the same way to do a small task.\n";
    Comparison *comparison = similarity->comparison;
    if (!comparison) {
        return true;
    }
    SimilarPairs pairs = comparison_find_pairs(comparison);
    bool is_saved = !similarity->pairs_path ||
                    save_pairs(similarity->pairs_path, "first,second,score,lines\n", format_row,
                               work, comparison, pairs.items, pairs.count);
    if (is_saved && similarity->lines_path) {
        is_saved = save_pairs(similarity->lines_path, CAUTION, format_sides, work, comparison,
                              pairs.items, least(pairs.count, MOST_PAIRS_SHOWN));
    }
    array_free(&pairs);
    return is_saved;
}
