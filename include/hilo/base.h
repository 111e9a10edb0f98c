// What every layer uses: memory, containers, source files, diagnostics and the names of dialects.
//
// Every container here is ready to use when zeroed, and has one function that frees it.

#ifndef HILO_BASE_H
#define HILO_BASE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define HILO_VERSION "1.2.0"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#ifdef __clang__
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#else // To gcc, plain "printf" means the system's own, which on Windows has no %zu.
#define PRINTF_LIKE(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#endif
#ifdef HILO_SANITIZED // Hundreds of copies of the sanitizers' checks take minutes to compile.
#define ALWAYS_INLINE static inline
#else
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#endif
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

// ---- Memory ----

// Limits on input keep hilo's own needs small, so running out is the end. This aborts, unless a
// front end defines its own.
_Noreturn void out_of_memory(void);

// These never return NULL.
void *allocate(size_t size) __attribute__((returns_nonnull)); // Zeroed.
void *reallocate(void *block, size_t size) __attribute__((returns_nonnull));

// Many small allocations that are freed together.
typedef struct {
    struct ArenaBlock *blocks;
    char *next;
    size_t remaining;
} Arena;

void *arena_allocate(Arena *arena, size_t size) __attribute__((returns_nonnull)); // Zeroed.
char *arena_copy(Arena *arena, const void *bytes, size_t length);                 // Adds a NUL.
char *arena_copy_text(Arena *arena, const char *text);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_vformat(Arena *arena, const char *format, va_list arguments);
void arena_adopt(Arena *arena, Arena *other); // Takes all that `other` holds, where it is.
void arena_free(Arena *arena);

// ---- Growable arrays ----

#define Array(Type)                                                                                \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

void *grow_items(void *items, size_t *capacity, size_t needed, size_t item_size)
    __attribute__((returns_nonnull));

static inline void *reserve_items(void *items, size_t *capacity, size_t needed, size_t item_size) {
    return items && needed <= *capacity ? items : grow_items(items, capacity, needed, item_size);
}

#define array_reserve(array, extra)                                                                \
    ((array)->items = reserve_items((array)->items, &(array)->capacity, (array)->count + (extra),  \
                                    sizeof *(array)->items))
#define array_push(array, ...)                                                                     \
    (array_reserve(array, 1), (array)->items[(array)->count] = (__VA_ARGS__), (array)->count++)
#define array_last(array) (&(array)->items[(array)->count - 1])
#define array_free(array) (release_items((array)->items), memset(array, 0, sizeof *(array)))

void release_items(void *items);

typedef Array(const char *) Names;

// ---- Text and bytes ----

// Bytes that belong to someone else.
typedef struct {
    const char *start;
    size_t length;
} Slice;

static inline Slice slice_of(const char *text) {
    return (Slice){text, strlen(text)};
}

static inline bool slices_equal(Slice a, Slice b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.start, b.start, a.length) == 0);
}

static inline bool slice_is(Slice slice, const char *text) {
    return slices_equal(slice, slice_of(text));
}

const char *slice_find(Slice text, const char *word); // Where it first is, or NULL.

const char *base_name(const char *path); // What follows its last slash.
bool is_absolute_path(const char *path); // It starts as in /home or C:/Users.

static inline bool slice_starts_with(Slice slice, const char *prefix) {
    return slice.length >= strlen(prefix) && memcmp(slice.start, prefix, strlen(prefix)) == 0;
}

// The place of `word` in "one|two|three", whatever its case; or -1.
int place_among(Slice word, const char *choices);

// Numbers as they are written in options, suites and links. Each leaves its result alone if it
// fails. An integer is decimal even after a zero, or has 0x, 0o or 0b. Underscores may group its
// digits.
bool text_to_integer(const char *text, int64_t *value);
bool text_to_count(const char *text, uint64_t *count); // Not negative; 1e6 will do too.
bool text_to_size(const char *text, uint64_t *size);   // A count, or 64K, 1.5 MiB and the like.
bool text_to_switch(const char *text, bool *is_on);    // on, true or yes; off, false or no.

