"""The translator beside QEMU on compiled programs, and beside the interpreter on hand-written."""
import subprocess
import tempfile
from pathlib import Path

from measure import HILO, KERNELS, geometric_mean, kernel_rate, measure, print_table

SOURCES = sorted(Path(__file__).with_name("c").glob("*.c"))


def compare_with_qemu(folder: Path) -> None:
    rows: list[list[object]] = []
    ratios = []
    for source in SOURCES:
        program = folder / source.stem
        subprocess.run(["mipsel-linux-gnu-gcc", "-O2", "-static", "-o", program, source, "-lm"],
                       check=True)
        qemu, hilo = measure("qemu-mipsel", program), measure(HILO, "run", program)
        assert hilo.output == qemu.output, source
        ratio = qemu.seconds / hilo.seconds
        ratios.append(ratio)
        rows.append([source.stem, f"{qemu.seconds:.3f}", f"{hilo.seconds:.3f}", f"{ratio:.1f}"])
    rows.append(["geometric mean", "", "", f"{geometric_mean(ratios):.1f}"])
    print_table("Static gcc -O2 executables, in seconds",
                ["Program", "QEMU", "hilo", "Ratio"], rows)


def compare_with_interpreter() -> None:
    rows: list[list[object]] = []
    for kernel in KERNELS:
        interpreted = kernel_rate(kernel, 300, HILO, "run", "--engine", "interpreter")
        translated = kernel_rate(kernel, 3000, HILO, "run")
        rows.append([kernel.stem, f"{interpreted:.0f}", f"{translated:.0f}",
                     f"{translated / interpreted:.1f}"])
    print_table("Hand-written programs, in millions of instructions a second",
                ["Program", "Interpreter", "Translator", "Ratio"], rows)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        compare_with_qemu(Path(folder))
    compare_with_interpreter()
