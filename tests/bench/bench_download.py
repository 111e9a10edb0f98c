"""The static Linux executable of `make dist` beside the one of plain `make`."""
import subprocess
import tempfile
from pathlib import Path

from bench_commands import CASES, PROGRAMS, Job
from measure import HILO, KERNELS, ROOT, geometric_mean, measure, print_table

STATIC = ROOT / "build/release-O2/linux-x86_64/hilo"
TURNS = 7


def compare(job: Job, runs: int = 1) -> list[float]:
    """The two take turns, so that a busy moment slows both."""
    turns = [[measure(hilo, *job.ours, stdin=job.stdin, status=job.status,
                      runs=runs).seconds
              for hilo in (HILO, STATIC)] for _ in range(TURNS)]
    return [min(times) for times in zip(*turns)]


def main() -> None:
    subprocess.run(["make", "-s", "executable-linux-x86_64"], cwd=ROOT, check=True)
    results = {"run, hello": compare(Job(["run", PROGRAMS / "hello.s"]), runs=10)}
    for kernel in KERNELS:
        job = Job(["run", "--engine", "interpreter", kernel], stdin="200\n")
        results[f"interpreter, {kernel.stem}"] = compare(job)
    with tempfile.TemporaryDirectory() as name:
        for title, _, sizes, make in CASES:
            results[title] = compare(make(Path(name), sizes[-1]))
    rows = [[title, f"{plain * 1000:.1f}", f"{static * 1000:.1f}", f"{static / plain:.2f}"]
            for title, (plain, static) in results.items()]
    mean = geometric_mean(static / plain for plain, static in results.values())
    print_table("The Linux download", ["Command", "build/hilo, ms", "Download, ms", "Ratio"],
                [*rows, ["Geometric mean", "", "", f"{mean:.2f}"]])
