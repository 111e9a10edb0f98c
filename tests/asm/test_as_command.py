"""hilo as: its messages, its limits, its listing, and files as people really save them."""
import re

import pytest

from harness import Text, Workspace


def errors_in(work: Workspace, source: Text, *options: str) -> str:
    work.write("a.s", source)
    result = work.hilo("as", "a.s", *options)
    assert result.status == 1 and not (work.folder / "a.o").exists()
    return result.stderr


def test_an_error_has_a_caret_and_a_note(work: Workspace) -> None:
    assert errors_in(work, "\naddi $t0, $t10, 1\n") == """\
a.s:2:11: error: no register is called $t10
    2 | addi $t0, $t10, 1
      |           ^~~~
note: the temporaries are $t0 to $t9
"""


@pytest.mark.parametrize("source, message", [
    ("sycall", "did you mean syscall"),
    ("move $zer0, $t0", r"did you mean \$zero"),
    ("add $t0, $t1, t2", r"t2 is not defined.*did you mean \$t2"),
    ("SIZE = 4\nli $t0, SIEZ", "did you mean SIZE"),
    (".data\n.wrod 4", r"did you mean \.word"),
    (".data\ntext asciiz 4", "no instruction or macro called text"),
    (".data\ntext .asciiz \"a\"", "a label ends with a colon"),
    ("nop ; does nothing", "a comment starts with #"),
    (".macro print\n.end_macro\nprnit", "did you mean print"),
    (".macro m(%a)\n.end_macro\nm(1, 2)", "takes 1 argument, but is given 2"),
    (".macro m(%a)\nli %a, 1\n.end_macro\nm(4)", r"^a\.s:4: error.*a\.s:2: note: .* macro m"),
    (".macro m\nnop", r"no \.end_macro"),
    (".if 1", r"no \.endif"),
    ("add $t0", "needs more operands.*add rd, rs, rt; add rd, rs, immediate"),
    ("lw $t0, $t1", r"1:9: error: lw cannot take \$t1.*lw rt, offset\(base\)"),
    ("lw $f0, 4($zero)", r"lw cannot take \$f0"),
    ("mfc1.d $t0, $f31", "none follows"),
    ("sll $t0, $t0, 32", "from 0 to 31, but this is 32"),
    ("ext $t0, $t0, 30, 3", "from 1 to 2"),
    ("add.d $f1, $f2, $f4", r"even one here, not \$f1"),
    ("li $t0, 0x100000000", "does not fit in 32 bits"),
    ("li $t0, 1/0", "divides by zero"),
    ("li $t0, 'ab'", "exactly one character"),
    ("\033[32mnop\033[0m", "a terminal's colour code"),
    ("li $t0, 12x", "not a number"),
    (".data\n.asciiz \"a", "no closing quote"),
    (".data\n.word 1.5", r"use \.float"),
    (".data\n.space -1", "cannot be negative"),
    ("x: .data\n.space x", "this is an address"),
    ("x: .data\ny: .word y - x", "different sections"),
    ("x: nop\nx: nop", r"2:1: error: x is already defined.*a\.s:1: note"),
    ("b 1f", "no label 1: below"),
    ("b far\n.space 200000\nfar:", "^a.s:1: error: far is 50000 instructions away"),
    (".include \"none.s\"", "cannot include none.s"),
    ("a = b\nb = a", "b is not defined"),
    ("a: .space 8 - (b - a)\nb:", "have not settled"),
    (b"\x89PNG\0\0\1", r"^a\.s: error: this is not a text file[^\n]*\n$"),
])
def test_messages(work: Workspace, source: Text, message: str) -> None:
    assert re.search(message, errors_in(work, source), re.S)


def test_all_errors_come_in_one_run(work: Workspace) -> None:
    stderr = errors_in(work, "lod $t0\nnop\nli $t0\n.data\nnop\nnop\n.text\nj $f0\n")
    assert re.findall(r"a\.s:(\d+):\d+: error", stderr) == ["1", "3", "5", "8"]


@pytest.mark.parametrize("line", ["move $t0, $t1", "lw $t0, x", "addi $t0, $t0, 100000"])
def test_bare_refuses_expansions(work: Workspace, line: str) -> None:
    assert re.search("pseudoinstruction|must be from", errors_in(work, line, "--bare"))


