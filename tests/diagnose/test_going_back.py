"""Going back for a cause: in each front end, after long runs, and with nothing done twice."""
import pytest

from harness import Workspace

# It reads an offset, prints, appends to a file, and only then uses the offset.
BUSY = """
        .data
values: .word 1, 2, 3
name:   .asciiz "log.txt"
        .text
main:   li    $v0, 5
        syscall
        move  $s0, $v0
        la    $a0, name
        li    $v0, 4
        syscall
        li    $a1, 9
        li    $v0, 13
        syscall
        move  $a0, $v0
        la    $a1, name
        li    $a2, 3
        li    $v0, 15
        syscall
        li    $v0, 30
        syscall
        la    $t0, values
        add   $t0, $t0, $s0
        lw    $t1, 0($t0)
"""
CAUSE = "program.s:23: note: this adds $s0, which is 2, to the address"

LATE_MISTAKE = """
        .data
values: .word 7
        .text
main:   {}
        lw    $t0, values
        lw    $t1, 0($t0)
"""
LATE_CAUSE = "note: lw loads what is stored at values, which is 7"

ENDLESS = "main: li $t1, 10\nnext: beq $t0, $t1, done\n j next\ndone:\n"
LOOP = "the loop on lines 2 to 3 ends at this test, but nothing that it runs changes $t0 (0)"


@pytest.mark.parametrize("command", [["run"], ["run", "--check"], ["sim"],
                                     ["run", "--engine", "translator"]], ids=" ".join)
def test_nothing_is_read_printed_or_written_twice(work: Workspace, command: list[str]) -> None:
    work.write("program.s", BUSY)
    result = work.hilo(*command, "program.s", stdin="2\n4\n")
    assert CAUSE in result.stderr
    assert result.stdout.count("log.txt") == 1
    assert work.read("log.txt") == b"log"


def test_the_debugger_traces_the_run_as_it_was_edited(work: Workspace) -> None:
    work.write("program.s", BUSY.replace("li    $v0, 5\n        syscall", "li    $v0, 1\n nop"))
    result = work.hilo("debug", "program.s",
                       stdin="until 22\nset $s0 = 2\ncontinue\nprint $t0\nback\nquit\n")
    assert CAUSE in result.stdout
    assert "$t0 = 0x10010002" in result.stdout
    assert work.read("log.txt") == b"log"


def test_feedback_traces_a_value_that_the_test_gave(work: Workspace) -> None:
    work.write("program.s", "first: addi $a0, $a0, 1\n lw $v0, 0($a0)\n jr $ra\n" + ENDLESS)
    work.write("suite.yaml", """
program: program.s
tests:
  - {name: first, call: first, set: {$a0: 0x10010000}}
  - {name: loop}
""")
    result = work.hilo("test", "suite.yaml")
    assert "program.s:1: note: this moves $a0 on by 1 byte" in result.stdout
    assert LOOP.replace("2 to 3", "5 to 6") in result.stdout


def test_a_cause_is_found_after_several_checkpoints(work: Workspace) -> None:
    """A read of 200 KiB counts as much work as that many instructions."""
    work.write("data.bin", "x" * 200_000)
    reads = """li $s0, 60
again:  la $a0, name; li $a1, 0; li $v0, 13; syscall; move $s1, $v0
        move $a0, $s1; la $a1, room; li $a2, 200000; li $v0, 14; syscall
        move $a0, $s1; li $v0, 16; syscall
        li $t0, 11000
spin:   addi $t0, $t0, -1; bnez $t0, spin
        addi $s0, $s0, -1; bnez $s0, again"""
    data = '.data\nname: .asciiz "data.bin"\nroom: .space 200000\n'
    result = work.run(LATE_MISTAKE.format(reads) + data)
    assert result.status == 125
    assert LATE_CAUSE in result.stderr


@pytest.mark.parametrize("command", ["run", "sim"])
def test_a_cause_is_found_among_interrupts(work: Workspace, command: str) -> None:
    wait = """li $t0, 100; mtc0 $t0, $11; li $t0, 0x8001; mtc0 $t0, $12
wait:   lw $t2, values; blt $s0, 20, wait
        li $a0, 3; li $v0, 4; syscall"""
    handler = """.ktext 0x80000180
        addiu $s0, $s0, 1; mfc0 $k0, $9; addiu $k0, $k0, 100; mtc0 $k0, $11; eret"""
    work.write("program.s", LATE_MISTAKE.format(wait) + handler)
    assert "To print the number 3, use syscall 1" in work.hilo(command, "program.s").stderr


def test_a_timeout_names_the_loop(work: Workspace) -> None:
    result = work.run(ENDLESS, "--timeout", "0.05")
    assert result.status == 124
    assert LOOP in result.stderr


def test_looking_ahead_in_a_loop_prints_nothing_more(work: Workspace) -> None:
    result = work.run("main: li $v0, 11\nli $a0, 'x'\nnext: syscall\nbnez $a0, next\n",
                      "--max-steps", "12")
    assert result.stdout == "xxxxx"
    assert "nothing that it runs changes $a0 (120)" in result.stderr


def test_running_off_the_end_in_a_call_gets_a_note(work: Workspace) -> None:
    result = work.run("main: jal twice\n move $a0, $v0\n jr $ra\ntwice: add $v0, $a0, $a0\n")
    assert result.status == 0
    assert "program.s:4: note: the program ran past its last line, but twice had" in result.stderr


@pytest.mark.parametrize("check", ["false", "true", "{only: fall-through}"])
def test_feedback_says_once_that_a_call_ran_off_the_end(work: Workspace, check: str) -> None:
    work.write("program.s", "main: jal one\n move $a0, $v0\n jr $ra\none: li $v0, 1\n")
    work.write("suite.yaml", f"check: {check}\ntests: [{{stdout: '1'}}]")
    feedback = work.hilo("test", "suite.yaml", "program.s").stdout
    assert ("[fall-through]" in feedback) == (check != "false")
    assert ("had not returned" in feedback) == (check == "false")


@pytest.mark.parametrize("source", ["main: jal last\nlast: nop\n",
                                    "main: jal done\n nop\ndone:\n",
                                    "main: j start\nwork: jr $ra\nstart: jal work\n nop\n"])
def test_other_ways_of_running_off_the_end_get_none(work: Workspace, source: str) -> None:
    assert work.run(source).stderr == ""
