"""hilo compare, on logs as simulators write them."""
import re
from typing import Callable

import pytest

from harness import Result, Text, Workspace

PROGRAM = """ori  $8, $0, 5
sw   $8, 16($0)
addu $9, $8, $8
sb   $9, 17($0)
lw   $10, 16($0)
beq  $9, $9, over
ori  $11, $0, 1
over: movz $12, $8, $8
ori  $12, $0, 2
"""
LOG = """@00003000: $ 8 <= 00000005
@00003004: *00000010 <= 00000005
@00003008: $ 9 <= 0000000a
@0000300c: *00000010 <= 00000a05
@00003010: $10 <= 00000a05
@00003020: $12 <= 00000002
"""
LINES = LOG.splitlines(keepends=True)
AGREES = "The CPU agrees with hilo on 4 register writes and 2 stores.\n"


def compare(work: Workspace, log: Text, *options: str, program: str = PROGRAM) -> Result:
    work.write("a.s", program)
    work.write("cpu.log", log)
    return work.hilo("compare", "cpu.log", "a.s", "--board=compact", *options)


def test_the_trace_has_the_form_of_a_testbench(work: Workspace) -> None:
    assert work.run(PROGRAM, "--board=compact", "--trace-format=writes").stderr == LOG


SAME_LOGS: dict[str, Text] = {
    "times and chatter": "VCD info: a@b\n" + LOG.replace("@", "#      38@") + "$finish at 9\n",
    "CRLF": LOG.replace("\n", "\r\n"),
    "CR": LOG.replace("\n", "\r"),
    "UTF-16": ("仿真\n" + LOG).replace("\n", "\r\n").encode("utf-16"),
    "UTF-16BE": LOG.encode("utf-16-be"),
    "a byte-order mark and no last line end": LOG.strip().encode("utf-8-sig"),
    "no line ends": LOG.replace("\n", " "),
    "capitals": LOG.upper(),
    "no padding": re.sub(r"\b0+(?=\w)", "", LOG).replace("$ ", "$"),
    "names and zeros": LOG.replace("$ 8", "$t0").replace("$ 9", "$09"),
    "a byte's own address": LOG.replace("c: *00000010", "c: *00000011"),
    "writes to $0": "@00003000: $ 0 <= xxxxxxxx\n" + LOG,
    "a move that did not move": LOG.replace("@00003020", "@0000301c: $12 <= 00000000\n@00003020"),
    "stores first": "".join(sorted(LINES, key=lambda line: "*" not in line)),
    "unknown words after the end": LOG + "@00003024: $ x <= xxxxxxxx\n",
}


@pytest.mark.parametrize("name", SAME_LOGS)
def test_a_log_agrees_however_it_is_written(work: Workspace, name: str) -> None:
    result = compare(work, SAME_LOGS[name])
    assert (result.status, result.stdout, result.stderr) == (0, AGREES, "")


def test_a_long_log_through_a_pipe(work: Workspace) -> None:
    work.write("a.s", "li $9, 9000\nloop: addiu $8, $8, 1\n sw $8, 0($0)\n bne $8, $9, loop")
    log = work.succeed("run", "a.s", "--board=textbook", "--trace-format=writes").stderr
    result = work.succeed("compare", "-", "a.s", "--board=textbook", stdin=log)
    assert "9000 stores" in result.stdout


@pytest.mark.parametrize("log, line, words", [
    (LOG.replace("0000000a", "00000000"), 3, "still held 00000000, as it did before this ori"),
    (LOG.replace("0000000a", "10"), 3, "in decimal"),
    (LOG.replace("0000000a", "0000zzzz"), 3, "a wire that nothing drives"),
    (LOG.replace("00000a05", "xxxxxaX5", 1), 4, "unknown bits"),
    (LOG.replace("$ 9", "$ 8"), 3, "taken from the rt field"),
    (LOG.replace("@00003008", "@xxxxxxxx"), 3, "the PC has no value"),
    (LOG.replace("@00003", "@00000"), 1, "at another address"),
    (LOG.replace("@00003000", "@00003004"), 1, "4 too high"),
    (LOG.replace(LINES[2], ""), 3, "wrote nothing for addu"),
    (LOG.replace(LINES[2], LINES[2] * 2), 5, "twice"),
    (LOG.replace("@00003020", "@00003018: $11 <= 00000001\n@00003020"), 9, "--delay-slots"),
    ("".join(LINES[:3]), 4, "log ends before this line's store"),
    (LOG[:-5], 9, "log ends before"),
    ("".join(line for line in LINES if "*" not in line), 2, "--only registers"),
    (LOG + LOG, 1, "began again"),
    (LOG + "@00003400: *00000000 <= 00000001\n", 9, "log goes on")],
    ids=lambda value: value if isinstance(value, str) and "@" not in value else "")
