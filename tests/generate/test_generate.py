"""hilo generate: its programs end, never fault, and keep to their instructions.
HILO_GENERATE_SEEDS=100 tries more of them."""
import os
import random
import re
from collections import Counter

import pytest

from harness import Workspace

SEEDS = int(os.environ.get("HILO_GENERATE_SEEDS", "2"))
MIPS_I = """add addu sub subu and or xor nor slt sltu sll srl sra sllv srlv srav addi addiu slti
sltiu andi ori xori lui lw lh lhu lb lbu sw sh sb beq bne blez bgtz bltz bgez j jal jr jalr mult
multu div divu mfhi mflo mthi mtlo""".split()
LATER = """lwl lwr swl swr bltzal bgezal beql bnel mul madd clz ext ins seb rotr movz movn teq
mtc1 mfc1 add.s cvt.d.w lwc1 sdc1 c.lt.s bc1t nop""".split()
MACHINES = [(), ("--delay-slots",), ("--board=textbook",), ("--board=compact", "--big-endian"),
            ("--board=compact", "--delay-slots"), ("--board=mips32",)]


def generate(work: Workspace, names: list[str], seed: int, length: int, *options: str) -> str:
    return work.succeed("generate", "--instructions", ",".join(names), f"--seed={seed}",
                        f"--length={length}", *options).stdout


def trace_of(work: Workspace, source: str, *options: str) -> list[str]:
    result = work.run(source, "--trace=trace", "--max-steps=100000", *options)
    assert (result.status, result.stderr) == (0, "")
    return work.read("trace").decode().splitlines()


def mnemonic_in(line: str) -> str:
    return re.sub(r".*# (\w+: )?", "", line).split()[0]


@pytest.mark.parametrize("machine", MACHINES, ids=" ".join)
def test_a_program_ends_and_uses_only_its_instructions(work: Workspace,
                                                       machine: tuple[str, ...]) -> None:
    for seed in range(SEEDS):
        dice = random.Random(f"{seed}{machine}")
        some = [dice.choice(["addu", "ori", "addiu", "sll", "lui"]),
                *dice.sample(MIPS_I + LATER, dice.randrange(12))]
        for names in (some, MIPS_I + LATER if seed else ["addu", "lw", "beq"]):
            length = dice.choice([1, 7, 300])
            source = generate(work, names, seed, length, *machine)
            assert {mnemonic_in(line) for line in trace_of(work, source, *machine)} <= set(names)
            words = work.succeed("dump", "program.s", "--format=hex", *machine).stdout.split()
            assert len(words) == length


def test_a_seed_gives_one_program(work: Workspace) -> None:
    first, again, other = (generate(work, MIPS_I, seed, 50).split("\n", 1)[1] for seed in (1, 1, 2))
    assert first == again != other


def test_a_program_is_dense_in_hazards_edges_and_branches(work: Workspace) -> None:
    trace = trace_of(work, generate(work, MIPS_I, 1, 2000, "--board=textbook"), "--board=textbook")
    seen: Counter[object] = Counter()
    for index, line in enumerate(trace[3:-1], 3):
        sources = re.findall(r"[ (](\$\w+)", line.split("#")[1])[bool(re.search(r"\$\w+=", line)):]
        seen.update(back for back in (1, 2, 3)
                    if any(f" {name}=" in trace[index - back] for name in sources))
        seen.update(re.findall(r"=(80000000|7fffffff|ffffffff)", line))
        if mnemonic_in(line).startswith("b"):
            step = int(trace[index + 1][:8], 16) - int(line[:8], 16)
            seen["back" if step < 0 else "on" if step == 4 else "forward"] += 1
    assert {mnemonic_in(line) for line in trace} == set(MIPS_I)
    assert min(seen[back] for back in (1, 2, 3)) > len(trace) // 10
    assert all(seen[key] for key in "80000000 7fffffff ffffffff back on forward".split())


@pytest.mark.parametrize("board, length", [("compact", 900), ("compact", 1500), ("mips32", 900)])
def test_exceptions_are_raised_on_request(work: Workspace, board: str, length: int) -> None:
    options = ("--board", board, "--delay-slots")
    names = "add addiu sub lui ori lw lh sw sh beq j syscall".split()
    trace = trace_of(work, generate(work, names, 1, length, "--exceptions", *options), *options)
    causes = [int(line.split("=")[1][:8], 16) for line in trace if "mfc0 $k0, $13" in line]
    assert {cause >> 2 & 31 for cause in causes} == {4, 5, 8, 12}
    assert any(cause >> 31 for cause in causes)


@pytest.mark.parametrize("options, status, words", [
    ("--instructions=addu,lww", 2, "did you mean"),
    ("--instructions=addu, lw", 2, "no spaces"),
    ("--length=0", 2, "from 1 to"),
    ("--instructions=div", 1, "no program can be made"),
    ("--board=compact --length=4097", 1, "room for only 4096"),
    ("--board=textbook --exceptions", 1, "a board with a vector"),
    ("--instructions=addu,syscall", 0, "syscall is left out: it needs --exceptions"),
    ("--instructions=addu,lw --board=mips32", 0, "lw is left out")])
def test_what_cannot_be_done_is_said(work: Workspace, options: str, status: int,
                                     words: str) -> None:
    result = work.hilo("generate", *options.split())
    assert result.status == status and words in result.stderr
    assert (result.stdout == "") == (status != 0)
