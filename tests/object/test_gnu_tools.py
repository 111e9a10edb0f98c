"""GNU's tools read what hilo writes, and hilo reads or clearly refuses what they write."""
import random
import re
from typing import List

import pytest

from harness import Workspace

GNU = "mipsel-linux-gnu-"
ORDERS = [pytest.param([], id="little"), pytest.param(["--big-endian"], id="big")]

# Prints "near" and "far" and exits with 42, through Linux's syscalls. The two strings lie on either
# side of a carry into the upper half of the address.
MAIN = """\
        .data
near:   .ascii "near"
        .space 0x9000
far:    .ascii "far\\n"
table:  .word say, near, far + 2
        .text
        .globl __start
__start:
        la    $a1, near
        jal   say
        la    $a1, far
        lw    $t0, table
        jalr  $t0
        lw    $a0, answer + 4
        b     leave
"""
SAY = """\
        .globl say, leave, answer
say:    li    $a0, 1
        li    $a2, 4
        li    $v0, 4004
        syscall
        jr    $ra
leave:  li    $v0, 4001
        syscall
        .data
answer: .word 0, 42
"""


def build(work: Workspace, order: List[str]) -> None:
    for name, source in ("main", MAIN), ("say", SAY):
        work.write(f"{name}.s", source)
        work.succeed("as", f"{name}.s", "--dialect", "gnu", *order)
    work.succeed("ld", "main.o", "say.o", "-o", "program")


@pytest.mark.parametrize("order", ORDERS)
def test_binutils_read_our_files_without_a_warning(work: Workspace, order: List[str]) -> None:
    build(work, order)
    for file in "main.o", "program":
        listing = work.tool(GNU + "readelf", "-a", "-w", file)
        assert listing.stderr == "" and not re.search("(?i)warning|corrupt", listing.stdout)
        code = work.tool(GNU + "objdump", "-dr", "-S", file)
        assert code.stderr == "" and "jalr  $t0" in code.stdout
    assert re.search(r"R_MIPS_26 .* say", work.tool(GNU + "readelf", "-r", "main.o").stdout)


@pytest.mark.parametrize("order", ORDERS)
def test_qemu_runs_our_objects_after_either_linker(work: Workspace, order: List[str]) -> None:
    build(work, order)
    linked = work.tool(GNU + "ld", "-EB" if order else "-EL", "main.o", "say.o", "-o", "theirs")
    assert linked.stderr == ""
    for program in "program", "theirs":
        result = work.execute("qemu-mips" if order else "qemu-mipsel", program)
        assert (result.stdout, result.status) == ("nearfar\n", 42)
    theirs = work.succeed("dump", "theirs").stdout
    assert "Linux executable" in theirs and "say.s:6" in theirs


def test_gdb_finds_our_lines(work: Workspace) -> None:
    build(work, [])
    result = work.tool("gdb-multiarch", "-nx", "-batch", "-ex", "info line say.s:7",
                       "-ex", "break say", "-ex", "list main.s:10,10", "program")
    assert result.stderr == ""
    assert re.search(r'Line 7 of "say.s" starts at address 0x\w+ <leave>', result.stdout)
    assert re.search(r"file say.s, line [23]", result.stdout) and "jal   say" in result.stdout


def test_ordinary_code_has_the_abis_relocations(work: Workspace) -> None:
    work.write("a.s", "main: lw $t0, x + 0x18000\n jal f + 8\n beq $t0, $t1, g\n")
    work.succeed("as", "a.s")
    sections = work.tool(GNU + "readelf", "-S", "a.o").stdout
    assert ".rel.text" in sections and ".rela" not in sections
    assert re.search(r"x\+98304.*f\+8.* g ", work.succeed("dump", "a.o", "--relocations").stdout,
                     re.S)


