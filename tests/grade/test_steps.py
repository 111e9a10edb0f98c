"""Tests of several steps, places that follow pointers, and values that are conditions."""
import pytest
from grade.suites import ADD, message, messages
from harness import Workspace

LIST = """
push:   move $t0, $a0
        li   $a0, 8
        li   $v0, 9
        syscall
        sw   $a1, 0($v0)
        sw   $t0, 4($v0)
        jr   $ra
pop:    lw   $v1, 0($a0)
        lw   $v0, 4($a0)
        jr   $ra
same:   move $v0, $a0
        jr   $ra
circle: sw   $a0, 4($a0)
        move $v0, $a0
        jr   $ra
say:    li   $v0, 1
        syscall
        jr   $ra
ask:    li   $v0, 5
        syscall
        jr   $ra
quit:   li   $v0, 17
        syscall
        .data
head:   .word 0
"""
PUSH_TWICE = ("{call: push, args: [0, 5], save: {first: $v0}}, "
              "{call: push, args: [first, 7], save: {second: $v0}}")


@pytest.mark.parametrize("top", ["", "check: true", "big_endian: true", "budget: {cycles: 99}"])
def test_steps_share_one_machine(work: Workspace, top: str) -> None:
    assert messages(
        work, LIST,
        f'steps: [{PUSH_TWICE}, {{expect: {{"0($v0)": 7, "0(4($v0))": 5, "4(second)": first}}}}, '
        "{call: pop, args: [second], expect: {$v0: {not: 0}, $v1: {min: 7, max: 7}}}]",
        f"steps: [{PUSH_TWICE}], expect: {{second: [7, [5, 0]], $v0: {{linked: [7, 5]}}}}",
        "steps: [{call: same, args: [[1, 2]], save: {old: $v0}}, "
        "{call: same, args: [[3, 4, 5]], expect: {old: [1, 2], $v0: $arg1}}]",
        'set: {head: {linked: [4, 6]}}, steps: [{save: {node: "4(0(head))"}}, '
        "{call: pop, args: [node], expect: {$v1: 6, $v0: 0}}]",
        top=top) == [""] * 4


def test_a_failure_shows_the_steps_up_to_it_and_both_hints(work: Workspace) -> None:
    assert message(work, LIST, f"hint: Draw it., steps: [{PUSH_TWICE}, {{call: pop, args: [first], "
                   "hint: Look again., expect: {$v1: 7}}, {call: quit}]").splitlines()[:6] == [
        "step 1: called push with $a0 = 0, $a1 = 5; saved $v0 as first",
        "step 2: called push with $a0 = first, $a1 = 7; saved $v0 as second",
        "step 3: called pop with $a0 = first", "expected $v1 = 7, but it is 5",
        "hint: Look again.", "hint: Draw it."]


def test_a_hint_is_for_a_visible_test_that_ran_and_failed(work: Workspace) -> None:
    test = "hint: Add them., call: add2, args: [1, 2], expect: {$v0: %d}"
    found = messages(work, ADD, test % 3, test % 4, test % 4 + ", hidden: true",
                     test % 4 + ", forbid: addu")
    assert ["Add them." in each for each in found] == [False, True, False, False]


def test_each_step_has_its_own_text_and_the_test_has_all(work: Workspace) -> None:
    steps = "steps: [{call: say, args: [1], stdout: '1'}, {call: say, args: [2], stdout: '%s'}]"
    right, step, whole, read = messages(
        work, LIST, steps % 2 + ", stdout: '12'", steps % 12, steps % 2 + ", stdout: '2'",
        "steps: [{call: ask, stdin: [1, 2], expect: {$v0: 1}}, {call: ask, expect: {$v0: 2}}, "
        "{call: ask, stdin: [3, 4]}, {call: ask, stdin: [5], expect: {$v0: 5}}]")
    assert right == read == "" and "output differs" in step and "last: " in whole


def test_only_the_last_call_may_exit_or_fault(work: Workspace) -> None:
    found = messages(work, LIST,
                     "status: 3, steps: [{call: same, args: [1]}, {call: quit, args: [3]}]",
                     "status: 3, steps: [{call: quit, args: [3]}, {call: quit, args: [3]}]",
                     "fault: address, steps: [{call: same, args: [1]}, {call: pop, args: [0]}]",
                     "fault: address, steps: [{call: pop, args: [0]}, {call: same, args: [1]}]")
    assert [each == "" for each in found] == [True, False, True, False]
    assert "quit must return" in found[1]


def test_the_checker_judges_each_call_afresh(work: Workspace) -> None:
    source = LIST + ".text\nspoil: li $s0, 1\njr $ra\nspin: b spin\n"
    spoilt, unset, endless = messages(
        work, source, "steps: [{call: same, args: [1]}, {call: spoil}, {call: same, args: [1]}]",
        "steps: [{call: push, args: [0, 1]}, {call: push, args: [0]}, {call: pop, args: [0]}]",
        "steps: [{call: same, args: [1]}, {call: spin}]", top="check: true")
    assert "$s0" in spoilt and "step 3" not in spoilt
    assert unset != "" and "step 2: called spin" in endless and "limit" in endless


