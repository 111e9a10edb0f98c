"""What gcc and glibc do on purpose raises no alarm, and a real mistake in C is still found."""
import pytest

from harness import Workspace

GCC = "mipsel-linux-gnu-gcc"

# Bit fields, padding, variable arguments, tail calls, and values kept in registers across calls.
FREESTANDING = r"""
#include <stdarg.h>
#define APART __attribute__((noinline))
struct flags { unsigned low : 3, middle : 7, one : 1; char letter; short half; };
struct padded { char letter; int number; char last; };
struct __attribute__((packed)) tight { char letter; int number; };
APART static int twice(int x) { return 2 * x; }
APART int again(int x) { return twice(x + 1); }
APART int total(int count, ...) {
    va_list list; int sum = 0;
    va_start(list, count);
    while (count--) sum += va_arg(list, int);
    va_end(list);
    return sum;
}
APART void fill(struct flags *f, int x) { f->low = x; f->one = 1; f->middle = 5; }
APART struct padded make(int x) { struct padded p; p.letter = p.number = x; p.last = 1; return p; }
APART double scale(double x, int n) { return n ? x * scale(x + 1, n - 1) + x : 1; }
APART int sized(int n) {
    int values[n];
    for (int i = 0; i < n; i++) values[i] = twice(i);
    return values[n - 1];
}
APART int choose(int x) {
    switch (x) { case 0: return 4; case 1: return again(x); case 2: return twice(x);
                 case 3: return sized(x); case 4: return 9; default: return 100 / x; }
}
int work(int x) {
    struct flags f; volatile struct tight t; int sum = 0;
    fill(&f, x);
    t.number = x;
    struct padded p = make(x);
    for (int i = 0; i < 6; i++) sum += choose(i) + twice(sum) % 7;
    if (f.low != x || !f.one || f.middle != 5 || p.letter != x || !p.last || t.number != x)
        return 1;
    return total(2, sum, 1) != sum + 1 || total(5, 1, 2, 3, 4, 5) != 15 || scale(1, 3) < 0;
}
"""

HOSTED = FREESTANDING + r"""
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static jmp_buf escape;
APART void leave(int depth) { if (depth) leave(depth - 1); else longjmp(escape, 1); puts("no"); }
static int compare(const void *a, const void *b) { return *(const char *)a - *(const char *)b; }
int main(void) {
    char text[40], bare[8], *copy;
    int number;
    for (volatile int length = 1; length < 12; length++) {
        snprintf(text, sizeof text, "%.*s", length, "the quick fox");
        copy = realloc(strdup(text), 100);
        qsort(copy, strlen(copy), 1, compare);
        memcpy(bare, text, 1);
        printf("%s %.1s %d %d %g\n", copy, bare,
               !strchr(text, 'q'), strcmp(text, copy), 1.5 * length);
        free(copy);
    }
    if (!setjmp(escape)) leave(3);
    return sscanf("3", "%d", &number) != 1 || work(number);
}
"""


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_assembly_from_gcc(work: Workspace, level: str) -> None:
    work.write("program.c", FREESTANDING + "int main(void) { return work(3); }")
    work.tool(GCC, level, "-S", "program.c")
    assert work.succeed("run", "--check", "program.s").stderr == ""


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_executable_with_glibc(work: Workspace, level: str) -> None:
    work.write("program.c", HOSTED)
    work.tool(GCC, level, "-static", "program.c", "-o", "program")
    assert work.succeed("run", "--check", "program").stderr == ""


def test_the_built_in_library(work: Workspace) -> None:
    result = work.run("""
                .data
        format: .asciiz "%d %s"
        small:  .space 4
                .text
        main:   la $a0, format
                li $a1, 3
                la $a2, format
                jal printf
                la $a0, small
                la $a1, format
                jal strcpy
                la $a0, format
                move $a1, $s5
                la $a2, format
                jal printf
        """, "--check", "--report", "report.json")
    findings = work.read_json("report.json")["findings"]
    assert [(found["kind"], found["line"]) for found in findings] == \
        [("bounds", 12), ("uninitialized", 16)], result.stderr


def test_a_library_routine_blames_its_caller(work: Workspace) -> None:
    work.write("program.c", '#include <stdio.h>\nint main(void) {\nint n;\nprintf("%d", n);\n}')
    work.tool(GCC, "-g", "-static", "program.c", "-o", "program")
    assert work.hilo("run", "--check", "--report", "report.json", "program").status == 125
    findings = work.read_json("report.json")["findings"]
    assert [(found["kind"], found["line"]) for found in findings] == [("uninitialized", 4)]
