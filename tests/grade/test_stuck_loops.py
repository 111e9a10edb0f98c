"""A test passes over the rounds of a loop that changes nothing, and ends as if it had run them."""
import re

import pytest
from harness import Workspace
from suites import mark, message

DATA = ".data\nword: .word 5, 6\n.text\nmain: la $s0, word\n"
STUCK = {
    "waits": "l: b l",
    "copies": "l: lw $t0, 0($s0)\nsb $t0, 5($s0)\nbnez $t0, l",
    "flips": "l: lw $t0, 0($s0)\nxori $t0, $t0, 1\nsw $t0, 0($s0)\nb l",
    "calls": "l: jal f\nb l\nf: add.d $f0, $f0, $f0\ns.d $f0, 0($s0)\njr $ra",
    "prints nothing": "l: la $a0, word+1\nli $v0, 4\nsyscall\nb l",
    "starts late": "li $t0, 20000\nw: addi $t0, $t0, -1\nbnez $t0, w\nl: nop\nnop\nj l",
}
# The registers are the same at the end of each round, but something else is not.
MOVING = {
    "counts in memory": "l: lw $t0, 0($s0)\naddi $t0, $t0, 1\nsw $t0, 0($s0)\n"
                        "slti $t0, $t0, 15000\nbnez $t0, l\nli $v0, 10\nsyscall",
    "reads the clock": "l: mfc0 $t0, $9\nsltiu $t0, $t0, 30000\nbnez $t0, l\nli $v0, 10\nsyscall",
}


@pytest.mark.parametrize("name", [*STUCK, *MOVING])
def test_it_ends_as_a_plain_run_does(work: Workspace, name: str) -> None:
    work.write("mine.s", DATA + {**STUCK, **MOVING}[name] + "\n")
    limits = (100_001, 100_002, 100_003)
    _, [marks] = mark(work, "tests:\n" + "".join(f"  - limits: {{steps: {limit}}}\n"
                                                 for limit in limits), "mine.s")
    for limit, test in zip(limits, marks["tests"]):
        plain = work.hilo("run", "mine.s", f"--max-steps={limit}", "--report=run.json")
        assert test["passed"] == (name in MOVING) == (plain.status == 0)
        assert test["mix"] == work.read_json("run.json")["mix"]
        assert re.findall(r"mine.s:\d+", test["message"]) == re.findall(r"mine.s:\d+", plain.stderr)


@pytest.mark.parametrize("limit", [70_000, 70_001, 70_002])
def test_a_flood_ends_as_a_plain_run_does(work: Workspace, limit: int) -> None:
    work.write("mine.s", "main: li $a0, 65\nli $v0, 1\nsyscall\nli $v0, 11\nsyscall\nb main\n")
    _, [marks] = mark(work, f"tests:\n  - limits: {{output: {limit}}}\n", "mine.s")
    plain = work.hilo("run", "mine.s", f"--max-output={limit}", "--report=run.json")
    [test] = marks["tests"]
    assert test["mix"] == work.read_json("run.json")["mix"]
    assert re.findall(r"mine.s:\d+", test["message"]) == re.findall(r"mine.s:\d+", plain.stderr)


def test_a_flood_before_the_loop_is_what_ends_it(work: Workspace) -> None:
    source = f'.data\ns: .asciiz "{"x" * 5000}"\n.text\nmain: la $a0, s\nli $v0, 4\nsyscall\nl: b l'
    _, [marks] = mark(work, "tests: [{stdout: y}]", work.write("mine.s", source))
    assert "limit" not in marks["tests"][0]["message"] and sum(marks["mix"].values()) < 20_000


@pytest.mark.parametrize("name", STUCK)
def test_its_rounds_take_no_time(work: Workspace, name: str) -> None:
    said = message(work, DATA + STUCK[name] + "\n", "limits: {steps: 1e13, seconds: 1000000}")
    assert "limit of 10000000000000 steps" in said
