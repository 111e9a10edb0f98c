// Lays a file out in columns.
//
//     loop: lw $t0,0($a0) # next            loop:   lw    $t0, 0($a0)           # next
//      addi $a0,$a0,4                               addi  $a0, $a0, 4
//
// Only blanks change, and only their number: `1 -2` is two values and `1 - 2` is one, so words that
// touch stay together, and words that are apart stay apart. A line is left alone if it has a
// semicolon, a /* comment */, a string that spans lines, or a word that the assembler cannot read.

#include "editor/workspace.h"

enum {
    STATEMENT_COLUMN = 8,
    OPERATION_WIDTH = 6,
    COMMENT_COLUMN = 36,
    LAST_DATA_COLUMN = 24,
    LAST_COMMENT_COLUMN = 60
};

typedef struct {
    Slice text;
    const Lexeme *words; // Less any comment.
    size_t count;
    const Lexeme *comment;
    bool is_left_alone;
} Row;

// Lines with no empty one between them share their columns.
typedef struct {
    size_t data_column, comment_column;
} Columns;

// ---- Reading the lines ----

static const char *end_of(const Lexeme *word) {
    return word->text.start + word->text.length;
}

// Returns the line where the text ends.
static uint32_t leave_alone(Row *rows, uint32_t line, const char *start, const char *end) {
    rows[line - 1].is_left_alone = true;
    for (; start < end; start++) {
        line += *start == '\n';
        rows[line - 1].is_left_alone = true;
    }
    return line;
}

// Looks at what lies between two words, starting on `line`.
static void check_gap(Row *rows, uint32_t line, const char *start, const char *end) {
    bool is_in_comment = false;
    bool starts_line = rows[line - 1].text.start == start;
    for (const char *at = start; at < end; at++) {
        if (strncmp(at, is_in_comment ? "*/" : "/*", 2) == 0) {
            is_in_comment = !is_in_comment;
            rows[line - 1].is_left_alone = true;
            at++;
        } else if (*at == '\n') {
            line++;
            starts_line = true;
        }
        if (is_in_comment || strchr(starts_line ? ";\x1a," : ";\x1a", *at)) {
            rows[line - 1].is_left_alone = true;
        }
    }
}

// There is one more row than there are newlines.
static Row *read_rows(const Source *source, const Lexemes *words, Arena *arena, size_t *count) {
    const char *end = source->bytes + source->length;
    *count = 1;
    for (const char *at = source->bytes; at < end; at++) {
        *count += *at == '\n';
    }
    Row *rows = arena_allocate(arena, *count * sizeof *rows);
    const char *start = source->bytes;
    for (size_t i = 0; i < *count; i++) {
        rows[i].text = (Slice){start, strcspn(start, "\n")};
        rows[i].words = words->items;
        start += rows[i].text.length + 1;
    }
    const char *gap = source->bytes;
    uint32_t line = 1;
    for (const Lexeme *word = words->items; word < words->items + words->count; word++) {
        check_gap(rows, line, gap, word->text.start);
        Row *row = &rows[word->line - 1];
        if (word->kind == LEXEME_COMMENT) {
            row->comment = word;
        } else if (row->count++ == 0) {
            row->words = word;
        }
        gap = end_of(word);
        line = word->line;
        if (word->kind == LEXEME_INVALID || memchr(word->text.start, '\n', word->text.length)) {
            line = leave_alone(rows, line, word->text.start, gap);
        }
    }
    check_gap(rows, line, gap, end);
    return rows;
}

// ---- Writing a line ----

static size_t width_of(const Buffer *line) {
    return column_to_utf16((Slice){line->bytes, line->length}, line->length + 1);
}

// With at least one space, unless the line is empty and the column is 0.
static void pad_to(Buffer *line, size_t column) {
    size_t width = width_of(line);
    buffer_append_repeated(line, ' ', width < column ? column - width : width > 0);
}

static bool is_data(const Row *row) {
    return row->count > 2 && row->words[0].kind == LEXEME_LABEL && row->words[2].starts_statement &&
           row->words[2].text.start[0] == '.';
}

static void copy_commas(Buffer *line, const char *start, const char *end) {
    for (; start < end; start++) {
        buffer_append_text(line, *start == ',' ? "," : "");
    }
}

