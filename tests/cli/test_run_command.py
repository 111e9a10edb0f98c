"""hilo run as a command: its options, statuses, signals, terminal and output files."""
import os
import pty
import signal
import struct
import subprocess
import termios
import zlib

import pytest

from harness import HILO, ROOT, Workspace

EXAMPLE = ROOT / "examples/linking/two-files"
SAY_READY = "main: li $a0, '>'\n li $v0, 11\n syscall\n"


def test_three_steps_give_the_same_result_as_one(work: Workspace) -> None:
    direct = work.succeed("run", "--report", "one.json", EXAMPLE / "main.s", EXAMPLE / "gcd.s")
    for name in ("main", "gcd"):
        work.succeed("as", EXAMPLE / f"{name}.s", "-o", f"{name}.o")
    work.succeed("ld", "main.o", "gcd.o", "-o", "example")
    assert direct.stdout.endswith(" is 21\n")
    assert work.succeed("--report", "three.json", "example") == direct
    one, three = work.read_json("one.json"), work.read_json("three.json")
    assert (one["instructions"], one["registers"]) == (three["instructions"], three["registers"])


@pytest.mark.parametrize("command", "run as ld dump debug sim test explain spim mars".split())
def test_help_has_an_example(work: Workspace, command: str) -> None:
    assert f"Example:\n  hilo {command} " in work.succeed(command, "--help").stdout


@pytest.mark.parametrize("arguments, status, message", [
    ("", 2, "usage: hilo"),
    ("run", 2, "no file was named"),
    ("rnu a.s", 2, "did you mean 'hilo run'"),
    ("run --max-step=5 --trase a.s", 2, "did you mean --trace"),
    ("run -trace a.s", 2, "did you mean --trace"),
    ("run a.s --max-steps", 2, "needs a value"),
    ("run --max-steps -1 a.s", 2, "whole number"),
    ("run --max-memory 5X a.s", 2, "a size such as"),
    ("run --timeout 0 a.s", 2, "seconds"),
    ("run --dialect sparc a.s", 2, "spim|mars|gnu"),
    ("run --text-base 0x100000000 a.s", 2, "32-bit address"),
    ("run --bare=yes a.s", 2, "takes no value"),
    ("run --bitmap 10x10:3 a.s", 2, "whole number of units"),
    ("run --trace out.txt a.s", 2, "did you mean --trace=out.txt?"),
    ("run a.s --trace -", 2, "did you mean --trace=-?"),
    ("run a.s --trace /dev/stdout", 2, "did you mean --trace=/dev/stdout?"),
    ("run --trace /dev/null a.s", 2, "did you mean --trace=/dev/null?"),
    ("run a.s --check overflow", 2, "did you mean --check=overflow?"),
    ("sim a.s --diagram 1:3", 2, "did you mean --diagram=1:3?"),
    ("run a.s 5 3", 2, "arguments go after --"),
    ("run a.s --check missing.s", 1, "cannot read missing.s"),
    ("run missing.s", 1, "cannot read missing.s"),
    ("run .", 1, "cannot read ."),
    ("run empty.s", 1, "no instructions"),
    ("run --report a.s a.s", 1, "will not be overwritten"),
    ("run --trace=a.s a.s", 1, "will not be overwritten"),
    ("ld a.s -o a.s", 1, "will not be overwritten"),
    ("run --report /dev/full a.s", 1, "No space left"),
    ("run --trace=/dev/full a.s", 1, "No space left")])
def test_mistakes_are_named(work: Workspace, arguments: str, status: int, message: str) -> None:
    work.write("a.s", "main: nop\n")
    work.write("empty.s", "")
    result = work.hilo(*arguments.split())
    assert (result.status, result.stdout) == (status, "")
    assert message in result.stderr
    assert work.read("a.s") == b"main: nop\n"


@pytest.mark.parametrize("command", ["run", "test", "spim", "mars"])
def test_help_takes_a_command(work: Workspace, command: str) -> None:
    shown = work.succeed("help", command).stdout
    assert shown == work.succeed(command, "--help").stdout != work.succeed("help").stdout


