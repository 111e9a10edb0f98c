"""The calls that a longjmp or an exception has left are over, in the debugger and in reports."""
import re

import pytest

from harness import Workspace

LONGJMP = """\
#include <setjmp.h>
#define APART __attribute__((noipa))
jmp_buf escape;
volatile int count;
APART void report(void) { count++; }
APART void bottom(void) { if (count >= 0) longjmp(escape, 1); }
APART void leave(int depth) { if (depth) leave(depth - 1); else bottom(); count++; }
APART void guard(void) {
    if (!setjmp(escape))
        leave(3);
    report();
    count++;
}
int main(void) { guard(); report(); return 0; }
"""

EXCEPTION = """\
#define APART extern "C" __attribute__((noipa))
volatile int count;
struct Tidy { ~Tidy() { count++; } };
APART void report(void) { count++; }
APART void bottom(void) { if (count >= 0) throw 1; }
APART void leave(int depth) { Tidy tidy; if (depth) leave(depth - 1); else bottom(); }
APART void guard(void) {
    try { leave(3); }
    catch (int) { count++; }
    report();
    count++;
}
int main(void) { guard(); report(); return 0; }
"""

# It works with and without delay slots.
BY_HAND = """\
        .data
saved:  .word 0
        .text
main:   li $s0, {rounds}
        jal guard
        nop
        li $v0, 10
        syscall
guard:  addi $sp, $sp, -8
        sw $ra, 4($sp)
        sw $sp, saved
again:  li $a0, {depth}
call:   jal leave
        nop
        break
late:   lw $sp, saved
caught: addi $s0, $s0, -1
        bgtz $s0, again
        nop
        jal report
        nop
        lw $ra, 4($sp)
        addi $sp, $sp, 8
        jr $ra
        nop
leave:  addi $sp, $sp, -8
        sw $ra, 4($sp)
        addi $a0, $a0, -1
        beqz $a0, bottom
        nop
        jal leave
        nop
bottom: {escape}
        nop
report: jr $ra
        nop
"""

ESCAPES = ["lw $sp, saved\n j caught", "j late",
           "lw $sp, saved\n la $ra, caught\n jr $ra", "lw $sp, saved\n la $t0, caught\n jr $t0"]
MACHINES = pytest.mark.parametrize("options", [(), ("--delay-slots",)])


def debug(work: Workspace, commands: str, *arguments: str) -> list[str]:
    """Returns the answer to each command."""
    shown = work.succeed("debug", *arguments, stdin=commands.replace("; ", "\n") + "\n").stdout
    return shown.split("(hilo) ")[1:]


def procedures(backtrace: str) -> list[str]:
    return re.findall(r"^#\d+ +(\w+)", backtrace, re.MULTILINE)


def check_commands(work: Workspace, *arguments: str) -> None:
    answers = debug(work, "break report; continue; backtrace; stack; finish; finish; backtrace",
                    *arguments)
    assert procedures(answers[2]) == ["report", "guard", "main"]
    assert "guard" in answers[3] and not re.search(r"\bleave\b(?!\+)", answers[3])
    assert procedures(answers[6]) == ["main"]
    # `finish` ends where the program lands, and going back brings the calls back.
    answers = debug(work, "break bottom; continue; backtrace; delete 1; finish; backtrace; "
                    "break bottom; reverse-continue; backtrace", *arguments)
    assert 0 < len(procedures(answers[5])) < len(procedures(answers[2]))
    assert "did not return" in answers[4] and "Returned" not in answers[4]
    assert answers[8] == answers[2]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("compiler, name, source, line", [
    ("gcc", "p.c", LONGJMP, 10), ("g++", "p.cpp", EXCEPTION, 8)], ids=["longjmp", "exception"])
def test_compiled_code(work: Workspace, compiler: str, name: str, source: str, line: int,
                       level: str) -> None:
    work.write(name, source)
    work.tool(f"mipsel-linux-gnu-{compiler}", "-g", level, "-static", name, "-o", "p")
    check_commands(work, "p")
    answers = debug(work, f"break {line}; continue; delete 1; next 3; backtrace", "p")
    assert procedures(answers[4]) == ["guard", "main"]


@MACHINES
@pytest.mark.parametrize("depth", [1, 4])
@pytest.mark.parametrize("escape", ESCAPES)
def test_code_written_by_hand(work: Workspace, escape: str, depth: int,
                              options: tuple[str, ...]) -> None:
    work.write("p.s", BY_HAND.format(rounds=1, depth=depth, escape=escape))
    check_commands(work, "p.s", *options)
    answers = debug(work, "until call; next 2; backtrace", "p.s", *options)
    assert procedures(answers[2]) == ["guard", "main"]


@pytest.mark.parametrize("rounds, depth", [(3000, 3), (2, 3000)])
def test_more_calls_are_left_than_the_machine_keeps(work: Workspace, rounds: int,
                                                    depth: int) -> None:
    work.write("p.s", BY_HAND.format(rounds=rounds, depth=depth, escape=ESCAPES[0]))
    answers = debug(work, "break report; continue; backtrace", "p.s")
    assert procedures(answers[2]) == ["report", "guard", "main"]


@pytest.mark.parametrize("escape", ESCAPES)
def test_a_fault_report_leaves_them_out(work: Workspace, escape: str) -> None:
    source = BY_HAND.format(rounds=2, depth=4, escape=escape)
    report = work.run(source.replace("report: jr $ra", "report: lw $t0, 0($zero)")).stderr
    assert re.findall(r"in (\w+), called from .* in (\w+)", report) == [
        ("report", "guard"), ("guard", "main")]


ORDINARY = """\
        .data
saved:  .word 0
        .space 400
other:  .word 0
        .text
main:   jal outer
        nop
        li $v0, 10
        syscall
tail:   jr $ra
        nop
outer:  move $s7, $ra
        jal inner
        nop
        jal report
        nop
        move $ra, $s7
        jr $ra
        nop
inner:  {body}
        nop
report: jr $ra
        nop
"""


@MACHINES
@pytest.mark.parametrize("body", [
    "li $t0, 40000\n subu $sp, $sp, $t0\n addu $sp, $sp, $t0\n jr $ra",
    "move $t0, $s7\n subu $sp, $sp, $t0\n addu $sp, $sp, $t0\n j tail",
    "move $t0, $sp\n addi $sp, $sp, -8\n move $sp, $t0\n la $t9, tail\n jr $t9",
    "sw $sp, saved\n la $sp, other\n lw $sp, saved\n jr $ra"])
def test_a_procedure_may_restore_its_own_stack_pointer(work: Workspace, body: str,
                                                       options: tuple[str, ...]) -> None:
    work.write("p.s", ORDINARY.format(body=body))
    answers = debug(work, "break report; continue; backtrace", "p.s", *options)
    assert procedures(answers[2]) == ["report", "outer", "main"]
