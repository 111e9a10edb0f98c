"""Suites that were written for an earlier release give the marks that it gave."""
import pytest
from harness import ROOT, Workspace

STORED = ROOT / "tests" / "grade" / "stored"


@pytest.mark.parametrize("name", sorted(path.stem for path in STORED.glob("*.yaml")))
def test_a_stored_suite_gives_the_same_marks(work: Workspace, name: str) -> None:
    assert work.hilo("test", STORED / f"{name}.yaml", "--csv", "marks.csv").status == 1
    assert work.read("marks.csv") == (STORED / f"{name}.csv").read_bytes()
