"""With --bitmap, the display is drawn on a terminal while the program runs."""
import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import termios
from typing import Iterator

import pytest
from harness import HILO, Workspace

# Each key moves a red dot. q exits, and x faults.
GAME = """
main:   li $s1, 0xff0000
        move $s0, $gp
frame:  sw $s1, 0($s0)
        li $a0, 5
        li $v0, 32
        syscall
        lw $t0, 0xffff0000
        beqz $t0, frame
        lw $a0, 0xffff0004
        li $v0, 11
        syscall
        sw $zero, 0($s0)
        addi $s0, $s0, 4
        teqi $a0, 'x'
        bne $a0, 'q', frame
        sw $s1, 0($s0)"""
RED = b"38;2;255;0;0m"
WHOLE_SCREEN = b"\x1b[r"


class Game:
    """The game on a terminal of 12 rows and 40 columns."""

    def __init__(self, work: Workspace) -> None:
        self.keys, self.terminal = pty.openpty()
        self.resize(12, 40)
        self.modes = termios.tcgetattr(self.terminal)
        self.seen = b""
        self.process = subprocess.Popen(
            [HILO, "run", work.write("game.s", GAME), "--bitmap", "32x16:8@0x10008000"],
            stdin=self.terminal, stdout=self.terminal, stderr=self.terminal,
            env={**os.environ, "TERM": "xterm", "TERM_PROGRAM": ""})

    def resize(self, rows: int, columns: int) -> None:
        fcntl.ioctl(self.terminal, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def until(self, wanted: bytes) -> bytes:
        while wanted not in self.seen:
            assert select.select([self.keys], [], [], 60)[0], self.seen
            self.seen += os.read(self.keys, 4096)
        before, _, self.seen = self.seen.partition(wanted)
        return before


@pytest.fixture
def game(work: Workspace) -> Iterator[Game]:
    started = Game(work)
    yield started
    started.process.kill()
    started.process.wait()
    os.close(started.keys)
    os.close(started.terminal)


def red_dots(row: bytes) -> str:
    is_red, dots = False, ""
    for part in re.findall(rb"38;2;[\d;]+m|\xe2\x96\x80", row):
        if part.endswith(b"m"):
            is_red = part == RED
        else:
            dots += "#" if is_red else "."
    return dots


def test_the_picture_fits_below_the_text_and_stays_at_the_end(game: Game) -> None:
    game.until(b"\x1b[1;4r")
    game.until(RED)
    game.resize(30, 12)
    game.until(b"\x1b[1;27r")
    os.write(game.keys, b"dq")
    game.until(b"q")
    game.until(WHOLE_SCREEN)
    game.until(b"\n")
    assert [red_dots(game.until(b"\n")) for _ in range(3)] == ["......###..."] * 2 + ["." * 12]
    assert game.process.wait() == 0


@pytest.mark.parametrize("ending", [b"x", signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_the_terminal_is_restored_however_it_ends(game: Game, ending: bytes | int) -> None:
    game.until(RED)
    game.resize(5, 2)
    os.write(game.keys, b"z")
    game.until(b"z")
    if isinstance(ending, bytes):
        os.write(game.keys, ending)
    else:
        game.process.send_signal(ending)
    game.process.wait()
    os.write(game.terminal, b"<end>")
    rest = game.until(b"<end>")
    assert re.findall(rb"\x1b\[[\d;]*r", rest)[-1] == WHOLE_SCREEN
    assert termios.tcgetattr(game.terminal) == game.modes


def test_a_pipe_gets_only_what_the_program_prints(work: Workspace) -> None:
    assert work.run(GAME, "--bitmap", "32x16:8@0x10008000", stdin="dq").stdout == "dq"
