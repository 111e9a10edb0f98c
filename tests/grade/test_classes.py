"""Marking many submissions: what each can reach, and the files of results."""
import csv
import os
import pty
import re
import shlex
import subprocess
import xml.etree.ElementTree as ElementTree

import pytest
from grade.suites import ADD, ADD_SUITE, mark, message, messages
from harness import HILO, ROOT, Workspace

ASSIGNMENT = ROOT / "examples" / "assignment"
ATTEMPTS = sorted((ASSIGNMENT / "attempts").iterdir())
FORMATS = ["report", "csv", "junit", "gradescope"]


def write_class(work: Workspace, size: int) -> list[str]:
    """Every third submission is wrong."""
    names = [f"class/{i:03}.s" for i in range(size)]
    for i, name in enumerate(names):
        work.write(name, ADD if i % 3 else ADD.replace("addu", "subu"))
    return names


def test_the_example_assignment(work: Workspace) -> None:
    assert "25 of 25 points" in work.succeed("test", ASSIGNMENT).stdout
    runs = set()
    for options in (["-j1", "--engine=interpreter"], ["-j4", "--engine=translator"]):
        result = work.hilo("test", ASSIGNMENT / "suite.yaml", *ATTEMPTS, *options,
                           *(f"--{name}={name}" for name in FORMATS))
        runs.add((result.output, *map(work.read, FORMATS)))
    assert len(runs) == 1
    assert [(entry["name"], str(entry["points"]))
            for entry in work.read_json("report")["submissions"]] == \
        [(path.name, re.findall(r"Points: (\d+)", path.read_text())[0]) for path in ATTEMPTS]


def test_the_report_has_exactly_these_keys(work: Workspace) -> None:
    mix = {"addu": 1, "jr": 1}
    work.write("class/one/add.s", ADD)
    assert mark(work, ADD_SUITE, "class/one/")[1] == [{
        "name": "one", "points": 1, "possible": 1,
        "tests": [{"name": "test 1", "passed": True, "message": "", "mix": mix}],
        "mix": mix}]


def test_a_folder_of_suites(work: Workspace) -> None:
    for folder in ("a", "b/c"):
        work.write(f"all/{folder}/suite.yaml", ADD_SUITE)
        work.write(f"all/{folder}/add.s", ADD)
    assert "2 suites: 2 tests passed, 0 failed" in work.succeed("test", "all").stdout
    work.write("all/b/c/add.s", "add2: jr $ra\n")
    result = work.hilo("test", "all")
    assert result.status == 1 and "hilo test all/b/c/suite.yaml --debug" in result.stdout


@pytest.mark.parametrize("body, words", [
    ("b add2", "limit of 1000000 steps"),
    ("li $a0, 7\nli $v0, 1\nsyscall\nb add2", "bytes of output"),
    ("li $a0, 0x100000\nli $v0, 9\nsyscall\nb add2", "bytes of memory"),
    ("addiu $sp, $sp, -64\nsw $ra, 0($sp)\njal add2", "stack"),
    ("li $a0, 0x7fffffff\nli $v0, 32\nsyscall\nli $v0, 5\njr $ra", "slept past"),
    ("jr $ra\n.data\n.space 300000000", "bytes of memory"),
    ("\0\1\2", "text"),
    ("bad\n" * 1000, "more"),
])
def test_a_bad_submission_loses_only_its_own_marks(work: Workspace, body: str, words: str) -> None:
    work.write("bad.s", f"add2: {body}\n")
    work.write("good.s", ADD)
    _, (bad, good, absent) = mark(work, ADD_SUITE, "bad.s", "good.s", "absent.s", "-j1")
    assert (bad["points"], good["points"], absent["points"]) == (0, 1, 0)
    assert words in bad["tests"][0]["message"] and len(bad["tests"][0]["message"]) < 2000


def test_slow_syscalls_meet_the_time_limit(work: Workspace) -> None:
    source = ".data\nname: .byte 'a':20000\n.text\nmain: la $a0, name\nli $v0, 13\nsyscall\nb main"
    assert "ran past its time limit" in message(work, source, "limits: {steps: 1e12, seconds: .05}")


def test_the_clock_and_seed_are_fixed_and_nothing_carries_over(work: Workspace) -> None:
    source = "main: li $v0, 41\nsyscall\nmove $t1, $a0\nli $v0, 30\nsyscall\n" \
             "lw $t2, 0($gp)\nsw $t1, 0($gp)\n"
    found = messages(work, source, *["expect: {$t1: 0, $a0: 0, $t2: 0}"] * 2)
    assert len({text.split("to debug")[0] for text in found}) == 1 and "$t2" not in found[0]