def test_a_stripped_file_keeps_its_meaning(work: Workspace) -> None:
    work.write("a.s", "main: la $a0, text\n li $v0, 4\n syscall\n jr $ra\n"
                      ".data 0x10020000\ntext: .asciiz \"kept\"\n")
    work.succeed("as", "a.s")
    work.tool(GNU + "strip", "-g", "a.o")
    work.succeed("ld", "a.o", "-o", "program")
    work.tool(GNU + "strip", "program")
    assert work.succeed("run", "program").stdout == "kept"
    assert "0x10020000" in work.succeed("dump", "program", "--header").stdout


@pytest.mark.parametrize("flags, words", [
    (["-mabi=64", "-march=mips64r2"], "64-bit"),
    (["-mabi=n32", "-march=mips64r2"], "n32"),
    (["-march=mips32r6"], "release 6"),
    (["-mips16"], "MIPS16"),
    (["-mmicromips"], "microMIPS"),
])
def test_other_kinds_of_mips_are_refused(work: Workspace, flags: List[str], words: str) -> None:
    work.tool(GNU + "as", *flags, "-o", "a.o", stdin="f: addu $2, $3, $4\n")
    result = work.hilo("dump", "a.o")
    assert result.status == 1 and words in result.stderr and result.stdout == ""


def test_another_processors_file_is_refused(work: Workspace) -> None:
    result = work.hilo("dump", "/bin/sh")
    assert result.status == 1 and "not MIPS" in result.stderr


def test_linux_executables(work: Workspace) -> None:
    work.write("a.c", "int main(void) {\n    return 0;\n}\n")
    work.tool(GNU + "gcc", "-g", "-c", "a.c")
    work.tool(GNU + "gcc", "a.o", "-o", "dynamic")
    assert "Linux executable" in work.succeed("dump", "dynamic").stdout

    work.tool(GNU + "gcc", "-static", "a.o", "-o", "static")
    shown = work.succeed("dump", "static", "--header", "--symbols", "--lines").stdout
    headers = work.tool(GNU + "readelf", "-lW", "static").stdout
    loads = re.findall(r"LOAD +\w+ (\w+) \w+ (\w+) (\w+)", headers)
    assert len(loads) >= 2
    for address, stored, size in loads:
        assert f"{address}, {int(size, 16)} bytes ({int(stored, 16)} from the file)" in shown
    main = re.findall(r"(\w{8}) T main", work.tool(GNU + "nm", "static").stdout)[0]
    assert re.search(rf"0x{main}  main +global", shown)
    assert re.search(rf"0x{main}  \S*a.c:1", shown)


def test_archives_that_cannot_be_used(work: Workspace) -> None:
    build(work, [])
    work.tool(GNU + "ar", "rcs", "good.a", "main.o", "say.o")
    work.tool(GNU + "ar", "rcsT", "thin.a", "say.o")
    work.tool(GNU + "ar", "rc", "sources.a", "say.s")
    work.write("cut.a", work.read("good.a")[:-100])
    for name, words in ("thin", "thin archive"), ("sources", "hilo as"), ("cut", "truncated"):
        result = work.hilo("dump", f"{name}.a")
        assert result.status == 1 and words in result.stderr
    work.write("empty.a", "!<arch>\n")
    work.succeed("ld", "main.o", "say.o", "empty.a", "-o", "program")


def test_damaged_files_never_crash(work: Workspace) -> None:
    work.write("a.c", 'static int t[9]; char *s = "s"; int main(int i) { return t[i]++ + *s; }\n')
    work.tool(GNU + "gcc", "-g", "-O1", "-c", "a.c")
    work.tool(GNU + "ar", "rcs", "a.a", "a.o")
    work.tool(GNU + "ld", "-e", "main", "a.o", "-o", "a")
    generator = random.Random(1)
    statuses = set()
    for name in ["a.o", "a.a", "a"] * 30:
        contents = bytearray(work.read(name))
        for _ in range(4):
            place = generator.randrange(8, len(contents))
            contents[place] = generator.choice([0, 1, 0x80, 0xff, generator.randrange(256)])
        work.write("damaged", bytes(contents))
        statuses.add(work.hilo("dump", "damaged").status)
        statuses.add(work.hilo("ld", "damaged", "-o", "program").status)
    assert statuses == {0, 1}