def test_a_difference_has_its_line_and_its_cause(work: Workspace, log: str, line: int,
                                                 words: str) -> None:
    result = compare(work, log)
    assert (result.status, result.stdout) == (1, "")
    assert result.stderr.startswith(f"a.s:{line}: error: ") and words in result.stderr


def test_options_for_a_log_that_has_less(work: Workspace) -> None:
    stores = "".join(line for line in LINES if "*" in line)
    assert compare(work, stores, "--only=stores").stdout.endswith("hilo on 2 stores.\n")
    assert "as far as its log goes" in compare(work, "".join(LINES[:3]), "--partial").stdout
    assert compare(work, LOG.replace("0000000a", "00000000"), "--partial").status == 1


@pytest.mark.parametrize("log", ["", "WARNING: cannot open code.txt\n", "r8 <= 5\n", b"\0\xff" * 9])
def test_a_log_with_no_known_line_is_an_error(work: Workspace, log: Text) -> None:
    result = compare(work, log, program="nop")
    assert result.status == 2 and "no line that hilo knows" in result.stderr


def test_a_cpu_may_repeat_the_last_jump_and_its_slot(work: Workspace) -> None:
    log = "@00003000: $31 <= 00003008\n@00003004: $ 8 <= 00000001\n" * 3
    assert compare(work, log, "--delay-slots", program="stay: jal stay\n li $8, 1").status == 0


def test_a_loop_that_writes_nothing_is_an_end(work: Workspace) -> None:
    assert compare(work, LOG, program=PROGRAM + "idle: nop\n j idle").stdout == AGREES


def test_the_program_goes_on_with_the_cpus_own_count(work: Workspace) -> None:
    log = "@00003000: $ 8 <= 00000077\n@00003004: $ 9 <= 00000078\n"
    assert compare(work, log, program="mfc0 $8, $9\n addiu $9, $8, 1").status == 0


def test_a_fault_in_hilo_is_no_pass(work: Workspace) -> None:
    result = compare(work, LOG, program=PROGRAM + "lw $8, 1($0)")
    assert result.status == 125 and "up to where hilo stopped" in result.stdout


def test_a_missed_exception_is_named(work: Workspace) -> None:
    program = "lui $8, 0x7fff\n add $9, $8, $8\n nop\n.ktext 0x4180\n mfc0 $k0, $13"
    result = compare(work, "@00003000: $ 8 <= 7fff0000\n@00003004: $ 9 <= fffe0000\n",
                     program=program)
    assert "exception 12, for an overflow, so it must write nothing" in result.stderr


CHANGES: list[Callable[[str], str]] = [
    lambda log: log.replace("$t1=0000000a", "$t1=00000000"),
    lambda log: log.replace("[00000011]=0a", "[00000011]=000a"),
    lambda log: log.replace("$lo=00000019", ""),
    lambda log: log.replace(" 34080005", " 34080006"),
    lambda log: re.sub("00003014 .*\n", "", log),
    lambda log: log + "00003028 34080005 $t0=00000005\n"]


def test_the_full_trace_is_a_log_too(work: Workspace) -> None:
    program = PROGRAM + "mult $8, $8"
    log = work.run(program, "--board=compact", "--trace").stderr
    assert "9 instructions" in compare(work, log + "00003028 00000000\n", program=program).stdout
    assert [compare(work, change(log), program=program).status for change in CHANGES] == [1] * 6


@pytest.mark.parametrize("form", ["full", "writes"])
def test_a_program_with_no_board_agrees_with_its_own_trace(work: Workspace, form: str) -> None:
    source = ("main: li $v0, 8\n la $a0, text\n li $a1, 9\n syscall\n ldi.w $w1, -3\n"
              "st.w $w1, 0($a0)\n cvt.d.w $f2, $f0\n sdc1 $f2, 0($a0)\n swl $a0, 2($a0)\n"
              "li $a0, 7\n li $v0, 17\n syscall\n.data\ntext: .space 16")
    work.run(source, "--trace=own.log", "--trace-format", form, stdin="words\n")
    assert "agrees" in work.succeed("compare", "own.log", "program.s", stdin="words\n").stdout
