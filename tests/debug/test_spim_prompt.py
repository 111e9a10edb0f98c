"""SPIM's prompt, beside SPIM itself."""
import os
import pty
import re
import subprocess

from harness import Workspace

PROGRAM = """
        .data
        .globl total
total:  .word 7, 8
        .text
        .globl main
        .globl store
main:   li $t0, 41
        li $t1, 0x12345678
        addi $t0, $t0, 1
store:  sw $t0, total
        move $a0, $t0
        li $v0, 1
        syscall
        li $v0, 10
        syscall
"""


def answers(output: str) -> list[str]:
    """What followed each prompt, leaving out those that nothing followed."""
    return [answer for answer in output.split("(spim) ")[1:] if answer]


def ask_spim(work: Workspace, commands: list[str]) -> str:
    """A terminal gives it a line at a time. From a pipe it loses the lines that follow `load`."""
    keys, device = pty.openpty()
    try:
        os.write(keys, "".join(f"{command}\n" for command in commands).encode())
        return subprocess.run(["spim"], stdin=device, capture_output=True, text=True,
                              cwd=work.folder, timeout=10).stdout
    finally:
        os.close(keys)
        os.close(device)


def test_it_answers_as_spim_does(work: Workspace) -> None:
    work.write("p.s", PROGRAM)
    commands = ['load "p.s"', "list", "breakpoint store", "list", "run", "print $t0", "",
                "print $f2", "print $f3", "print total", "", "print pc", "print hi", "print main",
                "step 2", "print total", "continue", "quit"]
    theirs = answers(ask_spim(work, commands))
    assert len(theirs) > 12
    assert answers(work.succeed("spim", stdin="\n".join(commands)).stdout) == theirs


def test_several_files_typed_code_and_starting_again(work: Workspace) -> None:
    work.write("p.s", ".globl main\nmain: li $v0, 5\nsyscall\nj show\n")
    result = work.succeed("spim", stdin="\n".join([
        'read "p.s"', ". .globl show; show: move $a0, $v0; li $v0, 1; syscall; jr $ra", "step",
        "run", "12", "print_all_regs hex", "print_symbols", "reinitialize", "run", "what", ""]))
    shown = answers(result.stdout)
    assert shown[0].startswith("[0x00400000]\t0x8fa40000  lw $4, 0($29)")
    assert shown[1] == "12"
    assert "R4  (a0) = 0000000c  R12 (t4) = 00000000" in shown[2]
    assert "g\tmain at 0x00400024\n" in shown[3]
    assert re.search(r"undefined:\nmain\n", shown[-1])
    assert result.stderr.endswith("Unknown spim command\n")
