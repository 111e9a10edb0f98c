"""What the grader's tests share."""
from typing import Any

from harness import Result, Text, Word, Workspace

ADD = "add2: addu $v0, $a0, $a1\njr $ra\n"
ADD_SUITE = "program: add.s\ntests:\n  - {call: add2, args: [2, 3], expect: {$v0: 5}}\n"


def mark(work: Workspace, suite: Text, *words: Word) -> tuple[Result, list[Any]]:
    """Saves the suite and runs it. Returns the submissions of the report too."""
    work.write("suite.yaml", suite)
    result = work.hilo("test", "suite.yaml", *words, "--report", "report.json")
    assert result.status in (0, 1), result.stderr
    return result, work.read_json("report.json")["submissions"]


def messages(work: Workspace, source: str, *tests: str, top: str = "") -> list[str]:
    """Runs tests, each the inside of a YAML map, on one file. A pass gives an empty message."""
    work.write("mine.s", source)
    suite = f"{top}\ntests:\n" + "".join(f"  - {{{test}}}\n" for test in tests)
    result, [submission] = mark(work, suite, "mine.s")
    assert all(test["passed"] == (test["message"] == "") for test in submission["tests"])
    assert result.status == (submission["points"] < submission["possible"])
    return [test["message"] for test in submission["tests"]]


def message(work: Workspace, source: str, test: str, top: str = "") -> str:
    return messages(work, source, test, top=top)[0]
