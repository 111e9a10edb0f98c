"""What --check costs, beside the plain interpreter."""
from measure import HILO, KERNELS, measure, print_table

REPEATS = "100\n"


def main() -> None:
    rows = []
    for kernel in KERNELS:
        plain = measure(HILO, "run", "--engine", "interpreter", kernel, stdin=REPEATS)
        checked = measure(HILO, "run", "--check", kernel, stdin=REPEATS)
        assert checked.output == plain.output
        rows.append([kernel.stem, f"{plain.seconds:.3f}", f"{checked.seconds:.3f}",
                     f"{checked.seconds / plain.seconds:.1f}"])
    print_table("The checker, in seconds", ["Program", "Interpreter", "--check", "Ratio"], rows)