def test_a_report_is_written_even_if_the_build_fails(work: Workspace) -> None:
    assert work.run("main: nop\nadi $t0, $t0, 1\n", "--report", "r.json").status == 1
    report = work.read_json("r.json")
    assert (report["status"], report["fault"]["kind"], report["fault"]["line"]) == (1, "build", 2)


def start(work: Workspace, source: str, stdin: int) -> "subprocess.Popen[bytes]":
    """Starts a program, and waits until it has printed its first character."""
    work.write("program.s", source)
    process = subprocess.Popen([HILO, "program.s"], cwd=work.folder, stdin=stdin, bufsize=0,
                               stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    assert process.stdout and process.stdout.read(1) == b">"
    return process


@pytest.mark.parametrize("rest, message", [
    ("spin: j spin", b"program.s:4: error: the program was interrupted here\n"),
    ("li $v0, 5\n syscall", b"program.s:5: error: the program was interrupted here, while it")])
def test_control_c_says_where_the_program_was(work: Workspace, rest: str, message: bytes) -> None:
    with start(work, SAY_READY + rest, subprocess.PIPE) as process:
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=30) == 130
        assert process.stderr and message in process.stderr.read()


def test_control_c_names_the_loop(work: Workspace) -> None:
    with start(work, SAY_READY + "spin: beqz $s0, spin", subprocess.PIPE) as process:
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=30) == 130
        assert process.stderr and b"nothing that it runs changes $s0 (0)" in process.stderr.read()


def test_a_closed_pipe_ends_an_endless_printer(work: Workspace) -> None:
    with start(work, SAY_READY + "j main", subprocess.DEVNULL) as process:
        assert process.stdout and process.stderr
        process.stdout.close()
        assert process.wait(timeout=30) == 1
        assert b"Broken pipe" in process.stderr.read()


KEYBOARD = """
main:   lui $t0, 0xffff
        lw $t1, 0($t0)
        li $t1, '>'
        sw $t1, 12($t0)
wait:   lw $t1, 0($t0)
        beqz $t1, wait
        lw $a0, 4($t0)
        li $v0, 17
        syscall
"""


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM])
def test_the_terminal_gives_single_keys_and_is_restored(work: Workspace, ending: int) -> None:
    keys, terminal = pty.openpty()
    before = termios.tcgetattr(terminal)
    with start(work, KEYBOARD, terminal) as process:
        assert not termios.tcgetattr(terminal)[3] & (termios.ICANON | termios.ECHO)
        if ending:
            process.send_signal(ending)
        else:
            os.write(keys, b"A")
        status = process.wait(timeout=30)
    assert status == {None: ord("A"), signal.SIGINT: 130, signal.SIGTERM: -signal.SIGTERM}[ending]
    assert termios.tcgetattr(terminal) == before
    os.close(keys)
    os.close(terminal)


def pixels_of(png: bytes) -> list[list[bytes]]:
    """The rows of an RGBA picture, with its filters undone."""
    width, height = struct.unpack(">II", png[16:24])
    data = zlib.decompress(png[png.index(b"IDAT") + 4:])
    rows = [bytearray(4 * width + 4)]
    for y in range(height):
        kind, *line = data[y * (4 * width + 1):(y + 1) * (4 * width + 1)]
        row, above = bytearray(4), rows[-1]
        for x, byte in enumerate(line):
            a, b, c = row[x], above[x + 4], above[x]
            nearest = min((a, b, c), key=lambda value: abs(a + b - c - value))
            row.append((byte + [0, a, b, (a + b) // 2, nearest][kind]) % 256)
        rows.append(row)
    return [[bytes(row[x:x + 3]) for x in range(4, len(row), 4)] for row in rows[1:]]


@pytest.mark.parametrize("base", ["0x10008000", "0xffff0000"])
def test_a_screenshot_shows_the_bitmap(work: Workspace, base: str) -> None:
    result = work.run(f"li $t0, {base}\n li $t1, 0xff8001\n sw $t1, 12($t0)\n",
                      "--screenshot", "x.png", "--bitmap", f"4x6:2@{base}")
    assert (result.status, result.stdout) == (0, "")
    black, orange = b"\0\0\0", b"\xff\x80\x01"
    assert pixels_of(work.read("x.png")) == \
        [[black] * 4] * 2 + [[black, black, orange, orange]] * 2 + [[black] * 4] * 2