def test_no_real_file_can_be_opened(work: Workspace) -> None:
    for path in ("suite.yaml", work.folder / "suite.yaml", "mine.s"):
        source = f'.data\nname: .asciiz "{path}"\n.text\nmain: la $a0, name\nli $a1, 0\n' \
                 "li $v0, 13\nsyscall\n"
        assert not message(work, source, "expect: {$v0: -1}")


def test_nobody_elses_files_can_be_read(work: Workspace) -> None:
    work.write("class/honest/add.s", '.include "inner/part.s"\n.include "course.inc"\n')
    work.write("class/honest/inner/part.s", ADD.replace("\n", " # SECRET\n"))
    work.write("class/lone.s", ADD.replace("\n", " # SECRET\n"))
    work.write("course.inc", ".eqv ANSWER 42\n")
    work.write("driver.s", "helper: jr $ra # SECRET\n")
    work.write("class/sibling.s", '.include "lone.s"\n')
    for name, target in [("other", "../lone.s"), ("suite", "../../suite.yaml"),
                         ("driver", work.folder / "driver.s"), ("inward", "link.s")]:
        work.write(f"class/{name}/add.s", f'.include "{target}"\n')
    (work.folder / "class/linked").mkdir()
    for link, target in [("inward/link.s", "../lone.s"), ("linked/add.s", "../lone.s"),
                         ("link.s", "../suite.yaml"), ("folder", "honest")]:
        (work.folder / "class" / link).symlink_to(target)
    for i, target in enumerate(["suite.yaml", "class/lone.s", "driver.s"]):
        work.write("lines.s", f'.file 1 "{target}"\n.globl add2\nadd2:\n.loc 1 1\nbreak\n')
        work.tool("mipsel-linux-gnu-as", "lines.s", "-o", f"class/lines-{i}.o")
    names = sorted(f"class/{name}" for name in os.listdir(work.folder / "class"))
    result, marks = mark(work, "# SECRET\nincludes: course.inc\nfiles: driver.s\n" + ADD_SUITE,
                         *names, "--verbose")
    assert [entry["name"] for entry in marks if entry["points"]] == ["honest", "lone.s"]
    assert "suite.yaml:1: error" in result.stdout and "SECRET" not in result.stdout


def test_the_suite_cannot_be_included_from_its_own_folder(work: Workspace) -> None:
    work.write("add.s", '.include "suite.yaml"\n')
    for submission in ([], ["."]):
        assert "belongs to the suite" in mark(work, ADD_SUITE, *submission)[0].stdout


def test_hidden_tests_give_nothing_away(work: Workspace) -> None:
    work.write("mine.s", "f: bne $a0, 31337, end\nli $v0, 1\nsyscall\nend: jr $ra\n")
    suite = "tests: [{name: last, hidden: true, call: f, args: 31337, stdout: '27182'}]"
    result, _ = mark(work, suite, "mine.s", "--coverage", "--junit=a", "--gradescope=b")
    shown = b"".join([result.output, *map(work.read, ["a", "b", "report.json"])])
    assert b"27182" not in shown and b"= 31337" not in shown and b"reached 0 of 4" in shown
    assert work.hilo("test", "suite.yaml", "mine.s", "--debug", "last").status == 2
    assert "27182" in mark(work, suite, "mine.s", "--show-hidden")[0].stdout


def test_coverage(work: Workspace) -> None:
    work.write("add.s", "add2: bltz $a0, odd\naddu $v0, $a0, $a1\njr $ra\n\nodd: li $v0, 0\n")
    assert "add.s: the tests reached 3 of 4 lines, but not these:\n    5 | odd: li $v0, 0\n" in \
        mark(work, ADD_SUITE, "--coverage")[0].stdout


@pytest.mark.parametrize("name", ["it's $(odd)", "1", "twin"])
def test_the_command_in_a_failure_opens_that_test(work: Workspace, name: str) -> None:
    work.write("my work.s", "f: li $v0, 5\nsyscall\nlw $a0, 0($a0)\naddu $a0, $a0, $v0\n"
               "li $v0, 1\nsyscall\njr $ra\n")
    suite = f"""tests:
  - {{name: twin, call: f, args: [[0]], stdin: '1'}}
  - {{name: "{name}", call: f, data: 'x: .word 40', args: x, stdin: '2', stdout: '0'}}"""
    feedback = mark(work, suite, "my work.s")[1][0]["tests"][1]["message"]
    command = shlex.split(feedback.split("to debug it: hilo ")[1])
    shown = work.succeed(*command, stdin="print/d *x\ncontinue\nreload\ncontinue\nback 3\n"
                                         "print/d $v0\n").stdout
    assert "*x = 40" in shown and shown.count("\n42\n") == 2 and "$v0 = 2" in shown


