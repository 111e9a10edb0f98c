"""The vector unit against GNU as, objdump and QEMU."""
import random
import re

import pytest

from harness import ROOT, Workspace

TABLES = ROOT / "include/hilo/tables"
FIELDS = {name: (notation, int(width), int(scale)) for name, notation, width, scale in re.findall(
    r'^OPERAND\((\w+), *"[^"]*", *(\w+), *\d+, *(\d+), *(\d+),',
    (TABLES / "operands.def").read_text(), re.M)}
ROWS = [(mnemonic, operands.split(", ")) for mnemonic, operands in re.findall(
    r'^INSTRUCTION\(\w+, "([^"]+)", \w+, \(([^)]*)\)',
    (TABLES / "vector_instructions.def").read_text(), re.M)]
GNU_AS = ("mipsel-linux-gnu-as", "-mips32r5", "-mmsa", "-mfp64", "-mnan=2008", "-W")


def random_line(chance: random.Random, mnemonic: str, operands: list[str], base: int) -> str:
    text = mnemonic
    for name in operands:
        notation, width, scale = FIELDS[name]
        top = (1 << width) - 1
        number = chance.choice([0, top, chance.randint(0, top)])
        text += {"VECTOR": f" $w{chance.randrange(32)},", "REGISTER": f" ${chance.randint(8, 15)},",
                 "BASE": f"(${base}),", "LANE": f"[{number}],", "UNSIGNED": f" {number},",
                 "SIGNED": f" {(number - (top + 1) // 2) << scale},", "TARGET": " 1f,"}[notation]
    return re.sub(r",(?=[\[(]|$)", "", text)


def text_of(work: Workspace, name: str) -> bytes:
    work.tool("mipsel-linux-gnu-objcopy", "-O", "binary", "-j", ".text", name, "text")
    return work.read("text")


def link(work: Workspace, source: str, order: str = "-EL") -> None:
    work.write("gnu.s", source)
    work.tool(*GNU_AS, order, "gnu.s", "-o", "gnu.o")
    work.tool("mipsel-linux-gnu-ld", order, "gnu.o", "-o", "gnu")


def test_words_are_those_of_gnu_as(work: Workspace) -> None:
    assert len(ROWS) == 132
    chance = random.Random(1)
    lines = [random_line(chance, *row, chance.randrange(2, 32)) for row in ROWS * 10]
    work.write("both.s", "\n".join([".set noreorder", *lines, "1: nop\n"]))
    work.tool(*GNU_AS, "both.s", "-o", "gnu.o")
    work.succeed("as", "--dialect", "gnu", "both.s")
    size = 4 * len(lines)
    ours, theirs = (text_of(work, name)[:size].hex(" ", -4).split() for name in ("both.o", "gnu.o"))
    assert len(ours) == len(lines)
    assert [row for row in zip(lines, ours, theirs) if row[1] != row[2]] == []


