"""The tables and exercises of Hennessy and Patterson's two books, with the answers given there."""
import re
from typing import Any
from xml.etree import ElementTree

import pytest

from harness import ROOT, Workspace

SIX = """ldc1 $f6, 0($gp)\n ldc1 $f2, 8($gp)\n mul.d $f0, $f2, $f4\n sub.d $f8, $f6, $f2
         div.d $f10, $f0, $f6\n add.d $f6, $f8, $f2\n"""
LATENCIES = "--latency fp-add=2,fp-multiply=10,fp-divide=40"
INCREMENT = """loop: lw $t0, 0($gp)\n addiu $t0, $t0, 1\n sw $t0, 0($gp)\n addiu $gp, $gp, 4
               bne $t0, $t1, loop\n"""
SORT = (ROOT / "tests/programs/timing/insertion-sort.s").read_text()


def simulate(work: Workspace, source: str, options: str) -> Any:
    work.write("p.s", source)
    result = work.hilo("sim", "p.s", "--report", "r.json", *options.split())
    assert result.status == (124 if "--max-steps" in options else 0), result.stderr
    return work.read_json("r.json") | {"shown": result.stderr}


def rows_of(report: Any, title: str) -> list[str]:
    """Its rows, with a dot for a blank, less the heading and the stations that are free."""
    table, = (table for table in report["tables"][0]["tables"] if table["title"] == title)
    rows = [" ".join(cell or "." for cell in row).rstrip(" .") for row in table["rows"]]
    return [row for row in rows[title != "Register status":] if not re.fullmatch(r"\w+ no", row)]


@pytest.mark.parametrize("model, keys, cycles", [
    ("scoreboard", "issue read complete write",
     [(1, 2, 3, 4), (5, 6, 7, 8), (6, 9, 19, 20), (7, 9, 11, 12), (8, 21, 61, 62),
      (13, 14, 16, 22)]),
    ("tomasulo", "issue memory complete write",
     [(1, 3, 0, 4), (2, 4, 0, 5), (3, 0, 15, 16), (4, 0, 7, 8), (5, 0, 56, 57), (6, 0, 10, 11)]),
])
def test_six_instructions(work: Workspace, model: str, keys: str, cycles: list[Any]) -> None:
    chart = simulate(work, SIX, f"--model {model} {LATENCIES} --diagram")["diagram"]
    assert [tuple(row["stages"].get(key, 0) for key in keys.split()) for row in chart] == cycles


def test_the_scoreboard_just_before_the_product_is_written(work: Workspace) -> None:
    report = simulate(work, SIX, f"--model scoreboard {LATENCIES} --tables 19")
    assert rows_of(report, "Functional unit status") == [
        "Mult1 yes mul.d $f0 $f2 $f4 . . no no 0", "Add yes add.d $f6 $f8 $f2 . . no no",
        "Divide yes div.d $f10 $f0 $f6 Mult1 . no yes"]
    assert rows_of(report, "Register status") == ["register $f0 $f6 $f10", "unit Mult1 Add Divide"]


def test_the_stations_just_before_the_product_is_written(work: Workspace) -> None:
    report = simulate(work, SIX, f"--model tomasulo {LATENCIES} --tables 13")
    assert rows_of(report, "Reservation stations") == [
        "Mult1 yes mul.d M(8+$gp) R($f4) . . . 2", "Mult2 yes div.d . M(0+$gp) Mult1"]
    assert rows_of(report, "Register status") == ["register $f0 $f10", "Qi Mult1 Mult2"]


def test_the_reorder_buffer_just_before_the_product_commits(work: Workspace) -> None:
    report = simulate(work, SIX, f"--model speculative {LATENCIES} --tables 16")
    entries = [row.split() for row in rows_of(report, "Reorder buffer")]
    assert [entry[1] for entry in entries] == ["no", "no", "yes", "yes", "yes", "yes"]
    assert [entry[-3] for entry in entries[2:4]] == ["write", "write"]
    assert rows_of(report, "Register status")[1] == "entry ROB3 ROB6 ROB4 ROB5"


@pytest.mark.parametrize("model, stage, cycles", [("tomasulo", "execute", [7, 13, 19]),
                                                  ("speculative", "execute", [7, 10, 13]),
                                                  ("speculative", "commit", [8, 11, 14])])
