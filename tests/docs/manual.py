"""Reads the fenced blocks of the manual and of the examples' pages."""
import re
import shutil
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from harness import HILO, ROOT, Result, Workspace

PAGES = [str(page.relative_to(ROOT)) for page in (
    ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("examples/**/*.md")))]
FENCED = re.compile(r"^ *(```+|~~~+)(.*)\n((?:.*\n)*?) *\1$", re.M)


@dataclass
class Block:
    page: str
    language: str
    text: str

    @property
    def file_name(self) -> Optional[str]:
        """The name in a first line such as `# sum.s` or `// sum.c`."""
        named = re.match(r"(?:#|//) (\w[\w/-]*\.\w+)\n", self.text)
        return named[1] if named else None


def blocks_in(text: str, page: str = "") -> list[Block]:
    return [Block(page, language, textwrap.dedent(body))
            for _, language, body in FENCED.findall(text)]


def blocks_of(page: str) -> list[Block]:
    return blocks_in((ROOT / page).read_text(), page)


def block_starting(page: str, start: str) -> str:
    [text] = [block.text for block in blocks_of(page) if block.text.startswith(start)]
    return text


def starting_place(work: Workspace, page: str) -> Workspace:
    """Copies the examples. A page among them starts in its own folder, and any other above them."""
    shutil.copytree(ROOT / "examples", work.folder / "examples")
    if page.startswith("examples/"):
        return Workspace(work.folder / Path(page).parent)
    return work


def run_in_shell(work: Workspace, commands: str, stdin: str = "") -> Result:
    """Both outputs come back as one, as on a terminal."""
    script = f'PATH="$0:$PATH"; exec 2>&1; {commands}'
    return work.execute("bash", "-c", script, HILO.parent, stdin=stdin)
