"""Marks, compares and writes up a zip file from Canvas, and checks the marks and the pairs."""
import csv
import random
import tempfile
import zipfile
from pathlib import Path

from bench_grader import ASSIGNMENT, ENDLESS, kinds_of_submission
from measure import HILO, measure, print_table

COPIES = 10


def own_code(chance: random.Random) -> str:
    """A procedure that nothing calls, so that no two students hand in the same program."""
    def register() -> str:
        return f"$t{chance.randrange(8)}"
    lines = [chance.choice([f"addiu {register()}, {register()}, {chance.randrange(9)}",
                            f"lw {register()}, {4 * chance.randrange(4)}({register()})",
                            f"sw {register()}, 0({register()})",
                            f"slt {register()}, {register()}, {register()}",
                            f"bne {register()}, {register()}, spare"]) for _ in range(150)]
    return "\n.text\nspare:\n" + "".join(f"        {line}    # a step\n" for line in lines)


def write_download(path: Path, size: int, has_endless: bool) -> list[int]:
    """Returns each one's points. Everyone adds a report, and one in five hands in a zip file. The
    last students are copies of the first, with other registers."""
    kinds = [kind for kind in kinds_of_submission()
             if has_endless or kind[0] not in ENDLESS.values()]
    chance = random.Random(1)
    programs = [(text + own_code(chance), points)
                for text, points in (kinds[i % len(kinds)] for i in range(size - COPIES))]
    programs += [(text.replace("$t1", "$t9"), points) for text, points in programs[:COPIES]]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as download:
        for i, (text, _) in enumerate(programs):
            start = f"student{i:05}_{i}_{1000 + i}"
            download.writestr(f"{start}_report.pdf", chance.randbytes(20000), zipfile.ZIP_STORED)
            if i % 5:
                download.writestr(f"{start}_median-1.s", text)
                continue
            with download.open(f"{start}_lab.zip", "w") as file:
                with zipfile.ZipFile(file, "w") as inner:
                    inner.writestr("lab/median.s", text, zipfile.ZIP_DEFLATED)
    return [points for _, points in programs]


def rows_of(path: Path) -> list[dict[str, str]]:
    with open(path) as file:
        return list(csv.DictReader(file))


def mark_download(size: int, has_endless: bool) -> list[object]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        points = write_download(folder / "class.zip", size, has_endless)
        result = measure(HILO, "test", ASSIGNMENT / "suite.yaml", "--class", folder / "class.zip",
                         "--feedback", folder / "feedback", "--gradebook", folder / "marks.csv",
                         "--similarity", folder / "pairs.csv", "--matches", folder / "matches.txt",
                         runs=1, status=1)
        assert [int(row["The median"]) for row in rows_of(folder / "marks.csv")[1:]] == points
        assert len(list((folder / "feedback").iterdir())) == size
        closest = {(int(row["first"].split("_")[1]), int(row["second"].split("_")[1]))
                   for row in rows_of(folder / "pairs.csv")[:COPIES]}
        assert closest == {(i, size - COPIES + i) for i in range(COPIES)}
        return [f"{size:,}", "a quarter" if has_endless else "a sixteenth",
                f"{result.seconds:.1f}", f"{result.megabytes:.0f}"]


def main() -> None:
    print_table("A download: 20 tests, feedback, the gradebook and similarity",
                ["Students", "Never end", "CPU seconds", "Peak MB"],
                map(mark_download, (1000, 4000, 1000), (False, False, True)))
