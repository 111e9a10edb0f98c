"""What the benchmarks share: timing a command, and printing a table."""
import json
import os
import statistics
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Union

ROOT = Path(__file__).resolve().parents[2]
HILO = ROOT / os.environ.get("HILO", "build/hilo")
# Each reads how many times to repeat its work, and prints a result.
KERNELS = [Path(__file__).with_name("programs") / f"{name}.s"
           for name in ("recursion", "sorting", "floating-point", "multiply-divide")]

Word = Union[str, Path]


@dataclass
class Measurement:
    seconds: float  # Of CPU time, user and system.
    output: bytes
    command: Sequence[Word]
    stdin: bytes

    @property
    def megabytes(self) -> float:
        """At the peak of one more run. A child of this process would count its parent's memory."""
        with tempfile.NamedTemporaryFile() as peak:
            subprocess.run(["time", "--quiet", "--format=%M", "--output", peak.name, *self.command],
                           input=self.stdin, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            return int(peak.read()) / 1024


def measure_once(command: Sequence[Word], stdin: bytes, status: int) -> Measurement:
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as output:
        source.write(stdin)
        source.seek(0)
        process = subprocess.Popen(command, stdin=source, stdout=output, stderr=subprocess.DEVNULL)
        _, ending, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(ending)
        if process.returncode != status:
            raise SystemExit(f"{' '.join(map(str, command))} gave status {process.returncode}")
        output.seek(0)
        return Measurement(usage.ru_utime + usage.ru_stime, output.read(), command, stdin)


def measure(*command: Word, stdin: str = "", runs: int = 3, status: int = 0) -> Measurement:
    """The quickest of several runs."""
    return min((measure_once(command, stdin.encode(), status) for _ in range(runs)),
               key=lambda measurement: measurement.seconds)


def count_instructions(*arguments: Word, stdin: str = "") -> int:
    with tempfile.NamedTemporaryFile() as report:
        measure(HILO, "run", "--report", report.name, *arguments, stdin=stdin, runs=1)
        return int(json.loads(Path(report.name).read_text())["instructions"])


def kernel_rate(kernel: Path, repeats: int, *command: Word) -> float:
    """Millions of instructions a second, when `command` is given the kernel's file."""
    stdin = f"{repeats}\n"
    seconds = measure(*command, kernel, stdin=stdin).seconds
    return count_instructions(kernel, stdin=stdin) / seconds / 1e6


def spim_rate(kernel: Path) -> float:
    return kernel_rate(kernel, 3, "spim", "-file")


def geometric_mean(values: Iterable[float]) -> float:
    return statistics.geometric_mean(values)


def print_table(title: str, heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints Markdown, as docs/performance.md has it."""
    print(f"\n### {title}\n")
    for row in (heading, ["---"] * len(heading), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