static size_t column_for(const Row *row, const Lexeme *first, Columns columns) {
    if (first->kind == LEXEME_NAME) {
        return 0; // SIZE = 10
    }
    return is_data(row) ? columns.data_column : STATEMENT_COLUMN;
}

static void write_code(Buffer *line, const Row *row, Columns columns) {
    size_t operand_column = 0;
    for (const Lexeme *word = row->words; word < row->words + row->count; word++) {
        bool is_apart = word > row->words && word->text.start > end_of(word - 1);
        if (is_apart) {
            copy_commas(line, end_of(word - 1), word->text.start);
        }
        if (word->starts_statement) {
            pad_to(line, column_for(row, word, columns));
            bool is_instruction = word->kind == LEXEME_OPERATION && word->text.start[0] != '.';
            operand_column = is_instruction ? width_of(line) + OPERATION_WIDTH : 0;
        } else if (is_apart && word[-1].starts_statement) {
            pad_to(line, operand_column);
        } else if (is_apart) {
            buffer_append_byte(line, ' ');
        }
        buffer_append(line, word->text.start, word->text.length);
    }
    if (row->count) {
        copy_commas(line, end_of(&row->words[row->count - 1]),
                    row->comment ? row->comment->text.start : row->text.start + row->text.length);
    }
}

static Columns measure(const Row *rows, size_t count, Buffer *line) {
    Columns columns = {STATEMENT_COLUMN, COMMENT_COLUMN};
    for (const Row *row = rows; row < rows + count; row++) {
        size_t needed = is_data(row) ? row->words[0].text.length + strlen(": ") : 0;
        if (needed > columns.data_column && needed <= LAST_DATA_COLUMN) {
            columns.data_column = needed;
        }
    }
    for (const Row *row = rows; row < rows + count; row++) {
        line->length = 0;
        if (row->comment && !row->is_left_alone) {
            write_code(line, row, columns);
        }
        size_t needed = width_of(line) + 2;
        if (needed > columns.comment_column && needed <= LAST_COMMENT_COLUMN) {
            columns.comment_column = needed;
        }
    }
    return columns;
}

// A comment on a line of its own stays at the margin, goes under the comment that it continues, or
// is indented as a statement is.
static size_t column_for_comment(const Row *row, Columns columns, bool follows_side_comment) {
    enum { TAB_WIDTH = 8 };
    size_t indent = 0;
    for (const char *at = row->text.start; at < row->comment->text.start; at++) {
        indent += *at == '\t' ? TAB_WIDTH : 1;
    }
    if (row->count || (follows_side_comment && indent > 2 * TAB_WIDTH)) {
        return columns.comment_column;
    }
    return indent ? STATEMENT_COLUMN : 0;
}

static void format_paragraph(Edits *edits, Arena *arena, const Row *rows, size_t count,
                             Position place) {
    Buffer line = {0};
    Columns columns = measure(rows, count, &line);
    bool has_side_comment = false;
    for (const Row *row = rows; row < rows + count; row++, place.line++) {
        line.length = 0;
        write_code(&line, row, columns);
        size_t column = row->comment ? column_for_comment(row, columns, has_side_comment) : 0;
        has_side_comment = column > STATEMENT_COLUMN;
        if (row->comment) {
            pad_to(&line, column);
            buffer_append(&line, row->comment->text.start, row->comment->text.length);
            while (strchr(" \t", line.bytes[line.length - 1])) {
                line.length--;
            }
        }
        if (!row->is_left_alone && !slice_is(row->text, buffer_text(&line))) {
            place.length = row->text.length;
            array_push(edits, (Edit){place, arena_copy_text(arena, buffer_text(&line))});
        }
    }
    buffer_free(&line);
}

Edits editor_format(Workspace *workspace, const char *path) {
    File *file = file_named(workspace, path);
    const Source *source = text_of(workspace, file);
    Edits edits = {0};
    if (!source) {
        return edits;
    }
    Arena arena = {0};
    size_t count = 0;
    const Row *rows = read_rows(source, lexemes_of(workspace, file), &arena, &count);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (++end < count && (rows[end].count || rows[end].comment)) {
        }
        format_paragraph(&edits, &workspace->answers, rows + start, end - start,
                         (Position){file->path, start + 1, 1, 0});
    }
    arena_free(&arena);
    return edits;
}
