"""A compiler's text runs in the byte order that it was compiled for, with no option."""
import pytest

from harness import Workspace

HEAD = "#include <stdio.h>\n#define APART __attribute__((noinline))\nvolatile int five = 5;\n"

# Each of these shows its byte order, in its own way.
SHOWING = {
    "double constant": 'int main() { printf("%f", five * 19.0); }',
    "double argument": 'int main() { printf("%d %f %f", five, 95.0, 0.1); }',
    "long fraction": 'int main() { printf("%f", five * 3.141592653589793); }',
    "computed double": 'int main() { printf("%f", (double)five * five); }',
    "double in registers": """
        APART double times(int n, double x) { return n * x; }
        int main() { printf("%f", times(five, five)); }""",
    "returned double": 'double sqrt(double); int main() { printf("%f", sqrt(five)); }',
    "array of doubles": """
        double values[] = {0, 1.5, 2.25};
        APART double sum(double *p, int n) { double s = 0; while (n--) s += *p++; return s; }
        int main() { printf("%f", sum(values, five - 2)); }""",
    "float": 'int main() { float x = five; printf("%f", x / 4); }',
    "product": 'int main() { printf("%lld", (long long)five * 2000000000); }',
    "widened": 'int main() { printf("%d %lld %lld", 1, (long long)-five, (long long)five); }',
    "factorial": """
        APART long long factorial(int n) { return n ? n * factorial(n - 1) : 1; }
        int main() { printf("%lld", factorial(five * 4)); }""",
    "fibonacci": """
        int main() {
            unsigned long long a = 0, b = 1;
            for (int i = 0; i < five * 16; i++) { unsigned long long c = a + b; a = b; b = c; }
            printf("%llu", a);
        }""",
    "quotient": 'long long n = 123456789012; int main() { printf("%d", (int)(n / five % 1000)); }',
    "64-bit variable": 'long long n = 5000000000; int main() { printf("%lld", n); }',
    "64-bit constant": 'int main() { printf("%lld", 42LL); }',
    "packed": """
        struct __attribute__((packed)) { char tag; int field; } record = {1, 70000};
        int main() { record.field += five; printf("%d", record.field); }""",
    "three letters": 'int main() { char s[] = "abc"; s[0] += five; puts(s); }',
    "five letters": 'int main() { char s[] = "hello"; s[0] += five; puts(s); }',
    "shifted halves": """
        unsigned long long seed = 88172645463325252;
        APART void mix(void) { seed ^= seed << 13; seed ^= seed >> 7; seed ^= seed << 17; }
        int main() { mix(); printf("%llu", seed); }""",
}

# Little-endian programs that put a high word first, or have numbers that look turned round.
MISLEADING = {
    "high then low": """
        APART void multiply(int a, int b, unsigned *out) {
            long long product = (long long)a * b; out[0] = product >> 32; out[1] = product; }
        int main() { unsigned out[2]; multiply(five, 2000000000, out);
                     printf("%x %x %d", out[0], out[1], *(char *)out); }""",
    "bits of a double": """
        int main() { union { double real; unsigned words[2]; } u = {five};
                     printf("%s %08x %08x", "bits", u.words[1], u.words[0]); }""",
    "made of halves": """
        APART double join(unsigned high, unsigned low) {
            union { unsigned long long bits; double real; } u = {(1ULL * high) << 32 | low};
            return u.real; }
        int main() { printf("%f", join(0x40000000, five)); }""",
    "sum by hand": """
        APART void add(unsigned *a, unsigned *b, unsigned *sum) {
            unsigned low = a[1] + b[1]; sum[0] = a[0] + b[0] + (low < a[1]); sum[1] = low; }
        int main() { unsigned a[] = {1, -1}, b[] = {2, five}, sum[2]; add(a, b, sum);
                     printf("%llx", (1ULL * sum[0]) << 32 | sum[1]); }""",
    "large power": 'int main() { printf("%lld", 1LL << 40); }',
    "large variable": 'long long n = 1LL << 32; int main() { printf("%lld", n); }',
    "shifted up": 'int main() { printf("%llx", (unsigned long long)five << 32); }',
    "like a double": 'long long n = 1 << 30; int main() { printf("%lld", n); }',
    "tiny": 'double x = 5e-324, y = 1e-300; int main() { printf("%g %g", x * five, y / 3); }',
    "float like text": 'int main() { volatile float x = 10, y = 2; printf("%d", (int)(x * y)); }',
    "top byte": 'int colour = 0x12345678; int main() { printf("%d", colour >> 24); }',
}

