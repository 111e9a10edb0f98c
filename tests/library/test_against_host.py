"""Compiles C with `gcc -S` and runs it on the built-in library. It must print what the same program
prints when it is compiled for this machine, with the host's C library."""
import json
import random
import struct

import pytest

from harness import Workspace

HEADERS = "".join(f"#include <{name}.h>\n" for name in
                  "ctype math stdarg stdio stdlib string".split())
PLAIN = ["-O0", "-fno-builtin"]
BIG_ENDIAN = ["-O1", "-fno-builtin", "-EB", "-mno-abicalls", "-fno-pic"]
FORTIFIED = ["-O2", "-D_FORTIFY_SOURCE=2", "-fstack-protector-all"]
SMALL = ["-Os"]


def compare(work: Workspace, source: str, flags: list[str], stdin: str = "") -> None:
    work.write("test.c", HEADERS + source)
    work.tool("gcc", "-w", "-fno-builtin", "test.c", "-o", "host", "-lm")
    expected = work.tool("./host", stdin=stdin)
    work.tool("mipsel-linux-gnu-gcc", "-w", "-S", *flags, "test.c")
    order = ["--big-endian"] if "-EB" in flags else []
    result = work.succeed("run", *order, "test.s", stdin=stdin)
    assert expected.stdout
    assert result.stdout.splitlines() == expected.stdout.splitlines()
    assert result.stderr == expected.stderr


def table(kind: str, name: str, values: list[str]) -> str:
    return f"{kind} {name}[] = {{{', '.join(values)}}};\n"


def strings(name: str, values: list[str]) -> str:
    return table("char *", name, [json.dumps(value) for value in values])


EACH = "#define EACH(i, array) for (unsigned i = 0; i < sizeof array / sizeof *array; i++)\n"


def formats(letters: list[str], precisions: list[str]) -> list[str]:
    return [f"[%{flags}{width}{precision}{letter}]" for letter in letters
            for flags in ["", "-", "+", " ", "#", "0", "+0", "-0#", "# 0"]
            for width in ["", "1", "24"] for precision in precisions]


def doubles(count: int) -> list[str]:
    generator = random.Random(1)
    corners = [0.0, -0.0, 0.5, 1.5, 2.5, -0.125, 0.1, 9.9999995, 999999.5, 0.00001, 0.0001, 1e5,
               1e15, 1e22, 1e23, 1e100, 0.95, 5e-324, 2.2250738585072014e-308,
               1.7976931348623157e308]
    bits = [struct.unpack("d", struct.pack("Q", generator.getrandbits(62)))[0]
            for _ in range(count)]
    ordinary = [generator.uniform(-1, 1) * 10 ** generator.randint(-6, 18) for _ in range(count)]
    return [value.hex() for value in corners + bits + ordinary] + ["INFINITY", "-INFINITY", "NAN"]


