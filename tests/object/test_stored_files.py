"""Files that earlier releases wrote, one set for each version of the format. Never remake them."""
from pathlib import Path

import pytest

from harness import ROOT, Workspace

STORED = Path(__file__).with_name("stored")
DIVISOR = "The greatest common divisor of 1071 and 462 is 21\n"


@pytest.mark.parametrize("files, output", [
    ([STORED / "version-1-example"], DIVISOR),
    ([ROOT / "examples/linking/two-files/main.s", STORED / "version-1-gcd.o"], DIVISOR),
    ([STORED / "version-1.a"], DIVISOR),
    ([STORED / "version-2-hello"], "Hello from version 1\n" * 2)])
def test_a_stored_file_still_runs(work: Workspace, files: list[Path], output: str) -> None:
    assert work.succeed("run", *files).stdout == output


def test_a_stored_object_keeps_its_lines(work: Workspace) -> None:
    assert "gcd.s:5" in work.succeed("dump", "--lines", STORED / "version-1-gcd.o").stdout
