"""hilo sim as its users meet it. The figures here are worked from the rules in docs/timing.md."""
import csv
import io
import random
import re
from collections import OrderedDict
from typing import Any
from xml.etree import ElementTree

import pytest

from harness import HILO, ROOT, Workspace

EXIT = "\naddiu $v0, $zero, 10\nsyscall\n"
SORT = (ROOT / "tests/programs/timing/insertion-sort.s").read_text()
CACHES = "--icache 64:16:1 --dcache 64:16:2 --memory-latency 10"
HANDLER = ".ktext 0x80000180\nmfc0 $k0, $14\naddiu $k0, $k0, 4\nmtc0 $k0, $14\neret\n"


def simulate(work: Workspace, source: str, options: str = "") -> Any:
    work.write("p.s", source)
    result = work.succeed("sim", "p.s", "--report", "r.json", *options.split())
    return work.read_json("r.json") | {"shown": result.stderr, "output": result.stdout}


def touching(accesses: list[tuple[str, int]]) -> str:
    return "lui $s0, 0x1001\n" + "\n".join(f"{op} $t0, {at}($s0)" for op, at in accesses) + EXIT


@pytest.mark.parametrize("code, options, causes", [
    ("mult $t0, $t1\nmflo $t2", "", {"unit_result": 3}),
    ("mult $t0, $t1\nmflo $t2", "--latency multiply=9", {"unit_result": 8}),
    ("mult $t0, $t1\nmflo $t2", "--forwarding off", {"unit_result": 5}),
    ("mult $t0, $t1\nmult $t2, $t3", "", {}),
    ("div $t0, $sp\ndiv $t1, $sp", "", {"busy_unit": 31}),
    ("div.s $f0, $f1, $f2\nsqrt.s $f3, $f4", "--latency fdiv=6,mul=2", {"busy_unit": 5}),
    ("mul.d $f0, $f2, $f2\nadd.d $f0, $f4, $f4", "", {"write_after_write": 3}),
    ("jal f\nj end\nf: jr $ra\nend:", "", {"jump": 3}),
    ("jal f\nj end\nf: jr $ra\nend:", "--return-stack 4", {"jump": 2}),
    ("beq $0, $0, end\nnop\nend:", "--predictor taken --branch-stage mem", {}),
    ("beq $0, $0, end\nnop\nend:", "--predictor taken --btb 8", {"unknown_target": 1}),
    ("bnel $0, $0, end\nnop\nend:", "--delay-slots", {"annulled_slot": 1}),
    (HANDLER + ".text\nbreak", "", {"exception": 3, "jump": 1}),
])
def test_stalls(work: Workspace, code: str, options: str, causes: dict[str, int]) -> None:
    report = simulate(work, code + EXIT, options)
    assert {cause: count for cause, count in report["stall_causes"].items() if count} == causes
    assert report["cycles"] == report["instructions"] + 4 + sum(report["stalls"].values())


def test_the_three_processors(work: Workspace) -> None:
    source = "lw $t0, 0($sp)\nsw $t0, -4($sp)\nbne $0, $0, end\nmult $t0, $t0\nend:" + EXIT
    report = simulate(work, source, "--sweep model=single-cycle,multi-cycle,pipeline")
    assert [(point["cycles"], point["time_ns"]) for point in report["sweep"]] == [
        (6, 4.8), (5 + 4 + 3 + 7 + 4 + 4, 5.4), (11, 2.2)]
    chart = simulate(work, source, "--model multi-cycle --diagram")["diagram"]
    assert chart[1]["stages"] == {"IF": 6, "ID": 7, "EX": 8, "MEM": 9}
    assert "6 cycles" in simulate(work, source, "--model single-cycle --diagram")["shown"]


def test_a_handler_costs_the_same_at_either_vector(work: Workspace) -> None:
    source = "main: teq $0, $0\n" + EXIT + "\n.ktext {}\nli $v0, 10\nsyscall"
    for vector, options in (("0x80000180", ""), ("0x4180", "--text-base 0x3000 --data-base 0")):
        assert simulate(work, source.format(vector), options)["stall_causes"]["exception"] == 3