PRINTF = (
    EACH
    + strings("int_formats", formats("d i u x X o hd hu hhd hhx".split(), ["", ".0", ".5"]))
    + strings("long_formats", formats("lld llu llX llo".split(), ["", ".21"]))
    + strings("real_formats", formats(list("feEgG"), ["", ".0", ".3"]))
    + strings("exact_formats", "%f %.0f %.1f %.17f %.1080f %.16e %g %.17g %.1g %lf %F".split())
    + strings("text_formats", "[%s] [%8s] [%-8s] [%.2s] [%8.0s] [%-3.9s]".split())
    + table("double", "corners", doubles(0)) + table("double", "reals", doubles(60)) + r"""
int ints[] = {0, 1, -1, 8, 255, -200, 70000, 2147483647, -2147483647 - 1};
long long longs[] = {0, -1, 4294967296, -4294967296, 1234567890123456789, 1ULL << 63};
char *texts[] = {"", "a", "hello"};
void say(const char *format, ...) {
    char buffer[12];
    va_list list;
    va_start(list, format); vprintf(format, list); va_end(list);
    va_start(list, format); vsnprintf(buffer, sizeof buffer, format, list); va_end(list);
    puts(buffer);
}
int main(void) {
    char buffer[64];
    EACH(f, int_formats) EACH(v, ints) printf(" %d\n", printf(int_formats[f], ints[v]));
    EACH(f, long_formats) EACH(v, longs) printf(" %d\n", printf(long_formats[f], longs[v]));
    EACH(f, real_formats) EACH(v, corners) {
        // glibc drops the zeros that # asks for when 999999.5 rounds up to 1.00000e+06.
        if (corners[v] != 999999.5 || !strchr(real_formats[f], '#'))
            printf(" %d\n", printf(real_formats[f], corners[v]));
    }
    EACH(f, exact_formats) EACH(v, reals) printf(" %d\n", printf(exact_formats[f], reals[v]));
    EACH(f, text_formats) EACH(v, texts) printf(" %d\n", printf(text_formats[f], texts[v]));
    printf("%c|%3c|%-3c|100%%|%p|%8p|%ld|%lu|%zu\n", 'a', 'b', 'c', (void *)0x1234, NULL, -5L, 5L,
           sizeof buffer);
    printf("%*d|%-*d|%*d|%.*f|%.*f|%*.*s|\n", 5, 1, 5, 2, -5, 3, 2, 0.125, -1, 0.5, 6, 2, "abc");
    printf("%d %f %d %f %d %d %f %lld\n", 1, 2.0, 3, 4.0, 5, 6, 7.0, 8LL);
    say("%d %f %s %lld\n", 1, 2.5, "three", 4LL);
    printf("%d %s\n", sprintf(buffer, "%05d%s%.1f", 42, "x", 0.25), buffer);
    EACH(size, ints) printf("%d %s\n", snprintf(buffer, size, "%6d", ints[size]), buffer);
    fprintf(stderr, "%s %d\n", "to standard error", 2);
}""")


@pytest.mark.parametrize("flags", [FORTIFIED, BIG_ENDIAN])
def test_printf(work: Workspace, flags: list[str]) -> None:
    compare(work, PRINTF, flags)


SCANF = EACH + strings("inputs", [
    "", "  ", "x", "12", " -7 8", "+3,4", "0x1f 017", "089", "-", "1.5 2e3", ".5x", "-1e-320 1e999",
    "0.1 0.30000000000000004", "3.", "12345678", "ab cd", "a-c]d", "5% 6"]) + r"""
char *int_formats[] = {"%d%d", "%i %i", "%x%o", "%d,%d", "%3d%2u", "%*d%d", "%d%%%d", "%d%n"};
char *text_formats[] = {"%s%s", "%c%c", " %2c %1s", "%[a-c]%s", "%[^ ,]%[], ]", "%3s%*c%s"};
int main(void) {
    EACH(i, inputs) {
        EACH(f, int_formats) {
            int a = 99, b = 99, count = sscanf(inputs[i], int_formats[f], &a, &b);
            printf("%s <%s> %d: %d %d\n", int_formats[f], inputs[i], count, a, b);
        }
        EACH(f, text_formats) {
            char a[32] = "????", b[32] = "????";
            int count = sscanf(inputs[i], text_formats[f], a, b);
            printf("%s <%s> %d: %s %s\n", text_formats[f], inputs[i], count, a, b);
        }
        if (strstr(inputs[i], "0x")) continue; // Hexadecimal reals are not read.
        float single = 9; double real = 9;
        int count = sscanf(inputs[i], "%f%lf", &single, &real);
        printf("%d: %.9g %.17g\n", count, single, real);
    }
    short half[2] = {1, 1}; signed char byte[2] = {1, 1}; long long wide; long word;
    char line[8];
    int count = scanf("%hd %hhd %lld %ld", half, byte, &wide, &word);
    printf("%d: %d %d %d %d %lld %ld\n", count, half[0], half[1], byte[0], byte[1], wide, word);
    ungetc(toupper(getchar()), stdin);
    for (int c; (c = getchar()) != '\n';) putchar(c);
    while (fgets(line, sizeof line, stdin)) fputs(line, stdout), putchar('|');
    fflush(stdout);
    printf("%d", getchar());
    printf(" %d", scanf("%d", &count));
    printf(" %d\n", feof(stdin) != 0);
}"""


