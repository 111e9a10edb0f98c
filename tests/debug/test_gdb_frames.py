"""gdb sees the same calls as hilo, from the table of frames that hilo ld writes."""
import re

from harness import Workspace
from test_gdb_stub import CALLS, MACHINES, drive, printed

FIBONACCI = """
main:   move $t9, $ra
        li $a0, 3
        jal fib
        jr $t9
fib:    move $v0, $a0
        slti $t0, $a0, 2
        beqz $t0, split
        jr $ra
split:  li $t0, 12
        subu $sp, $sp, $t0
        sw $ra, 8($sp)
        sw $s0, 4($sp)
        move $s0, $a0
        addi $a0, $s0, -1
        jal fib
        sw $v0, ($sp)
        addi $a0, $s0, -2
        jal fib
        lw $t0, ($sp)
        add $v0, $v0, $t0
        lw $s0, 4($sp)
        lw $ra, 8($sp)
        addi $sp, $sp, 12
        jr $ra
"""


@MACHINES
def test_gdb_finds_the_calls_that_ran(work: Workspace, options: tuple[str, ...]) -> None:
    steps = 55
    shown = drive(work, FIBONACCI, "stepi;backtrace;" * steps + "kill", *options)
    ours = work.succeed("debug", "p", stdin="stepi\nbacktrace\n" * steps).stdout
    frames = re.findall(r"^#(\d) .*(fib|main).* at .*p.s:(\d+)", ours, re.MULTILINE)
    assert len(frames) > 2 * steps
    assert re.findall(r"^#(\d) .*(fib|main).* at .*p.s:(\d+)", shown, re.MULTILINE) == frames


@MACHINES
def test_reverse_next_goes_over_a_call(work: Workspace, options: tuple[str, ...]) -> None:
    shown = drive(work, CALLS, "tbreak *back;continue;reverse-next;print $pc == &call", *options)
    assert printed(shown) == ["1"], shown


@MACHINES
def test_a_breakpoint_after_a_call_waits_for_it(work: Workspace, options: tuple[str, ...]) -> None:
    shown = drive(work, FIBONACCI, "break 20;continue;print $s0;print $v0", *options)
    assert printed(shown) == ["2", "0"] and re.search(r"^20\s+lw", shown, re.MULTILINE), shown
