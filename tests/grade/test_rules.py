"""Rules on the source, credit for unfinished work, and the cost of instructions."""
import collections
import re

import pytest
from grade.suites import ADD, mark, message, messages
from harness import Workspace

ENTER = "addi $sp, $sp, -4\nsw $ra, 0($sp)\n"
LEAVE = "lw $ra, 0($sp)\naddi $sp, $sp, 4\njr $ra\n"


def test_required_instructions_and_forbidden_registers(work: Workspace) -> None:
    source = ".eqv SUM $16\nf: # sll $t0\nmove SUM, $a0\nmult $a0, $a0\njr $ra\n"
    found = messages(work, source, *(f"call: f, {rule}" for rule in [
        "require: [move, addu, [mul, mult]], forbid: [$t0, $s1]", "require: sll",
        "require: [[div, rem]]", "forbid: $s0"]))
    assert found[0] == "" and "requires sll" in found[1] and "requires div or rem" in found[2]
    assert "mine.s:3" in found[3] and "uses $s0" in found[3]


@pytest.mark.parametrize("is_recursive, body", [
    (True, f"{ENTER}beqz $a0, out\njal f\nout: {LEAVE}"),
    (True, f"j g\ng: {ENTER}beqz $a0, out\njal g\nout: {LEAVE}"),
    (True, f"{ENTER}beqz $a0, out\njal g\nout: {LEAVE}g: j f\n"),
    (True, f"{ENTER}beqz $a0, out\nla $t0, f\njalr $t0\nout: {LEAVE}"),
    (True, f"{ENTER}lw $t0, table\njr $t0\nagain: jal f\nout: {LEAVE}.data\ntable: .word out\n"),
    (False, f"{ENTER}loop: jal g\nbnez $a0, loop\n{LEAVE}g: jr $ra\n"),
    (False, "jr $ra\njal f\n"),
    (False, "bnez $a0, f\njr $ra\nother: jal other\n"),
    (False, "bnez $a0, stop\njr $ra\nstop: li $v0, 10\nsyscall\nmain: jal f\n"),
    (False, f"{ENTER}jal deep\n{LEAVE}")])
def test_recursion_is_found_in_the_code(work: Workspace, is_recursive: bool, body: str) -> None:
    work.write("lib.s", f".globl deep\ndeep: {ENTER}beqz $a0, up\njal deep\nup: {LEAVE}")
    required, forbidden = messages(work, "f: " + body, "call: f, args: [0], require: recursion",
                                   "call: f, args: [0], forbid: recursion", top="files: lib.s")
    assert (required == "", forbidden == "") == (is_recursive, not is_recursive)


def test_an_undefined_label_fails_only_the_tests_that_reach_it(work: Workspace) -> None:
    source = ADD + ("half: bltz $a0, negative\nsrl $v0, $a0, 1\njr $ra\n"
                    "later: jal helpr\nhelper: lw $v0, counter\njr $ra\n")
    tests = ["call: add2, args: [1, 2], expect: {$v0: 3}",
             "call: half, args: [4], expect: {$v0: 2}",
             "call: half, args: [-4]", "call: later", "call: helper"]
    assert all(messages(work, source, *tests))
    found = messages(work, source, *tests, top="unfinished: true")
    assert found[:2] == ["", ""]
    for text, line, label in zip(found[2:], [3, 6, 7], ["negative", "helpr", "counter"]):
        assert f"mine.s:{line}" in text and f"{label} is undefined" in text
        assert text.count("undefined") == 1
    assert message(work, ADD + "li $t10, 1\n", tests[0], top="unfinished: true") != ""


def test_cost_goes_by_instruction_then_class_then_other(work: Workspace) -> None:
    work.write("mine.s", "f: lw $t0, 0($sp)\nlb $t0, 0($sp)\nmult $t0, $t0\nnop\njr $ra\n")
    _, [marks] = mark(work, "weights: {load: 10, lb: 100, multiply: 1000, other: 2}\ntests:\n"
                      "  - {call: f, budget: {cost: 1114}}\n  - {call: f, budget: {cost: 1113}}\n"
                      "  - {call: f, weights: {}, budget: {cost: 5}}\n", "mine.s")
    assert [(test["passed"], test["cost"]) for test in marks["tests"]] == \
        [(True, 1114), (False, 1114), (True, 5)]
    assert marks["mix"] == {"lw": 3, "lb": 3, "mult": 3, "nop": 3, "jr": 3}


# Translated code leaves in the middle of a block at the first touch of each page.
BUSY = """
main:  li    $s0, %d
       li    $a0, 400000
       li    $v0, 9
       syscall
       move  $s1, $v0
loop:  sw    $s0, 0($s1)
       addiu $s1, $s1, 8
       andi  $t0, $s0, 3
       beql  $t0, $zero, skip
       addiu $t1, $t1, 1
       jal   leaf
       nop
skip:  addiu $s0, $s0, -1
       bnez  $s0, loop
       nop
       lw    $t0, 1($zero)
leaf:  jr    $ra
       xor   $t2, $t2, $s0
"""


@pytest.mark.parametrize("command", [["run", "--engine", "interpreter"], ["run"], ["sim"]])
def test_the_mix_of_a_run_is_that_of_its_trace(work: Workspace, command: list[str]) -> None:
    work.write("busy.s", BUSY % 50)
    work.hilo("run", "busy.s", "--delay-slots", "--trace=trace.txt")
    traced = re.findall(r"# (?:\w+: )?(\w+)",
                        (work.folder / "trace.txt").read_text(), re.M)
    assert len(traced) > 500
    work.hilo(*command, "busy.s", "--delay-slots", "--report", "run.json")
    assert work.read_json("run.json")["mix"] == collections.Counter(traced)


def test_the_translator_counts_the_same_mix(work: Workspace) -> None:
    work.write("busy.s", BUSY % 50000)
    reports = []
    for engine in ["interpreter", "translator", "auto"]:
        work.hilo("run", "busy.s", "--delay-slots", "--engine", engine, "--report", "run.json")
        reports.append(work.read_json("run.json"))
    assert reports[0]["mix"] == reports[1]["mix"] == reports[2]["mix"]
    assert sum(reports[0]["mix"].values()) == reports[0]["instructions"] > 400000


def test_a_program_that_is_started_again_is_counted_once(work: Workspace) -> None:
    work.write("pop.s", "main: addi $sp, $sp, 4\nli $v0, 10\nsyscall\n")
    work.succeed("run", "pop.s", "--report", "run.json")
    assert work.read_json("run.json")["mix"] == {"addi": 1, "ori": 1, "syscall": 1}
