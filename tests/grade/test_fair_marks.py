"""A mark depends on the submission and the suite, and on nothing else."""
import re

import pytest
from grade.suites import ADD, ADD_SUITE, mark, message, messages
from harness import HILO, ROOT, Workspace

caps_memory = pytest.mark.skipif("sanitize" in str(HILO), reason="ASan needs many addresses")
OPTIONS = [[], ["--coverage"], ["--engine=interpreter"], ["--engine=translator", "-j3"]]


def marks_with_little_memory(work: Workspace, suite: str, *words: str) -> tuple[list[int], str]:
    work.write("suite.yaml", suite)
    result = work.execute("prlimit", f"--as={384 << 20}", HILO, "test", "suite.yaml", *words,
                          "--report", "report.json")
    assert result.status in (0, 1), result.stderr
    return [entry["points"] for entry in work.read_json("report.json")["submissions"]], \
        result.stdout + result.stderr


@caps_memory
@pytest.mark.parametrize("body", [
    ".data\n.word -1:100000000",
    ".data\n.space 400000000\n.byte 1",
    "grow: li $a0, 4096\nli $v0, 9\nsyscall\nsw $a0, 0($v0)\nb grow"])
def test_a_submission_that_exhausts_the_host_fails_alone(work: Workspace, body: str) -> None:
    work.write("huge.s", f"add2:\n{body}\n")
    work.write("good.s", ADD)
    points, shown = marks_with_little_memory(work, "limits: {memory: 1G}\n" + ADD_SUITE, "good.s",
                                             "huge.s", "good.s", "good.s", "-j2")
    assert points == [1, 0, 1, 1] and "huge.s needs more memory" in shown


@caps_memory
def test_a_submission_is_refused_before_it_takes_the_memory(work: Workspace) -> None:
    work.write("huge.s", ".data\n.word -1:100000000\n")
    work.write("good.s", ADD)
    points, shown = marks_with_little_memory(work, ADD_SUITE, "huge.s", "good.s", "--verbose")
    assert points == [0, 1] and "huge.s:2" in shown and "limit of 67108864 bytes" in shown


@caps_memory
def test_many_workers_under_a_small_address_space(work: Workspace) -> None:
    work.write("good.s", ADD + ".data\n.word 1:1000000\n")
    assert marks_with_little_memory(work, ADD_SUITE, *["good.s"] * 40, "-j40")[0] == [1] * 40


def test_a_program_that_waits_on_count_gets_one_mark(work: Workspace) -> None:
    # Count goes by cycles, which are more than the steps that the test allows.
    work.write("mine.s", "main: lw $t1, 0($gp)\nadd $t1, $t1, $t1\nmfc0 $t0, $9\n"
               "bltu $t0, 1100000, main\nli $v0, 10\nsyscall\n")
    for options in OPTIONS:
        assert mark(work, "tests: [{budget: {cycles: 2000000}}]", "mine.s", *options)[0].status == 0


def test_sleeping_stops_at_the_time_limit(work: Workspace) -> None:
    source = "main: li $a0, 100\nli $v0, 32\nsyscall\nli $a0, '.'\nli $v0, 11\nsyscall\n" \
             "addi $t0, $t0, 1\nbne $t0, 5, main\nli $v0, 10\nsyscall\n"
    assert messages(work, source, "limits: {seconds: 0.35}, fault: time, stdout: ...",
                    "limits: {seconds: 0.5}, stdout: .....") == ["", ""]
    shown = work.hilo("test", "suite.yaml", "mine.s", "--debug", "1", stdin="continue\n")
    assert "slept past its time limit of 0.35 seconds" in shown.stdout + shown.stderr


def test_time_is_counted_so_every_run_stops_at_the_same_place(work: Workspace) -> None:
    work.write("mine.s", "main: addiu $t0, $t0, 1\nb main\n")
    suite = "limits: {steps: 1e12, seconds: 0.002}\n" \
            "tests: [{fault: time, expect: {$t0: 1500000}}]"
    for options in OPTIONS:
        assert mark(work, suite, "mine.s", *options)[0].status == 0


def test_the_bytes_that_a_syscall_reads_count_as_time(work: Workspace) -> None:
    source = ".data\nname: .byte 'a':10000000\n.byte 0\n.text\n" \
             "main: li $a1, 0\nli $a2, 0\nla $a0, name\nli $v0, 13\nsyscall\n" \
             "addi $s0, $s0, 1\nb main\n"
    assert not message(work, source, "limits: {seconds: 0.1}, fault: time, expect: {$s0: 10}")


def test_binary_files_and_text(work: Workspace) -> None:
    source = '.data\nname: .asciiz "a.bin"\nbuffer: .space 8\n.text\n' \
             "main: la $a0, name\nli $a1, 0\nli $v0, 13\nsyscall\nmove $a0, $v0\nla $a1, buffer\n" \
             "li $a2, 8\nli $v0, 14\nsyscall\nmove $a2, $v0\nli $a0, 1\nli $v0, 15\nsyscall\n"
    assert messages(
        work, source,
        'input_files: {a.bin: !!binary "Af8="}, expect: {$a2: 2, buffer: {bytes: [1, 255]}}',
        'input_files: {a.bin: !!binary "YQBi Cg=="}, stdout: ["a\\0b"]',
        'input_files: {a.bin: "\\0\\x01"}, stdout: !!binary AAE=') == [""] * 3


def test_the_manuals_parallel_command_keeps_names_whole(work: Workspace) -> None:
    names = ["group 1", "it's late", "$(touch oops)", "{} {= 1 =}"]
    for name in names:
        work.write(f"class/{name}/add.s", ADD)
    work.write("suite.yaml", ADD_SUITE)
    [script] = re.findall(r"^parallel .*\nawk .*", (ROOT / "docs/grading.md").read_text(), re.M)
    work.tool("sh", "-c", script.replace("hilo", str(HILO)))
    assert sorted(work.read("marks.csv").decode().splitlines()[1:]) == \
        sorted(f"{name},1,1,1" for name in names)
    assert not (work.folder / "oops").exists()


def test_gradescope_withholds_hidden_tests(work: Workspace) -> None:
    work.write("add.s", ADD)
    for options in ([], ["--show-hidden"]):
        mark(work, ADD_SUITE + "  - {hidden: true, call: add2}\n", "--gradescope=out", *options)
        assert [test["visibility"] for test in work.read_json("out")["tests"]] == \
            ["visible", "after_published"]


@pytest.mark.parametrize("option", ["--report", "--csv", "--junit", "--gradescope"])
@pytest.mark.parametrize("path", ["absent/results", "/dev/full", "one/macros.txt"])
def test_results_that_cannot_be_written(work: Workspace, option: str, path: str) -> None:
    work.write("one/add.s", '.include "macros.txt"\n')
    work.write("one/macros.txt", ADD)
    work.write("suite.yaml", ADD_SUITE)
    result = work.hilo("test", "suite.yaml", "one", "one", "one", "-j1", option, path)
    assert result.status == 2 and result.stderr.count(path) == 1
    assert work.read("one/macros.txt") == ADD.encode()
