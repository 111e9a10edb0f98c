"""Random C programs from csmith print the same checksum as on QEMU, in either byte order.

SEEDS=500 in the environment makes a longer search.
"""
import os
import signal

import pytest

from harness import Workspace

SEEDS = range(1, 1 + int(os.environ.get("SEEDS", "2")))
STATUS_LIMIT, STATUS_FAULT = 124, 125


@pytest.mark.parametrize("seed", SEEDS)
def test_translated_programs_agree_with_qemu(work: Workspace, seed: int) -> None:
    work.tool("csmith", "--seed", str(seed), "--max-funcs", "5", "--output", "random.c")
    for target in ("mipsel", "mips"):
        work.tool(f"{target}-linux-gnu-gcc", f"-O{seed % 3}", "-w", "-static",
                  "-I/usr/include/csmith", "-o", "random", "random.c")
        ours = work.hilo("run", "--engine", "translator", "--max-steps", "100000000", "random")
        if ours.status == STATUS_LIMIT:
            assert "limit" in ours.stderr
            pytest.skip("csmith does not promise that a program ends")
        theirs = work.execute(f"qemu-{target}", "random")
        if theirs.status == -signal.SIGBUS:  # It has taken the address of a packed field.
            assert ours.status == STATUS_FAULT and "that is a multiple of" in ours.stderr
        else:
            assert (ours.status, theirs.status, ours.stdout) == (0, 0, theirs.stdout)
