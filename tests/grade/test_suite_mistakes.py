"""A mistake in a suite names its line and marks nobody; a suite saved oddly is still read."""
import json
import random

import pytest
from grade.suites import ADD, ADD_SUITE, mark
from harness import ROOT, Workspace

TEST = "tests:\n  - name: one\n    "


@pytest.mark.parametrize("suite, line, words", [
    ("progam: add.s\n" + TEST, 1, "did you mean program?"),
    (TEST + "stdot: x", 3, "did you mean stdout?"),
    ("stdout: x\n" + TEST, 1, "not a key of a suite"),
    (TEST + "limits: {step: 1}", 3, "did you mean steps?"),
    (TEST + "limits: {steps: many}", 3, "whole number"),
    (TEST + "limits: {memory: 4X}", 3, "a size"),
    (TEST + "limits: 5", 3, "keys with values"),
    (TEST + "name: two", 3, "given twice"),
    (TEST + "points: -1", 3, "from 0"),
    (TEST + "check: maybe", 3, "true or false"),
    (TEST + "dialect: marz", 3, "did you mean mars?"),
    (TEST + "stdout: {a: 1}", 3, "must be text"),
    (TEST + "stdout_matches: (", 3, "regular expression"),
    (TEST + "stdout_matches: a)(b", 3, "regular expression"),
    (TEST + "stdin: !!binary a.b", 3, "base64"),
    (TEST + "status: 256", 3, "at most 255"),
    (TEST + "set: {$t10: 1}", 3, "no register is called $t10"),
    (TEST + "set: {$t0: 4294967296}", 3, "32-bit"),
    (TEST + "set: {$t0: 1.5}", 3, "whole number"),
    (TEST + "set: {$t0: }", 3, "missing"),
    (TEST + "set: {$f1: {double: 1}}", 3, "even register"),
    (TEST + "expect: {x: {bytes: [256]}}", 3, "does not fit in 8 bits"),
    (TEST + "expect: {x: {byts: [1]}}", 3, "did you mean"),
    (TEST + "expect: {a b: 1}", 3, "not a place"),
    (TEST + "stack: [1]", 3, "needs 'call:'"),
    (TEST + "data: |\n      a: .word 1\n      b: .wrd 2\n", 5, ".wrd"),
    (TEST + "stubs:\n      f: |\n        nop\n        li $t10, 1\n", 6, "$t10"),
    (TEST + "files: absent.s", 3, "cannot read absent.s"),
    (TEST + "forbid: [mull]", 3, "did you mean"),
    (TEST + "library: [nothing_like_it]", 3, "built-in library"),
    (TEST + "timing: {dcach: 1}", 3, "did you mean dcache?"),
    (TEST + "fault: alignmint", 3, "did you mean alignment?"),
    (TEST + "pixels: [[512, 0, 0]]", 3, "outside the display"),
    (TEST + "picture: x", 3, "has no colour"),
    (TEST + "set: *absent", 3, "&absent"),
    ("tests:\n\t- name: one\n", 2, "tabs"),
    ("tests: []\n", 1, "a list of them"),
    ("tests:\n  - word\n", 2, "keys with values"),
    ("", 1, "empty"),
    (TEST + "\n---\nname: two\n", 4, "second document"),
    pytest.param("tests: " + "[" * 100000, 1, "nested past the limit", id="deep"),
    pytest.param("a0: &a0 [x]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 10}]\n"
                                           for i in range(20)), 8, "64 MiB", id="aliases"),
    (b"name: x\n# caf\xe9 \n", 2, "UTF-8"),
])
def test_mistakes(work: Workspace, suite: str, line: int, words: str) -> None:
    work.write("add.s", ADD)
    work.write("suite.yaml", suite)
    result = work.hilo("test", "suite.yaml", "add.s", "--csv", "marks.csv")
    assert result.status == 2 and result.stdout == ""
    assert result.stderr.startswith(f"suite.yaml:{line}:") and words in result.stderr
    assert not (work.folder / "marks.csv").exists()