// Growable bytes.
typedef struct {
    char *bytes;
    size_t length, capacity;
} Buffer;

// Lengthens the buffer and returns the new bytes, for the caller to fill.
static inline char *buffer_extend(Buffer *buffer, size_t length) {
    buffer->bytes = reserve_items(buffer->bytes, &buffer->capacity, buffer->length + length + 1, 1);
    buffer->length += length;
    return buffer->bytes + buffer->length - length;
}

static inline void buffer_append_byte(Buffer *buffer, int byte) {
    *buffer_extend(buffer, 1) = (char)byte;
}

void buffer_append(Buffer *buffer, const void *bytes, size_t length);
void buffer_append_text(Buffer *buffer, const char *text);
void buffer_append_repeated(Buffer *buffer, int byte, size_t count);
// Several times as fast as buffer_format, for output that has a line for every instruction.
void buffer_append_hex(Buffer *buffer, uint32_t value, int digits);
void buffer_append_decimal(Buffer *buffer, int64_t value);
// Replaces control characters, so that users' text cannot drive the terminal that shows it.
void buffer_append_printable(Buffer *buffer, Slice text);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_vformat(Buffer *buffer, const char *format, va_list arguments);
void buffer_end_line(Buffer *buffer);    // With no spaces before its end.
const char *buffer_text(Buffer *buffer); // NUL-terminated; good until the buffer changes.
void buffer_free(Buffer *buffer);

// A number of 1, 2, 4 or 8 bytes, in either byte order.
ALWAYS_INLINE uint64_t read_number(const void *bytes, unsigned size, bool big_endian) {
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return UNLIKELY(big_endian) ? __builtin_bswap64(value) >> (64 - 8 * size) : value;
}

ALWAYS_INLINE void write_number(void *bytes, unsigned size, bool big_endian, uint64_t value) {
    value = UNLIKELY(big_endian) ? __builtin_bswap64(value << (64 - 8 * size)) : value;
    memcpy(bytes, &value, size);
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "hilo needs a little-endian host");

static inline uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t align_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline bool ranges_overlap(uint64_t a, uint64_t a_size, uint64_t b, uint64_t b_size) {
    return a < b + b_size && b < a + a_size;
}

static inline int32_t sign_extend(uint32_t value, unsigned bits) {
    return (int32_t)(value << (32 - bits)) >> (32 - bits);
}

// ---- Tables ----

// For people to read: the columns are as wide as they need to be.
typedef struct {
    const char *alignment; // 'l' or 'r' for each column. If NULL, figures go right and words left.
    Names cells;           // With a NULL after each row.
    size_t column_count, cells_in_row;
    Arena arena;
} Table;

void table_row(Table *table, const char *format, ...) PRINTF_LIKE(2); // Tabs part its cells.
// Or add one cell at a time. The first row, which must be ended, says how many there are in each.
void table_add(Table *table, const char *format, ...) PRINTF_LIKE(2);
void table_add_count(Table *table, uint64_t count);
void table_end_heading(Table *table);
// Both free the table. The second does no quoting, so it is not for users' text.
void table_finish(Table *table, Buffer *out);
void table_finish_csv(Table *table, Buffer *out);

// ---- Hash maps ----

// Maps names to numbers, usually indexes into an Array. A name's bytes must outlive the map.
typedef struct {
    struct MapEntry *entries;
    size_t count, capacity;
} Map;

bool map_find(const Map *map, Slice name, uint32_t *value);
void map_set(Map *map, Slice name, uint32_t value);
const char *map_name(const Map *map, Slice name); // The map's own pointer to it, or NULL.
void map_free(Map *map);

// ---- Near misses ----

// Finds the name that a misspelt one was meant to be: offer each candidate, then read `best`.
typedef struct {
    Slice misspelt;
    const char *best; // NULL if nothing came close.
    unsigned distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);

// ---- Input files ----

