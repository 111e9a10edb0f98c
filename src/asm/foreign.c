// Tells what a file is when it is not MIPS32 assembly, so that one line can take the place of a
// page of errors. Only a file that has failed to assemble comes here.
//
// A document is known by its first bytes. A language is known by words that MIPS does not have:
// `mov eax, 4` and `push ebp` are two lines with two of x86's words, and no line has a MIPS
// register, so that file is x86.

#include "asm/assembler.h"

#include <ctype.h>
#include <strings.h>

// ---- Documents ----

typedef struct {
    const char *start;
    const char *description, *advice;
} Format;

#define SAVE_AS_TEXT "save the program as plain text"
#define UNPACK "unpack it first"
#define NAME_THE_SOURCE "name the assembly source instead"

static const Format FORMATS[] = {
    {"{\\rtf", "a rich text (RTF) document", SAVE_AS_TEXT},
    {"\xd0\xcf\x11\xe0", "a Word document", SAVE_AS_TEXT},
    {"%PDF-", "a PDF document", SAVE_AS_TEXT},
    {"<!doctype html", "a web page", SAVE_AS_TEXT},
    {"<html", "a web page", SAVE_AS_TEXT},
    {"<?xml", "an XML document", NAME_THE_SOURCE},
    {"PK\3\4", "a zip archive", UNPACK},
    {"\x1f\x8b", "a gzip archive", UNPACK},
    {"Rar!\x1a", "a RAR archive", UNPACK},
    {"7z\xbc\xaf", "a 7-Zip archive", UNPACK},
    {"\x89PNG", "a picture", NAME_THE_SOURCE},
    {"\xff\xd8\xff", "a picture", NAME_THE_SOURCE},
    {"\177ELF", "an object or executable", NAME_THE_SOURCE},
    {"MZ\x90", "a Windows program", NAME_THE_SOURCE},
    {"\xcf\xfa\xed\xfe", "a macOS program", NAME_THE_SOURCE},
};

// These are zip archives. Each is known by the name of a file inside it.
static const Format ZIPPED_FORMATS[] = {
    {"word/document.xml", "a Word document", SAVE_AS_TEXT},
    {"mimetypeapplication/vnd.oasis", "a LibreOffice document", SAVE_AS_TEXT},
    {"Index/Document.iwa", "a Pages document", SAVE_AS_TEXT},
};

static const Format *format_of(const Source *file) {
    bool is_zip = strncmp(file->bytes, "PK\3\4", 4) == 0;
    for (size_t i = 0; is_zip && i < COUNT_OF(ZIPPED_FORMATS); i++) {
        const char *member = ZIPPED_FORMATS[i].start;
        if (slice_find((Slice){file->bytes, file->length}, member)) {
            return &ZIPPED_FORMATS[i];
        }
    }
    const char *start = file->bytes + strspn(file->bytes, " \t\n");
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (strncasecmp(start, FORMATS[i].start, strlen(FORMATS[i].start)) == 0) {
            return &FORMATS[i];
        }
    }
    return NULL;
}

void report_binary_file(const Source *file, Diagnostics *diagnostics) {
    const Format *format = format_of(file);
    Position position = {.file = file->name};
    if (format) {
        report_error(diagnostics, position, "this is not a text file but %s; %s",
                     format->description, format->advice);
    } else {
        report_error(diagnostics, position,
                     "this is not a text file, so it cannot be assembly source");
    }
}

// ---- Languages ----

typedef struct {
    const char *words; // In any case.
    const char *description, *advice;
    bool has_mips_registers;
} Language;

#define ONLY_MIPS32 "hilo runs only MIPS32"
#define COMPILE "compile it with mipsel-linux-gnu-gcc -S, and give hilo the .s file"

// Of two that fit equally well, the first is chosen.
static const Language LANGUAGES[] = {
    {"{|}|#include|int|void|char|double|unsigned|struct|return|printf|scanf|cout|std", "C or C++",
     COMPILE, false},
    {"{|}|int|void|double|return|public|class|String|System.out.println|System.out.print", "Java",
     ONLY_MIPS32, false},
    {"def|import|print|range|elif|input|return|in", "Python", ONLY_MIPS32, false},
    {"daddi|daddui|daddiu|dadd|daddu|dsub|dsubu|dmul|dmult|ddiv|dsll|dsrl|halt|.code|.word32|"
     ".word16|.word64",
     "MIPS64 assembly, as for WinMIPS64", ONLY_MIPS32 " (with gcc, -mabi=32)", true},
    {"eax|ebx|ecx|edx|esi|edi|ebp|esp|rax|rbx|rcx|rdx|rsi|rdi|rbp|rsp|rip|ax|bx|cx|dx|ah|al|dl|"
     ".model|21h",
     "x86 assembly", ONLY_MIPS32, false},
    {"ldr|str|ldrb|strb|ldp|stp|adrp|bl|bx|lr|svc|swi|cmp|mov|.arch|.syntax|.thumb", "ARM assembly",
     ONLY_MIPS32, false},
    {"ecall|ebreak|mv|ret|call|auipc|slli|srli|addiw|a7|x0|x1|x5|x6|x10|.attribute",
     "RISC-V assembly", ONLY_MIPS32, false},
};