SLIPS = [
    ("steps: 1000", "limits: {steps: N}"),
    ("call: f, steps: [{call: f}]", "put 'call' in one of them"),
    ("steps: [{call: f, args: [p]}, {call: f, save: {p: $v0}}]", "p has no value yet"),
    ("steps: [{call: f, save: {$v0: p}}]", "the name comes first"),
    ("steps: [{call: f}, {call: f, args: [$v0]}]", "a register is not a value"),
    ("call: f, save: {p: $v0}", "put 'save' in a step"),
    ('expect: {"0(4($v0)": 1}', "not a place"),
    ('expect: {"0(v0)": 1}', "did you mean $v0?"),
    ("call: f, args: [1], expect: {$arg2: 1}", "there is no $arg2"),
    ("expect: {$v0: {min: 5, max: 1}}", "no value could pass"),
    ("call: f, args: [{not: 1}]", "not for input"),
    ("call: f, args: [{linked: [[1, 2], 3]}]", "the same number of words"),
    ("call: f, compare: $v0", "nothing to compare with"),
    ("reference: add.s, compare: stdot", "did you mean stdout?"),
    ("reference: add.s, call: f, args: [{random: [1, 5]}]", "say which results"),
    ("repeat: 5", "every run would be the same"),
    ("stdin: {random: [5, 1]}", "the least comes first"),
    ("stdin: {random: [1, 5], count: n}", "a name from 'let'"),
    ("stdin: {random: [1, 5], count: 100000}, repeat: 10000", "past its limit"),
    ("expect: {$v0: {random: [1, 5]}}", "only input can be random"),
    ("stdin: {fil: 1.in}", "{file: NAME}"),
    ("stdout: {file: 1.out}", "cannot read 1.out"),
    ("pairs: nowhere", "no folder nowhere"),
    ("keys: {100: w}", "such as 250ms"),
    ("steps: [{at: 2s}, {at: 1s}]", "earlier than the step before"),
    ("call: f, at: 1s", "for a whole program"),
    ("require: recursive", "did you mean recursion?"),
    ("require: sll, forbid: sll", "both required and forbidden"),
    ("forbid: t0", "as in $t0"),
    ("weights: {loads: 2}", "did you mean load?"),
    ("weights: {li: 2}", "pseudoinstruction"),
]


def test_mistakes_in_steps_random_input_and_rules(work: Workspace) -> None:
    work.write("add.s", ADD)
    work.write("suite.yaml", "tests:\n" + "".join(f"  - {{{test}}}\n" for test, _ in SLIPS))
    found = json.loads(work.hilo("test", "suite.yaml", "--list").stdout)["mistakes"]
    assert [each["line"] for each in found] == list(range(2, len(SLIPS) + 2))
    for each, (_, words) in zip(found, SLIPS):
        assert words in each["message"]


def test_all_mistakes_come_at_once_and_each_once(work: Workspace) -> None:
    work.write("suite.yaml", "check: 3\ntests:\n  - {a: 1}\n  - {b: 2}\n")
    assert work.hilo("test", "suite.yaml").stderr.count("suite.yaml:") == 3


@pytest.mark.parametrize("shared", ["let: {n: {random: [1, x]}}", "let: {n: {random: [5, 4]}}",
                                    "let: {n: {pick: []}}", "stdin: {random: [1, 2], count: [3]}"])
def test_a_mistake_that_cases_share_spoils_each_of_them(work: Workspace, shared: str) -> None:
    work.write("add.s", ADD)
    work.write("suite.yaml", f"program: add.s\ntests:\n  - {shared}\n    call: add2\n"
                             "    expect: {$v0: 2}\n    cases: [{args: [1, 1]}, {args: [2, 0]}]\n")
    result = work.hilo("test", "suite.yaml")
    assert (result.status, result.stderr.count("suite.yaml:3:")) == (2, 1)


@pytest.mark.parametrize("saved", [
    ADD_SUITE.replace("\n", "\r\n").encode("utf-8-sig"),
    ADD_SUITE.encode("utf-16"),
    "---\n" + ADD_SUITE.rstrip(),
    json.dumps({"program": "add.s", "tests": [{"call": "add2", "data": "x: .word 0", "set": {
        "$a0": "x", "$a1": "0x4"}, "expect": {"$v0": "x+4"}}]}),
    "tests:\n  - &base {call: add2, args: [1, 1], expect: {$v0: 2}}\n"
    "  - {<<: *base, args: [2, 0]}\n",
])
def test_ways_to_save_a_suite(work: Workspace, saved: bytes) -> None:
    work.write("add.s", ADD)
    assert mark(work, saved)[0].status == 0


def test_damaged_suites_never_crash(work: Workspace) -> None:
    generator = random.Random(2)
    words = (ROOT / "examples/assignment/suite.yaml").read_text().split(" ")
    work.write("median.s", (ROOT / "examples/assignment/median.s").read_text())
    statuses = set()
    for _ in range(60):
        damaged = list(words)
        damaged[generator.randrange(len(words))] = generator.choice(words + ["[]", "{}", "''"] * 40)
        work.write("suite.yaml", " ".join(damaged))
        statuses.add(work.hilo("test", "suite.yaml").status)
    assert statuses == {0, 1, 2}
