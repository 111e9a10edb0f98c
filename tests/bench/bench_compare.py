"""Compares logs of growing length, in both forms, with the program that wrote them."""
import subprocess
import tempfile
from pathlib import Path

from measure import HILO, measure, print_table

# Each pass writes three registers and stores once.
LOOP = """
        li    $t1, {passes}
loop:   addiu $t0, $t0, 1
        andi  $t2, $t0, 0xfc
        sw    $t0, 0($t2)
        lw    $t3, 0($t2)
        bne   $t0, $t1, loop
"""


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        program, log = Path(folder, "loop.s"), Path(folder, "cpu.log")
        for form, lines_in_pass in (("writes", 4), ("full", 5)):
            for lines in (10_000, 1_000_000):
                program.write_text(LOOP.format(passes=lines // lines_in_pass))
                subprocess.run([HILO, "run", program, "--board=textbook", f"--trace={log}",
                                f"--trace-format={form}"], check=True)
                result = measure(HILO, "compare", log, program, "--board=textbook")
                rows.append([form, f"{lines:,}",
                             f"{result.seconds:.3f}", f"{result.megabytes:.1f}"])
    print_table("hilo compare", ["Form", "Lines", "Seconds", "MiB"], rows)
