"""A reference solution, random input, the smallest failure, and text from files."""
import re

import pytest
from grade.suites import mark, messages
from harness import Workspace

TOTAL = """
total:  li   $v0, 0
next:   beqz $a1, done
        lw   $t0, 0($a0)
        addu $v0, $v0, $t0   # add
        sw   $v0, 0($a0)     # keep
        addi $a0, $a0, 4
        addi $a1, $a1, -1
        b    next
done:   jr   $ra
"""
ECHO = "main: li $v0, 5\nsyscall\nsll $a0, $v0, 1\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall\n"
ANY_LENGTH = "let: {n: {random: [0, 9]}}, call: total, args: [{random: [-999, 999], count: n}, n]"


def against(work: Workspace, reference: str, source: str, *tests: str, top: str = "") -> list[str]:
    """Also checks that the suite gives the same marks when it is written out."""
    work.write("solution.s", reference)
    found = messages(work, source, *tests, top=f"reference: solution.s\n{top}")
    expanded = work.succeed("test", "suite.yaml", "--expand", "--show-hidden").stdout
    assert not re.search("solution|random|compare", expanded)
    work.write("expanded.yaml", expanded)
    work.hilo("test", "expanded.yaml", "mine.s", "--report", "again.json")
    again = work.read_json("again.json")["submissions"][0]["tests"]
    assert [test["passed"] for test in again] == [text == "" for text in found]
    return found


@pytest.mark.parametrize("right, wrong, smallest", [
    ("lw  ", "lbu ", "$a0 = [-1], $a1 = 1"),
    ("$v0, $t0   # add", "$zero, $t0", "$a0 = [1, 0], $a1 = 2"),
    ("beqz $a1, done", "beqz $a1, done\nbgt $v0, 99, done", "$a0 = [100, 1], $a1 = 2"),
    ("li   $v0, 0", "li $v0, 0\nsne $t1, $a1, 0\nxori $v0, $t1, 1", "$a0 = [], $a1 = 0")])
def test_a_failure_shows_the_smallest_input(work: Workspace, right: str, wrong: str,
                                            smallest: str) -> None:
    [text] = against(work, TOTAL, TOTAL.replace(right, wrong),
                     f"{ANY_LENGTH}, compare: $v0, repeat: 80")
    assert text.startswith(f"called total with {smallest}\n")
    debugged = work.hilo("test", "suite.yaml", "mine.s", "--debug", "1", stdin="print $a1\n")
    assert f"$a1 = {smallest[-1]}\n" in debugged.stdout


def test_a_smaller_input_stays_within_the_ranges(work: Workspace) -> None:
    [text] = against(work, TOTAL, "total: li $v0, 0\njr $ra\n",
                     "call: total, args: [{random: [5, 90], count: 3}, 3], compare: [$v0, stdout]")
    assert text.startswith("called total with $a0 = [5, 5, 5], $a1 = 3\nexpected $v0 = 15")


def test_a_smaller_input_is_one_that_the_reference_takes(work: Workspace) -> None:
    reference = "f: tlti $a0, 4\nmove $v0, $a0\njr $ra\n"
    [text] = against(work, reference, "f: li $v0, -1\njr $ra\n",
                     "call: f, args: [{random: [0, 900]}], compare: $v0, repeat: 1, seed: 1")
    assert text.startswith("called f with $a0 = 4\n")


def test_input_depends_on_the_seed_and_the_name_alone(work: Workspace) -> None:
    work.write("solution.s", TOTAL)

    def drawn(top: str, first: str) -> str:
        work.write("suite.yaml", f"reference: solution.s\n{top}\ntests:\n  - {{{first}}}\n"
                   f"  - {{name: b, {ANY_LENGTH}, compare: $v0}}\n")
        return work.succeed("test", "suite.yaml", "--expand").stdout.split('name: "b"')[1]

    plain = drawn("", "call: total, args: [0, 0]")
    assert plain == drawn("", f"{ANY_LENGTH}, compare: $v0") != drawn("seed: 2", "call: total")
    assert plain.count("args:") == 20


def test_results_of_every_shape(work: Workspace) -> None:
    source = """
        .data
%s
table:  .word 0, 0
text:   .asciiz "caf\\351"
        .text
f:      sw $a1, table+4
        sb $a1, 0($a0)
        la $v0, text
        addi $v1, $a0, 4
        mtc1 $a1, $f2
        cvt.d.w $f0, $f2
        cvt.s.w $f2, $f2
        %s
        jr $ra
same:   move $v0, $a0
        jr $ra
"""
    call = "call: f, args: [{random: [1, 9], count: 3}, {random: [1, 99]}], compare: "
    tests = [call + shape for shape in [
        "table", "$arg1", "[{$v0: string}]", "$v1", "{$f0: double}", "$f2", "{$v1: {halves: 2}}",
        '["4($arg1)", stderr]']]
    tests.append("call: same, args: [{linked: {random: [1, 9], count: [0, 4]}}], "
                 "compare: [$v0, $arg1, {$v0: {linked: 1}}]")
    reference = source % ("", "")
    assert against(work, reference, source % (".space 40", ""), *tests) == [""] * len(tests)
    spoil = ("sw $0, table+4\nsw $0, 4($a0)\nsb $0, 3($v0)\nmove $v1, $a0\nneg.d $f0, $f0\n"
             "neg.s $f2, $f2\nsame2:")
    wrong = (source % ("", spoil)).replace("move $v0, $a0", "li $v0, 0")
    assert all(against(work, reference, wrong, *tests))


