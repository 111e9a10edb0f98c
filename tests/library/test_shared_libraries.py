"""Shared libraries: making them, linking against them, loading them, and lazy binding."""
import pytest

from harness import Workspace

MAIN = """
main:   li    $a0, 20
        jal   scale
        move  $a0, $v0
        jal   scale
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
"""


def scale(factor: int, before: str = "") -> str:
    return f"""
        .data
        .globl factor
factor: .word {factor}
        .text
        .globl scale, aardvark, zebra
aardvark:
zebra:  {before}
        jr    $ra
scale:  la    $t0, factor
        lw    $t0, 0($t0)
        mul   $v0, $a0, $t0
        jr    $ra
"""


def make_library(work: Workspace, source: str, *options: str, name: str = "libscale.so") -> None:
    work.write("library.s", source)
    work.succeed("ld", "--shared", "library.s", *options, "-o", name)


def link(work: Workspace, main: str = MAIN, *options: str) -> None:
    work.write("main.s", main)
    work.succeed("ld", "main.s", "libscale.so", *options, "-o", "program")


def refusal(work: Workspace, *arguments: str) -> str:
    result = work.hilo(*arguments)
    assert (result.status, result.stdout) == (1, "")
    return result.stderr


@pytest.mark.parametrize("options", [[], ["--big-endian"], ["--dialect", "gnu"]])
def test_a_new_version_needs_no_linking(work: Workspace, options: list[str]) -> None:
    make_library(work, scale(2), *options)
    link(work, MAIN, *options)
    assert work.succeed("run", "--check", "program").stdout == "80"
    assert work.succeed("run", *options, "main.s", "libscale.so").stdout == "80"
    make_library(work, scale(3, before="nop; nop; jal puts"), *options)
    assert work.succeed("run", "program").stdout == "180"


def test_only_the_first_call_reaches_the_resolver(work: Workspace) -> None:
    make_library(work, scale(2))
    link(work)
    trace = work.succeed("run", "--trace", "program").stderr
    assert trace.count("jal scale.stub") == 2
    assert trace.count("dynamic.resolver:") == 1
    session = work.succeed("debug", "program", stdin=(
        "print/d *scale.slot == scale.bind\nbreak dynamic.resolver\nbreak scale\ncontinue\n"
        "continue\nprint/d *scale.slot == scale\nbacktrace\n")).stdout
    assert "*scale.slot == scale.bind = 1" in session and "*scale.slot == scale = 1" in session
    assert "<dynamic.resolver> in scale.stub" in session and "scale at library.s:10" in session


def test_the_library_is_found_beside_the_executable(work: Workspace) -> None:
    make_library(work, scale(2))
    link(work)
    (work.folder / "bin").mkdir()
    (work.folder / "program").rename(work.folder / "bin/program")
    assert "needs the shared library libscale.so" in refusal(work, "run", "bin/program")
    work.write("bin/libscale.so", "text")
    assert "not a shared library" in refusal(work, "run", "bin/program")
    (work.folder / "libscale.so").rename(work.folder / "bin/libscale.so")
    assert work.succeed("run", "bin/program").stdout == "80"


def test_every_one_of_many_procedures_is_bound(work: Workspace) -> None:
    numbers = range(50)
    make_library(work, "".join(f".globl p{n}\np{n}: li $v0, {n}\njr $ra\n" for n in numbers))
    link(work, "main: li $t0, 7\n" + "".join(
        f"la $t9, p{n}\njalr $t9\naddu $a0, $v0, $t0\nli $v0, 1\nsyscall\n" for n in numbers))
    assert work.succeed("run", "program").stdout == "".join(str(n + 7) for n in numbers)


def test_a_library_uses_the_program_and_other_libraries(work: Workspace) -> None:
    make_library(work, ".globl inner\ninner: addiu $v0, $a0, 1\njr $ra\n", name="libinner.so")
    work.write("second.s", ".globl helper\nhelper: lw $t0, step\naddu $a0, $a0, $t0\nj inner\n")
    make_library(work, ".globl scale\nscale: j helper\n", "second.s", "libinner.so")
    link(work, ".data\n.globl step, helper\nstep: .word 100\n.text\nhelper: jr $ra\n" + MAIN)
    assert work.succeed("run", "program").stdout == "222"


