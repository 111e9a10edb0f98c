"""hilo explain, on the course's examples and on what users get wrong."""
import re
import shlex

import pytest

from harness import ROOT, Workspace

# A command, its last line, and parts of its working with single spaces between words.
EXAMPLES = [
    ("add 5 3 --bits 4", "5 + 3 = -8 (overflow)", ["carries 01110", "differ"]),
    ("add -7 -2 --bits 4", "-7 + -2 = 7 (overflow)", ["carries 10000", "differ"]),
    ("add -3 -5 --bits 4", "-3 + -5 = -8", ["carries 11110", "agree"]),
    ("--bits=4 add 0b0101 0x2", "5 + 2 = 7", ["carries 00000", "agree"]),
    ("add --bits 4 -- -3 +2", "-3 + 2 = -1", []),
    ("add \u22123 + 2", "-3 + 2 = -1", ["in 32 bits"]),
    ("sub -7 2 --bits 4", "-7 - 2 = 7 (overflow)", ["invert 0010 to 1101", "carries 10011"]),
    ("sub 2 3 --bits 4 --unsigned", "2 - 3 = 15 (overflow)", ["means a borrow"]),
    ("add 5 2 --bits 4 --adder ripple", "5 + 2 = 7", ["3 + 2(n - 1) = 9", "4 + 2(n - 1) = 10"]),
    ("add 5 2 --adder ripple", "5 + 2 = 7", ["3 + 2(n - 1) = 65", "4 + 2(n - 1) = 66"]),
    ("add 3 1 --bits 4 --adder lookahead", "3 + 1 = 4",
     ["generate propagate", "c2 = g1 + p1 g0 + p1 p0 c0", "1 1 0 0 1 1 0 1 g0, propagated",
      "Any carry takes 3 levels"]),
    ("shift 0xAA55 left 4", "43605 << 4 = 697680", ["0x000aa550"]),
    ("shift 0xAA550000 right 4", "-1437270016 >> 4 = -89829376 arithmetic, 178606080 logical",
     ["0x0aa55000", "0xfaa55000"]),
    ("shift 0b0101 left --bits 4", "5 << 1 = -6 (overflow)", ["top two differed"]),
    ("shift 0b1101 --bits 4", "-3 << 1 = -6; -3 >> 1 = -2 arithmetic, 6 logical", []),
    ("multiply 13 11 --bits 4 --unsigned", "13 * 11 = 143 (overflow: Lo alone keeps 15)",
     ["2n-bit adder", "4 bit is 1: add 0001 01101000 10001111",
      "holds 143. Serial, with an n-bit adder", "2 bit is 1: add 1 0011 1000 0101",
      "holds 143. Serial, with the multiplier in", "2 bit is 1: add 1 0011 1101",
      "holds 143. Hi = 1000 and Lo = 1111"]),
    ("multiply 11 3 --bits 4 --unsigned --method array",
     "11 * 3 = 33 (overflow: Lo alone keeps 1)", ["bit 0 is 1 1011 11", "bit 1 is 1 1011 22"]),
    ("multiply -5 3 --bits 4 --method array", "-5 * 3 = -15 (overflow: Lo alone keeps 1)",
     ["bit 0 is 1 11111011 -5", "bit 1 is 1 1111011 -10"]),
    ("multiply 21 14 --bits 6 --method booth", "21 * 14 = 294 (overflow: Lo alone keeps -26)",
     ["recoded 0 +1 0 0 -1 0", "2 10: subtract 101011 000111"]),
    ("multiply 5 x 5 --bits 4", "5 * 5 = 25 (overflow: Lo alone keeps -7)", ["does not fit"]),
    ("multiply 0b0110 0b1010 --bits 4 --unsigned", "6 * 10 = 60 (overflow: Lo alone keeps 12)",
     ["Hi is not 0"]),
    ("multiply 0b0110 0b1010 --bits 4", "6 * -6 = -36 (overflow: Lo alone keeps -4)",
     ["Hi is not the sign of Lo"]),
    ("multiply 0b0010 0b1100 --bits 4 --unsigned", "2 * 12 = 24 (overflow: Lo alone keeps 8)",
     ["Hi is not 0"]),
    ("multiply 0b0010 0b1100 --bits 4", "2 * -4 = -8", ["Hi is the sign of Lo", "fits 4 bits"]),
    ("divide 7 3 --bits 4", "7 / 3 = quotient 2, remainder 1",
     ["subtract the divisor 11101 1110 negative: restore, bit is 0 00000 1110"]),
    ("divide -7 3 --bits 4", "-7 / 3 = quotient -2, remainder -1", ["dividend's sign"]),
    ("divide 7 -3 --bits 4", "7 / -3 = quotient -2, remainder 1", []),
    ("float 0.1", "0.1 = 0x3dcccccd",
     ["sign 0", "exponent 01111011", "fraction 10011001100110011001101", "guard 0.8 1.6 1",
      "over half: add 1", "exactly 0.100000001490116119384765625"]),
    ("float 0.1 --double", "0.1 = 0x3fb999999999999a", ["1019 - 1023"]),
    ("float -0.1 --round zero", "-0.1 = 0xbdcccccc", ["toward zero: drop"]),
    ("float 0x3dcccccd", "0x3dcccccd = 0.1", []),
    ("float -inf", "-inf = 0xff800000", []),
    ("float 1.5 + 0.375", "1.5 + 0.375 = 1.875 = 0x3ff00000",
     ["guard, round and sticky", "align +0.01100000000000000000000 000 x 2^0",
      "operate +1.111000", "normalise", "round +1.111000"]),
    ("float 1.5 - 0.375", "1.5 - 0.375 = 1.125 = 0x3f900000", ["signs differ: subtract"]),
    ("float 1.5 x -0.375", "1.5 x -0.375 = -0.5625 = 0xbf100000", ["operate -10.0100"]),
    ("float 1.5/0.375", "1.5 / 0.375 = 4 = 0x40800000", ["subtract the exponents"]),
    ("float 16777215 + 0.5", "16777215 + 0.5 = 16777216 = 0x4b800000",
     ["a tie, to even: add 1 normalise +1.000"]),
    ("float 1e-38 / 1000", "1e-38 / 1000 = 9.99967e-42 = 0x00001be0",
     ["denormalise", "subnormal", "Flags: inexact, underflow."]),
    ("float 1e38 x 10", "1e38 x 10 = infinity = 0x7f800000 (overflow)", ["above 127"]),
    ("float 1 / 0", "1 / 0 = infinity = 0x7f800000", ["Flags: divide by zero."]),
]