@pytest.mark.parametrize("flags", [FORTIFIED, BIG_ENDIAN])
def test_scanf(work: Workspace, flags: list[str]) -> None:
    compare(work, SCANF, flags, "-300 -5\n-123456789012 77rest\na line that is long\nend")


STRINGS = EACH + r"""
char *words[] = {"", "a", "ab", "abc", "abd", "bcabc", "\xe9t\xe9", " -42x", "+0x1F", "0x", "017"};
int sign(int n) { return (n > 0) - (n < 0); }
int place(const char *found, const char *text) { return found ? found - text : -1; }
void show(const char *block) { for (int i = 0; i < 24; i++) printf("%02x", block[i] & 255); }
int main(void) {
    _Alignas(4) char block[32], other[32];
    EACH(i, words) {
        char *a = words[i], *end, *copy = strdup(a);
        printf("%s %d %d", copy, (int)strlen(a), atoi(a));
        free(copy);
        for (int base = 0; base <= 16; base += 8) {
            printf(" %d", (int)strtol(a, &end, base));
            printf("@%d", place(end, a));
        }
        EACH(j, words) {
            char *b = words[j];
            printf("\n%d %d %d %d %d %d ", sign(strcmp(a, b)), sign(strncmp(a, b, 2)),
                   place(strstr(a, b), a), place(strchr(a, *b), a), place(strrchr(a, *b), a),
                   place(memchr(a, *b, strlen(a)), a));
            memset(block, '#', sizeof block);
            strncat(strcat(strcpy(block, a), b), a, 2);
            strncpy(block + 16, b, j % 6);
            show(block);
        }
    }
    for (int to = 0; to < 6; to++) for (int from = 0; from < 6; from++)
        for (int size = 0; size < 14; size++) {
            EACH(i, block) block[i] = i, other[i] = 100 + i;
            show(memmove(block + to, block + from, size) - to);
            show(memcpy(other + to, block + from, size) - to);
            show(memset(other + to, 0x100 + from, size) - to);
            printf(" %d\n", sign(memcmp(block + to, other + from, size)));
        }
    for (int c = -1; c < 256; c++)
        printf("%d%d%d%d%d%d%d%d%d%d%d%d %d %d %d\n", !isspace(c), !isdigit(c), !isalpha(c),
               !islower(c), !isupper(c), !isalnum(c), !(isspace)(c), !(isdigit)(c), !(isalpha)(c),
               !(islower)(c), !(isupper)(c), !(isalnum)(c), toupper(c), tolower(c), abs(100 - c));

    FILE *file = fopen("scratch", "w");
    fprintf(file, "%d words\n", 12); fputc('!', file); fwrite("abcdef", 2, 3, file); fclose(file);
    file = fopen("scratch", "a"); fputs("more", file); fclose(file);
    int number;
    file = fopen("scratch", "r"); fscanf(file, "%d", &number);
    printf("%d%s", number, fgets(block, sizeof block, file));
    printf("%d %d\n", (int)fread(block, 4, 8, file), fopen("absent", "r") == NULL);
}"""


@pytest.mark.parametrize("flags", [PLAIN, FORTIFIED, BIG_ENDIAN])
def test_strings_and_files(work: Workspace, flags: list[str]) -> None:
    compare(work, STRINGS, flags)


