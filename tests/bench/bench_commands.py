"""Every command on a small input, a large one and one ten times larger, beside Debian's peer."""
import random
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from measure import HILO, KERNELS, Measurement, Word, measure, print_table

PROGRAMS = Path(__file__).with_name("programs")
SORTING = KERNELS[1]
GNU = "mipsel-linux-gnu-"


def write_source(path: Path, lines: int, number: int = 0, callee: int = 0) -> Path:
    """Procedures of 20 lines, in what both assemblers take. Each file calls into another."""
    chance = random.Random(number)
    text = [".text", f".globl entry{number}", f"entry{number}:"]
    for procedure in range(max(1, lines // 20)):
        a, b, c = (f"$t{n}" for n in chance.sample(range(8), 3))
        text += [f"p{procedure}: addiu $sp, $sp, -16", "sw $ra, 12($sp)", f"la {a}, v{procedure}",
                 f"li {b}, {chance.randrange(1 << 20)}", f"l{procedure}: lw {c}, 0({a})",
                 f"addu {c}, {c}, {b}  # the sum so far", f"sll {b}, {b}, 1", f"sw {c}, 4({a})",
                 f"blt {c}, {b}, l{procedure}", f"move $a0, {c}", f"andi $a1, {b}, 255",
                 f"jal p{chance.randint(0, procedure)}", f"jal entry{callee}", "lw $ra, 12($sp)",
                 "addiu $sp, $sp, 16", "jr $ra", ".data", f"v{procedure}: .word 1, 2, 3",
                 '.asciiz "a string"', ".text"]
    path.write_text("\n".join(text) + "\n")
    return path


@dataclass
class Job:
    ours: Sequence[Word]
    peer: Sequence[Word] = ()
    stdin: str = ""


def assemble(folder: Path, lines: int) -> Job:
    source = write_source(folder / "big.s", lines)
    return Job(["as", source, "-o", folder / "ours.o"],
               [GNU + "as", "-g", source, "-o", folder / "gnu.o"])


def link(folder: Path, count: int) -> Job:
    objects = [folder / f"{number}.o" for number in range(count)]
    for number, path in enumerate(objects):
        if not path.exists():
            source = write_source(folder / "part.s", 200, number, number // 2)
            measure(HILO, "as", source, "-o", path, runs=1)
    return Job(["ld", *objects, "--entry", "entry0", "-o", folder / "ours"],
               [GNU + "ld", *objects, "-e", "entry0", "-o", folder / "gnu"])


def dump(folder: Path, lines: int) -> Job:
    measure(HILO, *assemble(folder, lines).ours, runs=1)
    return Job(["dump", folder / "ours.o"], [GNU + "objdump", "-drt", folder / "ours.o"])


def running(program: Path, *command: Word, peer: bool = False) -> Callable[[Path, int], Job]:
    """For a program that first reads how much work to do."""
    def make(_: Path, size: int) -> Job:
        numbers = "1234567\n" * size if program.stem == "reading" else ""
        return Job([*command, program], ["spim", "-file", program] if peer else (),
                   f"{size}\n{numbers}")
    return make


def debug(folder: Path, repeats: int) -> Job:
    (folder / "input").write_text(f"{repeats}\n")
    return Job(["debug", "--stdin", folder / "input", SORTING], stdin="continue\nback 100\n")


def test(folder: Path, count: int) -> Job:
    tests = "".join(f'  - {{name: "t{n}", stdin: "3\\n", stdout: "3 2 1 "}}\n'
                    for n in range(count))
    (folder / "suite.yaml").write_text(f"name: bench\ntests:\n{tests}")
    return Job(["test", folder / "suite.yaml", PROGRAMS / "printing.s"])


# A title, what the sizes count, the sizes, and the job of a given size.
CASES: list[tuple[str, str, Sequence[int], Callable[[Path, int], Job]]] = [
    ("as", "lines", (20, 50_000, 500_000), assemble),
    ("ld", "objects", (2, 100, 1000), link),
    ("dump", "lines", (20, 50_000, 500_000), dump),
    ("run", "sorts", (1, 2, 20), running(SORTING, "run", peer=True)),
    ("run, printing", "numbers", (1, 100_000, 1_000_000),
     running(PROGRAMS / "printing.s", "run", peer=True)),
    ("run, reading", "numbers", (1, 30_000, 300_000),
     running(PROGRAMS / "reading.s", "run", peer=True)),
    ("spim", "sorts", (1, 2, 20), running(SORTING, "spim", "-file", peer=True)),
    ("mars", "sorts", (1, 20, 200), running(SORTING, "mars")),
    ("run --check", "sorts", (1, 20, 200), running(SORTING, "run", "--check")),
    ("run --trace", "numbers", (1, 50_000, 500_000),
     running(PROGRAMS / "printing.s", "run", "--trace")),
    ("sim", "sorts", (1, 20, 200), running(SORTING, "sim")),
    ("debug", "sorts", (1, 20, 200), debug),
    ("test", "tests", (1, 500, 5000), test),
]


def cells(result: Optional[Measurement]) -> list[str]:
    return [f"{result.seconds * 1000:.1f}", f"{result.megabytes:.0f}"] if result else ["", ""]


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as name:
        hello = PROGRAMS / "hello.s"
        rows.append(["run", "hello, world", *cells(measure(HILO, "run", hello, runs=50)), "spim",
                     *cells(measure("spim", "-file", hello, runs=50))])
        for title, unit, sizes, make in CASES:
            for size in sizes:
                job = make(Path(name), size)
                runs = 1 if "spim" in job.peer else 3
                peer = measure(*job.peer, stdin=job.stdin, runs=runs) if job.peer else None
                rows.append([title, f"{size:,} {unit[:-1] if size == 1 else unit}",
                             *cells(measure(HILO, *job.ours, stdin=job.stdin)),
                             str(job.peer[0]).replace(GNU, "GNU ") if peer else "", *cells(peer)])
    print_table("Every command", ["Command", "Input", "ms", "MiB", "Peer", "ms", "MiB"], rows)
