"""Checks the manual's examples that are not transcripts: scripts, quotations and rules."""
import base64
import json
import re
import socket

import pytest

from harness import HILO, ROOT, Workspace
from manual import block_starting, run_in_shell

EXAMPLES = ROOT / "examples"


@pytest.mark.parametrize("attempt, points", [("median.s", 25), ("attempts/sort-only.s", 10)])
def test_the_gradescope_script(work: Workspace, attempt: str, points: int) -> None:
    work.write("source/suite.yaml", (EXAMPLES / "assignment/suite.yaml").read_bytes())
    work.write("submission/median.s", (EXAMPLES / "assignment" / attempt).read_bytes())
    (work.folder / "results").mkdir()
    (work.folder / "hilo").mkdir()
    (work.folder / "hilo/hilo").symlink_to(HILO)
    script = block_starting("docs/grading.md", "#!/bin/bash\ncd /autograder")
    work.tool("bash", "-c", script.replace("/autograder", "."))
    assert sum(test["score"] for test in work.read_json("results/results.json")["tests"]) == points


def test_the_commands_that_start_gdb(work: Workspace) -> None:
    work.write("sort.s", "main: li $a0, 42\nli $v0, 1\nsyscall\njr $ra\n")
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    commands = block_starting("docs/debugging.md", "hilo ld ").replace("1234", str(port))
    shown = run_in_shell(work, commands, stdin="continue\n").stdout
    assert "42" in shown and "exited normally" in shown, shown


def test_the_command_that_makes_a_link(work: Workspace) -> None:
    source = (EXAMPLES / "first-steps/hello.s").read_bytes()
    work.write("snake.s", source)
    link = run_in_shell(work, block_starting("docs/workbench.md", 'echo "index.html#')).stdout
    [encoded] = re.findall(r"^index.html#source=([\w=-]+)&bitmap=", link)
    assert base64.urlsafe_b64decode(encoded) == source


def test_the_setting_that_is_quoted() -> None:
    quoted = block_starting("docs/architecture.md", '{"writable-text"')
    source = (ROOT / "src/session/settings.c").read_text()
    assert " ".join(quoted.split()) in " ".join(source.split())


def opening(path: str, flags: int) -> str:
    """A program that opens the file, and prints up to four of its bytes."""
    return (f".data\npath: .asciiz {json.dumps(path)}\n.text\n"
            f"main: la $a0, path\nli $a1, {flags}\nli $v0, 13\nsyscall\n"
            "move $a0, $v0\nmove $a1, $gp\nli $a2, 4\nli $v0, 14\nsyscall\n"
            "move $a0, $gp\nli $v0, 4\nsyscall\n")


@pytest.mark.parametrize("path, flags, expected", [
    (r"data\in.txt", 0, "stdout: deep"),
    ("./data/old/../in.txt", 0, "stdout: deep"),
    (r"C:\Users\me\in.txt", 0, "stdout: top"),
    ("any/folder/in.txt", 0, "stdout: top"),
    ("out/in.txt", 1, "output_files: {in.txt: top, out/in.txt: ''}")])
def test_the_rules_for_paths(work: Workspace, path: str, flags: int, expected: str) -> None:
    assert f"`{path}`" in (ROOT / "docs/grading.md").read_text()
    work.write("open.s", opening(path, flags))
    work.write("suite.yaml", "input_files: {in.txt: top, data/in.txt: deep}\n"
                             f"tests:\n- {expected}\n")
    assert work.hilo("test", "suite.yaml").status == 0


@pytest.mark.parametrize("written, number", [
    ("1e6", 1000000), ("1_000", 1000), ("0x10", 16), ("1.5M", 1572864)])
def test_the_ways_to_write_a_number(work: Workspace, written: str, number: int) -> None:
    assert f"`{written}`" in (ROOT / "docs/running.md").read_text()
    flood = "main: li $a0, 1\nli $a1, 0x10000000\nli $a2, 4096\nli $v0, 15\nsyscall\nj main\n"
    assert len(work.run(flood, "--max-output", written).output) == number
