"""Each row of the table of settings is an option and a suite key, with one meaning."""
import re

import pytest

from harness import ROOT, Workspace

ROWS = re.findall(r'^    \{"([a-z-]+)", "([a-z_.]+)", STEP_',
                  (ROOT / "src/session/settings.c").read_text(), re.MULTILINE)
# These need a Linux executable, and tests/process/test_linux_libraries.py tries them.
ROWS = [row for row in ROWS if row[0] not in ("env", "sysroot")]

# For each row: a value, and a program that ends with another status when it has that value.
EXIT = "\n li $v0, 17\n syscall\n"
TRIALS = {
    "dialect": ("mars", "main: mfc0 $a0, $12" + EXIT),
    "delay-slots": ("on", "main: li $a0, 1\n b over\n li $a0, 2\nover:" + EXIT),
    "big-endian": ("on", ".data\nx: .word 7\n.text\nmain: lb $a0, x" + EXIT),
    "bare": ("on", "main: li $a0, 7" + EXIT),
    "board": ("textbook", "main: li $a0, 7" + EXIT),
    "interrupt-at": ("here", "main: li $t0, 0x401\n mtc0 $t0, $12\nhere: li $a0, 7" + EXIT +
                     ".ktext 0x80000180\n li $a0, 8" + EXIT),
    "text-base": ("0x0050_0000", "main: la $a0, main\n srl $a0, $a0, 16" + EXIT),
    "data-base": ("0x10020000", ".data\nx: .word 7\n.text\nmain: la $a0, x\n srl $a0, 16" + EXIT),
    "entry": ("other", "main: li $a0, 7" + EXIT + "other: li $a0, 8" + EXIT),
    "writable-text": ("on", "main: sw $zero, main\n li $a0, 7" + EXIT),
    "max-steps": ("1e1", "main: li $a0, 20\nnext: addi $a0, $a0, -1\n bnez $a0, next" + EXIT),
    "max-memory": ("1.5M", "main: li $a0, 0x200000\n li $v0, 9\n syscall" + EXIT),
    "max-output": ("2", "main: li $a0, 123\n li $v0, 1\n syscall" + EXIT),
    "check": ("overflow", "main: li $a0, 0x10000\n mul $a0, $a0, $a0\n move $a0, $a0" + EXIT),
    "check-only": ("uninitialized", "main: move $a0, $t0" + EXIT),
    "check-skip": ("stack", "main: move $a0, $t0" + EXIT),
    "check-results": ("a0", "main: move $a0, $t0" + EXIT),
    "check-pops": ("callee", "main: move $a0, $t0" + EXIT),
    "bitmap": ("8x8@0xffff0000", "main: lw $a0, 0xffff0008" + EXIT),
}


def suite_with(key: str, value: str, expected: str) -> str:
    within, _, inner = key.rpartition(".")
    setting = f"{within}: {{{inner}: '{value}'}}" if within else f"{key}: '{value}'"
    return f"{setting}\ntests:\n  - {{{expected}}}\n"


def test_every_row_is_tried() -> None:
    assert {name for name, _ in ROWS} == set(TRIALS)


@pytest.mark.parametrize("name, key", ROWS)
def test_an_option_and_its_key_do_the_same(work: Workspace, name: str, key: str) -> None:
    value, source = TRIALS[name]
    status = work.run(source, f"--{name}" if value == "on" else f"--{name}={value}").status
    assert status != work.run(source).status

    expected = {"bare": "fault: build", "check": "findings: [overflow]"}.get(name)
    if name.startswith("check-"):
        expected = "findings: [uninitialized]"
    work.write("suite.yaml", suite_with(key, value, expected or f"status: {status}"))
    assert work.hilo("test", "suite.yaml", "program.s").status == 0


@pytest.mark.parametrize("name, key", [row for row in ROWS if TRIALS[row[0]][0] != "on"])
def test_both_refuse_a_bad_value_in_the_same_words(work: Workspace, name: str, key: str) -> None:
    value = "" if name == "entry" else "-?"
    refusal = work.run("nop", f"--{name}={value}")
    work.write("suite.yaml", suite_with(key, value, "name: one"))
    mistake = work.hilo("test", "suite.yaml", "program.s")
    assert (refusal.status, mistake.status) == (2, 2)
    assert refusal.stderr.splitlines()[0].split(": ")[-1] in mistake.stderr


def test_a_file_that_another_includes_is_built_once(work: Workspace) -> None:
    work.write("util.s", ".globl seven\nseven: li $a0, 7\n jr $ra\n")
    assert work.run(f'main: jal seven{EXIT}.include "util.s"\n', "util.s").status == 7
