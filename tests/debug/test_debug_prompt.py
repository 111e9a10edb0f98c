"""hilo debug as a user meets it: on a terminal, with edited files, and on compiled programs."""
import os
import pty
import re
import select
import subprocess
import termios
import time
from collections.abc import Iterator
from pathlib import Path

import pytest

from harness import HILO, ROOT, Workspace

ECHO = """
main:   li $v0, 5
        syscall
        move $a0, $v0
        li $v0, 1
        syscall
forever: addi $t0, $t0, 1
        addi $t1, $t1, 1
        j forever
"""


class Terminal:
    def __init__(self, folder: Path, *arguments: str) -> None:
        self.keys, device = pty.openpty()
        self.process = subprocess.Popen(
            ["setsid", "--ctty", HILO, *arguments], stdin=device, stdout=device, stderr=device,
            cwd=folder, env={**os.environ, "TERM": "dumb", "INPUTRC": os.devnull})
        os.close(device)
        self.unread = ""

    def expect(self, pattern: str) -> str:
        """Returns all that was shown up to the end of the pattern."""
        while not (found := re.search(pattern, self.unread)):
            assert select.select([self.keys], [], [], 60)[0], f"no {pattern} in {self.unread}"
            self.unread += os.read(self.keys, 4096).decode()
        shown, self.unread = self.unread[:found.end()], self.unread[found.end():]
        return shown

    def await_line_mode(self) -> None:
        """Until readline has given the terminal back, keys are neither echoed nor made lines."""
        while not termios.tcgetattr(self.keys)[3] & termios.ICANON:
            assert self.process.poll() is None
            time.sleep(0.01)

    def press(self, keys: str) -> None:
        os.write(self.keys, keys.encode())

    def command(self, keys: str) -> str:
        self.press(keys + "\r")
        return self.expect(r"\n\(hilo\) ")


@pytest.fixture
def terminal(work: Workspace) -> Iterator[Terminal]:
    work.write("echo.s", ECHO)
    opened = Terminal(work.folder, "debug", "echo.s")
    try:
        opened.expect(r"\(hilo\) ")
        yield opened
        opened.press("\x04")
        assert opened.process.wait(60) == 0
    finally:
        opened.process.kill()
        os.close(opened.keys)


def test_completion_and_history(terminal: Terminal) -> None:
    assert "echo.s:7" in terminal.command("bre\tfore\t")
    assert "echo.s:4" in terminal.command("b ec\t4")
    assert "$sp = 0x7ffffffc" in terminal.command("pri\t/x $sp")
    assert "$zero = 0" in terminal.command("p $ze\t")
    assert "$sp = 0x7ffffffc" in terminal.command("\x10\x10")  # Ctrl-P, twice.
    assert "echo.s:2" in terminal.command("load ec\t")


def test_input_interruption_and_repeating(terminal: Terminal) -> None:
    terminal.press("continue\r")
    terminal.expect(r"continue\r\n")
    terminal.await_line_mode()
    terminal.press("-407\r")
    terminal.expect(r"-407\r\n-407")
    terminal.press("\x03")
    assert re.search(r"Interrupted at echo.s:[789]", terminal.expect(r"\(hilo\) "))
    assert "echo.s:3" in terminal.command("goto 1")
    assert "$v0: 5 -> -407" in terminal.command("step")
    assert "echo.s:5" in terminal.command("")


def test_pasted_commands_each_run(terminal: Terminal) -> None:
    terminal.press("\x1b[200~print 1 + 1\rstepi\r\n\nprint 2 + 2\r\x1b[201~\r")
    shown = terminal.expect(r"2 \+ 2 = 4\r\n\(hilo\) ")
    assert "1 + 1 = 2" in shown and "error" not in shown
    assert "At instruction 1 of" in terminal.command("info history")


def test_a_change_in_the_past_rewinds_files(work: Workspace) -> None:
    work.write("letters", "abcdef")
    work.write("copy.s", """
        .data
from:   .asciiz "letters"
to:     .asciiz "copy"
byte:   .space 1
        .text
main:   la $a0, from
        li $a1, 0
        li $v0, 13
        syscall
        move $s0, $v0
        la $a0, to
        li $a1, 1
        li $v0, 13
        syscall
        move $s1, $v0
        li $s2, 6
        la $a1, byte
        li $a2, 1
again:  move $a0, $s0
        li $v0, 14
        syscall
        move $a0, $s1
        li $v0, 15
        syscall
        addi $s2, $s2, -1
        bgtz $s2, again
        li $v0, 16
        syscall
""")
    work.succeed("debug", "copy.s", stdin="c\ngoto 0\nc\n")
    assert work.read("copy") == b"abcdef"
    work.succeed("debug", "copy.s", stdin="c\nb again if $s2 == 4\nrc\nset $s2 = 2\nc\n")
    assert work.read("copy") == b"abcd"


def test_reload_keeps_breakpoints_and_survives_errors(work: Workspace) -> None:
    path = work.write("p.s", "main: li $t0, 1\nstop: nop\ngone: nop\n")
    with subprocess.Popen([HILO, "debug", path], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True) as debugger:
        def ask(commands: str) -> str:
            assert debugger.stdin and debugger.stdout
            debugger.stdin.write(commands + "print 0\n")
            debugger.stdin.flush()
            return "".join(iter(debugger.stdout.readline, "0 = 0\n"))

        ask("break stop\nbreak gone\n")
        path.write_text("main: li $t10, 2\n")
        shown = ask("reload\nlist\n")
        assert "no register is called $t10" in shown and "1 > main: li $t0, 1" in shown
        path.write_text("main: nop\nli $t0, 3\nstop: nop\n")
        shown = ask("reload\ncontinue\nprint $t0\n")
        assert "Breakpoint 2 is idle" in shown
        assert re.search(r"Breakpoint 1, .*p.s:3[\s\S]*\$t0 = 3", shown)
    assert debugger.returncode == 0