ADD_FIELDS = ["op rs rt rd shamt funct", "000000 01001 01010 01000 00000 100000",
              "$t1 $t2 $t0 - add"]
ENCODINGS = [
    ("'add $t0, $t1, $t2'", "add $t0, $t1, $t2 = 0x012a4020", ADD_FIELDS),
    ("0x012a4020", "0x012a4020 = add $t0, $t1, $t2", ADD_FIELDS),
    ("000000 01001 01010 01000 00000 100000", "0x012a4020 = add $t0, $t1, $t2", []),
    ("afa4fffc", "0xafa4fffc = sw $a0, -4($sp)", ["101011 11101 00100", "offset -4"]),
    ("0x08100004", "0x08100004 = j 0x00400010", ["J format"]),
    ("0xffffffff", "0xffffffff is not an instruction of MIPS32", []),
    ("'add.d $f0, $f2, $f4'", "add.d $f0, $f2, $f4 = 0x46241000", ["double $f4 $f2 $f0"]),
    ("'top: bne $t0, $0, top'", "top: bne $t0, $0, top = 0x1500ffff", ["-1 words"]),
    ("'move $a0, $v0'", "move $a0, $v0 = 0x00022021", ["1 real instruction", "addu $a0"]),
    ("'blt $t0, $t1, loop'", "blt $t0, $t1, loop = 0x0109082a 0x14200000, before linking",
     ["2 real instructions", "slt $at, $t0, $t1", "bne $at, $zero, loop", "distance to loop"]),
    ("j done", "j done = 0x08000000, before linking", ["the address of done"]),
]


