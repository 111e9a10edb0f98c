"""Runs the mistakes in this folder's .s files, and checks which lines each message blames.

A file holds many programs, each after a line `# ---- NAME`. In a program,

    #! REGEX    marks the line that faults. REGEX is found in the message or a note that has no line
    #? steps N  runs it with a limit on steps, which it must reach. N may be left out
    #> REGEX    marks a line that a note points to. No other line may be pointed to
"""
import re
from pathlib import Path

import pytest

from harness import Workspace

PROGRAMS = {name: source for file in sorted(Path(__file__).parent.glob("*.s"))
            for name, source in re.findall(r"(?ms)^# ---- (.*?)\n(.*?)(?=^# ----|\Z)",
                                           file.read_text())}


def marks(source: str, sign: str) -> dict[int, str]:
    return {number: line.partition(f"#{sign} ")[2]
            for number, line in enumerate(source.splitlines(), 1) if f"#{sign} " in line}


def sentences(stderr: str) -> list[tuple[int, str, bool]]:
    """Each error and note: its line or else the latest that was named, and which of those it is."""
    found: list[tuple[int, str, bool]] = []
    for line, text in re.findall(r"(?m)^(?:program\.s:(\d+): )?(?:error|note): (.*)", stderr):
        found.append((int(line or found[-1][0]), text, bool(line)))
    return found


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_message_points_to_the_cause(work: Workspace, name: str) -> None:
    source = PROGRAMS[name]
    limit = re.search(r"#\? steps ?(.*)", source)
    result = work.run(source, "--max-steps", limit[1] or "1e5" if limit else "2e7", stdin="777\n")
    assert result.status == (124 if limit else 125), result.stderr
    said = sentences(result.stderr)
    for line, pattern in marks(source, ">").items():
        assert any(at == line and re.search(pattern, text) for at, text, _ in said), result.stderr
    for line, pattern in marks(source, "!").items():
        assert f"program.s:{line}: error" in result.stderr
        assert any(re.search(pattern, text) for _, text, _ in said), result.stderr
    blamed = {at for at, _, has_line in said[1:] if has_line} - set(marks(source, "!"))
    assert blamed <= set(marks(source, ">")), result.stderr