def test_the_branches_of_a_loop(work: Workspace, model: str, stage: str, cycles: list[int]) -> None:
    options = f"--model {model} --issue 2 --buses 2 --predictor taken --max-steps 15 --diagram"
    chart = simulate(work, INCREMENT, options)["diagram"]
    assert [row["stages"][stage] for row in chart[4::5]] == cycles


def test_a_scalar_added_to_a_double(work: Workspace) -> None:
    source = "ldc1 $f0, 0($gp)\n add.d $f4, $f0, $f2\n sdc1 $f4, 0($gp)\n"
    report = simulate(work, source, "--store-data mem --diagram")
    assert (report["stall_causes"]["load_use"], report["stall_causes"]["unit_result"]) == (1, 2)
    assert "$f4 forwarded from #2 (MEM/WB to MEM)" in report["shown"]


def test_an_unrolled_loop_takes_eight_cycles_two_at_a_time(work: Workspace) -> None:
    source = """loop: lw $t0, 0($gp)\n addiu $gp, $gp, -16\n lw $t1, 12($gp)
        lw $t2, 8($gp)\n addu $t0, $t0, $s2\n lw $t3, 4($gp)\n addu $t1, $t1, $s2
        sw $t0, 16($gp)\n addu $t2, $t2, $s2\n sw $t1, 12($gp)\n addu $t3, $t3, $s2
        sw $t2, 8($gp)\n sw $t3, 4($gp)\n bne $gp, $zero, loop\n"""
    report = simulate(work, source, "--issue 2 --predictor taken --max-steps 140")
    assert report["cycles"] == 10 * 8 + 4


def test_history_learns_a_pattern_that_a_counter_cannot(work: Workspace) -> None:
    source = """li $s0, 500\n outer: li $t0, 4\n inner: addiu $t0, $t0, -1\n bnez $t0, inner
                addiu $s0, $s0, -1\n bnez $s0, outer\n"""
    points = simulate(work, source, "--sweep predictor=2bit:64,local:64:4,tournament:64:4")["sweep"]
    counter, local, tournament = (point["branches"]["mispredicted"] for point in points)
    assert counter > 500 and local < 15 and tournament < 15


@pytest.mark.parametrize("model", ["scoreboard", "tomasulo", "speculative", "pipeline"])
def test_all_that_is_shown_agrees(work: Workspace, model: str) -> None:
    options = f"--model {model} --issue 2 --dcache 64:16:2 --memory-latency 10 --tlb 2"
    plain = simulate(work, SORT, options)
    report = simulate(work, SORT, options + " --profile --diagram=1:1000")
    assert report["cycles"] == plain["cycles"] == max(
        cycle for row in report["diagram"] for cycle in row["stages"].values())
    rest = int(re.findall(r"(\d+) +\S+%  (?:filling|finishing)", report["shown"])[0])
    assert sum(row["cycles"] for row in report["profile"]["lines"]) + rest == report["cycles"]


@pytest.mark.parametrize("model", ["scoreboard", "tomasulo", "speculative"])
def test_homework_fits_80_columns(work: Workspace, model: str) -> None:
    shown = simulate(work, SIX, f"--model {model} {LATENCIES} --diagram --tables 1:62")["shown"]
    assert max(map(len, shown.splitlines())) <= 80