def long_longs() -> list[str]:
    generator = random.Random(2)
    values = [0, 1, -1, 2**31, 2**32, -2**32, 2**53 + 1, 2**63 - 1, 2**62 + 2**38 + 1, 1 - 2**63]
    values += [generator.getrandbits(bits) * sign for bits in range(3, 64, 5) for sign in (1, -1)]
    return [f"{value}LL" for value in values]


ARITHMETIC = EACH + table("long long", "values", long_longs()) + r"""
int main(void) {
    EACH(i, values) {
        long long a = values[i];
        unsigned long long u = a;
        volatile double real = a * 0.75, positive = u * 0.75;
        printf("%.0f %.0f %.0f %.0f %lld %llu %lld %.17g\n", (double)a, (double)u, (float)a,
               (float)u, (long long)real, (unsigned long long)positive, (long long)(float)real,
               sqrt(positive));
        EACH(j, values) {
            long long b = values[j];
            printf("%llx %llx %llx\n", u << (b & 63), u >> (b & 63), a >> (b & 63));
            if (b) printf("%lld %lld %llu %llu\n", a / b, a % b, u / b, u % b);
        }
    }
}"""


@pytest.mark.parametrize("flags", [SMALL, BIG_ENDIAN])
def test_long_long_arithmetic(work: Workspace, flags: list[str]) -> None:
    compare(work, ARITHMETIC, flags)


HEAP = r"""
int main(void) {
    static unsigned char *blocks[64];
    static unsigned sizes[64];
    unsigned seed = 1, wrong = 0, sum = 0;
    for (int round = 0; round < 3000; round++) {
        seed = seed * 1103515245 + 12345;
        unsigned i = seed >> 26, size = 1 + (seed >> 8 & 4095) / (1 + round % 40);
        for (unsigned j = 0; j < sizes[i]; j++) wrong += blocks[i][j] != i;
        if (round % 3) {
            blocks[i] = realloc(blocks[i], size);
            for (unsigned j = 0; j < sizes[i] && j < size; j++) wrong += blocks[i][j] != i;
        } else {
            free(blocks[i]);
            blocks[i] = calloc(size, 1);
            for (unsigned j = 0; j < size; j++) wrong += blocks[i][j];
        }
        wrong += (size_t)blocks[i] % 8;
        memset(blocks[i], i, sizes[i] = size);
        sum += size;
    }
    printf("%u %u %d %d\n", wrong, sum, !malloc(-1), !calloc(-1, 2));
    exit(0);
}"""


def test_heap(work: Workspace) -> None:
    compare(work, HEAP, PLAIN)


RENAMED = r"""
volatile int size = 3;
volatile unsigned long long patterns[] = {1, 6, 1ULL << 32, 0xf0f0ULL << 40, 0x300000008, -1};
void say(const char *format, ...) {
    char buffer[40];
    va_list list;
    va_start(list, format); vprintf(format, list); va_end(list);
    va_start(list, format); vsprintf(buffer, format, list); va_end(list);
    puts(buffer);
}
int main(void) {
    char text[8] = "";
    int number = 0;
    FILE *file = fopen("data", "w");
    fputs("12345678", file);
    fclose(file);
    int count = fread(text, 2, size, fopen("data", "r"));
    sscanf(text, "%2d", &number);
    say("%d %d %ld %d\n", count, number, strtol(text, NULL, 8), !memcmp(text, "124", size));
    for (int i = 0; i < 6; i++) {
        unsigned long long bits = patterns[i];
        say("%d %d %d %d %d\n", __builtin_popcount(bits), __builtin_popcountll(bits),
            __builtin_parity(bits), __builtin_parityll(bits), __builtin_ctzll(bits));
    }
}"""


@pytest.mark.parametrize("flags", [["-O2"], ["-Os"], ["-Os", "-EB"]])
def test_names_that_headers_and_compilers_put_in(work: Workspace, flags: list[str]) -> None:
    compare(work, RENAMED,
            [*flags, "-D_FILE_OFFSET_BITS=64", "-D_GNU_SOURCE", "-D_FORTIFY_SOURCE=3"])
