"""The terminal, interruptions and gdb's socket, on whichever system HILO was built for."""
import os
import re
import select
import socket
import subprocess
import time
from contextlib import contextmanager
from typing import Any, Iterator

import pytest

from harness import COMMAND, WINDOWS, Workspace

needs_terminal = pytest.mark.skipif(os.name == "nt", reason="Python has no pty on Windows")

PATIENCE = 30
DOUBLER = """
.data
ask: .asciiz "número?"
.text
main: la $a0, ask
      li $v0, 4
      syscall
      li $v0, 5
      syscall
      add $a0, $v0, $v0
      li $v0, 1
      syscall
      jr $ra
"""
# Prints 1111, and then for ever the code of each key, which `read` puts in $v0.
KEYS = """
main: li $v0, 1111
show: move $a0, $v0
      li $v0, 1
      syscall
      {read}
      b show
"""
BY_SYSCALL = "li $v0, 12\nsyscall"
BY_DEVICE = "wait: lw $t0, 0xffff0000\nandi $t0, $t0, 1\nbeqz $t0, wait\nlw $v0, 0xffff0004"


@contextmanager
def started(work: Workspace, *words: str, **streams: Any) -> Iterator[Any]:
    with subprocess.Popen([*COMMAND, *words], cwd=work.folder, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


class Terminal:
    """What is shown is compared without spaces or escapes, since Wine redraws it in its own way."""

    def __init__(self, descriptor: int, process: Any) -> None:
        self.descriptor, self.process, self.unread = descriptor, process, b""

    def type(self, keys: str) -> None:
        if WINDOWS:  # Wine's console takes every key singly, from the first read on.
            self.await_single_keys()
        os.write(self.descriptor, keys.encode())

    def expect(self, text: str) -> None:
        wanted = text.replace(" ", "").encode()
        deadline = time.monotonic() + PATIENCE
        while wanted not in self.unread:
            assert time.monotonic() < deadline, f"no {text!r} in {self.unread!r}"
            if select.select([self.descriptor], [], [], 0.1)[0]:
                self.unread += os.read(self.descriptor, 4096)
                self.unread = re.sub(rb"\x1b\[[\d;?]*[a-zA-Z]|\s", b"", self.unread)
        self.unread = self.unread.split(wanted, 1)[1]

    def await_single_keys(self) -> None:
        """A program shows its prompt just before it asks for a key."""
        import termios
        deadline = time.monotonic() + PATIENCE
        while termios.tcgetattr(self.descriptor)[3] & termios.ICANON:
            assert time.monotonic() < deadline
            time.sleep(0.01)


@contextmanager
def at_terminal(work: Workspace, source: str, *words: str) -> Iterator[Terminal]:
    import fcntl
    import termios

    def take_terminal() -> None:
        os.setsid()
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)

    work.write("program.s", source)
    ours, theirs = os.openpty()
    fcntl.ioctl(ours, termios.TIOCSWINSZ, bytes([50, 0, 200, 0, 0, 0, 0, 0]))
    try:
        with started(work, *words, "program.s", stdin=theirs, stdout=theirs, stderr=theirs,
                     preexec_fn=take_terminal, env={**os.environ, "NO_COLOR": "1"}) as process:
            yield Terminal(ours, process)
    finally:
        os.close(ours)
        os.close(theirs)


@needs_terminal
def test_a_typed_line_may_be_edited_and_ends_in_one_newline(work: Workspace) -> None:
    source = """
    main: li $a0, 1111
          li $v0, 1
          syscall
          addi $a0, $sp, -16
          li $a1, 8
          li $v0, 8
          syscall
          lw $a0, -16($sp)
          li $v0, 34
          syscall
          jr $ra
    """
    with at_terminal(work, source, "run") as terminal:
        terminal.expect("1111")
        terminal.type("éx\x7f\r")
        terminal.expect("0x000aa9c3")
        assert terminal.process.wait(PATIENCE) == 0


