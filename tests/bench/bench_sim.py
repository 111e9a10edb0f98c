"""The cycle-level models, with two caches and a 2-bit predictor, beside SPIM with no timing."""
from measure import HILO, KERNELS, geometric_mean, kernel_rate, measure, print_table, spim_rate

SIM = (HILO, "sim", "--icache", "8K:32:2", "--dcache", "8K:32:2", "--memory-latency", "50",
       "--predictor", "2bit:1024")
FOUR_ISSUE = ("--model", "speculative", "--issue", "4")
PROCESSORS = {"pipeline": (), "two-issue": ("--issue", "2"),
              "scoreboard": ("--model", "scoreboard"), "tomasulo": ("--model", "tomasulo"),
              "speculative, four-issue": FOUR_ISSUE,
              "the same with 4 buses and 4 integer units":
              (*FOUR_ISSUE, "--buses", "4", "--units", "integer=4")}


def main() -> None:
    spim = [spim_rate(kernel) for kernel in KERNELS]
    rows: list[list[object]] = [["SPIM", *(f"{rate:.1f}" for rate in spim), "", ""]]
    for name, options in PROCESSORS.items():
        rates = [kernel_rate(kernel, 20, *SIM, *options) for kernel in KERNELS]
        short, long = (measure(*SIM, *options, KERNELS[0], stdin=f"{repeats}\n", runs=1)
                       for repeats in (1, 50))
        rows.append([name, *(f"{rate:.0f}" for rate in rates),
                     f"{geometric_mean(rates) / geometric_mean(spim):.0f}",
                     f"{long.megabytes - short.megabytes:+.1f}"])
    print_table("The cycle-level models, in millions of instructions a second",
                ["Processor", *(kernel.stem for kernel in KERNELS), "Times SPIM",
                 "MiB more for a run 50 times as long"], rows)
