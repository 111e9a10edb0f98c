"""Whole programs that run long enough to be translated end as they do on the interpreter."""
import platform
import re
import subprocess
from pathlib import Path

import pytest

from harness import HILO, Workspace

# Calls `work` until $s0 reaches a million, and then `finish`.
LOOP = """
        .data
values: .word 1, 2, 3, 4
        .text
main:   la    $s1, values
again:  jal   work
        nop
        addiu $s0, $s0, 1
        blt   $s0, 1000000, again
        nop
{finish}
        move  $a0, $s2
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
work:   lw    $t0, 0($s1)
change: addiu $t0, $t0, 1
        add   $s2, $s2, $t0
{work}
        jr    $ra
        nop
"""
ONCE_MORE = "bgt $s0, 1000000, done\n nop\n {}\n j again\n nop\ndone:"
# The stack's first pages are enough until the code has long been translated.
PUSH_LATE = """blt $s0, 900000, on\n nop\n addiu $sp, $sp, -8\n li $t1, 1\n sw $t1, 0($sp)
               addiu $s3, $s3, 1\non:"""
POP_ALL = """pop: lw $t1, 0($sp)\n addu $s2, $s2, $t1\n addiu $sp, $sp, 8\n addiu $s3, $s3, -1
             bnez $s3, pop\n nop"""

# What to add to `work` and `finish`, options, the status, and a part of the output or the message.
CASES = {
    "exit": ("", "", [], 0, "2000000"),
    "misaligned": ("", ONCE_MORE.format("addiu $s1, $s1, 2"), [], 125, "multiple of 4"),
    "unmapped": ("", ONCE_MORE.format("li $s1, 0"), [], 125, "called from"),
    "overflow": ("addi $s2, $s2, 3000", "", [], 125, "called from"),
    "wild return": ("srl $t1, $s0, 19\n sll $t1, $t1, 28\n addu $ra, $ra, $t1", "", [], 125, "jr"),
    "step limit": ("", "", ["--max-steps", "5000003"], 124, "limit"),
    "device": ("andi $t1, $s0, 1023\n bnez $t1, on\n nop\n li $t1, 46\n sw $t1, 0xffff000c\non:",
               "", [], 0, "." * 977 + "2000000"),
    "deep stack": (PUSH_LATE, POP_ALL, [], 0, "2100000"),
    "self-modifying": ("", ONCE_MORE.format("li $t1, 100\n sb $t1, change"), ["--writable-text"], 0,
                       "2000101"),
}


@pytest.mark.parametrize("slots", [[], ["--delay-slots"]], ids=["plain", "delay slots"])
@pytest.mark.parametrize("name", CASES)
def test_every_engine_ends_alike(work: Workspace, name: str, slots: list[str]) -> None:
    body, finish, options, status, expected = CASES[name]
    endings = []
    for engine in ("interpreter", "auto", "translator"):
        result = work.run(LOOP.format(work=body, finish=finish), "--engine", engine,
                          "--report", "report.json", *options, *slots)
        endings.append((result, work.read_json("report.json")))
    assert endings[0] == endings[1] == endings[2]
    assert result.status == status and expected in result.stdout + result.stderr


@pytest.mark.skipif((platform.system(), platform.machine()) != ("Linux", "x86_64"),
                    reason="only that host has a translator")
@pytest.mark.parametrize("engine", ["interpreter", "auto", "translator"])
def test_the_chosen_engine_really_runs(work: Workspace, engine: str) -> None:
    """Only the translator makes memory executable that belongs to no file."""
    ask = "li $a0, 63\n li $v0, 11\n syscall\n li $v0, 5\n syscall"
    program = work.write("program.s", LOOP.format(work="", finish=ask))
    with subprocess.Popen([HILO, "run", "--engine", engine, program], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as run:
        assert run.stdout and run.stdout.read(1) == b"?"
        mappings = Path(f"/proc/{run.pid}/maps").read_text()
        assert run.communicate(b"0\n")[0] == b"2000000"
    has_code = re.search(r" r-xp \w+ 00:00 0 *$", mappings, re.M) is not None
    assert has_code == (engine != "interpreter")


def test_a_timeout_stops_translated_code(work: Workspace) -> None:
    result = work.run("main: jal main", "--timeout", "0.1")
    assert result.status == 124 and "time limit" in result.stderr


@pytest.mark.skipif("sanitize" in HILO.parts, reason="ASan itself needs terabytes of addresses")
def test_it_interprets_when_addresses_are_refused(work: Workspace) -> None:
    work.write("program.s", LOOP.format(work="", finish=""))
    result = work.tool("sh", "-c", 'ulimit -v 500000; exec "$0" run program.s', HILO)
    assert result.stdout == "2000000"
