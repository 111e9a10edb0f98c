"""The workbench beside SPIM: in Chromium, with its default settings, drawing included."""
import os
import subprocess
from pathlib import Path

from measure import (HILO, KERNELS, ROOT, count_instructions, geometric_mean, measure,
                     print_table, spim_rate)

TIMER = "build/web/tests/web/rate.cjs"
REPEATS = 300


def page_rate(kernel: Path) -> float:
    """Millions of instructions a second of CPU, from pressing Run until the page shows the exit."""
    result = subprocess.run(["node", TIMER, kernel, str(REPEATS)], cwd=ROOT, check=True,
                            stdout=subprocess.PIPE,
                            env={**os.environ, "NODE_PATH": "src/web/node_modules",
                                 "PATIENCE": "300000"})
    seconds, output = result.stdout.split(b"\n", 1)
    assert output == measure(HILO, "run", kernel, stdin=f"{REPEATS}\n", runs=1).output
    return count_instructions(kernel, stdin=f"{REPEATS}\n") / float(seconds) / 1e6


def main() -> None:
    build = subprocess.run(["make", "web", TIMER], cwd=ROOT, stdout=subprocess.DEVNULL,
                           env={**os.environ, "MAKEFLAGS": ""})
    if build.returncode:
        print("\nThe workbench was not timed, since it did not build.")
        return
    rows: list[list[object]] = []
    ratios = []
    for kernel in KERNELS:
        spim, page = spim_rate(kernel), page_rate(kernel)
        ratios.append(page / spim)
        rows.append([kernel.stem, f"{spim:.1f}", f"{page:.0f}", f"{page / spim:.0f}"])
    rows.append(["geometric mean", "", "", f"{geometric_mean(ratios):.0f}"])
    print_table("The workbench, in millions of instructions a second",
                ["Program", "SPIM", "The page", "Ratio"], rows)
