"""Runs the same programs on `hilo spim` and on Debian's spim, which is SPIM 8, and compares their
standard output and exit status."""
import json
import re
from pathlib import Path
from typing import Optional

import pytest

from harness import HILO, ROOT, Result, Workspace
from random_programs import FREE_REGISTERS, MEMORY_SIZE, TABLE, Choice, Generator, random_word

PROGRAMS = sorted([*ROOT.glob("tests/programs/**/*.s"), *ROOT.glob("examples/**/*.s")])

# What SPIM 8 says about a program that is not for it: one for MARS or GNU as, one that needs the
# library or another file, or one with no main.
REFUSAL = re.compile(r"\(parser\)|undefined symbol|Invalid address|Unknown system call: [345]\d\n")

# SPIM 8 gives no result to compare with on these, so they are not started.
UNCOMPARED = {name: reason for reason, names in {
    "loops on purpose": "endless-loop.s endless-printing-loop.s never-advances.s",
    "waits for a device or the timer":
        "display-interrupts.s keyboard-interrupts.s polled-echo.s timer-interrupts.s",
    "for the register after $ra, SPIM 8 stores whatever is in its memory": "double-word-of-ra.s",
    "SPIM 8 hangs on a string that is not ASCII": "utf8-string-keeps-its-bytes.s",
}.items() for name in names.split()}

# docs/compatibility.md has each of these differences.
DIFFERENT = {
    "allocation-broken.s": "hilo's first 4 MiB of data are always usable",
    "three-homes-broken.s": "hilo's first 4 MiB of data are always usable",
    "popped-past-the-top.s": "hilo's page above the stack is usable",
    "offset-beyond-16-bits.s": "SPIM 8 takes an offset from 32768 to 65535 as a negative one",
    "not-an-instruction.s": "SPIM 8 itself ends at a word that is not an instruction",
}


def run_on(work: Workspace, *simulator: str) -> Result:
    """SPIM copies its environment to the stack, and reports some faults without end. So it gets
    no environment, and a signal stops it after 512 KiB of output or 10 seconds of work."""
    script = 'ulimit -c 0; ulimit -f 1024; ulimit -t 10; exec env -i "$@" < in > out 2> errors'
    status = work.execute("sh", "-c", script, "sh", *simulator, "-file", "p.s").status
    # SPIM 8 has four more opening lines than SPIM 9, and each names a handler of its own.
    output = re.sub(rb"(?s)\A.*?Loaded: .*?\n", b"", work.read("out"))
    return Result(status, output, work.read("errors").decode(errors="replace"))


def prepare(work: Workspace, program: Path) -> None:
    source = program.read_bytes()
    stdin = re.search(rb"#! stdin: *(.*)", source)
    work.write("in", json.loads(stdin[1]) if stdin else "3\n5\n1\n4\n")
    work.write("p.s", source.replace(rb"'\n'", b"10"))  # SPIM 8 has no escapes in characters.


def run_on_spim(work: Workspace) -> Optional[Result]:
    """Returns None if SPIM refuses the program, or has to be stopped."""
    result = run_on(work, "spim")
    return None if result.status < 0 or REFUSAL.search(result.stderr) else result


def test_the_projects_programs(work: Workspace) -> None:
    agreed, differed = [], {}
    for number, program in enumerate(path for path in PROGRAMS if path.name not in UNCOMPARED):
        folder = Workspace(work.folder / str(number))
        prepare(folder, program)
        theirs = run_on_spim(folder)
        if theirs:
            ours = run_on(folder, str(HILO), "spim")
            if (ours.status, ours.output) == (theirs.status, theirs.output):
                agreed.append(ours.output)
            else:
                differed[program.name] = (theirs, ours)
    assert {name: results for name, results in differed.items() if name not in DIFFERENT} == {}
    assert differed.keys() == DIFFERENT.keys()
    assert len(agreed) >= 60 and len([output for output in agreed if output]) >= 45


# ---- Random programs ----

# The integer instructions that SPIM 8 has, less the jumps and traps.
MNEMONICS = """add addu sub subu and or xor nor slt sltu addi addiu slti sltiu andi ori xori lui
    lw lh lhu lb lbu ll lwl lwr sw sh sb swl swr sc sll srl sra sllv srlv srav clz clo movz movn
    mul mult multu madd maddu msub msubu div divu mfhi mflo mthi mtlo
    beq bne blez bgtz bltz bgez bltzal bgezal""".split()


class SpimGenerator(Generator):
    """Writes in SPIM's syntax, for a machine with no delay slots, and prints the log as numbers."""

    def emit(self, *lines: str) -> None:
        super().emit(*(re.sub(r"^(divu?) \$0,", r"\1", line) for line in lines))

    def begin(self) -> None:
        self.emit(".set noat", "main:", "la $k0, log", "la $gp, memory")
        self.emit(*(f"li ${number}, {random_word(self.rng):#x}" for number in FREE_REGISTERS[1:]))

    def branch(self, choice: Choice) -> None:
        choice.label = f"L{len(self.lines)}"
        self.run([*choice.setup, "li $k1, 0", choice.text(), "li $k1, 1", f"{choice.label}:"])
        self.record_word("the path")

    def end(self, loops: int) -> None:
        self.emit("la $t0, log", "show: lw $a0, 0($t0)", "li $v0, 1", "syscall",
                  "li $a0, 10", "li $v0, 11", "syscall", "addiu $t0, $t0, 4", "bne $t0, $k0, show",
                  "li $v0, 10", "syscall", ".data", f".word 0, {loops}", "memory:",
                  *(f".word {random_word(self.rng):#x}" for _ in range(MEMORY_SIZE // 4)),
                  f"log: .space {4 * len(self.log)}")


@pytest.mark.parametrize("seed", range(5))
def test_random_programs(work: Workspace, seed: int) -> None:
    rows = [row for row in TABLE if row.mnemonic in MNEMONICS]
    program = SpimGenerator(seed).program(rounds=20, rows=rows)
    work.write("p.s", program.source)
    work.write("in", "")
    theirs, ours = run_on(work, "spim"), run_on(work, str(HILO), "spim")
    assert (theirs.status, theirs.stderr) == (ours.status, ours.stderr) == (0, "")
    assert len(theirs.output.split()) == len(ours.output.split()) == len(program.log) > 1000
    for what, right, found in zip(program.log, theirs.output.split(), ours.output.split()):
        assert found == right, what