def test_awkward_names_stay_text(work: Workspace) -> None:
    names = ["=1+1.s", "@a,\"b\".s", "<&>\x1b.s", "caf\udce9.s", "-minus.s"]
    for name in names:
        work.write(f"class/{name}", "add2: jr $ra\n")
    result, _ = mark(work, ADD_SUITE.replace("{call", "{name: +SUM(A1), points: 0.5, call"),
                     *(f"class/{name}" for name in names), "--csv=csv", "--junit=junit")
    rows = list(csv.reader(work.read("csv").decode(errors="replace").splitlines()))
    assert rows[:3] == [["name", "points", "possible", "'+SUM(A1)"], ["'=1+1.s", "0", "0.5", "0"],
                        ["'@a,\"b\".s", "0", "0.5", "0"]]
    assert [suite.get("name") for suite in ElementTree.fromstring(work.read("junit"))] == \
        ["=1+1.s", "@a,\"b\".s", "<&>?.s", "caf?.s", "-minus.s"]
    assert "\x1b" not in result.stdout


def test_junit_and_gradescope(work: Workspace) -> None:
    work.write("add.s", ADD)
    mark(work, ADD_SUITE + "  - {name: wrong, points: 2, call: add2, expect: {$v0: 1}}\n",
         "--junit=junit", "--gradescope=gradescope")
    [suite] = ElementTree.fromstring(work.read("junit"))
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["2", "1", "0"]
    assert [[child.tag for child in case] for case in suite] == [[], ["failure"]]
    results = work.read_json("gradescope")
    assert results["score"] == 1 and "expected $v0 = 1" in results["tests"][1]["output"]
    assert [(test["name"], test["score"], test["max_score"], test["status"])
            for test in results["tests"]] == [("test 1", 1, 1, "passed"), ("wrong", 0, 2, "failed")]


def test_shards_join_under_gnu_parallel(work: Workspace) -> None:
    names = write_class(work, 600)  # More than the workers' window.
    _, marks = mark(work, ADD_SUITE, *names, "--csv=whole.csv", "-j4")
    assert [entry["points"] for entry in marks] == [i % 3 > 0 for i in range(600)]
    work.execute("parallel", f"{HILO} test suite.yaml class/* --shard {{}}/7 --csv part-{{}}.csv",
                 ":::", *"1234567")
    joined = work.tool("awk", "NR == 1 || FNR > 1", *(f"part-{i}.csv" for i in "1234567"))
    assert joined.output == work.read("whole.csv")
    assert mark(work, ADD_SUITE, *names[:2], "--shard=1/3")[1] == []


@pytest.mark.parametrize("words, status", [
    (["--shard", "0/2"], 2), (["--shard", "3/2"], 2), (["--debug", "absent"], 2),
    (["--csv", "add.s"], 2), (["--report", "suite.yaml"], 2), (["--csv", "/dev/full"], 2)])
def test_bad_usage_loses_nothing(work: Workspace, words: list[str], status: int) -> None:
    work.write("add.s", ADD)
    work.write("suite.yaml", ADD_SUITE)
    result = work.hilo("test", "suite.yaml", *words)
    assert result.status == status and "error" in result.stderr
    assert (work.read("add.s"), work.read("suite.yaml")) == (ADD.encode(), ADD_SUITE.encode())


def test_progress_shows_only_on_a_terminal(work: Workspace) -> None:
    names = write_class(work, 3)
    assert mark(work, ADD_SUITE, *names)[0].stderr == ""
    screen, terminal = pty.openpty()
    subprocess.run([HILO, "test", "-j1", "suite.yaml", *names], cwd=work.folder, stderr=terminal,
                   stdout=subprocess.DEVNULL)
    os.write(terminal, b"<end>")  # A terminal passes on what is written in its own time.
    shown = b""
    while not shown.endswith(b"<end>"):
        shown += os.read(screen, 4096)
    assert b"] 2 of 3" in shown
    os.close(screen)
    os.close(terminal)
