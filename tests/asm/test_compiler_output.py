"""What gcc -S writes assembles and runs, whatever its options."""
import pytest

from harness import Workspace

PROGRAM = r"""
static void print(int number) {
    register int service __asm__("$2") = 1, argument __asm__("$4") = number;
    __asm__ volatile("syscall; li $4, ' '; li $2, 11; syscall" : "+r"(service), "+r"(argument));
}

static const char text[] = "a\\\"\001\377";
static int zeroed[100], small = 3;
int shared, *pointer = &zeroed[7];
volatile double ratio = 2.5;
struct __attribute__((packed)) { char tag; int field; } record = {1, 70000};

__attribute__((noinline)) int sw(int choice) {
    switch (choice) {
    case 0: return small++;
    case 1: return text[1] + text[4];
    case 2: return record.field / small;
    case 3: return (int)(ratio * shared);
    case 4: return *pointer = (unsigned)shared >> 3 | shared << 29;
    case 5: return zeroed[7] % 1000;
    default: return -1;
    }
}

static int jump(volatile int index) {
    static const int distances[] = {&&one - &&one, &&two - &&one};
    goto *(&&one + distances[index]);
one: return 1;
two: return 2;
}

int main(void) {
    shared = 42;
    for (int i = 0; i < 7; i++) print(sw(i));
    print(jump(1));
    return 5;
}
"""


@pytest.mark.parametrize("options", [
    "-O0 -g", "-O2 -g -fPIC", "-Os -mno-abicalls -fno-pic -G8", "-O1 -fno-pic -fcommon",
    "-O2 -march=mips1 -mfp32", "-O3 -EB -ffunction-sections -fdata-sections"])
def test_it_runs(work: Workspace, options: str) -> None:
    work.write("a.c", PROGRAM)
    work.tool("mipsel-linux-gnu-gcc", "-S", *options.split(), "a.c")
    result = work.hilo("run", *["--big-endian"] * ("-EB" in options), "a.s")
    assert (result.stdout, result.stderr) == ("3 91 17500 105 1073741829 829 -1 2 ", "")
    assert result.status == 5