def test_count_reads_cycles(work: Workspace) -> None:
    source = ("mfc0 $s0, $9\nlw $t0, 0($sp)\naddu $t1, $t0, $t0\nmfc0 $s1, $9\n"
              "subu $a0, $s1, $s0\nli $v0, 1\nsyscall" + EXIT)
    assert simulate(work, source)["output"] == "4"
    slow = "--dcache 64:16:1 --sweep memory-latency=20,50"
    assert simulate(work, source, slow)["output"] == "24"


@pytest.mark.parametrize("banks, cycles", [("1", 65), ("4:high", 65), ("2", 35), ("4:low", 20)])
def test_banks(work: Workspace, banks: str, cycles: int) -> None:
    options = f"--dcache 64:16:1 --memory-latency 15 --banks {banks}"
    assert simulate(work, touching([("lw", 0)]), options)["stalls"]["memory"] == cycles


def test_two_levels_and_their_traffic(work: Workspace) -> None:
    source = touching([("sw", 0), ("lw", 16), ("lw", 0), ("lw", 64), ("lw", 64)])
    report = simulate(work, source,
                      "--dcache 16:16:1 --l2 64:32:1 --l2-latency 5 --memory-latency 100")
    assert report["dcache"] == {"hits": 1, "misses": 4, "accesses": 5, "write_backs": 1,
                                "bytes_read": 64, "bytes_written": 16, "mean_access_time": 45}
    assert (report["l2"]["hits"], report["l2"]["misses"], report["l2"]["write_backs"]) == (2, 2, 1)
    assert report["memory"] == {"bytes_read": 64, "bytes_written": 32}
    through = simulate(work, source, "--dcache 16:16:1:wt")
    assert (through["dcache"]["write_backs"], through["memory"]["bytes_written"]) == (0, 4)


def lru_hits(blocks: list[int], sets: int, ways: int) -> list[bool]:
    cache: list[OrderedDict[int, None]] = [OrderedDict() for _ in range(sets)]
    hits = []
    for block in blocks:
        held = cache[block % sets]
        hits.append(block in held)
        held[block] = None
        held.move_to_end(block)
        if len(held) > ways:
            held.popitem(last=False)
    return hits


@pytest.mark.parametrize("sets, ways", [(16, 1), (8, 4), (1, 16)])
def test_kinds_of_miss(work: Workspace, sets: int, ways: int) -> None:
    generator = random.Random(sets)
    blocks = [int(generator.expovariate(1 / 60)) for _ in range(3000)]
    expected = {"compulsory": 0, "capacity": 0, "conflict": 0}
    for i, (hit, full) in enumerate(zip(lru_hits(blocks, sets, ways),
                                        lru_hits(blocks, 1, sets * ways))):
        kind = "compulsory" if blocks.index(blocks[i]) == i else "conflict" if full else "capacity"
        expected[kind] += not hit
    report = simulate(work, touching([("lw", 16 * block) for block in blocks]),
                      f"--dcache {16 * sets * ways}:16:{ways} --classify-misses")
    assert {kind: report["dcache"][kind] for kind in expected} == expected


def test_random_replacement_follows_its_seed(work: Workspace) -> None:
    source = touching([("lw", 16 * (i % 5)) for i in range(500)])
    points = simulate(work, source, "--dcache 64:16:4:random --sweep seed=1,1,2,3,4")["sweep"]
    misses = [point["dcache"]["misses"] for point in points]
    assert misses[0] == misses[1] and len(set(misses)) > 2
    assert all(150 < count < 250 for count in misses)  # 2 in 5, where lru would always miss.


def test_a_sweep_equals_separate_runs(work: Workspace) -> None:
    options = "--memory-latency 9 --sweep dcache=none,64:16:1 --sweep predictor=taken,2bit:8"
    report = simulate(work, SORT, options + " --csv s.csv")
    rows = list(csv.DictReader(io.StringIO(work.read("s.csv").decode())))
    assert len(rows) == 4
    for row, point in zip(rows, report["sweep"]):
        alone = simulate(work, SORT, "--memory-latency 9 --" + " --".join(point.pop("settings")))
        assert point == {key: alone[key] for key in point}
        assert int(row["cycles"]) == alone["cycles"] and row["cycles"] in report["shown"]


