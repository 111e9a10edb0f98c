"""What the debugger's history and watchpoints cost, and how quickly it goes back."""
import re
import subprocess
import tempfile
from pathlib import Path

from measure import HILO, KERNELS, count_instructions, measure, print_table

# Each pass changes every word of 4 MiB, in a little over five million instructions.
BIG_ARRAY = """
        .data
passes: .word 0
        .text
main:   li $v0, 5
        syscall
        move $s0, $v0
        sw $s0, passes
        li $a0, 0x400000
        li $v0, 9
        syscall
        move $s1, $v0
start:  addu $s2, $s1, $a0
pass:   move $t0, $s1
word:   lw $t1, 0($t0)
        addu $t1, $t1, $t0
        sw $t1, 0($t0)
        addiu $t0, $t0, 4
        bne $t0, $s2, word
        addiu $s0, $s0, -1
        bgtz $s0, pass
done:   li $v0, 10
        syscall
"""
PASSES = 200
WATCHED_REPEATS = 50
WATCHES = [("print 0", "No watch"),
           ("watch $s7", "Never written"),
           ("watch $t2 if $t2 == 0", "Written by 1 instruction in 1,500"),
           ("watch $t3 if $t3 == 0", "Written by 1 instruction in 6"),
           ("watch *(words + 4000)", "On a page that 1 instruction in 6 writes"),
           ("break shift if $t1 == 0", "Reached by 1 instruction in 6")]


def compare_continue(program: Path, repeats: int) -> list[object]:
    plain = measure(HILO, "run", "--engine", "interpreter", program, stdin=f"{repeats}\n")
    commands = f"break main\nbreak *__start\ncontinue\n{repeats}\n"
    debugged = measure(HILO, "debug", program, stdin=commands)
    assert b"exited with status 0" in debugged.output and plain.output in debugged.output
    return [program.stem, f"{plain.seconds:.2f}", f"{debugged.seconds:.2f}",
            f"{debugged.seconds / plain.seconds:.2f}", f"{debugged.megabytes:.0f}"]


def time_watching(program: Path) -> None:
    """None of these ever stops the program."""
    rows: list[list[object]] = []
    billions = count_instructions(program, stdin=f"{WATCHED_REPEATS}\n") / 1e9
    for command, kind in WATCHES:
        commands = f"until again\n{WATCHED_REPEATS}\n{command}\ncontinue\n"
        debugged = measure(HILO, "debug", program, stdin=commands)
        assert b"exited with status 0" in debugged.output and b"error" not in debugged.output
        rows.append([f"`{command}`", kind, f"{debugged.seconds / billions:.1f}"])
    print_table(f"`continue` through {program.name}, while watching",
                ["After", "Which is", "Seconds for a billion instructions"], rows)


def cpu_milliseconds(process: "subprocess.Popen[str]") -> float:
    return int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0]) / 1e6


def ask(debugger: "subprocess.Popen[str]", commands: str) -> str:
    assert debugger.stdin and debugger.stdout
    debugger.stdin.write(f"{commands}\nprint 0\n")
    debugger.stdin.flush()
    answer = "".join(iter(debugger.stdout.readline, "0 = 0\n"))
    assert "error" not in answer, answer
    return answer


def time_going_back(program: Path) -> None:
    rows: list[list[object]] = []
    with subprocess.Popen([HILO, "debug", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True) as debugger:
        ask(debugger, f"break done\nbreak start\ncontinue\n{PASSES}")
        history = ask(debugger, "continue\ninfo history")
        count, kibibytes = map(int, re.findall(r"of (\d+) so far.* (\d+) KiB", history)[0])
        for command in ("stack", "back", "backi", "who $t1", "who $s2", "who *passes",
                        "reverse-continue", f"goto {count}", f"goto {count // 2}", "back"):
            before = cpu_milliseconds(debugger)
            ask(debugger, command)
            rows.append([f"`{command}`", f"{cpu_milliseconds(debugger) - before:.1f}"])
    print_table(f"Going back after {count:,} instructions over 4 MiB of data, "
                f"with {kibibytes / 1024:.0f} MiB of history",
                ["Command, in this order", "Milliseconds"], rows)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        big_array = Path(folder) / "big-array.s"
        big_array.write_text(BIG_ARRAY)
        rows = [compare_continue(kernel, 300) for kernel in KERNELS]
        print_table("`continue`, with breakpoints set and history on",
                    ["Program", "Interpreter, seconds", "Debugger, seconds", "Ratio", "Peak MiB"],
                    [*rows, compare_continue(big_array, PASSES)])
        time_going_back(big_array)
    time_watching(next(kernel for kernel in KERNELS if kernel.stem == "sorting"))
