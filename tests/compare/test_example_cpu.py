"""hilo against the example CPU under Icarus Verilog: they agree, and a planted bug is found and
named. HILO_CPU_SEEDS=200 tries more programs."""
import os
from typing import NamedTuple

import pytest

from harness import ROOT, Result, Workspace

CPU = ROOT / "examples/cpu"
BOARD = ("--board", CPU / "board.yaml")
SEEDS = int(os.environ.get("HILO_CPU_SEEDS", "3"))


class Bug(NamedTuple):
    right: str
    wrong: str
    cause: str


BUGS = {
    "no forwarding from MEM to rs": Bug(
        "a_from_mem = mem_target != 0", "a_from_mem = 0", "one instruction earlier"),
    "no forwarding from WB to rt": Bug(
        "b_from_wb = wb_target != 0", "b_from_wb = 0", "two instructions earlier"),
    "no way through the register file": Bug(
        "id_a = wb_target != 0", "id_a = 0", "in the same cycle"),
    "the older result wins": Bug(
        "ex_b = b_from_mem ?", "ex_b = b_from_mem && !b_from_wb ?", "the older of two results"),
    "$0 is forwarded": Bug(
        "a_from_mem = mem_target != 0 &&", "a_from_mem =",
        "a result for $0 is forwarded"),
    "no stall after a load": Bug(
        "stall = !reset", "stall = 0", "the stall after a load is missing"),
    "no flush": Bug("reset || stall || taken", "reset || stall", "does not flush"),
    "ori sign-extends": Bug(" || id_op == ORI", "", "ori must zero-extend"),
    "lb zero-extends": Bug("{24{mem_byte[7]}}", "24'b0", "must be sign-extended"),
    "sra fills with zeros": Bug("$signed(operand) >>>", "operand >>>", "must copy the sign bit"),
    "slt is unsigned": Bug("$signed(ex_a) <", "ex_a <", "taken as unsigned"),
    "jal links too far": Bug("ex_result = ex_next;", "ex_result = ex_next + 4;", "links PC + 8"),
    "sb always writes byte 0": Bug("4'b0001 << mem_result[1:0]", "4'b0001", "byte enables"),
    "a branch compares old values": Bug(
        "BEQ && ex_a == ex_b", "BEQ && ex_old_a == ex_old_b", "forwarding to a branch"),
}


def build_cpu(work: Workspace, source: str) -> None:
    work.write("cpu.v", source)
    work.tool("iverilog", "-o", "cpu.vvp", "cpu.v", CPU / "testbench.v")


def try_seed(work: Workspace, seed: int) -> Result:
    work.write("test.s", work.succeed("generate", *BOARD, "--seed", str(seed)).output)
    work.succeed("dump", "test.s", *BOARD, "--format", "readmemh", "-o", "text.hex")
    work.write("cpu.log", work.tool("vvp", "cpu.vvp", "+cycles=600").output)
    return work.hilo("compare", "cpu.log", "test.s", *BOARD)


def test_the_cpu_agrees(work: Workspace) -> None:
    build_cpu(work, (CPU / "cpu.v").read_text())
    for seed in range(1, SEEDS + 1):
        result = try_seed(work, seed)
        assert (result.status, result.stderr) == (0, ""), seed


@pytest.mark.parametrize("name", BUGS)
def test_a_planted_bug_is_found_and_named(work: Workspace, name: str) -> None:
    source = (CPU / "cpu.v").read_text()
    bug = BUGS[name]
    assert source.count(bug.right) == 1
    build_cpu(work, source.replace(bug.right, bug.wrong))
    results = (try_seed(work, seed) for seed in range(1, 21))
    first = next(result for result in results if result.status != 0)
    assert first.status == 1 and first.stderr.startswith("test.s:")
    assert bug.cause in first.stderr
