"""hilo dump: its views, and its exports for hardware labs."""
import re
import struct
from typing import List

import pytest

from harness import Workspace

GNU = "mipsel-linux-gnu-"
TITLES = ["Header", "Text", "Data", "Relocations", "Symbols", "Lines"]
PROGRAM = """\
        .data
name:   .asciiz "hilo"
buffer: .space 1000
        .text
        .globl main
main:   lw    $t0, buffer + 4
loop:   beq   $t0, $zero, loop
        jal   printer
        j     loop
"""
LAB = "start: addiu $t0, $zero, 5\n j start\n.data\n.word 0x11223344\n.byte 0x55\n"
LAB_WORDS = "24080005\n08100000\n"


def dump(work: Workspace, *arguments: str) -> str:
    return re.sub(" +", " ", work.succeed("dump", *arguments).stdout)


def titles(text: str) -> List[str]:
    return list(dict.fromkeys(re.findall(r"^(\w+) of ", text, re.M)))


def test_each_option_shows_one_view_and_none_shows_all(work: Workspace) -> None:
    work.write("a.s", PROGRAM)
    assert titles(dump(work, "a.s")) == TITLES
    for title in TITLES:
        assert titles(dump(work, "a.s", f"--{title.lower()}")) == [title]


def test_an_object(work: Workspace) -> None:
    work.write("a.s", PROGRAM)
    work.succeed("as", "a.s")
    text = dump(work, "a.o")
    for part in ("kind relocatable object", "delay slots off",
                 "main:\n 0x00000000 3c010000 lui $at, 0 R_MIPS_HI16 buffer+4 a.s:6 main: lw $t0",
                 "loop:\n 0x00000008 1100ffff beq $t0, $zero, loop a.s:7",
                 "0c000000 jal printer R_MIPS_26 printer",
                 "name:\n 0x00000000 68 69 6c 6f 00 hilo.\nbuffer:\n 0x00000005 1000 zero bytes",
                 "0x00000010 R_MIPS_26 loop a.s:9",
                 "0x00000005 buffer local .data buffer, 1000 bytes a.s:3",
                 "printer global undefined", '0x00000000 a.s:2 name: .asciiz "hilo"'):
        assert part in text
    assert dump(work, "a.s").replace("of a.s", "of a.o") == text


def test_an_executable_without_its_sources(work: Workspace) -> None:
    source = work.write("a.s", PROGRAM + "printer: jr $ra\n")
    work.succeed("ld", "a.s", "-o", "program")
    source.unlink()
    text = dump(work, "program")
    assert "kind executable" in text and "entry 0x00400000" in text
    assert "0x00400030 0c10000e jal printer a.s:8\n" in text
    assert "0x00400024 main global" in text and "Relocations of program\n none" in text


def test_a_link_option_shows_the_linked_program(work: Workspace) -> None:
    work.write("a.s", LAB)
    assert "0x00003004 08000c00 j start" in dump(work, "a.s", "--text", "--text-base", "0x3000")


def test_an_archive_shows_each_member(work: Workspace) -> None:
    for name in "ab":
        work.tool(GNU + "as", "-o", f"{name}.o", stdin=f"in_{name}: nop\n")
    work.tool(GNU + "ar", "rcs", "lib.a", "a.o", "b.o")
    assert re.search(r"lib.a\(a.o\)\n.*in_a.*\n\n.*lib.a\(b.o\)\n.*in_b",
                     dump(work, "lib.a", "--symbols"))


def test_a_files_text_cannot_drive_the_terminal(work: Workspace) -> None:
    work.write("a.s", 'main: nop # \033[2J\n.data\n.ascii "\\033[2J"\n')
    assert "\033" not in dump(work, "a.s")


@pytest.mark.parametrize("name, expected", [
    ("hex", LAB_WORDS), ("readmemh", "@0\n" + LAB_WORDS), ("logisim", "v2.0 raw\n" + LAB_WORDS)])
def test_word_formats_are_the_same_in_either_byte_order(work: Workspace, name: str,
                                                        expected: str) -> None:
    work.write("a.s", LAB)
    for order in [], ["--big-endian"]:
        result = work.succeed("dump", "a.s", "--format", name, *order)
        assert (result.stdout, result.stderr) == (expected, "")


def test_binary_and_data(work: Workspace) -> None:
    work.write("a.s", LAB)
    work.succeed("dump", "a.s", "--format", "binary", "--big-endian", "-o", "rom")
    assert work.read("rom") == struct.pack(">2I", 0x24080005, 0x08100000)
    assert dump(work, "a.s", "--format", "hex", "--data") == "11223344\n00000055\n"
    assert dump(work, "a.s", "--format", "hex", "--text-base", "0") == "24080005\n08000000\n"


def test_objcopy_reads_our_intel_hex(work: Workspace) -> None:
    work.write("a.s", ".data 0x1001fff4\n.word " + ", ".join(map(str, range(1, 20))) + "\n"
                      ".data 0x10020100\n.word 7\n.text\nnop\n")
    work.succeed("dump", "a.s", "--data", "--format", "ihex", "-o", "ram.hex")
    work.tool(GNU + "objcopy", "-I", "ihex", "-O", "binary", "ram.hex", "ram")
    assert work.read("ram") == struct.pack("<68I", *range(1, 20), *[0] * 48, 7)
    assert "1001fff4" in work.tool(GNU + "objdump", "-h", "-b", "ihex", "ram.hex").stdout


def test_built_in_code_is_left_out_with_a_warning(work: Workspace) -> None:
    work.write("a.s", "main: j main\n.ktext 0x80000180\n eret\n")
    work.succeed("ld", "a.s", "-o", "program")
    for file in "a.s", "program":
        result = work.succeed("dump", file, "--format", "hex")
        assert result.stdout == "08100009\n" and "0x00400024" in result.stderr
    assert dump(work, "a.s", "--format", "hex", "--built-in").split()[9] == "08100009"
    assert dump(work, "a.s", "--format", "hex", "--kernel") == "42000018\n"
    result = work.succeed("dump", "a.s", "--format", "hex", "--entry", "main")
    assert (result.stdout, result.stderr) == ("08100000\n", "")


def test_what_cannot_be_exported(work: Workspace) -> None:
    work.write("wide.s", "nop\n.data\n.word 1\n.data 0x70000000\n.word 2\n")
    work.write("wrong.s", "j nowhere\n")
    work.write("old", "kept")
    for arguments, status, words in ((["wide.s", "--data"], 1, "64 MiB"),
                                     (["wrong.s"], 1, "nowhere"),
                                     (["wide.s", "--symbols"], 2, "one segment")):
        result = work.hilo("dump", *arguments, "--format", "hex", "-o", "old")
        assert result.status == status and words in result.stderr and work.read("old") == b"kept"