def test_the_profile_accounts_for_every_cycle(work: Workspace) -> None:
    report = simulate(work, SORT, CACHES + " --profile")
    for rows in report["profile"].values():
        assert sum(row["cycles"] for row in rows) + 4 == report["cycles"]
        assert sum(row["misses"]["dcache"] for row in rows) == report["dcache"]["misses"]
    first = report["profile"]["procedures"][0]
    assert (first["procedure"], first["calls"]) == ("sort", 1)
    jump = SORT.splitlines().index("    j shift") + 1
    row = next(row for row in report["profile"]["lines"] if row["line"] == jump)
    assert row["stalls"]["control"] == row["instructions"] > 0
    assert f"p.s:{jump}" in report["shown"]
    simulate(work, SORT, "--profile=p.txt")
    assert b"j shift" in work.read("p.txt")


@pytest.mark.skipif("sanitize" in HILO.parts, reason="ASan keeps what is freed")
@pytest.mark.parametrize("options, megabytes", [("--profile", 64), ("--profile=p.txt", 96),
                                                ("--profile --report r.json", 192)])
def test_a_long_profile_needs_little_memory(work: Workspace, options: str, megabytes: int) -> None:
    work.write("long.s", "main:\n" + "addiu $t0, $t1, 1\n" * 90000 + EXIT)
    work.tool("time", "-f", "%M", "-o", "peak", HILO, "sim", "long.s", *options.split())
    assert int(work.read("peak")) < megabytes * 1024


def test_the_chart(work: Workspace) -> None:
    source = "lw $t0, 0($sp)\naddu $t1, $t0, $t0\nj end\nnop\nend:" + EXIT
    shown = simulate(work, source, "--diagram")["shown"]
    for part in ("IF  ID  -- >EX  MEM WB", "IF  xx", "waits 1 cycle for $t0, which #1 loads",
                 "$t0 forwarded from #1 (MEM/WB to EX)", "1 flushed: a jump"):
        assert part in shown
    assert "only 5 ran" in simulate(work, source, "--diagram=9:12")["shown"]


def test_a_window_shows_the_same_cycles_as_the_whole(work: Workspace) -> None:
    whole = simulate(work, SORT, CACHES + " --diagram=1:1000")
    window = simulate(work, SORT, CACHES + " --diagram=300:320")
    start = whole["diagram"].index(window["diagram"][0])
    assert whole["diagram"][start:start + len(window["diagram"])] == window["diagram"]
    assert whole["diagram"][-1]["stages"]["WB"] == whole["cycles"] == window["cycles"]


def test_labels_stay_text_in_the_picture(work: Workspace) -> None:
    work.write("p.s", "main: lw $t0, 0($sp)\nbeq $t0, $0, AAAAAAAA\nnop\nAAAAAAAA:" + EXIT)
    work.succeed("ld", "p.s", "-o", "p")
    work.write("p", work.read("p").replace(b"AAAAAAAA", b"<b>&\xff</b"))
    work.succeed("sim", "p", "--diagram-file", "p.svg")
    picture = ElementTree.fromstring(work.read("p.svg"))
    assert "#2 beq $t0, $zero, <b>&?</b" in picture.itertext()
    assert sum("stall" == text for text in picture.itertext()) == 4


def test_a_stopped_program_still_has_figures(work: Workspace) -> None:
    work.write("p.s", "loop: j loop\n")
    result = work.hilo("sim", "p.s", "--max-steps", "10", "--report", "r.json", "--profile")
    assert result.status == 124 and work.read_json("r.json")["cycles"] == 10 + 4 + 9
    work.write("p.s", "lw $t0, 1($zero)\n")
    result = work.hilo("sim", "p.s", "--diagram", "--profile", "--diagram-file", "p.svg")
    assert result.status == 125 and "for 0 instructions" in result.stderr


def test_an_input_is_not_overwritten(work: Workspace) -> None:
    work.write("p.s", SORT)
    assert work.hilo("sim", "p.s", "--diagram-file", "p.s").status == 1
    assert work.read("p.s").decode() == SORT


