"""The interpreter beside SPIM, on hand-written programs of four kinds."""
from measure import HILO, KERNELS, geometric_mean, kernel_rate, measure, print_table, spim_rate

INTERPRETER = (HILO, "run", "--engine", "interpreter")


def main() -> None:
    rows: list[list[object]] = []
    ratios = []
    for kernel in KERNELS:
        ours = measure(*INTERPRETER, kernel, stdin="1\n", runs=1).output
        assert measure("spim", "-file", kernel, stdin="1\n", runs=1).output.endswith(b"\n" + ours)
        spim, hilo = spim_rate(kernel), kernel_rate(kernel, 300, *INTERPRETER)
        ratios.append(hilo / spim)
        rows.append([kernel.stem, f"{spim:.1f}", f"{hilo:.0f}", f"{hilo / spim:.0f}"])
    rows.append(["geometric mean", "", "", f"{geometric_mean(ratios):.0f}"])
    print_table("The interpreter, in millions of instructions a second",
                ["Program", "SPIM", "hilo", "Ratio"], rows)
