"""Runs every `console` block of the manual and the examples, and compares what it shows.

A line that starts with `$ ` is a command, one that starts with `(hilo) ` is also the debugger's
input, and `...` stands for any lines. Commands run in a copy of the examples: a page among them
starts in its own folder, and any other in the folder above them. An `asm` block whose first
line is a comment such as `# name.s` is saved there under that name.
"""
import re
import shutil
from pathlib import Path

import pytest

from harness import HILO, ROOT, Workspace

BLOCK = re.compile(r"^```console\n(.*?)^```", re.M | re.S)
PROGRAM = re.compile(r"^```asm\n(# (\S+\.s)\n.*?)^```", re.M | re.S)
PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")),
                           *sorted(ROOT.glob("examples/**/*.md")))
         if BLOCK.search(page.read_text())]


def starting_place(work: Workspace, page: Path) -> Workspace:
    shutil.copytree(ROOT / "examples", work.folder / "examples")
    folder = page.parent.relative_to(ROOT)
    return Workspace(work.folder / folder) if "examples" in folder.parts else work


def output_of(work: Workspace, command: str, shown: str) -> str:
    typed = "".join(re.findall(r"^\(hilo\) (.*\n)", shown, re.M))
    script = f'PATH="$0:$PATH"; exec 2>&1; {command}'
    output = work.execute("bash", "-c", script, HILO.parent, stdin=typed).stdout
    return "".join(line.rstrip() + "\n" for line in output.splitlines())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_a_page_shows_what_its_commands_print(work: Workspace, page: Path) -> None:
    work = starting_place(work, page)
    for text, name in PROGRAM.findall(page.read_text()):
        work.write(name, text)
    for block in BLOCK.findall(page.read_text()):
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            output = output_of(work, command, shown)
            pattern = "(?:.*\n)*".join(map(re.escape, re.split(r"^\.\.\.\n", shown, flags=re.M)))
            assert re.fullmatch(pattern, output), f"$ {command}\n{output}"


def test_every_link_leads_somewhere() -> None:
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/**/*.md")]
    links = [(page, target) for page in pages
             for target in re.findall(r"\]\((?!https?:)([^)#\s]+)[^)\s]*\)", page.read_text())]
    assert links
    assert [link for link in links if not (link[0].parent / link[1]).exists()] == []
