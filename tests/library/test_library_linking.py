"""When the built-in library is linked, and when it must stay out of the way."""
import re

import pytest

from harness import ROOT, Workspace

GLOBALS = [name for member in sorted((ROOT / "src/runtime/library").glob("*.s"))
           for line in re.findall(r"\.globl ([^#\n]*)", member.read_text())
           for name in line.strip().split(", ")]
INTERNAL = """next_word next_pair decimal_expand decimal_round streams block_capacity free_lists
              digit_value random_state procedure dynamic.resolver dynamic.exports""".split()


@pytest.mark.parametrize("options", [[], ["--big-endian"]])
def test_every_name_links_and_is_documented(work: Workspace, options: list[str]) -> None:
    public = [name for name in GLOBALS if name not in INTERNAL]
    work.write("all.s", ".module fp=xx\n.type main, @function\nmain: nop\n.data\n"
               + "".join(f".word {name}\n" for name in public))
    work.succeed("ld", *options, "all.s")
    manual = (ROOT / "docs/library.md").read_text()
    assert [name for name in public if name[0] != "_" and f"`{name}`" not in manual] == []


@pytest.mark.parametrize("source, line, message", [
    ("main: j exit", 1, "write 'jal exit'"),
    ("main: beq $t0, $t1, exit", 1, "the label exit is undefined"),
    ("main: la $a0, free", 1, "the label free is undefined"),
    ("main: jal exit\nj exit", 2, "the label exit is undefined"),
    ("main: jal exit\nExit: nop", 1, "did you mean Exit?"),
    ("main: jal pritnf", 1, "the built-in library has printf"),
    ("main: jal next_word", 1, "the label next_word is undefined"),
])
@pytest.mark.parametrize("options", [[], ["--dialect", "gnu"]])
def test_mistakes_stay_errors(work: Workspace, source: str, line: int, message: str,
                              options: list[str]) -> None:
    result = work.run(source, *options)
    assert result.status == 1
    assert result.stderr.startswith(f"program.s:{line}:") and message in result.stderr


def test_a_label_that_lacks_its_globl_stays_an_error(work: Workspace) -> None:
    work.write("other.s", "strlen: jr $ra\n")
    result = work.run("main: jal strlen\n", "other.s")
    assert result.status == 1 and "add '.globl strlen'" in result.stderr


def test_the_drop_ins_have_no_library(work: Workspace) -> None:
    work.write("a.s", ".globl main\nmain: li $a0, 42\njal exit\n")
    assert work.hilo("run", "a.s").status == 42
    assert work.hilo("spim", "-file", "a.s").status != 42
    assert work.hilo("mars", "nc", "a.s").status != 42


@pytest.mark.parametrize("library, passes", [("", False), ("library: [puts]", False),
                                             ("library: [abs]", True)])
def test_a_suite_allows_only_what_it_lists(work: Workspace, library: str, passes: bool) -> None:
    work.write("a.s", "main: li $a0, -3\njal abs\nmove $a0, $v0\nli $v0, 1\nsyscall\n")
    work.write("suite.yaml", f'program: a.s\n{library}\ntests:\n  - name: a\n    stdout: "3"\n')
    result = work.hilo("test", "suite.yaml")
    assert (result.status == 0) == passes
    assert passes or "has abs, but this test suite allows" in result.stdout + result.stderr


def test_a_suite_that_allows_fopen_allows_the_name_that_headers_give_it(work: Workspace) -> None:
    work.write("a.c", '#include <stdio.h>\nint main(void) { return !!fopen("none", "r"); }')
    work.tool("mipsel-linux-gnu-gcc", "-S", "-D_FILE_OFFSET_BITS=64", "a.c")
    work.write("suite.yaml", 'program: a.s\nlibrary: [fopen]\ntests: [{name: a, stdout: ""}]\n')
    assert b"fopen64" in work.read("a.s") and work.hilo("test", "suite.yaml").status == 0


def test_the_map_says_why_each_member_was_taken(work: Workspace) -> None:
    for name, text in [("first", "j second"), ("second", "jal atoi"), ("unused", "j exit"),
                       ("puts", "jr $ra")]:
        work.write(f"{name}.s", f".globl {name}\n{name}: {text}\n")
        work.succeed("as", f"{name}.s")
    work.tool("mipsel-linux-gnu-ar", "rcs", "lib.a", "unused.o", "second.o", "first.o", "puts.o")
    work.write("main.s", "main: jal first\njal puts\nli $a0, 9\njal exit\n")
    layout = work.succeed("ld", "lib.a", "main.s", "--map").stdout
    assert re.findall(r"(\S+) +taken because (\S+) needs (\S+)", layout) == [
        ("lib.a(second.o)", "lib.a(first.o)", "second"),
        ("lib.a(first.o)", "main.s", "first"),
        ("lib.a(puts.o)", "main.s", "puts"),
        ("<library>/exit.s", "main.s", "exit"),
        ("<library>/strtol.s", "lib.a(second.o)", "atoi"),
        ("<library>/ctype.s", "<library>/strtol.s", "library.isspace")]
    work.write("main.s", "main: jr $ra\n")
    assert "<library>" not in work.succeed("ld", "lib.a", "main.s", "--map").stdout
