// The table of the built-in library: each member's source, and the names that it defines. The names
// are here so that finding a member takes no assembling.

#include "hilo/runtime.h"

static const char PRINTF[] = {
#include "runtime/library/printf.s.bytes"
    0};
static const char ARGUMENTS[] = {
#include "runtime/library/arguments.s.bytes"
    0};
static const char DECIMAL[] = {
#include "runtime/library/decimal.s.bytes"
    0};
static const char SCANF[] = {
#include "runtime/library/scanf.s.bytes"
    0};
static const char PUTS[] = {
#include "runtime/library/puts.s.bytes"
    0};
static const char FGETC[] = {
#include "runtime/library/fgetc.s.bytes"
    0};
static const char FPUTC[] = {
#include "runtime/library/fputc.s.bytes"
    0};
static const char FOPEN[] = {
#include "runtime/library/fopen.s.bytes"
    0};
static const char STREAMS[] = {
#include "runtime/library/streams.s.bytes"
    0};
static const char MALLOC[] = {
#include "runtime/library/malloc.s.bytes"
    0};
static const char CALLOC[] = {
#include "runtime/library/calloc.s.bytes"
    0};
static const char EXIT[] = {
#include "runtime/library/exit.s.bytes"
    0};
static const char ABORT[] = {
#include "runtime/library/abort.s.bytes"
    0};
static const char ASSERT[] = {
#include "runtime/library/assert.s.bytes"
    0};
static const char STRTOL[] = {
#include "runtime/library/strtol.s.bytes"
    0};
static const char ABS[] = {
#include "runtime/library/abs.s.bytes"
    0};
static const char RAND[] = {
#include "runtime/library/rand.s.bytes"
    0};
static const char MEMCPY[] = {
#include "runtime/library/memcpy.s.bytes"
    0};
static const char MEMSET[] = {
#include "runtime/library/memset.s.bytes"
    0};
static const char STRLEN[] = {
#include "runtime/library/strlen.s.bytes"
    0};
static const char STRCMP[] = {
#include "runtime/library/strcmp.s.bytes"
    0};
static const char STRCPY[] = {
#include "runtime/library/strcpy.s.bytes"
    0};
static const char STRCHR[] = {
#include "runtime/library/strchr.s.bytes"
    0};
static const char CTYPE[] = {
#include "runtime/library/ctype.s.bytes"
    0};
static const char CTYPE_TABLES[] = {
#include "runtime/library/ctype_tables.s.bytes"
    0};
static const char SQRT[] = {
#include "runtime/library/sqrt.s.bytes"
    0};
static const char LONG_LONG[] = {
#include "runtime/library/long_long.s.bytes"
    0};
static const char BITS[] = {
#include "runtime/library/bits.s.bytes"
    0};
static const char CXX[] = {
#include "runtime/library/cxx.s.bytes"
    0};
static const char STUB[] = {
#include "runtime/library/stub.s.bytes"
    0};
