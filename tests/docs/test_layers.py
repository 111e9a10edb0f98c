"""Holds the source to the table of layers in docs/architecture.md: a folder may include only from
the rows above its own, and only through their headers in include/hilo/."""
import re
from pathlib import Path
from typing import Iterator

import pytest

from harness import ROOT

# The headers in include/hilo/ that are not named after their folder.
HEADER_FOLDERS = {
    "reference": "asm", "cross_reference": "asm",
    "soft_float": "machine", "host": "process", "dialect": "process",
    "linux": "process",
    "drop_ins": "process", "settings": "session", "disk": "session", "debug_values": "debug",
    "memory": "machine", "processor": "machine",
    "mix": "machine", "batch": "machine", "tables": "isa", "sort": "base",
    "trace": "diagnose", "record": "session", "handout": "grade"}
# The translator is the machine's second engine, so it may see the machine's insides.
MAY_SEE_INSIDE = {("translate", "machine")}
# The engine does no I/O, so only these may use the operating system.
FRONT_ENDS = {"platform", "api", "cli"}


def rows_of_layers() -> dict[str, int]:
    page = (ROOT / "docs/architecture.md").read_text()
    table = page[page.index("| `src/` |"):].split("\n\n")[0].splitlines()[2:]
    return {folder: number for number, row in enumerate(table)
            for folder in re.findall(r"`(\w+)/`", row.split("|")[1])}


def folder_of(path: str) -> str:
    """Takes the path of a file as an #include gives it."""
    first, *rest = re.split(r"[/.]", path)
    if path == "hilo.h":
        return "api"
    return HEADER_FOLDERS.get(rest[0], rest[0]) if first == "hilo" else first


def breaches(path: str, text: str) -> Iterator[str]:
    rows = rows_of_layers()
    own = folder_of(path)
    if own not in rows:
        yield f"{path} is in no layer"
        return
    for included in re.findall(r'^ *# *include +"(.+)"', text, re.MULTILINE):
        other = folder_of(included)
        if other == own:
            continue
        if rows.get(other, len(rows)) >= rows[own]:
            yield f"{path} includes {included}, which is not in a row above it"
        elif not included.startswith("hilo") and (own, other) not in MAY_SEE_INSIDE:
            yield f"{path} includes {included}, which is private to its folder"
        elif other == "platform" and own not in FRONT_ENDS:
            yield f"{path} is part of the engine, and may not include {included}"


def c_files(top: Path) -> Iterator[tuple[str, str]]:
    for file in sorted(top.rglob("*")):
        if file.suffix in (".c", ".h", ".def") and "node_modules" not in file.parts:
            yield str(file.relative_to(top)), file.read_text()


def test_each_folder_uses_only_those_above_it() -> None:
    files = [*c_files(ROOT / "src"), *c_files(ROOT / "include")]
    assert len(files) > 100
    assert [breach for path, text in files for breach in breaches(path, text)] == []


@pytest.mark.parametrize("path, included", [
    ("asm/lex.c", "hilo/link.h"), ("hilo/machine.h", "hilo/host.h"), ("debug/a.c", "hilo/grade.h"),
    ("grade/a.c", "check/checker.h"), ("asm/a.c", "../link/linker.h"), ("web/a.c", "cli/cli.h"),
    ("elsewhere/a.c", "hilo/base.h")])
def test_a_breach_is_found(path: str, included: str) -> None:
    assert list(breaches(path, f'#include "{included}"\n'))


def test_only_a_drop_in_knows_which_simulator_it_imitates() -> None:
    """Everything else reads a setting of the Syntax, the Dialect or the processor."""
    users = {str(Path(path).parent) for path, text in c_files(ROOT / "src")
             if re.search(r"\b(imitate_spim|imitate_mars|(SPIM|MARS)_(SYNTAX|QUIRKS)|"
                          r"(Spim|Mars)Personality)\b", text) and path != "asm/syntax.c"}
    assert users == {"process/spim", "process/mars", "cli/spim", "cli/mars"}