def test_random_text_for_a_whole_program(work: Workspace) -> None:
    number, lines, word = against(
        work, ECHO, ECHO.replace("sll $a0, $v0, 1", "addi $a0, $v0, 2"), "stdin: {random: [2, 99]}",
        "stdin: [{random: [2, 9], count: 2, sorted: true}, end]",
        'stdin: [7, {random: xyz, count: [2, 5]}, {random: [0, 1.0], count: 2, join: " "}]')
    assert number.startswith('ran the program with the input "3\\n"')
    assert lines.startswith('ran the program with the input "3\\n3\\nend\\n"')
    assert word.startswith('ran the program with the input "7\\nxx\\n0.0 0.0\\n"')


def test_a_named_value_needs_no_reference(work: Workspace) -> None:
    test = "let: {x: {random: [-500, 500]}}, call: f, args: [x], expect: {$v0: x}"
    assert messages(work, "f: move $v0, $a0\njr $ra\n", test) == [""]
    assert "$a0 = -1\n" in messages(work, "f: abs $v0, $a0\njr $ra\n", test)[0]


@pytest.mark.parametrize("test, words", [
    ("call: total, args: [[1], 1], expect: {$v0: 2}", "expected $v0 = 2, but it is 1"),
    ("call: total, args: [0, 1], compare: $v0", "solution.s:4"),
    ("call: totl", "a label called totl"),
    ("call: total, args: [0, 0], forbid: addu", "addu is forbidden"),
    ("call: total, args: [0, 0], budget: {cost: 1}", "its budget is 1"),
    ("call: total, args: [0, 0], require: recursion", "requires recursion"),
    ("call: new, compare: $v0", "holds an address"),
    ("call: total, args: [[1], 1], compare: {$v0: string}", "where there is no memory"),
    ("call: total, args: [0, 0], compare: {file: out}", "no file of this name")])
def test_nobody_is_marked_if_the_reference_fails(work: Workspace, test: str, words: str) -> None:
    work.write("solution.s", TOTAL + "new: li $a0, 8\nli $v0, 9\nsyscall\njr $ra\n")
    work.write("suite.yaml", f"reference: solution.s\ntests:\n  - {{{test}}}\n")
    result = work.hilo("test", "suite.yaml", "solution.s", "--csv", "marks.csv")
    assert (result.status, result.stdout) == (2, "") and not (work.folder / "marks.csv").exists()
    assert result.stderr.startswith("suite.yaml:3:") and words in result.stderr


def test_the_reference_is_secret_but_the_starter_is_not(work: Workspace) -> None:
    work.write("solution.s", TOTAL)
    work.write("handout/total.s", TOTAL)
    work.write("cheat/total.s", '.include "../solution.s"\n')
    suite = ("program: total.s\nreference: solution.s\nstarter: handout/total.s\n"
             f"tests: [{{{ANY_LENGTH}, compare: $v0}}]")
    assert [each["points"] for each in mark(work, suite, "handout", "cheat")[1]] == [1, 0]


def test_nothing_of_a_hidden_test_is_shown_or_written_out(work: Workspace) -> None:
    [shown, hidden] = against(
        work, TOTAL, "total: li $v0, 0\njr $ra\n", "call: total, args: [[11], 1], compare: $v0",
        "hidden: true, call: total, args: [{random: [7000, 7009], count: 1}, 1], compare: $v0")
    assert "11" in shown and hidden.startswith("this test is hidden")
    assert "mix" not in work.read_json("report.json")["submissions"][0]["tests"][1]
    assert "700" not in work.succeed("test", "suite.yaml", "--expand").stdout


def test_text_from_files_however_it_was_saved(work: Workspace) -> None:
    work.write("1.in", "21\r\n".encode("utf-16"))
    work.write("1.out", "42".encode("utf-8-sig"))
    right, wrong = messages(work, ECHO, "stdin: {file: 1.in}, stdout: {file: 1.out}",
                            "stdin: [5], stdout: {file: 1.out}")
    assert right == "" and '- "42"' in wrong


def test_each_pair_is_a_test(work: Workspace) -> None:
    for name, given, printed in [("10", "5", "10"), ("2", "1", "3"), ("new", "4", None)]:
        work.write(f"cases/{name}.in", given)
        if printed:
            work.write(f"cases/{name}.out", printed)
    work.write("mine.s", ECHO)
    suite = "tests: [{name: double, pairs: cases, points: 2}]"
    work.write("suite.yaml", suite)
    assert "cases/new.in has no new.out" in work.hilo("test", "suite.yaml", "mine.s").stderr
    work.write("cases/2.out", "2")
    work.write("solution.s", ECHO)
    _, [marks] = mark(work, "reference: solution.s\n" + suite, "mine.s")
    assert [test["name"] for test in marks["tests"]] == ["double: 2", "double: 10", "double: new"]
    assert marks["points"] == 6


def test_the_reference_may_include_what_a_submission_may(work: Workspace) -> None:
    work.write("macros.s", ".eqv FIVE 5\n")
    for folder in ["answer", "ada"]:
        work.write(f"{folder}/f.s", '.include "macros.s"\nf: li $v0, FIVE\njr $ra\n')
    suite = "includes: macros.s\nreference: answer/f.s\ntests: [{call: f, compare: $v0}]"
    assert mark(work, suite, "ada")[1][0]["points"] == 1
