"""hilo debug --gdb, driven by the real gdb over the loopback interface."""
import re
import select
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Optional

import pytest

from harness import HILO, Workspace

SUM = """
        .data
total:  .word 0
        .text
main:   li $t0, 0
loop:   addi $t0, $t0, 1
        lw $t1, total
        add $t1, $t1, $t0
        sw $t1, total
        slti $t2, $t0, 4
branch: bnez $t2, loop
after:  move $a0, $t1
        li $v0, 17
        syscall
"""


def read_line(stream: Optional[IO[str]]) -> str:
    assert stream and select.select([stream], [], [], 60)[0]
    return stream.readline()


@contextmanager
def connected(work: Workspace, source: str, commands: str,
              *options: str) -> Iterator[tuple["subprocess.Popen[str]", "subprocess.Popen[str]"]]:
    if source.startswith("int"):
        linking = "-pie" if "-pie" in options else "-static"
        work.tool("mipsel-linux-gnu-gcc", "-g", linking, work.write("p.c", source), "-o", "p")
    else:
        if "--delay-slots" in options:
            source = re.sub(r"(\b(jal|jr|beqz) .*)", r"\1; nop", source)
        work.succeed("ld", *options, work.write("p.s", source).name, "-o", "p")
    hilo = subprocess.Popen([HILO, "debug", "--gdb", "0", "p"], cwd=work.folder, text=True,
                            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    try:
        address = read_line(hilo.stderr).split()[-1]
        assert address.startswith("127.0.0.1:")
        lines = [f"target remote {address}", *commands.split(";")]
        gdb = subprocess.Popen(["gdb-multiarch", "-nx", "-batch", "p",
                                *(word for line in lines for word in ("-ex", line))],
                               cwd=work.folder, text=True, stdin=subprocess.DEVNULL,
                               stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        try:
            yield hilo, gdb
            assert hilo.wait(60) == 0
        finally:
            gdb.kill()
    finally:
        hilo.kill()


def drive(work: Workspace, source: str, commands: str, *options: str) -> str:
    with connected(work, source, commands, *options) as (_, gdb):
        return gdb.communicate(timeout=60)[0]


def printed(shown: str) -> list[str]:
    return re.findall(r"^\$\d+ = (.*)", shown, re.MULTILINE)


@pytest.mark.parametrize("options", [(), ("--big-endian",)])
def test_break_read_write_and_exit(work: Workspace, options: tuple[str, ...]) -> None:
    shown = drive(work, SUM, "break *branch;continue;continue;print $t0;print (int)total;"
                  "set var *(int *)&total = 50;set $t0 = 3;delete;continue", *options)
    assert printed(shown) == ["2", "3"]
    assert "branch: bnez $t2, loop" in shown and "exited with code 066" in shown


def test_gdb_learns_the_load_address(work: Workspace) -> None:
    source = "int total = 6;\nint twice(int n) { return 2 * n; }\nint main() { return twice(4); }"
    shown = drive(work, source, "break twice;continue;print n + total;continue", "-pie")
    assert printed(shown) == ["10"] and "exited with code 010" in shown


def test_stepi_follows_a_branch_with_no_delay_slot(work: Workspace) -> None:
    shown = drive(work, SUM, "tbreak *branch;continue;stepi;print $pc == &loop;"
                  "reverse-stepi;print $pc == &branch;set $t2 = 0;stepi;print $pc == &after")
    assert printed(shown) == ["1", "1", "1"]


def test_watching_and_continuing_both_ways(work: Workspace) -> None:
    shown = drive(work, SUM, "watch *(int *)&total;continue;continue;continue;print $t0;"
                  "reverse-continue;reverse-continue;print $t0;print (int)total;delete;"
                  "break *loop;reverse-continue;print $t0;delete;reverse-continue;step;step;"
                  "print $t0;reverse-step;print $t0")
    assert printed(shown) == ["3", "2", "1", "1", "1", "0"], shown
    assert "history" in shown, "gdb says that it has reached the beginning, in its own words"


CALLS = """
        .data
total:  .word 0
        .text
main:   li $a0, 3
        li $v0, 0
call:   jal count
back:   move $s0, $v0
        sw $zero, total
first:  la $t0, total
        li $t1, 7
        li $t2, 8
store:  sw $t1, ($t0)
second: sw $t2, ($t0)
print:  move $a0, $s0
        li $v0, 1
        syscall
        li $v0, 10
        syscall
count:  addi $sp, $sp, -4
        sw $ra, ($sp)
        beqz $a0, leave
less:   addi $a0, $a0, -1
deeper: jal count
more:   addi $v0, $v0, 1
leave:  lw $ra, ($sp)
        addi $sp, $sp, 4
        jr $ra
"""
MACHINES = pytest.mark.parametrize("options", [(), ("--delay-slots",), ("--big-endian",)])


@MACHINES
def test_next_and_finish_stop_after_a_call(work: Workspace, options: tuple[str, ...]) -> None:
    shown = drive(work, CALLS, "next;next;next;print $pc == &back;print $v0;reverse-continue;"
                  "tbreak *deeper;continue;next;print $pc == &more;print $v0;"
                  "reverse-continue;next;next;step;finish;print $pc == &back", *options)
    assert printed(shown) == ["1", "3", "1", "2", "1"], shown


@MACHINES
def test_a_label_inside_a_procedure_is_no_frame(work: Workspace, options: tuple[str, ...]) -> None:
    shown = drive(work, CALLS, "break leave;continue;print $pc == &leave;backtrace", *options)
    assert printed(shown) == ["1"]
    assert re.findall(r"^#\d.* (\w+) \(\)", shown, re.MULTILINE)[:5] == ["count"] * 4 + ["main"]


def test_a_breakpoint_after_a_branch_stays_where_it_is_put(work: Workspace) -> None:
    shown = drive(work, CALLS, "break *less;break 8;continue;print $pc == &less;delete 1;continue;"
                  "print $pc == &back;x/i &call;x/3xw &main")
    assert printed(shown) == ["1", "1"] and "adjusted" not in shown, shown
    assert re.search(r"jal\s.*<count>", shown) and re.search(r"\s0x0c1000\w\w", shown)


@MACHINES
def test_a_watchpoint_stops_after_each_store(work: Workspace, options: tuple[str, ...]) -> None:
    shown = drive(work, CALLS, "watch *(int *)&total;"
                  "continue;print $pc == &second;print (int)total;"
                  "continue;print $pc == &print;print (int)total;"
                  "reverse-continue;print $pc == &second;print (int)total;"
                  "reverse-continue;print $pc == &store;print (int)total", *options)
    assert printed(shown) == ["1", "7", "1", "8", "1", "7", "1", "0"], shown


def test_a_watchpoint_ends_a_step_in_either_direction(work: Workspace) -> None:
    shown = drive(work, CALLS, "tbreak *store;continue;watch *(int *)&total;stepi;"
                  "print $pc == &second;reverse-stepi;print $pc == &store")
    assert printed(shown) == ["1", "1"] and re.findall(r"value = (\d)", shown) == list("0770")


def test_the_program_runs_on_after_detach(work: Workspace) -> None:
    with connected(work, CALLS, "break *print;watch *(int *)&total;next;detach") as (hilo, gdb):
        gdb.communicate(timeout=60)
        assert hilo.communicate(timeout=60)[0] == "3"


def test_c_with_its_local_variables(work: Workspace) -> None:
    source = ("int twice(int n) {\n  return 2 * n;\n}\nint main(void) {\n  int x = 3;\n"
              "  x = twice(x);\n  x = twice(x);\n  return x;\n}\n")
    shown = drive(work, source, "break main;continue;next;next;print x;step;print n;finish;next;"
                  "print x;reverse-next;print x;continue")
    assert printed(shown) == ["6", "6", "12", "6"], shown
    assert "exited with code 014" in shown


def test_a_fault_is_explained_and_can_be_left_backwards(work: Workspace) -> None:
    shown = drive(work, "main: li $t0, 3\nlw $t1, 0($t0)\n",
                  "continue;print $t0;reverse-stepi;print $t0")
    assert "p.s:2: error: lw" in shown and "SIGBUS" in shown
    assert printed(shown) == ["3", "0"]


@pytest.mark.parametrize("waiting", ["spin: j spin", "li $v0, 5\nsyscall"])
def test_control_c(work: Workspace, waiting: str) -> None:
    source = f"main: li $a0, 10\nli $v0, 11\nsyscall\n{waiting}\n"
    with connected(work, source, "continue;print $a0") as (hilo, gdb):
        assert read_line(hilo.stdout) == "\n"
        gdb.send_signal(signal.SIGINT)
        shown = gdb.communicate(timeout=60)[0]
    assert "SIGINT" in shown and printed(shown) == ["10"]
