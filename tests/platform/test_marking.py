"""Marking a class, on whichever system HILO was built for."""
import csv
import os

import pytest

from harness import WINDOWS, Workspace

SUITE = """
program: add.s
tests:
  - {name: two and three, call: add2, args: [2, 3], expect: {$v0: 5}}
"""
RIGHT = "add2: add $v0, $a0, $a1\njr $ra\n"
WRONG = "add2: sub $v0, $a0, $a1\njr $ra\n"
CLASS = {"Ana María": RIGHT, "Bjørn Ødegård": WRONG, "Zoë d'Arc": "add2: b add2\n", "王 小明": RIGHT}


def write_class(work: Workspace) -> list[str]:
    work.write("suite.yaml", SUITE)
    for name, source in CLASS.items():
        work.write(f"année 2/{name}/add.s", source)
    return ["année 2\\*"] if WINDOWS else [f"année 2/{name}" for name in CLASS]


def read_marks(work: Workspace) -> dict[str, str]:
    _, *rows = csv.reader(work.read("marks.csv").decode("utf-8-sig").splitlines())
    return {row[0]: row[1] for row in rows}


def test_a_class_is_marked_alike_on_one_core_and_on_many(work: Workspace) -> None:
    submissions = write_class(work)
    shown = set()
    for jobs in ("1", "3"):
        result = work.hilo("test", "suite.yaml", *submissions, "--csv", "marks.csv", "-j", jobs)
        assert (result.status, result.stderr) == (1, "")
        assert read_marks(work) == {name: str(int(text == RIGHT)) for name, text in CLASS.items()}
        shown.add(result.stdout)
    assert len(shown) == 1


def test_a_submission_reads_neither_its_neighbour_nor_the_suite(work: Workspace) -> None:
    work.write("class/honest/add.s", RIGHT)
    work.write("class/copier/add.s", '.include "..\\\\HONEST\\\\add.s"\n')
    work.write("class/curious/add.s", '.include "SUITE.YAML"\n')
    work.write("class/curious/suite.yaml", "# SECRET\n" + SUITE)
    result = work.hilo("test", "class/curious/suite.yaml", "class/copier", "class/curious",
                       "class/honest", "--csv", "marks.csv", "-v")
    assert read_marks(work) == {"copier": "0", "curious": "0", "honest": "1"}
    assert "it is not in the submission's folder" in result.stdout
    assert ("it belongs to the suite" if WINDOWS else "cannot include") in result.stdout


def test_a_submission_that_is_a_link_earns_nothing(work: Workspace) -> None:
    work.write("suite.yaml", SUITE)
    work.write("honest/add.s", RIGHT)
    if os.name == "nt":
        work.tool("cmd", "/c", "mklink", "/j", "copier", "honest")
    else:
        (work.folder / "copier").symlink_to("honest")
    work.hilo("test", "suite.yaml", "copier", "honest", "--csv", "marks.csv")
    assert read_marks(work) == {"copier": "0", "honest": "1"}


def test_marks_are_not_written_over_a_file_that_a_worker_read(work: Workspace) -> None:
    work.write("suite.yaml", SUITE)
    work.write("one/add.s", '.include "data.txt"\n')
    work.write("one/data.txt", RIGHT)
    result = work.hilo("test", "suite.yaml", "one", "--csv", "one/data.txt")
    assert result.status == 2 and "one/data.txt is one of the inputs" in result.stderr
    assert work.read("one/data.txt") == RIGHT.encode()


@pytest.mark.skipif(not WINDOWS, reason="other shells take single quotes")
def test_the_command_to_debug_a_test_suits_cmd_and_powershell(work: Workspace) -> None:
    work.write("suite.yaml", SUITE)
    work.write("a & $b/add.s", WRONG)
    shown = work.hilo("test", "suite.yaml", "a & $b").stdout
    assert 'hilo test suite.yaml "a & ?b" --debug "two and three"' in shown
    debugged = work.hilo("test", "suite.yaml", "a & ?b", "--debug", "two and three", stdin="list\n")
    assert "sub $v0" in debugged.stdout
