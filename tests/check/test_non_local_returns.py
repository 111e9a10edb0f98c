"""Unwinding, longjmp and coroutines raise no alarm, and the checking goes on after them."""
import pytest

from harness import Workspace
from test_findings import EXIT, POP, PUSH, check

EXCEPTIONS = r"""
#include <cstdio>
#include <stdexcept>
#include <vector>
#define APART __attribute__((noinline))
struct Guard { int n; ~Guard() { std::printf("%d ", n); } };
APART int down(int n) {
    Guard guard{n};
    if (n == 0) throw std::runtime_error("deep");
    return down(n - 1) + 1;
}
APART void again() { try { down(2); } catch (...) { throw; } }
APART int nested(int n) {
    try { if (n) return nested(n - 1); throw n; } catch (int k) { if (n < 2) throw; return k; }
}
int main() {
    for (int i = 0; i < 2; i++) {
        try { again(); } catch (const std::exception &error) { std::printf("%s ", error.what()); }
        try { std::vector<int>(2).at(5) = 1; } catch (std::out_of_range &) { std::printf("at "); }
        try { throw i; } catch (int k) { std::printf("%d\n", k + nested(4)); }
    }
}
"""

CONTEXTS = r"""
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>
#define APART __attribute__((noinline))
enum { SIZE = 16384 };
static ucontext_t again;
static sigjmp_buf escape;
static void *builtin[5];
static void count(ucontext_t *self, ucontext_t *caller, int *total) {
    for (int i = 1; i <= 3; i++) { *total += i; swapcontext(self, caller); }
}
APART void run(char *stack) {
    ucontext_t caller, counter;
    int total = 0;
    getcontext(&counter);
    counter.uc_stack = (stack_t){.ss_sp = stack, .ss_size = SIZE};
    counter.uc_link = &caller;
    makecontext(&counter, (void (*)(void))count, 3, &counter, &caller, &total);
    for (int i = 0; i < 4; i++) swapcontext(&caller, &counter);
    printf("%d ", total);
}
APART void leave(int depth, int how) {
    if (depth) leave(depth - 1, how);
    else if (how == 0) siglongjmp(escape, 1);
    else if (how == 1) __builtin_longjmp(builtin, 1);
    else setcontext(&again);
    puts("never");
}
APART void leave_in_each_way(void) {
    static volatile int times;
    if (!sigsetjmp(escape, 1)) leave(3, 0);
    if (!__builtin_setjmp(builtin)) leave(3, 1);
    getcontext(&again);
    if (times++ < 3) leave(times, 2);
}
int main(void) {
    static char in_data[SIZE];
    char in_frame[SIZE];
    leave_in_each_way();
    run(in_data);
    run(malloc(SIZE));
    run(in_frame);
}
"""


# The compiler, the source and its output.
COMPILED = {"program.cpp": ("g++", EXCEPTIONS, "0 1 2 deep at 0\n0 1 2 deep at 1\n"),
            "program.c": ("gcc", CONTEXTS, "6 6 6 ")}


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("name", COMPILED)
def test_exceptions_longjmp_and_contexts(work: Workspace, name: str, level: str) -> None:
    compiler, source, output = COMPILED[name]
    work.write(name, source)
    work.tool(f"mipsel-linux-gnu-{compiler}", level, "-static", name, "-o", "program")
    result = work.succeed("run", "--check", "program")
    assert (result.stdout, result.stderr) == (output, "")


def test_a_later_mistake_is_found_with_only_the_calls_in_progress(work: Workspace) -> None:
    work.write("program.c", """#include <setjmp.h>
        jmp_buf escape;
        void leave(int depth) { if (depth) leave(depth - 1); longjmp(escape, 1); }
        int guess(void) { int n[20000]; return n[0] ? 1 : 2; }
        int main(void) {
            if (!setjmp(escape)) leave(3);
            if (!setjmp(escape)) leave(1000);
            return guess();
        }""")
    work.tool("mipsel-linux-gnu-gcc", "-g", "-static", "program.c", "-o", "program")
    shown = work.hilo("run", "--check", "program").stderr
    assert shown.count("warning:") == 1 and "[uninitialized]" in shown
    assert "program.c:8 in main" in shown and "leave" not in shown and "deep" not in shown


