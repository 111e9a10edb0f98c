// Reads the names that course sites give to students' files. For Ada Byron's median.s they are:
//
//     Canvas      byronada_LATE_1815_90210_median.s      her number, then the upload's
//     Moodle      Ada Byron_1815_assignsubmission_file/median.s
//     Blackboard  Lab 3_abyron_attempt_2024-01-31-23-59-00_median.s
//
// A person's name, an assignment's and a file's may all have underscores and digits of their own.

#include "class/names.h"

#include <ctype.h>
#include <stdlib.h>

static size_t count_digits(const char *text) {
    return strspn(text, "0123456789");
}

static Slice between(const char *start, const char *end) {
    return (Slice){start, end - start};
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

// Takes the suffix off the text, if the text ends with it.
static bool drop_suffix(Slice *text, const char *suffix) {
    size_t length = strlen(suffix);
    if (text->length < length || memcmp(text->start + text->length - length, suffix, length) != 0) {
        return false;
    }
    text->length -= length;
    return true;
}

static Slice final_digits(Slice text) {
    const char *end = text.start + text.length;
    const char *start = end;
    while (start > text.start && isdigit((unsigned char)start[-1])) {
        start--;
    }
    return between(start, end);
}

// In `pattern`, 9 stands for a digit and f for a hexadecimal one.
static bool has_pattern(const char *text, const char *pattern) {
    for (; *pattern; pattern++, text++) {
        bool fits = *pattern == '9'   ? isdigit((unsigned char)*text)
                    : *pattern == 'f' ? isxdigit((unsigned char)*text)
                                      : *text == *pattern;
        if (!fits) {
            return false;
        }
    }
    return true;
}

// ---- Canvas ----

// What follows the student: _90210_median.s, _text.html for a text box, or _link.html for a URL.
static bool read_canvas_file(const char *rest, HandedFile *file) {
    if (strcmp(rest, "_text.html") == 0 || strcmp(rest, "_link.html") == 0) {
        *file = (HandedFile){rest[1] == 't' ? HANDED_TEXT_BOX : HANDED_FILE, .path = rest + 1};
        return true;
    }
    size_t digits = *rest == '_' ? count_digits(rest + 1) : 0;
    if (digits == 0 || rest[1 + digits] != '_') {
        return false;
    }
    *file = (HandedFile){.path = rest + digits + 2, .upload = strtoull(rest + 1, NULL, 10)};
    return true;
}

// With anonymous grading, the student is a code: LATE_anon_x7Qp2_90210_median.s.
static bool read_anonymous_canvas_name(Slice part, SiteName *found) {
    enum { CODE_LENGTH = 5 };
    size_t skipped = slice_starts_with(part, "LATE_") ? strlen("LATE_") : 0;
    Slice name = {part.start + skipped, strlen("anon_") + CODE_LENGTH};
    if (part.length < skipped + name.length || !starts_with(name.start, "anon_") ||
        !read_canvas_file(name.start + name.length, &found->file)) {
        return false;
    }
    found->name = name;
    found->is_late = skipped > 0;
    return true;
}

static bool read_canvas_name(Slice part, SiteName *found) {
    if (read_anonymous_canvas_name(part, found)) {
        return true;
    }
    for (const char *next = part.start; next < part.start + part.length; next++) {
        Slice id = {next + 1, *next == '_' ? count_digits(next + 1) : 0};
        if (id.length == 0 || !read_canvas_file(id.start + id.length, &found->file)) {
            continue;
        }
        found->name = between(part.start, next);
        found->id = id;
        found->is_late = drop_suffix(&found->name, "_LATE") || drop_suffix(&found->name, "_late");
        // A quiz has byron_ada1815_question_77_90210_median.s, where 77 is the question's number.
        Slice name = found->name;
        if (drop_suffix(&name, "_question") && final_digits(name).length > 0) {
            found->name = name;
            found->id = final_digits(name);
            found->name_has_id = true;
        }
        return true;
    }
    return false;
}

// The length of the "-2" that ends the text. After many uploads, a random code takes its place.
static size_t upload_mark_length(Slice text) {
    static const char CODE[] = "-ffffffff-ffff-ffff-ffff-ffffffffffff";
    if (text.length > strlen(CODE) && has_pattern(text.start + text.length - strlen(CODE), CODE)) {
        return strlen(CODE);
    }
    Slice digits = final_digits(text);
    bool is_mark = digits.length > 0 && digits.length + 1 < text.length && digits.start[-1] == '-';
    return is_mark ? digits.length + 1 : 0;
}

// Canvas has put its mark before the last dot, and before the first.
const char *name_before_upload(Arena *arena, const char *path) {
    const char *dots[] = {strrchr(path, '.'), path + strcspn(path, ".")};
    for (size_t i = 0; i < COUNT_OF(dots) && !strchr(path, '/'); i++) {
        size_t length = dots[i] ? upload_mark_length(between(path, dots[i])) : 0;
        if (length > 0) {
            return arena_format(arena, "%.*s%s", (int)(dots[i] - path - length), path, dots[i]);
        }
    }
    return path;
}

// ---- Moodle ----

// The plugin's name, `file` or `onlinetext`, ends in "/" since Moodle 4.1 and in "_/" before that.
// It ends in "_" if the teacher asked for no folders. The default group has no number.
static bool read_moodle_name(Slice part, SiteName *found) {
    const char *mark = slice_find(part, "_assignsubmission_");
    if (!mark) {
        return false;
    }
    found->name = between(part.start, mark);
    Slice id = final_digits(found->name);
    if (id.length > 0 && id.start > part.start && id.start[-1] == '_') {
        found->name = between(part.start, id.start - 1);
        found->id = id;
    }
    const char *plugin = mark + strlen("_assignsubmission_");
    const char *path = plugin + strcspn(plugin, "_/");
    path += *path == '_';
    path += *path == '/';
    bool is_typed = starts_with(plugin, "onlinetext") && ends_in(path, "html");
    found->file = (HandedFile){is_typed ? HANDED_TEXT_BOX : HANDED_FILE, .path = path};
    return true;
}

// ---- Blackboard ----

// The word before the time is "attempt" only on a site in English. The name that is found still
// starts with the assignment's.
static bool read_blackboard_name(Slice part, SiteName *found) {
    static const char TIME[] = "_9999-99-99-99-99-99";
    const char *word = NULL;
    for (const char *next = part.start; next < part.start + part.length; next++) {
        const char *rest = word && has_pattern(next, TIME) ? next + strlen(TIME) : "";
        if (*rest == '_' || strcmp(rest, ".txt") == 0) {
            found->name = between(part.start, word);
            found->file =
                (HandedFile){*rest == '_' ? HANDED_FILE : HANDED_RECEIPT, .path = rest + 1};
            for (; next < rest; next++) {
                if (isdigit((unsigned char)*next)) {
                    found->file.attempt = found->file.attempt * 10 + (*next - '0');
                }
            }
            return true;
        }
        if (*next == '_') {
            word = next;
        }
    }
    return false;
}

bool read_site_name(ClassLayout site, const char *path, SiteName *found) {
    while (*path) {
        Slice part = {path, part_length(path)};
        *found = (SiteName){.start = path, .id = slice_of("")};
        if ((site == LAYOUT_CANVAS && read_canvas_name(part, found)) ||
            (site == LAYOUT_MOODLE && read_moodle_name(part, found)) ||
            (site == LAYOUT_BLACKBOARD && read_blackboard_name(part, found))) {
            return true;
        }
        path += part.length + (path[part.length] == '/');
    }
    return false;
}

const char *name_before_copy(Arena *arena, const char *path) {
    const char *dot = strrchr(path, '.');
    Slice stem = between(path, dot ? dot : path);
    size_t digits = drop_suffix(&stem, ")") ? final_digits(stem).length : 0;
    stem.length -= digits;
    if (digits == 0 || !drop_suffix(&stem, "(")) {
        return path;
    }
    drop_suffix(&stem, " ");
    return arena_format(arena, "%.*s%s", (int)stem.length, path, dot);
}