@pytest.mark.parametrize("options, reason", [
    ("--dcache 100:16:1", "multiple of 16"),
    ("--dcache 16:16:2", "multiple of 32"),
    ("--dcache 96:12:1", "power of two"),
    ("--dcache 64:2:1", "from 4"),
    ("--dcache 64:16:0", "from 1"),
    ("--dcache 64:16", "WAYS of SIZE:BLOCK:WAYS is missing"),
    ("--dcache 1024M:4:1", "the limit is 1048576"),
    ("--dcache 99999999999999999999999K:4:1", "from 4 to"),
    ("--icache 64:16:1:mru", "'mru' is not a policy"),
    ("--dcache 64:16:1:wb:wt", "only one of wb|wt"),
    ("--l2 1K:16:1", "needs an icache or a dcache"),
    ("--dcache 64:32:1 --l2 1K:16:1", "cannot fill"),
    ("--predictor 2bit", "is missing"),
    ("--predictor 2bit:0", "from 1"),
    ("--predictor taken:4", "':4' does not belong"),
    ("--predictor gshare:12", "power of two"),
    ("--latency adder=2", "fp-add"),
    ("--latency divide=0", "from 1 to 1000"),
    ("--memory-latency -1", "whole number"),
    ("--banks 3", "power of two"),
    ("--branch-stage wb", "id|ex|mem"),
    ("--forwarding maybe", "on|off"),
    ("--diagram=9:3", "first and last"),
    ("--diagram=1:99999", "limit is 10000"),
    ("--sweep forwarding", "forwarding=on,off"),
    ("--sweep dcahce=64:16:1", "did you mean dcache"),
    ("--sweep dcache=64:16:1,65:16:1", "dcache=65:16:1"),
    ("--sweep l2=none,1K:16:1", "the sweep has l2=1K:16:1"),
    ("--issue 3", "at most 2"),
    ("--issue 2 --model multi-cycle", "at most 1"),
    ("--units adder=2", "integer|add|multiply"),
    ("--stations load=0", "from 1 to 255"),
    ("--reorder-buffer 5000", "from 1 to 4096"),
    ("--predictor tournament:12", "power of two"),
    ("--predictor local:16:17", "from 1 to 16"),
    ("--tlb 6:4", "sets of 4 ways"),
    ("--page-size 1000", "power of two"),
    ("--tables 3", "needs --model scoreboard"),
    ("--model tomasulo --tables 0", "counted from 1"),
    ("--model tomasulo --tables 1:999", "limit is 200"),
    ("--plot p.svg", "draws a sweep"),
    ("--sweep dcache.ways=1,2", "give --dcache too"),
    ("--dcache 64:16:1 --sweep dcache.ways=1,8", "the sweep has dcache.ways=8"),
    ("--dcache 64:16:1 --sweep dcache.sets=1,2", "the fields are size|ways"),
    ("--sweep seed.low=1,2", "has no fields"),
    ("--sweep seed=1,2,3,4,5,6,7 " * 3, "limit is 256"),
])
def test_refusals(work: Workspace, options: str, reason: str) -> None:
    work.write("p.s", EXIT)
    result = work.hilo("sim", "p.s", *options.split())
    assert result.status == 2 and reason in result.stderr


# ---- The manual ----

EXAMPLES = re.findall(r"^\| (`.*`) \| (?:`(--.*)` )?\| (\d+) (data|control|structural|memory) \|",
                      (ROOT / "docs/timing.md").read_text(), re.M)


def test_the_manual_has_examples() -> None:
    assert len(EXAMPLES) >= 20


@pytest.mark.parametrize("code, options, cycles, kind", EXAMPLES)
def test_an_example_of_the_manual(work: Workspace, code: str, options: str, cycles: str,
                                  kind: str) -> None:
    source = code.replace("`", "").replace("<br>", "\n") + "\ndone:" + EXIT
    stalls = simulate(work, source, options)["stalls"]
    assert stalls == dict.fromkeys(stalls, 0) | {kind: int(cycles)}


@pytest.mark.parametrize("options, note", [
    ("--buses 2", "--buses need --model scoreboard"),
    ("--sweep buses=1,2", "--buses need --model scoreboard"),
    ("--model tomasulo --reorder-buffer 8", "--reorder-buffer needs --model speculative"),
    ("--model tomasulo --sweep reorder-buffer=8,32", "--reorder-buffer needs --model speculative"),
    ("--stations add=1 --sweep model=pipeline,scoreboard", "--stations needs --model tomasulo"),
    ("--buses 2 --reorder-buffer 8 --sweep model=pipeline,speculative", None),
])
def test_a_part_that_no_chosen_processor_has_is_noted(work: Workspace, options: str,
                                                      note: Any) -> None:
    shown = simulate(work, EXIT, options)["shown"]
    assert note in shown if note else "note:" not in shown