def test_input_from_a_file_starts_again_with_each_run(work: Workspace) -> None:
    work.write("echo.s", ECHO)
    work.write("input", "77\n")
    result = work.succeed("debug", "--stdin", "input", "echo.s", stdin="b forever\nr\nr\n")
    assert result.stdout.count("\n77\n") == 2
    assert work.hilo("debug", "--stdin", "absent", "echo.s").status == 1


def test_a_linked_executable(work: Workspace) -> None:
    work.write("echo.s", ECHO)
    work.succeed("ld", "echo.s", "-o", "echo")
    shown = work.succeed("debug", "echo", stdin="b 5\nc\n9\nwho $a0\n").stdout
    assert re.search(r"-> 9, written by .*echo.s:4 .*\n +4 \| +move \$a0, \$v0", shown)


def test_a_compiled_executable(work: Workspace) -> None:
    work.write("p.c", """#include <stdio.h>
int total;
void add(int n) {
    total += n;
}
int main(void) {
    for (int i = 1; i <= 3; i++)
        add(i);
    printf("sum %d\\n", total);
    return 0;
}
""")
    work.tool("mipsel-linux-gnu-gcc", "-g", "-static", "p.c", "-o", "p")
    shown = work.succeed("debug", "p", stdin="n\nn\ns\ns\nstack\nuntil 9\np *total\n"
                         "step\nwho *total\nback\nc\n").stdout
    stops = re.findall(r"p.c:(\d+) in (\w+), after", shown)
    assert stops == [("6", "main"), ("7", "main"), ("8", "main"), ("3", "add"), ("4", "add"),
                     ("9", "main"), ("10", "main"), ("9", "main")]
    times = re.findall(r"p.c:9 in main, after (\d+)", shown)
    assert times[0] == times[1], "back goes to the start of the line, over the library's code"
    assert "saved $ra" in shown and "*total = 6" in shown and shown.count("sum 6") == 1
    assert re.search(r"3 -> 6, written by .*p.c:4 ", shown)


def test_the_manual_has_every_command(work: Workspace) -> None:
    work.write("echo.s", ECHO)
    shown = work.succeed("debug", "echo.s", stdin="help\n").stdout
    names = re.findall(r"^  ([a-z-]+)", shown, re.MULTILINE)
    manual = (ROOT / "docs/debugging.md").read_text()
    assert len(names) > 30
    assert [name for name in names if not re.search(rf"`{name}[ `/[]", manual)] == []


VARIABLES = """
typedef const unsigned char byte;
short tab[] = {1, 2, 3, 4}, one = -5, next = 6;
byte bytes[] = {200, 201};
extern double reals[];
double reals[] = {0.5, 2.5};
static volatile float floats[3] = {1, 1.5};
int words[] = {7, 8}, *pointer = words, square[2][2];
struct { char a, b; } pairs[4];
int main(void) { return floats[0] + tab[1]; }
"""


@pytest.mark.parametrize("flags", ["-g -static", "-gdwarf-4 -O2 -static", "-gdwarf-2 -c", "-g -c"])
def test_a_c_variable_is_read_as_it_was_declared(work: Workspace, flags: str) -> None:
    work.tool("mipsel-linux-gnu-gcc", *flags.split(), work.write("p.c", VARIABLES), "-o", "p")
    values = {"tab[1]": "2", "*one": "-5", "bytes[1]": "201 '\\xc9'", "reals[1]": "2.5",
              "floats[1]": "1.5", "words[1]": "8", "((int *)*pointer)[1]": "8", "*next": "6"}
    refused = ["pointer[1]", "square[1][1]", "pairs[1]"]
    commands = "set next = 6\nset one = -5\n" + "".join(f"p {e}\n" for e in [*values, *refused])
    shown = work.succeed("debug", "p", stdin=commands).stdout
    assert {e: v for e, v in re.findall(r"^(\S.*) = (.*)", shown, re.MULTILINE)
            if not e.startswith("(hilo)")} == values
    assert re.findall(r"error: (\w+) .* with a cast", shown) == ["pointer", "square", "pairs"]


def test_an_array_of_no_known_type_needs_a_cast(work: Workspace) -> None:
    work.tool("mipsel-linux-gnu-gcc", "-static", work.write("p.c", VARIABLES), "-o", "p")
    shown = work.succeed("debug", "p", stdin="p tab[1]\np ((short *)tab)[1]\np *one\n").stdout
    assert "error: tab has no type" in shown and "tab)[1] = 2\n" in shown and "*one = -5" in shown


def test_an_index_counts_in_the_units_of_the_directive(work: Workspace) -> None:
    work.write("p.s", '.data\nw: .word 1, 2\nh:\n.half 3, 4\ns: .asciiz "hi .word"\n'
                      "d: .double 1.0, 2.5\nroom: .space 8\n.text\nmain: nop\n")
    commands = "p w[1]\np h[1]\np s[1]\np d[1]\np &room[1] - room\n"
    shown = work.succeed("debug", "p.s", stdin=commands)
    assert re.findall(r" = (.*)", shown.stdout) == ["2", "4", "105 'i'", "2.5", "4"]
