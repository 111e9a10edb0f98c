"""Every command on a small input, a large one and one ten times larger, beside Debian's peer.

compare, lsp and a class have benchmarks of their own.
"""
import random
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from measure import HILO, KERNELS, Measurement, Word, measure, print_table

PROGRAMS = Path(__file__).with_name("programs")
SORTING = KERNELS[1]
GNU = "mipsel-linux-gnu-"
HELLO = {"gcc": '#include <stdio.h>\nint main(void) { puts("Hello"); }\n',
         "g++": '#include <iostream>\nint main() { std::cout << "Hello\\n"; }\n'}
FIRST_WORD = "first: lw $v0, 0($a0)\njr $ra\n"
FRAMES = """
main:   lui   $t0, 0x1001
        li    $t1, 4096
draw:   sw    $t1, 0($t0)
        addiu $t0, $t0, 4
        addi  $t1, $t1, -1
        bnez  $t1, draw
        li    $a0, 16
        li    $v0, 32
        syscall
        b     main
"""


def write_source(path: Path, lines: int, number: int = 0, callee: int = 0) -> Path:
    """Procedures of 20 lines, in what both assemblers take. Each file calls into another."""
    chance = random.Random(number)
    text = [".text", f".globl entry{number}", f"entry{number}:"]
    for procedure in range(max(1, lines // 20)):
        a, b, c = (f"$t{n}" for n in chance.sample(range(8), 3))
        text += [f"p{procedure}: addiu $sp, $sp, -16", "sw $ra, 12($sp)", f"la {a}, v{procedure}",
                 f"li {b}, {chance.randrange(1 << 20)}", f"l{procedure}: lw {c}, 0({a})",
                 f"addu {c}, {c}, {b}  # the sum so far", f"sll {b}, {b}, 1", f"sw {c}, 4({a})",
                 f"blt {c}, {b}, l{procedure}", f"move $a0, {c}", f"andi $a1, {b}, 255",
                 f"jal p{chance.randint(0, procedure)}", f"jal entry{callee}", "lw $ra, 12($sp)",
                 "addiu $sp, $sp, 16", "jr $ra", ".data", f"v{procedure}: .word 1, 2, 3",
                 '.asciiz "a string"', ".text"]
    path.write_text("\n".join(text) + "\n")
    return path


@dataclass
class Job:
    ours: Sequence[Word]
    peer: Sequence[Word] = ()
    stdin: str = ""
    status: int = 0


def assemble(folder: Path, lines: int) -> Job:
    source = write_source(folder / "big.s", lines)
    return Job(["as", source, "-o", folder / "ours.o"],
               [GNU + "as", "-g", source, "-o", folder / "gnu.o"])


def link(folder: Path, count: int) -> Job:
    objects = [folder / f"{number}.o" for number in range(count)]
    for number, path in enumerate(objects):
        if not path.exists():
            source = write_source(folder / "part.s", 200, number, number // 2)
            measure(HILO, "as", source, "-o", path, runs=1)
    return Job(["ld", *objects, "--entry", "entry0", "-o", folder / "ours"],
               [GNU + "ld", *objects, "-e", "entry0", "-o", folder / "gnu"])


def dump(folder: Path, lines: int) -> Job:
    measure(HILO, *assemble(folder, lines).ours, runs=1)
    return Job(["dump", folder / "ours.o"], [GNU + "objdump", "-drt", folder / "ours.o"])


def running(program: Path, *command: Word, peer: bool = False) -> Callable[[Path, int], Job]:
    """For a program that first reads how much work to do."""
    def make(_: Path, size: int) -> Job:
        numbers = "1234567\n" * size if program.stem == "reading" else ""
        return Job([*command, program], ["spim", "-file", program] if peer else (),
                   f"{size}\n{numbers}")
    return make


def debug(folder: Path, repeats: int) -> Job:
    (folder / "input").write_text(f"{repeats}\n")
    return Job(["debug", "--stdin", folder / "input", SORTING], stdin="continue\nback 100\n")


def test(folder: Path, count: int) -> Job:
    tests = "".join(f'  - {{name: "t{n}", stdin: "3\\n", stdout: "3 2 1 "}}\n'
                    for n in range(count))
    (folder / "suite.yaml").write_text(f"name: bench\ntests:\n{tests}")
    return Job(["test", folder / "suite.yaml", PROGRAMS / "printing.s"])


def assemble_macros(folder: Path, uses: int) -> Job:
    source = folder / "macros.s"
    source.write_text(".macro save r\naddiu $sp, $sp, -4\nsw \\r, 0($sp)\n.endm\n"
                      + "".join(f"save $t{use % 8}\n" for use in range(uses)))
    return Job(["as", source, "-o", folder / "ours.o"],
               [GNU + "as", "-g", source, "-o", folder / "gnu.o"])


def start(compiler: str, *flags: str) -> Callable[[Path, int], Job]:
    """A compiled program that only prints a line."""
    def make(folder: Path, _: int) -> Job:
        source = folder / ("hello.cc" if compiler == "g++" else "hello.c")
        source.write_text(HELLO[compiler])
        measure(GNU + compiler, "-O2", *flags, source, "-o", folder / "hello", runs=1)
        return Job(["run", folder / "hello"],
                   ["qemu-mipsel", "-L", "/usr/mipsel-linux-gnu", folder / "hello"])
    return make


def fault(folder: Path, passes: int) -> Job:
    (folder / "fault.s").write_text(f"main: li $t1, 3\nli $t0, {passes}\n"
                                    "loop: addi $t0, $t0, -1\nbnez $t0, loop\nlw $t2, 0($t1)\n")
    return Job(["run", folder / "fault.s"], status=125)


def run_on_board(folder: Path, passes: int) -> Job:
    (folder / "bare.s").write_text(f"li $t0, {passes}\nloop: sw $t0, 0($0)\nlw $t1, 0($0)\n"
                                   "addi $t0, $t0, -1\nbnez $t0, loop\n")
    return Job(["run", folder / "bare.s", "--board=textbook"])


def suite_of(program: str, text: Callable[[int], str]) -> Callable[[Path, int], Job]:
    """The program is its own reference."""
    def make(folder: Path, size: int) -> Job:
        (folder / "answer.s").write_text(program)
        (folder / "suite.yaml").write_text(f"program: answer.s\n{text(size)}")
        return Job(["test", folder / "suite.yaml", "--junit", folder / "results.xml"])
    return make


def random_inputs(count: int) -> str:
    return (f"reference: answer.s\ncheck: true\ntests:\n  - {{call: first, repeat: {count}, "
            "args: [{random: [0, 99], count: 10}], compare: [$v0]}\n")


def steps(count: int) -> str:
    return "tests:\n  - steps:\n" + "".join(
        f"    - {{call: first, args: [[{n}]], expect: {{$v0: {n}}}}}\n" for n in range(count))


def game(seconds: int) -> str:
    return f"tests:\n  - {{keys: {{50ms: w}}, at: {seconds}s, expect: {{$t1: 0}}}}\n"


def generate(_: Path, length: int) -> Job:
    return Job(["generate", "--board=mips32", f"--length={length}"])


def explain(_: Path, count: int) -> Job:
    return Job(["explain", "cache", "1024:16:4", *(str(52 * n % 9000) for n in range(count))])


# A title, what the sizes count, the sizes, and the job of a given size.
CASES: list[tuple[str, str, Sequence[int], Callable[[Path, int], Job]]] = [
    ("as", "lines", (20, 50_000, 500_000), assemble),
    ("as, macros", "uses", (5000, 50_000), assemble_macros),
    ("ld", "objects", (2, 100, 1000), link),
    ("dump", "lines", (20, 50_000, 500_000), dump),
    ("run, static C", "lines", (1,), start("gcc", "-static")),
    ("run, dynamic C", "lines", (1,), start("gcc")),
    ("run, dynamic C++", "lines", (1,), start("g++")),
    ("run", "sorts", (1, 2, 20), running(SORTING, "run", peer=True)),
    ("run, printing", "numbers", (1, 100_000, 1_000_000),
     running(PROGRAMS / "printing.s", "run", peer=True)),
    ("run, reading", "numbers", (1, 30_000, 300_000),
     running(PROGRAMS / "reading.s", "run", peer=True)),
    ("run, a fault's cause", "passes", (1000, 10_000_000, 100_000_000), fault),
    ("run --board", "passes", (1000, 1_000_000, 10_000_000), run_on_board),
    ("spim", "sorts", (1, 2, 20), running(SORTING, "spim", "-file", peer=True)),
    ("mars", "sorts", (1, 20, 200), running(SORTING, "mars")),
    ("run --check", "sorts", (1, 20, 200), running(SORTING, "run", "--check")),
    ("run --trace", "numbers", (1, 50_000, 500_000),
     running(PROGRAMS / "printing.s", "run", "--trace")),
    ("sim", "sorts", (1, 20, 200), running(SORTING, "sim")),
    ("debug", "sorts", (1, 20, 200), debug),
    ("test", "tests", (1, 500, 5000), test),
    ("test, random input", "inputs", (500, 5000), suite_of(FIRST_WORD, random_inputs)),
    ("test, steps", "steps", (500, 5000), suite_of(FIRST_WORD, steps)),
    ("test, a game", "seconds", (20, 200), suite_of(FRAMES, game)),
    ("generate", "instructions", (200, 10_000, 100_000), generate),
    ("explain cache", "addresses", (10, 1000, 10_000), explain),
]


def cells(result: Optional[Measurement]) -> list[str]:
    return [f"{result.seconds * 1000:.1f}", f"{result.megabytes:.0f}"] if result else ["", ""]


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as name:
        hello = PROGRAMS / "hello.s"
        rows.append(["run", "hello, world", *cells(measure(HILO, "run", hello, runs=50)), "spim",
                     *cells(measure("spim", "-file", hello, runs=50))])
        for title, unit, sizes, make in CASES:
            for size in sizes:
                job = make(Path(name), size)
                is_slow = "spim" in job.peer
                # SPIM takes twenty seconds over the largest.
                has_peer = job.peer and not (is_slow and size == sizes[-1])
                runs = 1 if is_slow else 3
                peer = measure(*job.peer, stdin=job.stdin, runs=runs) if has_peer else None
                rows.append([title, f"{size:,} {unit[:-1] if size == 1 else unit}",
                             *cells(measure(HILO, *job.ours, stdin=job.stdin, status=job.status)),
                             str(job.peer[0]).replace(GNU, "GNU ") if peer else "", *cells(peer)])
    print_table("Every command", ["Command", "Input", "ms", "MiB", "Peer", "ms", "MiB"], rows)
