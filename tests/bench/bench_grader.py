"""Marks classes made of the example assignment's attempts, and checks every mark."""
import csv
import re
import tempfile
from pathlib import Path

from measure import HILO, ROOT, measure, print_table

ASSIGNMENT = ROOT / "examples" / "assignment"
ENDLESS = {
    "waits": "main:\nsort:\nmedian: j median\n",
    "counts": "main:\nsort:\nmedian: addiu $t0, $t0, 1\nb median\n",
    "prints": "main:\nsort:\nmedian: li $a0, 7\nli $v0, 1\nsyscall\nb median\n",
    "recurses": "main:\nsort:\nmedian: addiu $sp, $sp, -8\nsw $ra, 0($sp)\njal median\n",
}


def kinds_of_submission() -> list[tuple[str, int]]:
    """Each one's text and points. A quarter are right and a quarter endless."""
    kinds = [((ASSIGNMENT / "median.s").read_text(), 25)] * 5
    kinds += [(text, 0) for text in ENDLESS.values()]
    for path in sorted((ASSIGNMENT / "attempts").iterdir()):
        text = path.read_text()
        kinds.append((text, int(re.findall(r"Points: (\d+)", text)[0])))
    return kinds


def mark_class(size: int, engine: str) -> list[object]:
    kinds = kinds_of_submission()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        paths = [folder / f"{i}.s" for i in range(size)]
        for i, path in enumerate(paths):
            path.write_text(f"{kinds[i % len(kinds)][0]}# Submission {i}\n")
        result = measure(HILO, "test", ASSIGNMENT / "suite.yaml", *paths, "--engine", engine,
                         "--csv", folder / "marks.csv", "--report", folder / "report.json",
                         runs=1, status=1)
        with open(folder / "marks.csv") as marks:
            points = [int(row["points"]) for row in csv.DictReader(marks)]
        assert points == [kinds[i % len(kinds)][1] for i in range(size)]
        return [f"{size:,}", engine, f"{result.seconds:.1f}", f"{result.megabytes:.0f}"]


def main() -> None:
    print_table("Marking a class: 20 tests with the checker, and a quarter of submissions endless",
                ["Submissions", "Engine", "CPU seconds", "Peak MB"],
                (mark_class(size, engine)
                 for size, engine in ((1000, "auto"), (10000, "auto"), (1000, "interpreter"))))