enum { MOST_LINES_READ = 2000, LONGEST_LINE_READ = 200 };

typedef struct {
    unsigned lines;     // How many have any of a language's words.
    uint64_t words_met; // A bit for each of its words.
} Tally;

static bool is_word_character(char c) {
    return isalnum((uint8_t)c) || c == '_' || c == '.' || c == '$';
}

// Takes the next word or mark from a line. It is empty at a comment or a string, which may hold
// anything.
static Slice take_word_or_mark(Slice *line) {
    while (line->length > 0 && isspace((uint8_t)*line->start)) {
        line->start++;
        line->length--;
    }
    Slice word = {line->start, line->length > 0};
    if (strncmp(word.start, "#include", strlen("#include")) == 0) {
        word.length = least(line->length, strlen("#include"));
    } else if (strchr("#;\"", *word.start) || strncmp(word.start, "//", 2) == 0) {
        word.length = 0;
    }
    while (word.length > 0 && word.length < line->length && is_word_character(word.start[0]) &&
           is_word_character(word.start[word.length])) {
        word.length++;
    }
    line->start += word.length;
    line->length -= word.length;
    return word;
}

// In x86's `$1, %eax`, the $1 is a number.
static bool has_mips_register(Slice line) {
    bool has_register = false;
    for (Slice word = take_word_or_mark(&line); word.length > 0; word = take_word_or_mark(&line)) {
        if (word.start[0] == '%') {
            return false;
        }
        has_register =
            has_register || (word.start[0] == '$' && register_parse(word) != REGISTER_NONE);
    }
    return has_register;
}

// Returns whether the line has a MIPS register. An editor comes here after each key, so such a
// line is compared only with the languages that it could be in, and only up to the register.
static bool tally_line(Slice line, Tally tallies[]) {
    bool has_register = has_mips_register(line);
    uint64_t met[COUNT_OF(LANGUAGES)] = {0};
    for (Slice word = take_word_or_mark(&line); word.length > 0; word = take_word_or_mark(&line)) {
        // What follows a jump is a label, which may be any word.
        if (word.start[0] == '$' ? has_register : place_among(word, "j|jal|b") >= 0) {
            break;
        }
        bool is_label = word.start[0] == ':' || word.start[word.length] == ':';
        for (size_t i = 0; i < COUNT_OF(LANGUAGES) && !is_label; i++) {
            bool could_be = !has_register || LANGUAGES[i].has_mips_registers;
            int place = could_be ? place_among(word, LANGUAGES[i].words) : -1;
            if (place >= 0) {
                met[i] |= (uint64_t)1 << place;
            }
        }
    }
    for (size_t i = 0; i < COUNT_OF(LANGUAGES); i++) {
        tallies[i].lines += met[i] != 0;
        tallies[i].words_met |= met[i];
    }
    return has_register;
}

// A MIPS program with a few slips, or with C pasted into it, has many lines with registers.
static const Language *language_of(const Source *file) {
    Tally tallies[COUNT_OF(LANGUAGES)] = {0};
    unsigned mips_lines = 0;
    const char *next = file->bytes;
    for (unsigned count = 0; *next && count < MOST_LINES_READ; count++) {
        size_t length = strcspn(next, "\n");
        mips_lines += tally_line((Slice){next, least(length, LONGEST_LINE_READ)}, tallies);
        next += length + (next[length] == '\n');
    }
    const Language *best = NULL;
    unsigned best_score = 0;
    for (size_t i = 0; i < COUNT_OF(LANGUAGES); i++) {
        unsigned words = __builtin_popcountll(tallies[i].words_met);
        unsigned lines = tallies[i].lines;
        bool outweighs_mips =
            LANGUAGES[i].has_mips_registers ? lines * 8 > mips_lines : lines > mips_lines * 4;
        if (words >= 2 && outweighs_mips && words + lines > best_score) {
            best = &LANGUAGES[i];
            best_score = words + lines;
        }
    }
    return best;
}

bool report_foreign_text(const Source *file, Diagnostics *diagnostics) {
    Position position = {.file = file->name};
    const Format *format = format_of(file);
    if (format) {
        report_error(diagnostics, position, "this is %s, not assembly source; %s",
                     format->description, format->advice);
        return true;
    }
    // A MIPS compiler's text has been told which of its options to change.
    const Language *language = strstr(file->bytes, ".mdebug.") ? NULL : language_of(file);
    if (language) {
        report_error(diagnostics, position, "this looks like %s, not MIPS32 assembly; %s",
                     language->description, language->advice);
    }
    return language != NULL;
}