def random_data(chance: random.Random, size: int) -> bytes:
    """Lanes of every width that are often zero, small, or at the ends of their range."""
    data = b""
    while len(data) < size:
        width = chance.choice([1, 2, 4, 8])
        sign = 1 << 8 * width - 1
        for _ in range(16 // width):
            lane = chance.choice([0, 1, sign, sign - 1, 2 * sign - 1, chance.randrange(64),
                                  chance.randrange(2 * sign), chance.randrange(2 * sign)])
            data += lane.to_bytes(width, "little")
    return data


def random_program(chance: random.Random) -> tuple[str, list[str]]:
    """Each case loads its operands afresh, and logs the register that it names first."""
    cases = [random_line(chance, *row, 16) for row in ROWS * 6]
    code = [".set noreorder", ".globl __start", "__start: la $16, pool + 4099", "la $17, log"]
    for case in cases:
        registers = re.findall(r"\$w?\d+(?!\d*\))", case)
        for name in registers:
            offset = 16 * chance.randrange(-32, 32) - 3
            code.append(f"ld.b {name}, {max(offset, -499)}($16)" if "w" in name else
                        f"lw {name}, {offset}($16)")
        if case.startswith("b") and "1f" in case:
            code += [f"ldi.b {registers[0]}, 0"] * chance.randrange(2)
            code += [case, "li $8, 1", "li $8, 2", "1: sw $8, 0($17)"]
        else:
            code += [case, f"{'st.b' if 'w' in registers[0] else 'sw'} {registers[0]}, 0($17)"]
        code.append("addiu $17, $17, 16")
    code += ["li $2, 4004", "li $4, 1", "la $5, log", f"li $6, {16 * len(cases) + 8448}", "syscall",
             "li $2, 4001", "li $4, 0", "syscall", ".data", ".align 4",
             f"log: .space {16 * len(cases)}",
             "pool: .byte " + ",".join(map(str, random_data(chance, 8448)))]
    return "\n".join(code) + "\n", cases


@pytest.mark.parametrize("seed", range(4))
def test_lanes_are_those_of_qemu(work: Workspace, seed: int) -> None:
    source, cases = random_program(random.Random(seed))
    link(work, source)
    expected = work.tool("qemu-mipsel", "-cpu", "P5600", "gnu").output
    assert len(expected) > 16 * len(cases)
    for engine in ("interpreter", "translator"):
        actual = work.succeed("run", "--engine", engine, "gnu").output
        for number, case in enumerate(cases):
            place = slice(16 * number, 16 * number + 16)
            assert actual[place].hex() == expected[place].hex(), case
        assert actual == expected


def test_big_endian_lanes_keep_their_order(work: Workspace) -> None:
    result = work.run("""
        .data
values: .half 1, 2, 3, 0x1234, 5, 6, 7, 8
        .text
main:   la $t0, values
        ld.h $w1, 0($t0)
        addv.h $w1, $w1, $w1
        st.h $w1, 0($t0)
        copy_s.h $t1, $w1[3]
        lh $t2, 6($t0)
        addu $a0, $t1, $t2
        li $v0, 1
        syscall""", "--big-endian")
    assert result.stdout == str(4 * 0x1234)


def test_every_other_instruction_is_named(work: Workspace) -> None:
    words = [0x78000000 | middle << 16 | minor for minor in range(64) for middle in range(1024)
             if minor < 0x20] + [0x47000000 | code << 21 for code in range(8)] + [5]
    link(work, ".globl __start\n__start:\n" + "".join(f".word {word}\n" for word in words))
    listing = work.tool("mipsel-linux-gnu-objdump", "-d", "-z", "gnu").stdout
    theirs = dict(re.findall(r"^ +\w+:\t(\w{8}) \t([a-z][\w.]*)", listing, re.M))
    covered = {mnemonic for mnemonic, _ in ROWS} | {"nop"}
    others = {word: name for word, name in theirs.items() if name not in covered}
    ours = dict(re.findall(r"\.word 0x(\w{8}) # ([\w.]+)", work.succeed("dump", "gnu").stdout))
    assert len(set(others.values())) > 380
    assert {word: ours.get(word) for word in others} == others

    names = sorted(set(others.values()))
    for start in range(0, len(names), 150):
        some = names[start:start + 150]
        stderr = work.run("".join(f"{name} $w0, $w1, $w2\n" for name in some)).stderr
        assert re.findall(r"instruction (\S+) is not supported", stderr) == some


@pytest.mark.parametrize("line, name", [("fadd.w $w0, $w1, $w2", "fadd.w"),
                                        ("add.d $f0, $f1, $f2", "add.d"), ("mtc1 $0, $f1", "mtc1")])
def test_an_executable_stops_at_what_is_not_supported(work: Workspace, line: str,
                                                      name: str) -> None:
    link(work, f".globl __start\n__start: ldi.b $w1, 1\n{line}\n")
    result = work.hilo("run", "gnu")
    assert result.status == 125
    assert f"{name} is not supported" in result.stderr


@pytest.mark.parametrize("line, message", [
    ("copy_s.w $t0, $w1[4]", "the lane of copy_s.w must be from 0 to 3"),
    ("ld.w $w1, 2($t0)", "must be a multiple of 4 from -2048 to 2044"),
    ("addv.h $w1, $w2, $t0", "addv.h cannot take $t0"),
    ("copy_s.w $t0, $w1, 2", "copy_s.w rd, ws[n]")])
def test_wrong_operands_are_explained(work: Workspace, line: str, message: str) -> None:
    assert message in work.run(line).stderr