typedef struct {
    const char *name;
    char *bytes; // Followed by a NUL.
    size_t length;
    bool is_text;                // source_make_text has run.
    Array(uint32_t) line_starts; // Filled by the first source_line.
} Source;

// The files that a program is made from, each read once. The engine does no I/O, so a front end
// either adds them all or supplies `read`.
typedef struct {
    // Appends the file to `contents` and returns NULL, or returns why it cannot be read.
    // `is_include` is true when a program, not the user, chose the path.
    const char *(*read)(void *context, const char *path, bool is_include, Buffer *contents);
    void *context;
    Array(Source *) files;
    Map by_name;
    Arena arena;
} Sources;

Source *sources_add(Sources *sources, const char *name, const void *bytes, size_t length);
// Returns NULL, and sets `problem`, if the file cannot be read.
Source *sources_open(Sources *sources, const char *path, bool is_include, const char **problem);
// The text of a line, counted from 1. It is empty if there is no such file or line.
Slice sources_line(Sources *sources, const char *file, uint32_t line);
void sources_free(Sources *sources);

// Undoes what editors do to text: UTF-16, a byte-order mark, and CRLF or CR line ends. Returns
// false if the file is not text.
bool source_make_text(Source *source);
Slice source_line(Source *source, uint32_t line);

// ---- Diagnostics ----

typedef struct {
    const char *file;        // NULL if no file is to blame.
    uint32_t line;           // From 1; 0 for the file as a whole.
    uint32_t column, length; // In bytes, from 1; 0 for the line as a whole.
} Position;

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

typedef struct {
    Position position; // Optional: a second place that is involved.
    const char *text;
} Note;

// A build error, a run-time fault or a finding of the checker.
typedef struct {
    Severity severity;
    const char *kind; // A fixed word for reports, such as "alignment"; NULL for build errors.
    Position position;
    const char *message;
    Array(Note) notes;
    Names calls; // Lines such as "in sum, called from sum.s:30 in main".
} Diagnostic;

enum { MAX_DIAGNOSTICS = 200 }; // Of each severity. Later ones are counted but not kept.

// Owns copies of all the text that it is given.
typedef struct {
    Array(Diagnostic) list;
    size_t error_count, warning_count;
    bool dropping; // The latest diagnostic was past the limit, so its notes go too.
    Arena arena;
} Diagnostics;

void report_error(Diagnostics *diagnostics, Position position, const char *format, ...)
    PRINTF_LIKE(3);
void report_warning(Diagnostics *diagnostics, Position position, const char *format, ...)
    PRINTF_LIKE(3);
void report_v(Diagnostics *diagnostics, Severity severity, const char *kind, Position position,
              const char *format, va_list arguments);
// These add to the latest diagnostic.
void report_note(Diagnostics *diagnostics, const char *format, ...) PRINTF_LIKE(2);
void report_note_at(Diagnostics *diagnostics, Position position, const char *format, ...)
    PRINTF_LIKE(3);
void report_call(Diagnostics *diagnostics, const char *format, ...) PRINTF_LIKE(2);
// Appends all of `from`, which is left as it was.
void diagnostics_append(Diagnostics *diagnostics, const Diagnostics *from);
void diagnostics_free(Diagnostics *diagnostics);

// Opens a file that the user named. Returns NULL after reporting why it cannot.
Source *sources_open_named(Sources *sources, const char *path, Diagnostics *diagnostics);

// Writes diagnostics in the compiler form that editors parse, quoting lines from `sources`.
void diagnostic_format(Buffer *out, const Diagnostic *diagnostic, Sources *sources, bool colour);
void diagnostics_format(Buffer *out, const Diagnostics *diagnostics, Sources *sources, bool colour);

// ---- Dialects ----

// Objects store these numbers.
typedef enum { DIALECT_SPIM, DIALECT_MARS, DIALECT_GNU, DIALECT_MIPSY, DIALECT_COUNT } DialectName;

DialectName dialect_of_both(DialectName first, DialectName second); // For a mixture of the two.

const char *dialect_text(DialectName name);
bool dialect_parse(const char *text, DialectName *name);

#endif
