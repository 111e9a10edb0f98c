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


def large_suite(kind: str, count: int) -> dict[str, str]:
    """The files of a folder that has `count` of one kind of thing."""
    files = {"f.s": "f: jr $ra\n"}
    if kind == "failing tests":
        files["suite.yaml"] = "tests:\n" + "  - {call: f, expect: {$v0: 1}}\n" * count
    elif kind == "expected labels":
        data = ", ".join(f"x{i}: .word {i}" for i in range(count))
        expected = ", ".join(f"x{i}: {i}" for i in range(count))
        files["suite.yaml"] = f"tests:\n  - {{call: f, data: {{{data}}}, expect: {{{expected}}}}}"
    else:
        files.update({f"{i}.yaml": "program: f.s\ntests: [{call: f}]" for i in range(count)})
    return files


def measure_growth(kind: str, count: int) -> list[object]:
    row: list[object] = [kind, f"{count:,}"]
    for size in (count, 4 * count):
        with tempfile.TemporaryDirectory() as name:
            for file, text in large_suite(kind, size).items():
                Path(name, file).write_text(text)
            result = measure(HILO, "test", name, runs=1, status=int(kind == "failing tests"))
            row.append(f"{result.seconds:.2f}")
    return row


def main() -> None:
    print_table("Marking a class: 20 tests with the checker, and a quarter of submissions endless",
                ["Submissions", "Engine", "CPU seconds", "Peak MB"],
                (mark_class(size, engine)
                 for size, engine in ((100, "auto"), (1000, "auto"), (100, "interpreter"))))
    print_table("Large suites: CPU seconds", ["Of", "N", "For N", "For 4N"],
                (measure_growth(kind, count) for kind, count in
                 (("failing tests", 10000), ("expected labels", 10000), ("suites", 1000))))
