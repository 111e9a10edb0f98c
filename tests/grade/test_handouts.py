"""What `hilo test --page` hands out, and what it keeps secret."""
import base64
import re
import shutil
from urllib.parse import parse_qsl

import pytest

from harness import HILO, ROOT, Result, Workspace

ANSWER = "# ANSWER_COMMENT\nfirst: lw $v0, 0($a0)\nlw $v1, shared_table\nanswer_label: jr $ra\n"
STARTER = "first: jr $ra # Your code goes here.\n"


def write_page(work: Workspace, suite: str, *words: str) -> Result:
    """The command is given a small workbench of its own, so that no build of the page is needed."""
    work.write("bin/workbench/index.html", "<title>hilo</title><body>")
    shutil.copy(HILO, work.folder / "bin/hilo")
    for name, text in {"answer.s": ANSWER, "handout/work.s": STARTER, "suite.yaml": suite}.items():
        work.write(name, text)
    return work.execute("bin/hilo", "test", "suite.yaml", "--page", "page.html", *words)


def decoded(page: bytes) -> dict[str, str]:
    """Each file of the page by its name, and each other field of its link."""
    link = re.search(rb'<script id="handout" type="text/plain">#([\w&=%.-]*)</script>', page)
    assert link
    found, contents = {}, ""
    for field, value in parse_qsl(link[1].decode(), keep_blank_values=True):
        if field in ("source", "data"):
            contents = base64.urlsafe_b64decode(value + "==").decode()
        elif field in ("name", "data-name"):
            found[value] = contents
        else:
            found[field] = value
    return found


SUITE = """\
# TOP_COMMENT
name: First </script> & last
description: TOP_DESCRIPTION
program: work.s
starter: handout/work.s
reference: answer.s
seed: 424242
hidden: true
points: 31337
limits: {steps: 77777, output: 5555}
forbid: [xori]
data: |
  shown: .word 11, 12    # DATA_COMMENT
  more: .word 13
  text: .asciiz "a # b: c"
  SECRET_LABEL: .word 987654, SECRET_NODE
      .word 876543
  SECRET_TAIL: .word 765432
  .align 2
  shared_table: .word text
  SECRET_NODE: .word 654321; SECRET_TOO: .word 543219
input_files: {SECRET_FILE.txt: SECRET_TEXT, open.txt: hello}
tests:
  - name: SECRET_NAME
    call: first
    args: [SECRET_LABEL, SECRET_TOO, "SECRET_FILE.txt"]
    compare: $v0
    stdin: {file: hidden.in}
    hint: SECRET_HINT
    files: driver.s
    stubs: {SECRET_STUB: 4}
  - &visible
    name: visible    # LINE_COMMENT
    description: TEST_DESCRIPTION
    hidden: false
    points: 1
    forbid: []
    limits: {steps: 1000}
    call: first
    args: [shown]
    compare: $v0
  - {<<: *visible, name: random, repeat: 3, args: [{random: [1, 9], count: 2}]}
"""
SECRETS = ["SECRET", "COMMENT", "DESCRIPTION", "answer", "driver", "hidden.in", "xori", "424242",
           "31337", "77777", "987654", "876543", "765432", "654321", "543219", "compare", "lw "]


def test_a_page_holds_nothing_of_the_answer_or_of_a_hidden_test(work: Workspace) -> None:
    work.write("hidden.in", "SECRET_INPUT")
    work.write("driver.s", "SECRET_DRIVER: jr $ra\n")
    work.write("work.s", "# SECRET_PROGRAM\n" + ANSWER)
    result = write_page(work, SUITE)
    assert result.status == 0, result.stderr
    assert "left out: SECRET_LABEL, SECRET_TAIL, SECRET_NODE, SECRET_TOO, SECRET_FILE.txt" \
        in result.stderr
    page = decoded(work.read("page.html"))
    everything = repr(page) + work.read("page.html").decode()
    assert [secret for secret in SECRETS if secret in everything] == []
    assert page["work.s"] == STARTER and page["title"] == "First </script> & last"
    suite = page[".tests/suite.yaml"]
    assert all(kept in suite for kept in ("more:", "a # b: c", ".align 2", "open.txt", "5555"))

    # What is left marks by itself.
    work.write("alone/suite.yaml", suite)
    assert "2 of 2 points" in work.hilo("test", "alone/suite.yaml", "answer.s").stdout
    assert "$v0 = 11, but" in work.hilo("test", "alone/suite.yaml", "handout/work.s").stdout
    expanded = work.hilo("test", "suite.yaml", "--expand").stdout
    assert [secret for secret in SECRETS if secret in expanded] == []


