"""`hilo test --list` and `--schema`, which tell an editor about suites."""
import json
import re
from typing import Any

import jsonschema
import pytest
import yaml
from harness import ROOT, Workspace

SUITES = sorted([*ROOT.glob("examples/**/suite.yaml"), *ROOT.glob("tests/grade/stored/*.yaml")])


def misfits(work: Workspace, suite: str) -> list[str]:
    schema = json.loads(work.succeed("test", "--schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    errors = jsonschema.Draft7Validator(schema).iter_errors(yaml.safe_load(suite))
    return [error.message for error in errors]


def listing(work: Workspace, suite: str, *options: str) -> tuple[int, Any]:
    work.write("my suite.yaml", suite)
    result = work.hilo("test", "my suite.yaml", "--list", *options)
    return result.status, json.loads(result.stdout)


def test_every_example_and_stored_suite_fits_the_schema(work: Workspace) -> None:
    assert len(SUITES) >= 10
    assert {path: misfits(work, path.read_text()) for path in SUITES} == \
        {path: [] for path in SUITES}


@pytest.mark.parametrize("suite, slip", [
    ("progam: a.s\ntests: [{}]", "progam"),
    ("stdout: a\ntests: [{}]", "stdout"),
    ("tests: [{stdot: a}]", "stdot"),
    ("tests: [{delay-slots: true}]", "delay-slots"),
    ("tests: [{limits: {step: 5}}]", "step"),
    ("tests: [{budget: {cycle: 5}}]", "cycle"),
    ("tests: [{timing: {fowarding: off}}]", "fowarding"),
    ("tests: [{fault: {knd: trap}}]", "knd"),
    ("tests: [{findings: [{lines: 3}]}]", "lines"),
    ("tests: [{steps: [{cal: f}]}]", "cal"),
    ("tests: [{cases: [{steps: [{status: 1}]}]}]", "status"),
    ("tests: [{whitespace: colapse}]", "colapse")])
def test_the_schema_and_the_reader_refuse_the_same_slip(work: Workspace, suite: str,
                                                        slip: str) -> None:
    [misfit] = misfits(work, suite)
    status, listed = listing(work, suite)
    assert f"'{slip}'" in misfit
    assert (status, listed["tests"]) == (2, [])
    assert f"'{slip}'" in listed["mistakes"][0]["message"]


def test_the_schema_has_the_keys_that_the_manual_lists(work: Workspace) -> None:
    page = (ROOT / "docs/grading.md").read_text()
    tables = page[page.index("### Keys for the whole suite"):page.index("### Whose label wins")]
    listed = {key for cell in re.findall(r"^\| (`.*?) \|", tables, re.MULTILINE)
              for key in re.findall(r"`(\w+)`", cell)}
    top = json.loads(work.succeed("test", "--schema").stdout)["properties"]
    assert {*top, *top["tests"]["items"]["properties"]} == listed


def test_the_list_gives_lines_but_not_those_of_hidden_tests(work: Workspace) -> None:
    suite = "tests:\n  - name: größe\n    stdout: a\n\n  - {hidden: true, stdout: secret}\n"
    assert listing(work, suite) == (0, {"mistakes": [], "tests": [
        {"name": "größe", "hidden": False, "line": 2},
        {"name": "test 2", "hidden": True, "line": None}]})
    assert listing(work, suite, "--show-hidden")[1]["tests"][1]["line"] == 5


def test_the_list_gives_the_place_of_each_mistake(work: Workspace) -> None:
    _, listed = listing(work, "tests:\n  - stdot: a\n  - points: many\n")
    assert [(each["file"], each["line"]) for each in listed["mistakes"]] == \
        [("my suite.yaml", 2), ("my suite.yaml", 3)]
