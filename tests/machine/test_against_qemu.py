"""Random programs leave the same registers and memory on hilo as on QEMU.

SEEDS=500 in the environment makes a longer search.
"""
import os

import pytest

from harness import Workspace
from random_programs import LEFT_OUT, TABLE, Generator, Program

SEEDS = range(int(os.environ.get("SEEDS", "2")))
BYTE_ORDERS = pytest.mark.parametrize("big_endian", [False, True], ids=["little", "big"])


def compare(work: Workspace, program: Program, big_endian: bool, qemu_bits: int = 32) -> None:
    executable = program.build(work, big_endian)
    for_qemu = executable if qemu_bits == 32 else program.build(work, big_endian, qemu_bits)
    expected = work.tool("qemu-mips" if big_endian else "qemu-mipsel", for_qemu)
    actual = work.succeed("run", "--engine", "interpreter", executable)
    program.compare(expected.output, actual.output, big_endian)


def test_every_row_is_covered_or_has_a_reason() -> None:
    covered = Generator(0, wide=True).program(rounds=1).mnemonics
    assert covered | set(LEFT_OUT) == {row.mnemonic for row in TABLE}
    assert not covered & set(LEFT_OUT)


@BYTE_ORDERS
@pytest.mark.parametrize("seed", SEEDS)
def test_paired_registers(work: Workspace, seed: int, big_endian: bool) -> None:
    compare(work, Generator(2 * seed + big_endian).program(rounds=12), big_endian)


@BYTE_ORDERS
@pytest.mark.parametrize("seed", SEEDS[::2])
def test_rows_that_qemu_runs_only_with_wide_registers(work: Workspace, seed: int,
                                                      big_endian: bool) -> None:
    compare(work, Generator(1000 + 2 * seed + big_endian, wide=True).program(), big_endian, 64)


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_floating_point_corners(work: Workspace, seed: int) -> None:
    generator = Generator(2000 + seed)
    rows = [row for row in generator.rows
            if row.kind.startswith("FLOAT") and "CC_SET" not in row.writes]
    compare(work, generator.program(rounds=120, rows=rows), big_endian=False)


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_flags_that_pile_up_in_a_loop(work: Workspace, seed: int) -> None:
    program = Generator(3000 + seed, logs_status=False).program(rounds=4, loops=5)
    compare(work, program, big_endian=False)
