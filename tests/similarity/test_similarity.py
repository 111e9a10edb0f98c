"""`--similarity` sees through disguises, and does not count what everyone was given."""
import csv
import io
import os
import random
import re

import pytest

from harness import ROOT, Workspace

MEDIAN = (ROOT / "examples/assignment/median.s").read_text()
REGISTERS = [f"$t{i}" for i in range(10)] + [f"$s{i}" for i in range(8)]
SUITE = "tests: [{call: absent}]\n"
CLASS_SIZE = int(os.environ.get("SIMILAR_CLASS", 150))

Pairs = dict[tuple[str, str], dict[str, str]]


def compare(work: Workspace, programs: dict[str, str], suite: str = SUITE) -> Pairs:
    """The rows, in their order, by their two names."""
    work.write("suite.yaml", suite)
    for name, text in programs.items():
        work.write(f"class/{name}/p.s", text)
    result = work.hilo("test", "suite.yaml", "--class", "class", "--similarity", "pairs.csv",
                       "--matches", "matches.txt")
    assert result.status == 1, result.stderr
    rows = list(csv.DictReader(io.StringIO(work.read("pairs.csv").decode())))
    scores = [float(row["score"]) for row in rows]
    assert scores == sorted(scores, reverse=True) and all(0 <= score <= 1 for score in scores)
    pairs = {(row["first"], row["second"]): row for row in rows}
    assert len(pairs) == len(rows)
    return pairs


def random_procedure(chance: random.Random, name: str, length: int = 20) -> str:
    forms = ["addu R, R, R", "addiu R, R, N", "lw R, N(R)", "sw R, N(R)", "slt R, R, R",
             "move R, R", "sll R, R, N", "li R, N", f"bne R, R, {name}", f"bgt R, R, {name}"]
    lines = [re.sub("R|N", lambda mark: chance.choice(REGISTERS[:5]) if mark[0] == "R"
                    else str(4 * chance.randrange(1, 4)), chance.choice(forms))
             for _ in range(length)]
    return f"{name}:\n" + "\n".join(lines) + "\njr $ra\n"


def disguised(chance: random.Random, procedures: list[str]) -> str:
    """Each procedure gets other registers, another name and another place."""
    def rename(text: str) -> str:
        others = dict(zip(REGISTERS, chance.sample(REGISTERS, len(REGISTERS))))
        text = re.sub(r"\$[ts]\d", lambda register: others[register[0]], text)
        return re.sub(r"\bf(\d)", r"step_\1", text).replace("\n", "  # mine\n\n\t")
    return "".join(map(rename, chance.sample(procedures, len(procedures))))


def test_disguised_copies_come_first_in_a_class(work: Workspace) -> None:
    chance = random.Random(1)
    shared = random_procedure(chance, "lecture", 40)
    written = [[shared] + [random_procedure(chance, f"f{j}") for j in range(3)]
               for _ in range(CLASS_SIZE)]
    programs = {f"a{i}": "".join(procedures) for i, procedures in enumerate(written)}
    programs |= {f"copy{i}": disguised(chance, written[i]) for i in range(10)}
    programs["part"] = disguised(chance, written[10][:3] + [random_procedure(chance, "f2")])
    pairs = list(compare(work, programs).items())
    assert {names for names, _ in pairs[:10]} == {(f"a{i}", f"copy{i}") for i in range(10)}
    assert {row["score"] for _, row in pairs[:10]} == {"1.00"}
    assert pairs[10][0] == ("a10", "part") and 0.6 < float(pairs[10][1]["score"]) < 0.8
    assert all(float(row["score"]) < 0.3 for _, row in pairs[11:])