static const char RESOLVER[] = {
#include "runtime/library/resolver.s.bytes"
    0};

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static const LibraryMember MEMBERS[] = {
    {LIBRARY_FOLDER "printf.s", PRINTF,
     NAMES("printf", "fprintf", "sprintf", "snprintf", "vprintf", "vfprintf", "vsprintf",
           "vsnprintf", "__printf_chk", "__fprintf_chk", "__sprintf_chk", "__snprintf_chk",
           "__vprintf_chk", "__vfprintf_chk", "__vsprintf_chk", "__vsnprintf_chk"),
     NULL},
    {LIBRARY_FOLDER "arguments.s", ARGUMENTS, NULL, NAMES("next_word", "next_pair")},
    {LIBRARY_FOLDER "decimal.s", DECIMAL, NULL, NAMES("decimal_expand", "decimal_round")},
    {LIBRARY_FOLDER "scanf.s", SCANF,
     NAMES("scanf", "fscanf", "sscanf", "__isoc99_scanf", "__isoc99_fscanf", "__isoc99_sscanf",
           "__isoc23_scanf", "__isoc23_fscanf", "__isoc23_sscanf"),
     NULL},
    {LIBRARY_FOLDER "puts.s", PUTS, NAMES("puts", "putchar"), NULL},
    {LIBRARY_FOLDER "fgetc.s", FGETC,
     NAMES("getchar", "fgetc", "getc", "ungetc", "fgets", "__fgets_chk", "fread", "__fread_chk",
           "feof"),
     NULL},
    {LIBRARY_FOLDER "fputc.s", FPUTC, NAMES("fputc", "putc", "fputs", "fwrite", "fflush"), NULL},
    {LIBRARY_FOLDER "fopen.s", FOPEN, NAMES("fopen", "fopen64", "fclose"), NULL},
    {LIBRARY_FOLDER "streams.s", STREAMS, NAMES("stdin", "stdout", "stderr"), NAMES("streams")},
    {LIBRARY_FOLDER "malloc.s", MALLOC, NAMES("malloc", "free"),
     NAMES("block_capacity", "free_lists")},
    {LIBRARY_FOLDER "calloc.s", CALLOC, NAMES("calloc", "realloc", "strdup"), NULL},
    {LIBRARY_FOLDER "exit.s", EXIT, NAMES("exit", "_exit"), NULL},
    {LIBRARY_FOLDER "abort.s", ABORT, NAMES("__stack_chk_guard", "abort", "__stack_chk_fail"),
     NULL},
    {LIBRARY_FOLDER "assert.s", ASSERT, NAMES("__assert_fail"), NULL},
    {LIBRARY_FOLDER "strtol.s", STRTOL, NAMES("atoi", "atol", "strtol", "__isoc23_strtol"),
     NAMES("digit_value")},
    {LIBRARY_FOLDER "abs.s", ABS, NAMES("abs", "labs"), NULL},
    {LIBRARY_FOLDER "rand.s", RAND, NAMES("rand", "srand"), NAMES("random_state")},
    {LIBRARY_FOLDER "memcpy.s", MEMCPY, NAMES("memcpy", "memmove", "__memcpy_chk", "__memmove_chk"),
     NULL},
    {LIBRARY_FOLDER "memset.s", MEMSET, NAMES("memset", "__memset_chk"), NULL},
    {LIBRARY_FOLDER "strlen.s", STRLEN, NAMES("strlen", "strnlen"), NULL},
    {LIBRARY_FOLDER "strcmp.s", STRCMP, NAMES("strcmp", "strncmp", "memcmp", "bcmp"), NULL},
    {LIBRARY_FOLDER "strcpy.s", STRCPY,
     NAMES("strcpy", "strcat", "strncat", "stpcpy", "strncpy", "__strcpy_chk", "__strcat_chk",
           "__strncat_chk", "__stpcpy_chk", "__strncpy_chk"),
     NULL},
    {LIBRARY_FOLDER "strchr.s", STRCHR, NAMES("strchr", "strrchr", "memchr", "strstr"), NULL},
    {LIBRARY_FOLDER "ctype.s", CTYPE,
     NAMES("isspace", "isdigit", "isalpha", "islower", "isupper", "isalnum", "toupper", "tolower"),
     NULL},
    {LIBRARY_FOLDER "ctype_tables.s", CTYPE_TABLES,
     NAMES("__ctype_b_loc", "__ctype_toupper_loc", "__ctype_tolower_loc"), NULL},
    {LIBRARY_FOLDER "sqrt.s", SQRT, NAMES("sqrt", "sqrtf", "fabs"), NULL},
    {LIBRARY_FOLDER "long_long.s", LONG_LONG,
     NAMES("__divdi3", "__moddi3", "__udivdi3", "__umoddi3", "__ashldi3", "__lshrdi3", "__ashrdi3",
           "__floatdidf", "__floatundidf", "__floatdisf", "__floatundisf", "__fixdfdi",
           "__fixunsdfdi", "__fixsfdi", "__fixunssfdi"),
     NULL},
    {LIBRARY_FOLDER "bits.s", BITS,
     NAMES("__popcountsi2", "__popcountdi2", "__paritysi2", "__paritydi2", "__ctzdi2"), NULL},
    {LIBRARY_FOLDER "cxx.s", CXX,
     NAMES("_ZTVN10__cxxabiv117__class_type_infoE", "_ZTVN10__cxxabiv120__si_class_type_infoE",
           "_ZTVN10__cxxabiv121__vmi_class_type_infoE", "_Znwj", "_Znaj", "_ZdlPv", "_ZdaPv",
           "_ZdlPvj", "_ZdaPvj", "__cxa_pure_virtual", "__cxa_guard_acquire", "__cxa_guard_release",
           "__cxa_guard_abort", "__gxx_personality_v0", "_Unwind_Resume", "__cxa_begin_catch",
           "_ZSt9terminatev"),
     NULL},
    {LIBRARY_FOLDER "stub.s", STUB, NULL, NULL},
    {LIBRARY_FOLDER "resolver.s", RESOLVER, NULL, NULL},
};

const LibraryMember *find_library_file(const char *file) {
    for (size_t i = 0; i < COUNT_OF(MEMBERS); i++) {
        if (strcmp(MEMBERS[i].file, file) == 0) {
            return &MEMBERS[i];
        }
    }
    return NULL;
}

static bool is_among(const char *const *names, const char *name) {
    while (names && *names && (**names != *name || strcmp(*names, name) != 0)) {
        names++;
    }
    return names && *names;
}

const LibraryMember *find_library_member(const char *name, bool internal_too) {
    for (size_t i = 0; i < COUNT_OF(MEMBERS); i++) {
        const LibraryMember *member = &MEMBERS[i];
        if (is_among(member->names, name) || (internal_too && is_among(member->internal, name))) {
            return member;
        }
    }
    return NULL;
}

const char *library_routine(size_t index) {
    for (size_t i = 0; i < COUNT_OF(MEMBERS); i++) {
        for (const char *const *name = MEMBERS[i].names; name && *name; name++) {
            if (!is_compiler_support(*name) && index-- == 0) {
                return *name;
            }
        }
    }
    return NULL;
}
