"""An error blames the right operand, suggests what was meant, and knows a file of another kind."""
import io
import zipfile

import pytest

from harness import Workspace


def errors_in(work: Workspace, source: str) -> str:
    result = work.run(source)
    assert result.status == 1
    return result.stderr


@pytest.mark.parametrize("line, blamed, wanted", [
    ("sub $t4, main, $t0", "main as operand 2", "a general register"),
    ("add $t4, 1, 2", "1 as operand 2", "a general register"),
    ("addi $t4, main, 2", "main as operand 2", "a general register"),
    ("sll $t4, 1, $t0", "1 as operand 2", "a general register"),
    ("beq LAST, 0, main", "LAST as operand 1", "a general register"),
    ("add $t0, $t1, 4($sp)", "4($sp) as operand 3", "a general register"),
    ("sw $t0, $sp", "$sp as operand 2", "an address"),
    ("add.s $f0, $t0, $f2", "$t0 as operand 2", "a floating-point register"),
    ("mthi $t0, $t1", "$t1 as operand 2", "its form is"),
    ("move $t0, $t1, $t2", "$t2 as operand 3", "its form is"),
])
def test_the_wrong_operand_is_blamed(work: Workspace, line: str, blamed: str, wanted: str) -> None:
    errors = errors_in(work, f"LAST = 9\nmain: {line}\n")
    assert f"cannot take {blamed}" in errors and wanted in errors


@pytest.mark.parametrize("command", [["run"], ["spim", "-file"], ["mars", "nc"]])
@pytest.mark.parametrize("line", ["addi $t0, $t10, 1", "li $t10, 1", "lw $t0, 0($t10)"])
def test_a_register_that_does_not_exist_is_named(work: Workspace, command: list[str],
                                                 line: str) -> None:
    work.write("a.s", f"main: {line}\n")
    result = work.hilo(*command, "a.s")
    assert "no register is called $t10" in result.stdout + result.stderr


@pytest.mark.parametrize("line, meant", [
    ("lii $t0, 1", "li"), ("laa $t0, main", "la"), ("lww $t0, 0($sp)", "lw"),
    ("sww $t0, 0($sp)", "sw"), ("ad $t0, $t1, $t2", "add"), ("bez $t0, main", "beqz"),
    ("bez $t0, $t1, main", "beq"), ("jl main", "j"), ("jrr $ra", "jr"), ("mflow $t0", "mflo"),
    ("ret", "jr $ra"), ("call main", "jal"), ("JMP main", "j"), ("multi $t0, $t0, 4", "mul"),
    ("divi $t0, $t0, 4", "div"), ("lii $t10, 1", "li"),
])
def test_the_suggestion_is_what_a_student_means(work: Workspace, line: str, meant: str) -> None:
    errors = errors_in(work, f"main: {line}\n")
    assert f"did you mean {meant}?" in errors and errors.count("error:") == 1


def zipped(member: str) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        writer.writestr(member, "main: nop\n")
    return archive.getvalue()


FOREIGN = [
    ("C or C++", b'#include <stdio.h>\nint main(void) {\n    printf("$%d", 1);\n}\n'),
    ("C or C++", b"int main() { return 0; }"),
    ("Java", b"public class A {\n  public static void main(String[] a) {\n  }\n}\n"),
    ("Python", b"def f(n):\n    return n\nfor i in range(3):\n    print(f(i))\n"),
    ("WinMIPS64", b".data\nA: .word 10\n.text\nld r4, A(r0)\ndadd r3, r4, r4 ; twice\nhalt\n"),
    ("WinMIPS64", b".code\ndaddi $t0, $zero, 1\nsd $t0, 0($zero)\nhalt\n"),
    ("RISC-V", b"main: li a0, 1\naddi t0, a0, 2\nli a7, 10\necall\n"),
    ("ARM", b".global _start\n_start: mov r0, #1\nldr r1, =text\nmov r7, #4\nswi 0\n"),
    ("ARM", b"main: stp x29, x30, [sp, -16]!\nmov x0, 1\nbl f\nldp x29, x30, [sp], 16\nret\n"),
    ("x86", b"section .text\n_start: mov eax, 1\nmov ebx, 0\nint 0x80\n"),
    ("x86", b"main: pushq %rbp\nmovq %rsp, %rbp\nmovl $0, %eax\npopq %rbp\nret\n"),
    ("RTF", b"{\\rtf1\\ansi\n\\f0 main: li $v0, 10\\\nsyscall}"),
    ("a web page", b"\n<!DOCTYPE html>\n<pre>li $v0, 10</pre>"),
    ("a PDF document", b"%PDF-1.7\n\0"),
    ("a Word document", zipped("word/document.xml")),
    ("a zip archive", zipped("main.s")),
]


@pytest.mark.parametrize("kind, contents", FOREIGN, ids=[kind for kind, _ in FOREIGN])
def test_a_file_of_another_kind_gets_one_line(work: Workspace, kind: str, contents: bytes) -> None:
    result = work.run(contents)
    assert result.status == 1
    assert kind in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.parametrize("source", [
    "main: mov $t0, $t1\ncmp $t0, $t1\ncall main\nret\n",
    "main: li t0, 1\nadd t1, t0, t0\nli v0, 10\nsycall\n",
    "int f(int n) {\nreturn n; }\nf: move $v0, $a0\njr $ra\n",
    "# int main(void) { return 0; }\nmain: sycall\n",
    "print: nop\ninput: nop\nreturn: sycall\n",
    "main: jal input\njal print\nj return\nsycall\n",
])
def test_mips_with_slips_keeps_its_errors(work: Workspace, source: str) -> None:
    errors = errors_in(work, source)
    assert "looks like" not in errors and " | " in errors