def test_a_sweep_of_one_field_and_its_plot(work: Workspace) -> None:
    fields = "--sweep dcache.size=32,64 --sweep dcache.ways=1,full --sweep dcache.prefetch=off,on"
    points = simulate(work, SORT, f"--dcache 1K:8:4:fifo {fields} --plot p.svg")["sweep"]
    caches = ",".join(f"{size}:8:{ways}:fifo{more}" for size in (32, 64)
                      for ways in (1, size // 8) for more in ("", ":prefetch"))
    whole = simulate(work, SORT, f"--sweep dcache={caches}")["sweep"]
    assert [point["dcache"] for point in points] == [point["dcache"] for point in whole]
    picture = ElementTree.fromstring(work.read("p.svg"))
    assert {"Miss rate of the dcache (%)", "dcache.ways=full, dcache.prefetch=on"} <= set(
        picture.itertext())
    rates = [float("".join(dot.itertext())) for dot in picture.findall("{*}circle")[8:]]
    assert sorted(rates) == pytest.approx(sorted(
        100 * point["dcache"]["misses"] / point["dcache"]["accesses"] for point in points))


def test_the_debugger_shows_the_same_tables(work: Workspace) -> None:
    shown = simulate(work, SIX, f"--model tomasulo {LATENCIES} --tables 6")["shown"]
    typed = "stepi 2\nstepi 4\nback 3\nstepi 3\ntables\ntables 99\n"
    result = work.hilo("debug", "p.s", "--model", "tomasulo", *LATENCIES.split(), stdin=typed)
    assert shown[:shown.index("\n57 cycles")] in result.stdout
    assert "from cycle 1 to 57" in result.stdout + result.stderr


# ---- Caches and TLBs by hand ----

def explain(work: Workspace, request: str) -> str:
    shown = work.succeed("explain", *request.split()).stdout
    assert max(map(len, shown.splitlines())) <= 80
    return shown


@pytest.mark.parametrize("request_, results", [
    ("cache 8:1:1 22, 26, 22, 26, 16, 3, 16, 18, 16. --words", "mmhhmmhmh"),
    ("cache 4:1:1 0 8 0 6 8 --words", "mmmmm"),
    ("cache 4:1:2 0 8 0 6 8 --words", "mmhmm"),
    ("cache 4:1:full 0 8 0 6 8 --words", "mmhmh"),
    ("cache 8:2:1 0 1 7 8 0 --bits 4", "mhmmm"),
    ("cache 64:16:1:noalloc write 0 r:0 W0b100", "mmh"),
    ("cache 64:16:1:prefetch 0 16 32 48", "mhmh"),
    ("cache 48:16:1 0 48 16 0", "mmmm"),
    ("cache 32K:64:8 0xdeadbeef w0xdeadbec0 0xffffffff", "mhm"),
    ("tlb 4 4669 2227 13916 34587 48870 12608 49225 --in-tlb 11,7,3"
     " --page-table 0=5,3=6,4=9,5=11,7=4,10=3,11=12", "fmhfmhf"),
    ("tlb 16:2 w0xfffffffc 0xfffff000 --page-size 16K", "fh"),
])
def test_hits_and_misses(work: Workspace, request_: str, results: str) -> None:
    found = re.findall(r"\d.*  (hit|miss|fault)\b", explain(work, request_))
    assert "".join(word[0] for word in found) == results


def test_the_fields_and_bits_of_a_cache(work: Workspace) -> None:
    shown = explain(work, "cache 16K:16:1 1200")
    assert "tag 18, index 10, offset 4" in shown and f"= {147 * 1024} bits" in shown
    assert re.search(r"1200 +0 0001001011 0000 +0 +75 +0 +miss", shown)
    assert re.search(r"75 +0 +1 +0 +1200-1215", shown)


def test_lru_with_three_frames(work: Workspace) -> None:
    pages = " ".join(f"{int(page) * 16}" for page in "70120304230321201701")
    assert explain(work, f"tlb 2 {pages} --page-size 16 --frames 3").endswith(" 12 page faults\n")


@pytest.mark.parametrize("request_, reason", [
    ("cache 0 4 8", "give the cache and then the addresses"),
    ("cache 64:16:2 3c", "hexadecimal as 0x40"),
    ("cache 64:16:2 0040", "hexadecimal as 0x40"),
    ("cache 64:16:2 4 w", "'w' is not an address"),
    ("cache 64:16:2 256 --bits 8", "does not fit 8 bits"),
    ("cache 1K:16:1 0 --bits 8", "need 6 + 4 bits"),
    ("cache 64:16:2 0 --frames 2", "go with tlb"),
    ("tlb", "give the TLB"),
    ("tlb 4 0 --page-table 1", "PAGE=FRAME"),
    ("tlb 4 0 --page-table 1=2,3=2", "a frame one page"),
    ("tlb 4 0 --in-tlb 1", "must give its frame"),
    ("tlb 1 0 --page-table 1=1,2=2 --in-tlb 1,2", "full by then"),
])
def test_refusals(work: Workspace, request_: str, reason: str) -> None:
    result = work.hilo("explain", *request_.split())
    assert result.status == 2 and reason in result.stderr and not result.stdout