def test_a_compiled_library_shares_the_heap(work: Workspace) -> None:
    work.write("scale.c", """#include <stdio.h>
        #include <stdlib.h>
        static int calls;
        int total;
        void release(int *block) { printf("%d %d ", ++calls, total += *block); free(block); }""")
    work.write("main.c", """#include <stdlib.h>
        void release(int *block);
        int main(void) { int *a = malloc(4); *a = 5; release(a); return malloc(4) == a ? 7 : 1; }
        """)
    work.tool("mipsel-linux-gnu-gcc", "-c", "scale.c", "main.c")
    work.succeed("ld", "--shared", "scale.o", "-o", "libscale.so")
    work.succeed("ld", "main.o", "libscale.so", "-o", "program")
    result = work.hilo("run", "program")
    assert (result.status, result.stdout) == (7, "1 5 ")


def test_a_fault_names_the_procedure_and_its_line(work: Workspace) -> None:
    make_library(work, ".globl scale\nscale: lw $v0, 0($a0)\njr $ra\n")
    link(work)
    result = work.hilo("run", "program")
    assert result.status == 125
    assert result.stderr.startswith("library.s:2: error")
    assert "in scale, called from main.s:3 in main" in result.stderr


@pytest.mark.parametrize("source, options, message", [
    (scale(2).replace("scale", "other"), [], "calls scale, but libscale.so no longer exports"),
    (scale(2, before="jal absent"), [], "the label absent is undefined"),
    (scale(2), ["--big-endian"], "libscale.so: error: this file is big-endian"),
    (scale(2), ["--dialect", "gnu"], "without delay slots, but libscale.so needs them"),
])
def test_a_new_version_that_does_not_fit(work: Workspace, source: str, options: list[str],
                                         message: str) -> None:
    make_library(work, scale(2))
    link(work)
    make_library(work, source, *options)
    assert message in refusal(work, "run", "program")


def test_mistakes_in_linking(work: Workspace) -> None:
    make_library(work, scale(2) + "hidden: jr $ra\n")
    for main, message in [("lw $t0, factor", "factor is data in the shared library libscale.so"),
                          ("jal hidden", "needs '.globl hidden'")]:
        work.write("main.s", f"main: {main}\n")
        assert message in refusal(work, "ld", "main.s", "libscale.so")
    assert "needs a program to call it" in refusal(work, "run", "libscale.so")
    assert "export nothing" in refusal(work, "ld", "--shared", "main.s")
    work.write("fixed.s", ".data 0x10020000\n.globl a\na: .word 1\n")
    assert "the loader decides" in refusal(work, "ld", "--shared", "fixed.s")
    assert not (work.folder / "a.out").exists()


def test_linux_libraries_are_refused(work: Workspace) -> None:
    work.write("f.c", "int scale(int n) { return n; }\n")
    work.tool("mipsel-linux-gnu-gcc", "-shared", "-nostdlib", "f.c", "-o", "libscale.so")
    work.write("main.s", MAIN)
    assert "library for Linux" in refusal(work, "run", "main.s", "libscale.so")


def test_gnu_tools_and_the_map(work: Workspace) -> None:
    make_library(work, scale(2))
    link(work)
    for file in ["libscale.so", "program"]:
        assert work.tool("mipsel-linux-gnu-readelf", "-a", "-w", file).stderr == ""
        assert work.tool("mipsel-linux-gnu-objdump", "-xdrl", file).stderr == ""
        assert "scale" in work.succeed("dump", file).stdout
    listing = work.tool("mipsel-linux-gnu-readelf", "-hr", "libscale.so").stdout
    assert "Shared object" in listing and "R_MIPS_LO16" in listing
    layout = work.succeed("ld", "main.s", "libscale.so", "--map").stdout
    assert "from libscale.so, bound on its first call" in layout and "scale.slot" in layout
