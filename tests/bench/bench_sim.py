"""The cycle-level model, with two caches and a 2-bit predictor, beside SPIM with no timing."""
from measure import HILO, KERNELS, geometric_mean, kernel_rate, measure, print_table, spim_rate

SIM = (HILO, "sim", "--icache", "8K:32:2", "--dcache", "8K:32:2", "--memory-latency", "50",
       "--predictor", "2bit:1024")


def main() -> None:
    rows: list[list[object]] = []
    ratios = []
    for kernel in KERNELS:
        spim, hilo = spim_rate(kernel), kernel_rate(kernel, 200, *SIM)
        short, long = (measure(*SIM, kernel, stdin=f"{repeats}\n", runs=1) for repeats in (1, 200))
        ratios.append(hilo / spim)
        rows.append([kernel.stem, f"{spim:.1f}", f"{hilo:.0f}", f"{hilo / spim:.0f}",
                     f"{long.megabytes - short.megabytes:+.1f}"])
    rows.append(["geometric mean", "", "", f"{geometric_mean(ratios):.0f}", ""])
    print_table("The cycle-level model, in millions of instructions a second",
                ["Program", "SPIM", "hilo sim", "Ratio", "MiB more for a run 200 times as long"],
                rows)
