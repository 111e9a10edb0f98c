"""hilo explain datapath: the textbook's control signals, its hazards, and the picture."""
import re
import shlex
from xml.etree import ElementTree

import pytest

from harness import ROOT, Workspace

PICTURE = "docs/images/datapath.svg"
SIGNALS = ["RegDst", "ALUSrc", "MemtoReg", "RegWrite", "MemRead", "MemWrite", "Branch", "Jump",
           "ALUOp"]


def shown(work: Workspace, *words: str) -> dict[str, str]:
    """The value in each row of the tables."""
    result = work.hilo("explain", "datapath", *words)
    assert result.status == 0, result.stderr
    return dict(re.findall(r"^  (\S+(?: \S+)*)  +(\S+(?: \S+)*)", result.stdout, re.M))


@pytest.mark.parametrize("instruction, row, alu", [
    ("slt $t0, $t1, $t2", "1 0 0 1 0 0 0 0 10", "0111 slt"),
    ("lw $t0, 8($t1)", "0 1 1 1 1 0 0 0 00", "0010 add"),
    ("sw $t0, 8($t1)", "X 1 X 0 0 1 0 0 00", "0010 add"),
    ("beq $t0, $t1, done", "X 0 X 0 0 0 1 0 01", "0110 sub"),
    ("0xad280008", "X 1 X 0 0 1 0 0 00", "0010 add"),
    ("or", "1 0 0 1 0 0 0 0 10", "0001 or"),
    ("j done", "X X X 0 0 0 0 1 XX", None),
])
def test_the_signals_are_the_books(work: Workspace, instruction: str, row: str, alu: str) -> None:
    values = shown(work, instruction)
    assert " ".join(values[name] for name in SIGNALS) == row
    assert values.get("ALU control") == alu


@pytest.mark.parametrize("instruction, result", [
    ("sub $t0, $t1, $t2", "-9"), ("and $t0, $t1, $t2", "4"), ("or $t0, $t1, $t2", "-3"),
    ("xor $t0, $t1, $t2", "-7"), ("nor $t0, $t1, $t2", "2"), ("slt $t0, $t1, $t2", "1"),
    ("sltu $t0, $t1, $t2", "0"), ("slti $t0, $t1, -3", "1"), ("sltiu $t0, $t2, -1", "1"),
    ("xori $t0, $t2, 0x8001", "32772"), ("addi $t0, $t1, -1", "-5"), ("lh $t0, 3($t2)", "-2"),
])
def test_the_alu_computes_with_given_values(work: Workspace, instruction: str, result: str) -> None:
    values = shown(work, instruction, "--given", "$t1=-4, $t2=5, 8=0xfffefffe")
    assert values["Write data"] == result


def test_the_later_result_is_the_one_forwarded(work: Workspace) -> None:
    values = shown(work, "li $t0, 1; li $t0, 2; add $t1, $t0, $t0", "--pipelined")
    assert (values["ForwardA"], values["ForwardB"], values["ALU result"]) == ("10", "10", "4")


def test_a_taken_branch_flushes(work: Workspace) -> None:
    values = shown(work, "beq $t0, $t0, done; add $t1, $t1, $t1", "--pipelined", "--cycle", "2")
    assert (values["IF.Flush"], values["PCSrc"]) == ("1", "1")
    assert values["Next PC"] == values["Branch target"]


@pytest.mark.parametrize("options", [[], ["--pipelined"]])
def test_the_picture_is_svg_and_says_what_it_lacks(work: Workspace, options: list[str]) -> None:
    result = work.hilo("explain", "datapath", "jal away", "--svg", "a.svg", *options)
    texts = list(ElementTree.fromstring((work.folder / "a.svg").read_bytes()).itertext())
    sentence = "The drawing has no path for jal: no wire takes the return address to a register."
    assert sentence in result.stdout and sentence in texts
    assert "<< 2" in texts


@pytest.mark.parametrize("words, status, message", [
    ([], 2, "give an instruction"),
    (["lw $t0, 2($t1)"], 2, "902, is not a multiple of 4"),
    (["add $t0, $t1, $t1", "--given", "$t1=0x7fffffff"], 2, "add overflows"),
    (["nop", "--given", "=5"], 2, "single quotes"),
    (["nop", "--cycle", "2"], 2, "the last is 1"),
    ([".space 100000"], 2, "over 64 KiB"),
    (["here:"], 2, "makes no instruction"),
    (["add $t0, $t10, $t1"], 1, "no register is called $t10"),
])
def test_mistakes_are_named(work: Workspace, words: list[str], status: int, message: str) -> None:
    result = work.hilo("explain", "datapath", *words, "--svg", "a.svg")
    assert (result.status, result.stdout) == (status, "")
    assert message in result.stderr
    assert not (work.folder / "a.svg").exists()


def test_the_picture_in_the_manual_is_current(work: Workspace) -> None:
    words = ["lw $t0, 8($t1); add $t2, $t0, $t3; sw $t2, 4($t1); or $t4, $t5, $t6",
             "--given", "908=7", "--pipelined", "--cycle", "5", "--svg"]
    shown(work, *words, "a.svg")
    assert (work.folder / "a.svg").read_bytes() == (ROOT / PICTURE).read_bytes(), \
        f"run: build/hilo explain datapath {shlex.join(words)} {PICTURE}"