# How to leave, for the place and the $sp that are saved both in memory and in $s6 and $s7.
ESCAPES = {
    "loads": "lw $sp, saved\n lw $ra, saved+4\n jr $ra",
    "loads through a register": "lw $t1, saved\n move $sp, $t1\n lw $ra, saved+4\n jr $ra",
    "moves": "move $sp, $s7\n move $ra, $s6\n jr $ra",
    "another register": "lw $sp, saved\n jr $s6",
    "a jump": "move $sp, $s7\n j caught",
}


@pytest.mark.parametrize("depth", [0, 3])
@pytest.mark.parametrize("escape", ESCAPES)
def test_a_handwritten_longjmp(work: Workspace, escape: str, depth: int) -> None:
    check(work, f"""
                .data
        saved:  .word 0, 0
                .text
        main:   jal outer
                {EXIT}
        outer:  {PUSH}
                move $s7, $sp
                la $s6, caught
                jal try
                {POP}
                jr $ra                      # callee-saved: outer $s6 $s7
        try:    {PUSH}
                move $s7, $sp
                sw $sp, saved
                sw $s6, saved+4
                li $a0, {depth}
                li $t0, 1
                jal deep
                nop
        caught: bltz $t0, main
                addiu $s7, $sp, 4
                {POP}
                jr $ra
        deep:   beqz $a0, throw
                {PUSH}
                addiu $a0, $a0, -1
                jal deep
        throw:  li $t0, 2
                {ESCAPES[escape]}
        """, "--check")


def test_a_procedure_that_saved_its_first_sp_still_returns(work: Workspace) -> None:
    check(work, f"""
                .data
        saved:  .word 0, 0
                .text
        main:   jal try
                {EXIT}
        try:    sw $sp, saved
                sw $ra, saved+4
                addiu $sp, $sp, -8
                jal throw
                nop
        caught: lw $ra, saved+4
                jr $ra
        throw:  lw $sp, saved
                la $ra, caught
                jr $ra
        """, "--check")


@pytest.mark.parametrize("switch", ["lw $sp, other", "lw $t1, other\n move $sp, $t1"])
@pytest.mark.parametrize("stack", ["la $t0, top", "move $t0, $sp\n addiu $sp, $sp, -256"])
def test_handwritten_coroutines(work: Workspace, switch: str, stack: str) -> None:
    check(work, f"""
                .data
        other:  .word 0
                .space 256
        top:    .word 0
                .text
        main:   {stack}
                addiu $t0, $t0, -8
                la $t1, count
                sw $t1, 0($t0)
                sw $zero, 4($t0)
                sw $t0, other
                li $s0, 10
        count:  jal yield
                addiu $s0, $s0, 1
                blt $s0, 14, count
                {EXIT}
        yield:  addiu $sp, $sp, -8
                sw $ra, 0($sp)
                sw $s0, 4($sp)
                move $t0, $sp
                {switch}
                sw $t0, other
                lw $ra, 0($sp)
                lw $s0, 4($sp)
                addiu $sp, $sp, 8
                jr $ra
        """, "--check")


@pytest.mark.parametrize("keeper", ["$fp", "$t5"])
def test_a_frame_that_is_popped_by_a_move_is_still_checked(work: Workspace, keeper: str) -> None:
    check(work, f"""
        main:   jal short
                jal astray
        stop:   {EXIT}
        short:  move $t6, {keeper}
                {PUSH}
                move {keeper}, $sp
                lw $ra, 0($sp)
                move $sp, {keeper}
                move {keeper}, $t6
                jr $ra                      # stack: short 4
        astray: move {keeper}, $sp
                la $ra, out
                {PUSH}
                lw $ra, 0($sp)
                move $sp, {keeper}
                move {keeper}, $t6
                jr $ra                      # return-address: astray
        out:    {EXIT}
        """, "--check")