@pytest.mark.parametrize("code", ["files: lib.s", "archive: lib.s", "shared: lib.s",
                                  "stubs: {get: 4}", "handler: trap.s"])
def test_the_teachers_code_needs_to_be_called_public(work: Workspace, code: str) -> None:
    work.write("lib.s", '.include "inner.s"\n.globl get\nget: jr $ra\n')
    work.write("inner.s", "# Included.\n")
    work.write("trap.s", ".ktext 0x80000180\neret\n")
    suite = f"{code}\ntests: [{{name: one, call: first}}]\n"
    refused = write_page(work, suite)
    assert refused.status == 2 and "add 'public: true'" in refused.stderr
    assert not (work.folder / "page.html").exists()
    assert work.hilo("workbench", "--link", "suite.yaml").stdout == ""
    assert write_page(work, suite + "public: true").status == 0
    assert (".tests/inner.s" in decoded(work.read("page.html"))) == ("lib.s" in code)


@pytest.mark.parametrize("top, reason", [
    ("reference: answer.s\nstarter: answer.s", "same text as the reference"),
    ("program: answer.s\nstarter: answer.s", "same text as the program"),
    ("program: answer.s\nfiles: answer.s\npublic: true", "same text as the program"),
    ("hidden: true", "every test is hidden"),
])
def test_a_page_that_would_give_the_answer_away_is_refused(work: Workspace, top: str,
                                                           reason: str) -> None:
    test = "{call: first, data: 'shared_table: .word 1', args: [[7]], expect: {$v0: 7}}"
    result = write_page(work, f"{top}\ntests: [{test}]")
    assert result.status == 2 and reason in result.stderr
    assert not (work.folder / "page.html").exists()


def test_the_teacher_is_told_of_a_file_that_the_starter_lacks(work: Workspace) -> None:
    work.write("begin.s", '.include "macros.s"\n')
    work.write("macros.s", "")
    suite = "starter: begin.s\ntests: [{call: first}]\n"
    assert "includes macros.s, which is not handed out" in write_page(work, suite).stderr
    assert write_page(work, suite + "includes: macros.s").stderr == ""


def test_a_page_is_all_that_the_command_makes(work: Workspace) -> None:
    for words in (["answer.s"], ["--show-hidden"], ["--csv", "marks.csv"]):
        assert write_page(work, "tests: [{call: first}]", *words).status == 2


def test_a_page_has_the_suites_board_and_settings(work: Workspace) -> None:
    work.write("boards/ours.yaml", (ROOT / "examples/cpu/board.yaml").read_bytes())
    assert write_page(work, "board: boards/ours.yaml\ndelay_slots: true\ntests: [{}]").status == 0
    page = decoded(work.read("page.html"))
    assert (page["board"], page["delay-slots"]) == ("ours.yaml", "on")
    assert page["ours.yaml"] == page[".tests/boards/ours.yaml"]


def test_a_visible_failure_shows_no_data_of_a_hidden_test(work: Workspace) -> None:
    work.write("work.s", STARTER)
    work.write("suite.yaml", """
program: work.s
data: |
  tricky: .word 987654
  tail: .word 5, 0; trap: .word 876543
  head: .word 4, tail
tests:
  - {name: seen, call: first, args: [head], data: "own: .word 77", expect: {$v0: 4}}
  - {name: unseen, hidden: true, call: first, args: [tricky, trap], expect: {$v0: 987654}}
""")
    shown = work.hilo("test", "suite.yaml").stdout
    assert all(text in shown for text in ("head: .word 4, tail", "tail: .word 5", "own: .word 77"))
    assert not any(text in shown for text in ("tricky", "trap", "987654", "876543"))