VALUES = [
    ("[1, [2, [3, 0]]]", "[1, [2, [3, 0]]]", ""),
    ("[1, [2, [3, 0]]]", "{linked: [1, 2, 3]}", ""),
    ("{linked: [[1, 2], [3, 4]], next: 4}", "[1, [3, 0, 4], 2]", ""),
    ('["ab", "c d"]', '["ab", "c d"]', ""),
    ("[1, 2]", "[{any: true}, {one_of: [2, 3]}]", ""),
    ("[1, 2]", "{not: [1, 3]}", ""),
    ("-1", "{max: 0}", ""),
    ("-1", "{min: 0, max: 0xffffffff}", ""),
    ('"b!"', "{bytes: [{min: 'a', max: 'z'}, {not: 0}]}", ""),
    ("[2.5]", "{floats: [{min: 2, max: 3}]}", ""),
    ("{linked: []}", "{linked: []}", ""),
    ("[1, [2, 0]]", "[1, [3, 0]]", "to point to [1, [3, 0]], but that is [1, [2, 0]]"),
    ("[1, 0]", "[1, [3, 0]]", "but that is [1, 0]"),
    ("{strings: [ab, c, 7]}", '[{string: ab}, {string: c}, {string: "7"}]', ""),
    ("{strings: [ab, cd]}", "{strings: [ab, ce]}", 'but that is ["ab", "cd"]'),
    ('["same", "absent"]', "{any: true}", "needs a label called absent"),
    ("{strings: [absent]}", '["absent"]', "needs a label called absent"),
    ("{linked: [1, 2]}", "{linked: [1]}", "the list 1 -> null, but it is 1 -> 2 -> null"),
    ("[1, 8]", "{linked: [1, 2]}", "1 -> 0x00000008, where there is no memory"),
    ("{linked: [[1, 2]]}", "{linked: [[1, 3]]}", "but it is [1, 2] -> null"),
    (f"{{linked: {list(range(40))}}}", f"{{linked: {[*range(30), 0]}}}",
     "the first 30 nodes are right, and then comes 30"),
    ("9", "{min: 1, max: 8}", "to be from 1 to 8, but it is 9"),
    ("-1", "{min: 0}", "to be at least 0, but it is -1"),
    ("4", "{min: 1, max: 8, not: 5}", ""),
    ("5", "{min: 1, not: 5}", "to be at least 1 and anything but 5, but it is 5"),
    ("0", "{not: 0}", "to be anything but 0, but it is 0"),
    ("2", "{one_of: [0, 1]}", "to be 0 or 1, but it is 2"),
]


def test_nested_values_and_conditions(work: Workspace) -> None:
    found = messages(work, LIST, *(f"call: same, args: [{given}], expect: {{$v0: {wanted}}}"
                                   for given, wanted, _ in VALUES))
    for (given, wanted, words), text in zip(VALUES, found):
        assert words in text and bool(words) == bool(text), (given, wanted, text)


def test_a_broken_pointer_fails_and_is_named(work: Workspace) -> None:
    null, nowhere, negated, circle, saved = messages(
        work, LIST, 'call: same, args: [[1, 0]], expect: {"0(4($v0))": 5}',
        'call: same, args: [[1, 8]], expect: {"0(4(4($v0)))": 5}',
        'call: same, args: [0], expect: {"0($v0)": {not: 5}}',
        "call: circle, args: [[1, 0]], expect: {$v0: {linked: [1, 1, 1]}}",
        'steps: [{call: same, args: [0], save: {next: "4($v0)"}}, {call: quit}]')
    assert "but the pointer at 4($v0) is null" in null
    assert "4(4($v0)) is at 0x0000000c, where there is no memory" in nowhere
    assert "no memory" in negated and "1 -> node 1 again, in a circle" in circle
    assert "the test needs 4($v0), but it is at 0x00000004" in saved


def test_every_case_must_pass(work: Workspace) -> None:
    cases = ("call: add2, cases: [{args: [1, 1], expect: {$v0: 2}}, "
             "{args: [2, 2], expect: {$v0: %d}}]")
    right, wrong = messages(work, ADD, cases % 4, cases % 5)
    assert right == "" and wrong.startswith("called add2 with $a0 = 2, $a1 = 2\n")


def test_a_later_step_can_call_the_library(work: Workspace) -> None:
    assert message(work, ADD, 'steps: [{call: add2, args: [1, 1]}, {call: strlen, args: ["a b"], '
                   "expect: {$v0: 3}}]", top="library: [strlen]") == ""


@pytest.mark.parametrize("options, value", [([], 9), (["--step", "2"], 7)])
def test_the_debugger_opens_a_step(work: Workspace, options: list[str], value: int) -> None:
    message(work, LIST,
            f"steps: [{PUSH_TWICE}, {{call: push, args: [second, 9], expect: {{$v0: 0}}}}]")
    result = work.hilo("test", "suite.yaml", "mine.s", "--debug", "1", *options,
                       stdin="continue\nprint *$v0\nback 100\nrun\nprint *$v0\n")
    assert result.stdout.count(f"*$v0 = {value}\n") == 2, result.stdout + result.stderr


def test_a_name_that_is_nearly_a_saved_one_gets_a_warning(work: Workspace) -> None:
    message(work, LIST, f"steps: [{PUSH_TWICE}, {{call: pop, args: [frist]}}]")
    assert "did you mean first?" in work.hilo("test", "suite.yaml", "mine.s").stderr


def test_every_procedure_of_the_steps_must_be_there(work: Workspace) -> None:
    for text in messages(work, ADD, "steps: [{call: add2}, {call: $v0}]", "call: $arg1"):
        assert "the test needs a label called $" in text