def explain(work: Workspace, command: str) -> str:
    result = work.succeed("explain", *shlex.split(command))
    assert result.stderr == ""
    return result.stdout


def assert_shows(text: str, parts: list[str]) -> None:
    for part in parts:
        assert part in " ".join(text.split()), text


@pytest.mark.parametrize("command, last_line, parts", EXAMPLES + ENCODINGS)
def test_example(work: Workspace, command: str, last_line: str, parts: list[str]) -> None:
    text = explain(work, command)
    assert text.splitlines()[-1] == last_line
    assert_shows(text, parts)
    if (command, last_line, parts) in EXAMPLES:
        assert ("overflow" in text) == ("overflow" in last_line)


@pytest.mark.parametrize("mnemonic, parts", [
    ("add", ["add rd, rs, rt", "000000 rs:5 rt:5 rd:5 00000 100000", "add 5 3"]),
    ("LW", ["lw rt, offset(base)", "100011 base:5 rt:5 offset:16", "-32768 to 32767"]),
    ("blt", ["pseudoinstruction", "slt $at, rs, rt; bne $at, $zero, label"]),
])
def test_a_mnemonic_alone_gives_its_entry(work: Workspace, mnemonic: str, parts: list[str]) -> None:
    assert_shows(explain(work, mnemonic), parts)


@pytest.mark.parametrize("command, status, message", [
    ("", 2, "name a topic"),
    ("''", 2, "the topics are"),
    ("mutliply 1 2", 2, "did you mean multiply?"),
    ("adiu", 2, "did you mean"),
    ("add 5", 2, "two numbers"),
    ("add --adder ripple", 2, "two numbers"),
    ("add 5 three", 2, "'three' is not a number"),
    ("add 99999999999999999999 1", 2, "up to 32 bits"),
    ("add 9 1 --bits 4", 2, "-8 to 7\nnote: it fits with --unsigned"),
    ("add -1 1 --bits 4 --unsigned", 2, "0 to 15"),
    ("add 0x10 1 --bits 4", 2, "does not fit"),
    ("multiply 0110 1010 --bits 4", 2, "write 0b0110"),
    ("add 1 1 --bits 1", 2, "2 to 32"),
    ("add 1 1 --bits 33", 2, "2 to 32"),
    ("add 1 1 --method booth", 2, "--method goes with multiply"),
    ("shift 1 5 --bits 4", 2, "0 to 4 places"),
    ("divide 7 0", 2, "division by zero"),
    ("float 0.1 --bits 8", 2, "not with float"),
    ("float 1,5", 2, "float takes a number"),
    ("float 1 +", 2, "float takes a number"),
    ("float 1e1000", 2, "e999"),
    ("float 0x3fb999999999999a", 2, "--double"),
    ("0x123456789", 2, "not a 32-bit word"),
    ("5 3", 2, "not a 32-bit word"),
    ("'add , , '", 2, "single quotes"),
    ("'add $t0, $t10, 1'", 1, "no register is called $t10"),
])
def test_mistakes_are_named(work: Workspace, command: str, status: int, message: str) -> None:
    result = work.hilo("explain", *shlex.split(command))
    assert (result.status, result.stdout) == (status, "")
    assert message in result.stderr


def test_the_instruction_reference_is_current(work: Workspace) -> None:
    assert explain(work, "instructions") == (ROOT / "docs/instructions.md").read_text(), \
        "run: build/hilo explain instructions > docs/instructions.md"


def test_the_tables_of_the_manual_show_real_output(work: Workspace) -> None:
    manual = (ROOT / "docs/explain.md").read_text()
    named = re.findall(r"^\| `([^`]*)` \| [^|]* \| `([^`]*)` \|$", manual, re.M)
    assert named
    for command, last_line in named:
        assert explain(work, command).splitlines()[-1] == last_line
