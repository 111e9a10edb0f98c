"""Runs every program below this folder against the expectations in its own comments.

    #! args: run --trace      starts a new run; the file's name is appended. The default is `run`
    #! then: -- one two       goes after the file's name
    #! stdin: "5\\n"           standard input, as a JSON string
    #! stdout: "42\\n"         the exact standard output
    #! output: REGEX          found in standard output
    #! stderr: REGEX          found in standard error, which must be empty if no such line is given
    #! status: 125            the exit status; 0 by default
    #! report: {"stop": "exit"}    part of what --report writes
"""
import json
import re
import shlex
from pathlib import Path
from typing import Any

import pytest

from harness import Workspace

FOLDER = Path(__file__).parent
Expectations = list[tuple[str, str]]


def runs_of(program: Path) -> list[Expectations]:
    runs: list[Expectations] = []
    for key, value in re.findall(r"#! (\w+): *(.*)", program.read_text(errors="replace")):
        if key == "args" or not runs:
            runs.append([])
        runs[-1].append((key, value.strip()))
    assert runs, f"{program} expects nothing"
    return runs


def trimmed_to(actual: Any, expected: Any) -> Any:
    """Drops the keys of `actual` that `expected` does not mention."""
    if isinstance(actual, dict) and isinstance(expected, dict):
        return {key: trimmed_to(actual[key], expected[key]) for key in expected if key in actual}
    if isinstance(actual, list) and isinstance(expected, list) and len(actual) == len(expected):
        return list(map(trimmed_to, actual, expected))
    return actual


RUNS = [pytest.param(program, run, id=f"{program.relative_to(FOLDER)}-{number}")
        for program in sorted(FOLDER.rglob("*.s"))
        for number, run in enumerate(runs_of(program), 1)]


@pytest.mark.parametrize("program, expectations", RUNS)
def test_program(work: Workspace, program: Path, expectations: Expectations) -> None:
    settings = dict(expectations)
    assert set(settings) <= set("args then stdin stdout output stderr status report".split())
    work.write(program.name, program.read_bytes())
    result = work.hilo(*shlex.split(settings.get("args", "run")),
                       *(["--report", "report.json"] if "report" in settings else []),
                       program.name, *shlex.split(settings.get("then", "")),
                       stdin=json.loads(settings.get("stdin", '""')))

    assert result.status == int(settings.get("status", 0)), result.stderr
    assert "stderr" in settings or result.stderr == ""
    for key, value in expectations:
        if key == "stdout":
            assert result.stdout == json.loads(value)
        elif key in ("output", "stderr"):
            text = result.stdout if key == "output" else result.stderr
            assert re.search(value, text), text
        elif key == "report":
            expected = json.loads(value)
            assert trimmed_to(work.read_json("report.json"), expected) == expected
