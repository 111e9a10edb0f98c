"""Input as people really save, pipe and type it."""
import os
import pty
import random
import subprocess
import termios

import pytest

from harness import HILO, Workspace

READER = """
        .data
line:   .space 32
        .text
main:   li $v0, 5
        syscall
        move $a0, $v0
        li $v0, 1
        syscall
        jal echo
        li $v0, 7
        syscall
        cvt.w.d $f0, $f0
        mfc1 $a0, $f0
        li $v0, 1
        syscall
        jal echo
        jal echo
        li $v0, 10
        syscall
echo:   la $a0, line
        li $a1, 32
        li $v0, 8
        syscall
        li $v0, 4
        syscall
        jr $ra
"""
LINES = ["42", "caf\u00e9", "7.25", "", "last"]
ECHOED = "42caf\u00e9\n7\nlast\n"


@pytest.mark.parametrize("dialect", ["spim", "mars", "gnu"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_line_ends_and_a_byte_order_mark_change_nothing(work: Workspace, dialect: str, mark: str,
                                                        end: str) -> None:
    result = work.run(READER, "--dialect", dialect, stdin=mark + end.join(LINES) + end)
    assert (result.status, result.stdout) == (0, ECHOED)


def test_a_line_end_may_be_cut_anywhere_by_the_reads(work: Workspace) -> None:
    """hilo reads 4,096 bytes at a time."""
    for padding in range(4088, 4098):
        end = random.Random(padding).choice(["\r\n", "\r\n", "\r"])
        assert work.run(READER, stdin=" " * padding + end.join(LINES) + end).stdout == ECHOED


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_is_named(work: Workspace, encoding: str) -> None:
    result = work.run(READER, stdin="\ufeff42\r\n".encode(encoding))
    assert (result.status, result.stdout) == (125, "")
    assert "UTF-16" in result.stderr


class Terminal:
    """Runs a program with a terminal for its input."""

    def __init__(self, work: Workspace, source: str, *command: str) -> None:
        work.write("program.s", source)
        self.keys, self.terminal = pty.openpty()
        self.before = termios.tcgetattr(self.terminal)
        self.process = subprocess.Popen([HILO, *command, "program.s"], cwd=work.folder, bufsize=0,
                                        stdin=self.terminal, stdout=subprocess.PIPE)

    def read(self) -> bytes:
        assert self.process.stdout
        return self.process.stdout.read(1)

    def finish(self) -> tuple[int, bytes]:
        try:
            rest = self.process.communicate(timeout=20)[0]
        finally:
            self.process.kill()
        assert termios.tcgetattr(self.terminal) == self.before
        os.close(self.keys)
        os.close(self.terminal)
        return self.process.returncode, rest


ONE_KEY = """
main:   li $a0, '>'
        li $v0, 11
        syscall
        li $v0, 12
        syscall
        move $a0, $v0
        li $v0, 17
        syscall
"""


@pytest.mark.parametrize("dialect", ["spim", "mars", "gnu"])
def test_a_character_needs_no_enter(work: Workspace, dialect: str) -> None:
    terminal = Terminal(work, ONE_KEY, "run", "--dialect", dialect)
    assert terminal.read() == b">"
    os.write(terminal.keys, b"y")
    assert terminal.finish() == (ord("y"), b"")


def test_an_empty_line_that_is_typed_after_a_key_is_an_answer(work: Workspace) -> None:
    terminal = Terminal(work, ONE_KEY.replace("move $a0, $v0", """
        li $v0, 11
        syscall
        move $a0, $gp
        li $a1, 8
        li $v0, 8
        syscall
        lb $a0, ($gp)"""), "run", "--dialect", "mars")
    assert terminal.read() == b">"
    os.write(terminal.keys, b"y")
    assert terminal.read() == b">"
    os.write(terminal.keys, b"\n")
    assert terminal.finish() == (ord("\n"), b"")


# Each frame prints a dot and then waits for a line from a pipe, so the test sets the pace. The game
# ends when it has a key, and its status is the number of frames.
GAME = """
        .data
pace:   .asciiz "pace"
        .text
main:   la $a0, pace
        li $a1, 0
        li $v0, 13
        syscall
        move $s7, $v0
        lui $s6, 0xffff
        {start}
frame:  {look}
        bnez $s1, done
        addiu $s0, $s0, 1
        li $a0, '.'
        li $v0, 11
        syscall
        move $a0, $s7
        move $a1, $gp
        li $a2, 1
        li $v0, 14
        syscall
        {wait}
        j frame
done:   move $a0, $s0
        li $v0, 17
        syscall
        .ktext 0x80000180
        lw $s1, 4($s6)
        eret
"""
POLLS = {"start": "", "look": "lw $s1, 0($s6)"}
INTERRUPTED = {"start": "li $t0, 2\n sw $t0, 0($s6)\n li $t0, 0xff01\n mtc0 $t0, $12", "look": ""}
SLEEP = "li $a0, 5\n li $v0, 32\n syscall"
SPIN = "li $t0, 300000\nspin: addiu $t0, $t0, -1\n bnez $t0, spin"


@pytest.mark.parametrize("command, style, wait", [
    ("run", POLLS, SLEEP), ("run", POLLS, SPIN), ("run", INTERRUPTED, SLEEP),
    ("run", INTERRUPTED, SPIN), ("mars", POLLS, SLEEP)])
def test_a_key_reaches_a_game_at_the_next_frame(work: Workspace, command: str,
                                                style: dict[str, str], wait: str) -> None:
    os.mkfifo(work.folder / "pace")
    work.write("program.s", GAME.format(**style, wait=wait))
    with subprocess.Popen([HILO, command, *(["nc"] if command == "mars" else []), "program.s"],
                          cwd=work.folder, bufsize=0, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as game:
        assert game.stdin and game.stdout
        with open(work.folder / "pace", "wb", buffering=0) as pace:
            for _ in range(2):
                assert game.stdout.read(1) == b"."
                pace.write(b"\n")
            assert game.stdout.read(1) == b"."
            game.stdin.write(b"k")
        assert game.wait(timeout=60) == 3
