"""A program that steps past the top of the stack starts again lower, and the world sees it once."""
import pytest

from harness import Workspace

START = """
        .data
name:   .asciiz "log.txt"
        .text
main:   li    $v0, 5
        syscall
        move  $s0, $v0
        la    $a0, name
        li    $a1, 9
        li    $v0, 13
        syscall
        move  $s1, $v0
"""
PRINT = "move $a0, {}; li $v0, 1; syscall\n"
WRITE = "move $a0, $s1; {}; li $a2, 4; li $v0, 15; syscall\n"
WRITE_NAME = WRITE.format("la $a1, name")
POP = "addi $sp, $sp, 8\n"
READ_AND_PRINT = "li $v0, 5; syscall\n" + PRINT.format("$v0")
NOTE = "note: this goes past the top of the stack"


@pytest.mark.parametrize("options", [[], ["--engine", "translator"], ["--trace=trace"]], ids=str)
@pytest.mark.parametrize("step", [POP, "addi $t0, $fp, 4\n", "li $t1, -8; sub $sp, $sp, $t1\n"])
def test_input_output_and_files_go_on_from_where_they_were(work: Workspace, step: str,
                                                           options: list[str]) -> None:
    source = START + PRINT.format("$s0") + WRITE_NAME + step + READ_AND_PRINT + WRITE_NAME
    result = work.run(source, *options, stdin="12\n34\n")
    assert (result.status, result.stdout) == (0, "1234")
    assert work.read("log.txt") == b"log.log."
    assert result.stderr.count("note:") == 1 and NOTE in result.stderr


def test_the_trace_has_each_instruction_once(work: Workspace) -> None:
    result = work.run("main: nop\n" + POP + "nop\n", "--trace")
    assert [line[:8] for line in result.stderr.splitlines()[:3]] == [
        "00400024", "00400028", "0040002c"]


@pytest.mark.parametrize("telling", [PRINT.format("$sp"),
                                     "sw $sp, -4($sp)\n" + WRITE.format("addiu $a1, $sp, -4")])
def test_the_fault_stands_if_the_past_would_differ(work: Workspace, telling: str) -> None:
    lower = work.run(START + telling + POP, "--dialect", "mars", stdin="1\n")
    work.write("log.txt", "")
    result = work.run(START + telling + POP, stdin="1\n")
    assert (lower.status, result.status) == (0, 125)
    assert "overflowed" in result.stderr and NOTE not in result.stderr
    assert result.output + work.read("log.txt") in (b"2147483644", b"\xfc\xff\xff\x7f")


def test_it_starts_again_only_once(work: Workspace) -> None:
    result = work.run("main: addi $sp, $sp, 4\n j main\n")
    assert result.status == 125
    assert "overflowed" in result.stderr and result.stderr.count(NOTE) == 1


def test_a_true_overflow_is_left_alone(work: Workspace) -> None:
    for number in ("0x7fffffff", "0x7ffffffc"):
        result = work.run(f"main: li $t0, {number}\n addi $t0, $t0, 4\n")
        assert result.status == 125
        assert NOTE not in result.stderr


def test_the_checker_reports_it_and_repeats_no_finding(work: Workspace) -> None:
    source = ("main: li $v0, 1\n move $a0, $t5\n syscall\n" + POP
              + "sw $v0, 0($sp)\n lw $t0, 0($sp)\n")
    result = work.run(source, "--check", "--report", "report.json")
    assert (result.status, result.stdout) == (125, "0")
    findings = work.read_json("report.json")["findings"]
    assert [finding["kind"] for finding in findings] == ["uninitialized", "stack"]
    assert result.stderr.count("warning:") == 2