@pytest.mark.parametrize("changes", [
    [(r"move +(\$\w+), (\$\w+)", r"OR \1, $zero, \2"), (r"li +(\$\w+),", r"addi \1, $0,")],
    [(r"blt +(\$\w+), (\$\w+)", r"bgt \2, \1"), (r"beqz +(\$\w+)", r"beq $0, \1"), (r"\bb ", "j ")],
    [(r"addu +(\$\w+), (\$\w+), (\$\w+)", r"add \1, \3, \2"), (r"addiu (.*), -4", r"subu \1, 4")],
    [(r"\$t0", "$8"), (r" 0\(", " ("), (r"'\\n'", "0xa"), (r"4\(\$sp", "12($sp")],
    [(r"\$v0, 5", "$v0, READ"), (r"\$t3", "GAP"), (r"\A", ".eqv READ 5\n.eqv GAP $t3\n")],
    [("syscall", "syscall; nop"), (r"\n", "\r\n"), (r"\Z", ".frobnicate\n")],
], ids=["moves", "branches", "operands", "numbers", "constants", "layout"])
def test_other_spellings_are_the_same_program(work: Workspace,
                                              changes: list[tuple[str, str]]) -> None:
    copy = MEDIAN
    for pattern, replacement in changes:
        copy, count = re.subn(pattern, replacement, copy)
        assert count > 0
    assert compare(work, {"a": MEDIAN, "b": copy})["a", "b"]["score"] == "1.00"


def test_the_same_instructions_on_other_values_are_another_program(work: Workspace) -> None:
    chance = random.Random(2)
    program = random_procedure(chance, "f", 80)
    other = re.sub(r"\$t\d", lambda _: chance.choice(REGISTERS[:5]), program)
    assert compare(work, {"a": program, "b": other}) == {}


def test_the_starter_code_is_left_out(work: Workspace) -> None:
    chance = random.Random(3)
    given = random_procedure(chance, "given", 100)
    gaps = "".join(f"la $a0, text\nli $v0, {i}\n# Your code\n" for i in range(8))
    work.write("handout.s", given + gaps)

    def filled(seed: int) -> str:
        own = random.Random(seed)
        return given + re.sub("# Your code", lambda _: "\n".join(
            random_procedure(own, "given", 3).splitlines()[1:-1]), gaps)
    programs = {"a": filled(1), "b": filled(2), "c": disguised(chance, [filled(1)]),
                "idle": given + gaps, "idle too": given + gaps}
    assert float(compare(work, programs)["a", "b"]["score"]) > 0.5
    pairs = compare(work, programs, SUITE + "starter: handout.s\n")
    assert list(pairs) == [("a", "c")] and pairs["a", "c"]["score"] == "1.00"
    assert int(re.findall(r"p\.s:(\d+)", pairs["a", "c"]["lines"])[0]) > given.count("\n")


def test_the_matching_lines_are_listed_and_shown(work: Workspace) -> None:
    chance = random.Random(4)
    first, second, third = (random_procedure(chance, name) for name in ("f", "g", "h"))
    spaced = first.replace("\n", " # \x1b[2J\n\n")
    pairs = compare(work, {"a": first + second, "b": second + third + spaced})
    assert pairs["a", "b"]["lines"] == "p.s:2-22 = p.s:47-87; p.s:24-44 = p.s:2-22"
    shown = work.read("matches.txt").decode()
    rows = re.findall(r"^ +\d+ (.*?) {3,}\d+ (.*?)(?: #.*)?$", shown, re.M)
    idle = re.findall(r"move (\$t\d), \1", first + second)
    assert len(rows) == 42 - len(idle) and all(left == right for left, right in rows)
    assert "does not show who wrote them" in shown and "\x1b" not in shown


def test_everyone_in_a_large_ring_is_listed(work: Workspace) -> None:
    pairs = compare(work, {f"s{i}": MEDIAN for i in range(40)})
    assert len({name for names in pairs for name in names}) == 40 and len(pairs) < 40 * 39 / 2
    assert {row["score"] for row in pairs.values()} == {"1.00"}


def test_tiny_and_empty_programs_prove_little(work: Workspace) -> None:
    tiny = "f: addu $v0, $a0, $a1\njr $ra\n"
    pairs = compare(work, {"a": tiny, "b": tiny, "c": "", "d": "", "e": "\0", "f": "\0"})
    assert {names: row["score"] for names, row in pairs.items()} == {("a", "b"): "0.25"}


def test_files_on_the_command_line_are_compared_too(work: Workspace) -> None:
    work.write("suite.yaml", SUITE)
    for name in ("a.s", "b.s"):
        work.write(name, MEDIAN)
    work.hilo("test", "suite.yaml", "a.s", "b.s", "--similarity", "p.csv", "--matches", "m.txt")
    assert b"\na.s,b.s,1.00," in work.read("p.csv")
    assert re.search(rb"57 sort: sll .* 57 sort: sll ", work.read("m.txt"))