@needs_terminal
@pytest.mark.parametrize("read", [BY_SYSCALL, BY_DEVICE], ids=["syscall", "device"])
def test_keys_come_singly_until_control_c(work: Workspace, read: str) -> None:
    with at_terminal(work, KEYS.format(read=read), "run") as terminal:
        terminal.expect("1111")
        terminal.await_single_keys()
        for key, code in (("w", "119"), ("\r", "10"), ("A", "65")):
            terminal.type(key)
            terminal.expect(code)
        terminal.type("\x03")
        terminal.expect("the program was interrupted here")
        assert terminal.process.wait(PATIENCE) == 130


@needs_terminal
def test_control_c_ends_a_wait_for_a_line(work: Workspace) -> None:
    with at_terminal(work, DOUBLER, "run") as terminal:
        terminal.expect("número?")
        terminal.type("\x03")
        terminal.expect("while it was waiting for input")
        assert terminal.process.wait(PATIENCE) == 130


@needs_terminal
def test_debugging_at_the_prompt(work: Workspace) -> None:
    with at_terminal(work, DOUBLER.replace("jr $ra", "spin: b spin"), "debug") as terminal:
        terminal.expect("(hilo)")
        terminal.type("continue\r")
        terminal.expect("número?")
        terminal.type("2021\r")
        terminal.expect("4042")
        terminal.type("\x03")
        terminal.expect("spin: b spin")
        terminal.expect("(hilo)")
        terminal.type("\x03")
        terminal.expect("(hilo)")
        terminal.type("print $a0 + 1\r")
        terminal.expect("4043")
        terminal.expect("(hilo)")
        terminal.type("quit\r")
        assert terminal.process.wait(PATIENCE) == 0


@needs_terminal
@pytest.mark.skipif(WINDOWS, reason="the Windows console edits the line")
def test_control_c_is_never_lost_as_the_prompt_appears(work: Workspace) -> None:
    with at_terminal(work, DOUBLER, "debug") as terminal:
        for _ in range(500):
            terminal.expect("(hilo)")
            terminal.type("\x03")
            terminal.expect("(hilo)")
            terminal.type("print 2021 * 2\r")
            terminal.expect("4042")


def test_piped_commands_share_the_input_with_the_program(work: Workspace) -> None:
    work.write("program.s", DOUBLER)
    commands = "break 11\r\ncontinue\r\n21\r\nprint $a0\r\nreverse-step\r\nprint $v0\r\n"
    shown = work.succeed("debug", "program.s", stdin=commands).stdout
    assert re.search(r"print \$a0\n.*\b42\b(.|\n)*print \$v0\n.*\b21\b", shown), shown


def test_a_timeout_ends_a_wait_for_a_pipe(work: Workspace) -> None:
    work.write("program.s", DOUBLER)
    pipe = subprocess.PIPE
    with started(work, "run", "--timeout", "1", "program.s", stdin=pipe, stderr=pipe) as process:
        assert process.wait(PATIENCE) == 124
        assert b"while it was waiting for input" in process.stderr.readline()


def test_gdb_can_interrupt_a_wait_for_input(work: Workspace) -> None:
    def send(packet: str) -> None:
        gdb.sendall(f"${packet}#{sum(packet.encode()) % 256:02x}".encode())

    def reply() -> bytes:
        received = b""
        while not (found := re.search(rb"\$(.*)#..", received)):
            received += (more := gdb.recv(4096))
            assert more
        return found[1]

    work.write("program.s", DOUBLER)
    pipe = subprocess.PIPE
    with started(work, "debug", "--gdb", "0", "program.s", stdin=pipe, stdout=pipe,
                 stderr=pipe) as process:
        port = int(process.stderr.readline().split(b":")[-1])
        with socket.create_connection(("127.0.0.1", port), PATIENCE) as gdb:
            send("c")
            assert process.stdout.read(8).decode() == "número?"
            gdb.sendall(b"\x03")
            assert reply()[1:3] == b"02"
            process.stdin.write(b"21\n")
            process.stdin.flush()
            send("c")
            assert reply().startswith(b"W00")
            assert process.stdout.read(2) == b"42"