# clang writes 64-bit data in a way that suits either order, and its code has other habits.
SHOWING_WITH_CLANG = {
    "fibonacci": SHOWING["fibonacci"],
    "three letters": SHOWING["three letters"],
    "shifted halves": SHOWING["shifted halves"],
    "64-bit data that is never printed": """
        long long values[] = {1, 2, 5000000000};
        APART long long sum(long long *p, int n) {
            long long s = 0; while (n--) s += *p++; return s; }
        int main() { printf("%d", (int)sum(values, five - 2)); }""",
}

LEVELS = ["-O0", "-O2", "-Os -fno-pic -mno-abicalls", "-O1 -march=mips1 -mfp32"]


def expected_output(work: Workspace, source: str) -> str:
    work.write("a.c", HEAD + source)
    work.tool("gcc", "-w", "a.c", "-o", "host", "-lm")
    return work.tool("./host").stdout


def output_of(work: Workspace, options: str) -> str:
    work.tool("mipsel-linux-gnu-gcc", "-w", "-S", *options.split(), "a.c")
    result = work.hilo("run", "a.s")
    return result.stdout + result.stderr


@pytest.mark.parametrize("name", SHOWING)
def test_text_runs_in_the_order_that_it_shows(work: Workspace, name: str) -> None:
    expected = expected_output(work, SHOWING[name])
    every = [f"{order} {level}" for order in ("-EB", "-EL") for level in LEVELS]
    assert [options for options in every if output_of(work, options) != expected] == []


@pytest.mark.parametrize("name", MISLEADING)
def test_little_endian_text_is_not_mistaken(work: Workspace, name: str) -> None:
    expected = expected_output(work, MISLEADING[name])
    assert [options for options in LEVELS if output_of(work, options) != expected] == []


@pytest.mark.parametrize("name", SHOWING_WITH_CLANG)
def test_the_text_of_clang_shows_its_order(work: Workspace, name: str) -> None:
    expected = expected_output(work, SHOWING_WITH_CLANG[name])
    for target in ("mips", "mipsel"):
        work.tool("clang", f"--target={target}-linux-gnu", "-w", "-O1", "-S", "a.c")
        result = work.hilo("run", "a.s")
        assert (result.stdout, result.stderr) == (expected, ""), target


def test_a_faint_sign_gets_one_warning_unless_the_order_is_known(work: Workspace) -> None:
    work.write("a.c", HEAD + "int letter = 65; int main() { putchar((char)letter); }")
    work.write("other.c", "int other;")
    work.write("sure.c", "double scale(double x) { return x * 95; }")
    assert output_of(work, "-EL -O1") == "A"
    work.tool("mipsel-linux-gnu-gcc", "-EB", "-O1", "-S", "a.c", "other.c", "sure.c")
    for words in (["as", "a.s"], ["run", "a.s"], ["run", "a.s", "other.s"]):
        assert work.hilo(*words).stderr.count("give --big-endian") == 1, words
    for word in ("--big-endian", "sure.s"):
        result = work.hilo("run", "a.s", word)
        assert (result.stdout, result.stderr) == ("A", "")


@pytest.mark.parametrize("option", ["-g", "-fverbose-asm"])
def test_the_options_that_gcc_lists_show_the_order(work: Workspace, option: str) -> None:
    work.write("a.c", HEAD + 'int main() { printf("%d", *(volatile char *)&five); }')
    assert [output_of(work, f"{order} {option}") for order in ("-EB", "-EL")] == ["0", "5"]


def test_the_other_files_of_a_program_follow(work: Workspace) -> None:
    work.write("a.c", HEAD + 'long long cube(int); int first(volatile int *);\n'
               'int main() { printf("%lld %d", cube(five * 1000), first(&five)); }')
    work.write("cube.c", "long long cube(int n) { return (long long)(n * n) * n; }")
    work.write("first.s", ".globl first\nfirst: lb $v0, 0($a0)\njr $ra\n")
    work.tool("mipsel-linux-gnu-gcc", "-EB", "-O1", "-S", "a.c", "cube.c")
    assert work.succeed("run", "first.s", "a.s", "cube.s").stdout == "125000000000 0"


def test_hand_written_text_is_little_endian(work: Workspace) -> None:
    result = work.run(".module fp=xx\n.data\nx: .word 0x40000000\n.word 0\n.text\n"
                      "main: ldc1 $f0, x\nla $t0, x\nlwl $t1, 0($t0)\nlwr $t1, 3($t0)\n"
                      "lbu $v0, 3($t0)\njr $ra\n")
    assert (result.status, result.stderr) == (0x40, "")