DOUBLING = ".macro m0\nnop\n.end_macro\n" + "".join(
    f".macro m{i + 1}\nm{i}\nm{i}\n.end_macro\n" for i in range(40)) + "m40\n"
ENDLESS = {
    "macro": ".macro m\nm\nm\n.end_macro\nm",
    "doubling macros": DOUBLING,
    "doubling argument": ".macro m a\nm \\a\\a\\a\n.endm\nm x",
    "doubling names": "".join(f".eqv a{i} a{i + 1} a{i + 1}\n" for i in range(60)) + ".word a0",
    "include": '.include "a.s"\n.include "a.s"',
    "eqv": ".eqv a b\n.eqv b a\nli $t0, a",
    "parentheses": ".word " + "(" * 200000 + "1" + ")" * 200000,
    "signs": ".word " + "-" * 200000 + "1",
    "space": ".data\n.space 4000000000",
    "copies": ".data\n.word 1:4000000000",
    "rept": ".rept 4000000000\n.endr",
}


@pytest.mark.parametrize("name", ENDLESS)
def test_input_past_a_limit_gets_one_short_error(work: Workspace, name: str) -> None:
    stderr = errors_in(work, ENDLESS[name])
    assert stderr.count("error:") == 1 and "limit of" in stderr and len(stderr) < 600


CLEAN = """\
        .data
text:   .asciiz "a b"   # A comment
        .macro load(%register)
again:  li %register, 'x'
        .end_macro
        .text
main:   addi $t0, $t0, -1
        load($t1)
"""


def pasted(text: str) -> str:
    return text.replace('"a b"', "\u201ca b\u201d").replace("'x'", "\u2018x\u2019").replace(
        "-", "\u2013")


SAVED = {
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "no final newline": CLEAN.rstrip().encode(),
    "ctrl-z": CLEAN.encode() + b"\x1a",
    "no-break spaces": CLEAN.replace("  ", "\xa0").replace(", ", ",\xa0").encode(),
    "latin-1 no-break spaces": CLEAN.replace("  ", "\xa0").encode("latin-1"),
    "gbk comment": CLEAN.replace("A comment", "\u6ce8\u91ca \" '").encode("gbk"),
    "pasted": pasted(CLEAN).encode(),
    "pasted in windows-1252": pasted(CLEAN).encode("cp1252"),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_file_gives_the_same_object(work: Workspace, name: str) -> None:
    work.write("a.s", CLEAN)
    work.succeed("as", "a.s", "-o", "clean.o")
    work.write("a.s", SAVED[name])
    stderr = work.succeed("as", "a.s").stderr
    assert work.read("a.o") == work.read("clean.o")
    assert stderr.count("warning:") == (3 if "pasted" in name else 0)


def test_an_include_is_relative_to_its_file(work: Workspace) -> None:
    work.write("src/a.s", '.include "lib\\one.s"\nli $t0, TWO\n')
    work.write("src/lib/one.s", '.include "../two.inc"\nsyscall')
    work.write("src/two.inc", ".eqv TWO 2")
    listing = work.succeed("as", "--listing", "src/a.s").stdout
    assert re.search(r"src/lib/one.s:\n.*syscall\n.*src/a.s:\n.*\$t0, \$zero, 2", listing)
    assert (work.folder / "a.o").exists()


def test_listing(work: Workspace) -> None:
    work.write("a.s", ".data\nx: .word 1\n.space 100\n.text\nlw $t0, x+4\njal f\n")
    listing = work.succeed("as", "--listing", "a.s").stdout
    assert [" ".join(line.split()) for line in listing.splitlines()] == [
        ".text",
        "0x00000000 3c010000 lui $at, %hi(x+4) 5 | lw $t0, x+4",
        "0x00000004 8c280000 lw $t0, %lo(x+4)($at)",
        "0x00000008 0c000000 jal f 6 | jal f",
        "",
        ".data",
        "0x00000000 01 00 00 00 2 | x: .word 1",
        "0x00000004 00 00 00 00 00 00 00 00 3 | .space 100",
        "0x0000000c 00 00 00 00 00 00 00 00",
        "0x00000014 00 00 00 00 00 00 00 00",
        "0x0000001c (76 more bytes)"]
