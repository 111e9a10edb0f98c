"""Every real instruction, with random operands, encodes as GNU as encodes it."""
import random
import re

import pytest

from harness import ROOT, Workspace

TABLES = ROOT / "include/hilo/tables"
NOTATIONS = {name: (notation, int(width), optional == "true")
             for name, notation, width, optional in re.findall(
                 r'^OPERAND\((\w+), *"[^"]*", *(\w+), *\d+, *(\d+), *\d+, *(\w+)\)',
                 (TABLES / "operands.def").read_text(), re.M)}
ROWS = [(mnemonic, [name for name in operands.split(", ") if name != "NONE"])
        for mnemonic, operands in re.findall(r'^INSTRUCTION\(\w+, "([^"]+)", \w+, \(([^)]*)\)',
                                             (TABLES / "instructions.def").read_text(), re.M)]
# GNU as takes these only for MIPS I.
OLD = {"rfe", "cfc0", "ctc0"}


def random_line(chance: random.Random, mnemonic: str, operands: list[str]) -> str:
    # The architecture forbids a link register that is also the source.
    registers = iter(chance.sample(range(31 if "al" in mnemonic else 32), 4))
    # GNU as takes div with two operands for a macro.
    text = mnemonic + (" $0," if mnemonic in ("div", "divu") else "")
    number = 0
    for name in operands:
        notation, width, optional = NOTATIONS[name]
        # GNU as wants the condition code of movf and movt.
        if optional and name != "BREAK_CODE" and mnemonic[:3] != "mov" and chance.random() < 0.3:
            continue
        top = 32 - number if notation == "SIZE" else (1 << width) - 1
        number = chance.choice([0, top, chance.randint(0, top)])
        register = next(registers)
        text += {"REGISTER": f" ${register},", "BASE": f"(${register}),",
                 "SINGLE": f" $f{number},", "DOUBLE": f" $f{number & ~1},",
                 "CONDITION": f" ${'f' * ('bc2' not in mnemonic)}cc{number},",
                 "COPROCESSOR": f" ${number},", "SIGNED": f" {number - (top + 1) // 2},",
                 "UNSIGNED": f" {number},", "SIZE": f" {max(number, 1)},",
                 "TARGET": f" {'outside' if name == 'JUMP' else chance.choice(['top', 'end'])},"
                 }[notation]
    return text.replace(",(", "(").rstrip(",")


def words_of(work: Workspace, name: str, count: int) -> list[str]:
    work.tool("mipsel-linux-gnu-objcopy", "-O", "binary", "-j", ".text", name, "text")
    return work.read("text").hex(" ", -4).split()[:count]


@pytest.mark.parametrize("big_endian", [False, True])
@pytest.mark.parametrize("architecture", ["mips32r2", "mips1"])
def test_words_are_those_of_gnu_as(work: Workspace, big_endian: bool, architecture: str) -> None:
    assert len(ROWS) > 250
    chance = random.Random(big_endian)
    lines = [random_line(chance, mnemonic, operands) for mnemonic, operands in ROWS * 12
             if (mnemonic in OLD) == (architecture == "mips1")]
    source = "\n".join([".set noreorder", ".set noat", "top:", *lines, "end: nop\n"])
    work.write("gnu.s", source)
    work.write("ours.s", source.replace("$cc", "$fcc"))
    work.tool("mipsel-linux-gnu-as", f"-march={architecture}", "-mno-fix-loongson3-llsc", "-W",
              "-EB" if big_endian else "-EL", "gnu.s", "-o", "gnu.o")
    work.succeed("as", "--dialect", "gnu", *["--big-endian"] * big_endian, "ours.s")
    ours, theirs = (words_of(work, name, len(lines)) for name in ("ours.o", "gnu.o"))
    assert len(ours) == len(lines)
    assert [row for row in zip(lines, ours, theirs) if row[1] != row[2]] == []
