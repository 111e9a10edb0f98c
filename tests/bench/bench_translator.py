"""The translator beside QEMU on compiled programs, and beside the interpreter on hand-written."""
import subprocess
import tempfile
from pathlib import Path

from measure import HILO, KERNELS, geometric_mean, kernel_rate, measure, print_table

SOURCES = sorted(Path(__file__).with_name("c").glob("*.c"))


def compile_with(compiler: str, source: Path, folder: Path) -> Path:
    program = folder / f"{source.stem}-{compiler}"
    subprocess.run([compiler, "-O2", "-static", "-o", program, source, "-lm"], check=True)
    return program


def compare_with_qemu(folder: Path) -> None:
    rows: list[list[object]] = []
    ratios: list[list[float]] = []
    for source in SOURCES:
        native = measure(compile_with("gcc", source, folder))
        times, gains = [native.seconds], []
        for target in ("mipsel", "mips"):
            program = compile_with(f"{target}-linux-gnu-gcc", source, folder)
            qemu, hilo = measure(f"qemu-{target}", program), measure(HILO, "run", program)
            assert hilo.output == qemu.output, source
            times.append(hilo.seconds)
            gains.append(qemu.seconds / hilo.seconds)
        ratios.append(gains)
        rows.append([source.stem, *(f"{time:.3f}" for time in times),
                     *(f"{gain:.1f}" for gain in gains)])
    rows.append(["geometric mean", "", "", "",
                 *(f"{geometric_mean(column):.1f}" for column in zip(*ratios))])
    print_table("Static gcc -O2 executables, in seconds",
                ["Program", "Native", "Little-endian", "Big-endian", "Times QEMU, little",
                 "Times QEMU, big"], rows)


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
