"""Runs every fenced block of the manual and the examples. A block is one of three kinds.

A `console` block is a transcript. A line that starts with `$ ` is a command, and the lines below it
are what it must print. One that starts with `(hilo) ` is also the debugger's input, and `...`
stands for any lines. A page's transcripts run in order, in one folder, and a block may go on with
the debugger's session of the block before it.

A block whose first line is a comment such as `# sum.s` is a file. It is saved under that name, and
a command on its page must use it.

Any other block must be in OTHER_BLOCKS.
"""
import re

import pytest

from harness import ROOT, Workspace
from manual import PAGES, Block, blocks_in, blocks_of, run_in_shell, starting_place

# The page, how the block starts, and the test that runs the block or the reason why none can.
OTHER_BLOCKS = [
    ("README.md", "make setup run", "It installs packages, and runs these tests"),
    ("docs/architecture.md", "files --", "A drawing"),
    ("docs/architecture.md", '{"writable-text"', "tests/docs/test_recipes.py"),
    ("docs/debugging.md", "hilo ld ", "tests/docs/test_recipes.py"),
    ("docs/editors.md", "local hilo", "tests/editor/test_neovim.py"),
    ("docs/editors.md", "local dap", "It needs nvim-dap, which Debian does not have"),
    ("docs/embedding.md", "", "tests/cli/test_installing.py"),
    ("docs/grading.md", "parallel ", "tests/grade/test_fair_marks.py"),
    ("docs/grading.md", "#!/bin/bash\nset -e", "tests/packaging/test_archives.py"),
    ("docs/grading.md", "#!/bin/bash\ncd /autograder", "tests/docs/test_recipes.py"),
    ("docs/grading.md", "name: Test\non: push", "tests/packaging/test_archives.py"),
    ("docs/translator.md", "entry:  ", "A drawing of MIPS code beside its translation"),
    ("docs/workbench.md", "make setup web", "It installs packages"),
    ("docs/workbench.md", 'echo "index.html#', "tests/docs/test_recipes.py"),
]


def commands_in(blocks: list[Block]) -> list[tuple[str, str]]:
    """Each command, with the lines that are shown below it."""
    transcript = "".join(block.text for block in blocks if block.language == "console")
    assert transcript == "" or transcript.startswith("$ "), "a transcript starts with a command"
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", transcript, re.M)


def output_of(work: Workspace, command: str, shown: str) -> str:
    typed = "".join(re.findall(r"^\(hilo\) ?(.*\n)", shown, re.M))
    output = run_in_shell(work, command, typed).stdout
    return "".join(line.rstrip() + "\n" for line in output.splitlines())


def is_shown_as(output: str, shown: str) -> bool:
    parts = re.split(r"^\.\.\.\n", shown, flags=re.M)
    return bool(re.fullmatch("(?:.*\n)*".join(map(re.escape, parts)), output))


def save_files(work: Workspace, blocks: list[Block]) -> None:
    for block in blocks:
        if block.file_name:
            assert not (work.folder / block.file_name).exists(), f"{block.file_name} is there twice"
            work.write(block.file_name, block.text)


def blocks_never_run(blocks: list[Block]) -> list[str]:
    words = {word for command, _ in commands_in(blocks) for word in re.split("[ ;]", command)}
    return [block.text for block in blocks
            if block.language != "console" and block.file_name not in words
            and not any(block.page == page and block.text.startswith(start)
                        for page, start, _ in OTHER_BLOCKS)]


@pytest.mark.parametrize("page", [page for page in PAGES if commands_in(blocks_of(page))])
def test_a_page_shows_what_its_commands_print(work: Workspace, page: str) -> None:
    work = starting_place(work, page)
    save_files(work, blocks_of(page))
    for command, shown in commands_in(blocks_of(page)):
        output = output_of(work, command, shown)
        assert is_shown_as(output, shown), f"$ {command}\n{output}"


@pytest.mark.parametrize("page", PAGES)
def test_every_block_is_run_or_listed(page: str) -> None:
    assert blocks_never_run(blocks_of(page)) == [], "see the top of tests/docs/test_transcripts.py"


@pytest.mark.parametrize("page, start, reason", OTHER_BLOCKS)
def test_the_list_of_other_blocks_is_true(page: str, start: str, reason: str) -> None:
    assert any(block.text.startswith(start) for block in blocks_of(page))
    if reason.startswith("tests/"):
        assert page in (ROOT / reason).read_text()


def test_a_block_that_nothing_runs_is_noticed() -> None:
    page = ("```console\n$ hilo run used.s\n```\n```asm\n# used.s\n```\n```asm\n# unused.s\n```\n"
            "```\nbare\n```\n1. In a list:\n\n   ```sh\n   hilo run\n   ```\n")
    assert blocks_never_run(blocks_in(page)) == ["# unused.s\n", "bare\n", "hilo run\n"]


def test_every_link_leads_somewhere() -> None:
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/**/*.md")]
    links = [(page, *link) for page in pages for link in
             re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text())]
    assert links
    for page, path, heading in links:
        target = page.parent / path if path else page
        assert target.exists(), f"{page}: {path}"
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            names = [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
            assert heading in names, f"{page}: {path}#{heading}"
