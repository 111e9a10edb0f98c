"""Seeded random programs, for comparing two ways of running MIPS code.

A program is a freestanding Linux executable for GNU as. It runs one case after another, each an
instruction from the table with operands that favour corners, and logs what each one wrote. At the
end it logs every register and its memory, and writes the log to standard output.

    program = Generator(seed).program()
    executable = program.build(work, big_endian=False)
    program.compare(expected_output, actual_output, big_endian=False)

A new row of the table needs no code here unless some of its operands are unsafe. For one that
does, add a rule to SAFE_IF, or extend `Generator.case` or `Generator.operand` in a subclass.
"""
import random
import re
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Optional, Sequence

from harness import ROOT, Workspace

# ---- The instruction table ----


@dataclass(frozen=True)
class Row:
    mnemonic: str
    operands: tuple[str, ...]
    writes: tuple[str, ...]
    reads: tuple[str, ...]
    kind: str
    size: int
    group: str


def read_table() -> list[Row]:
    text = (ROOT / "include/hilo/tables/instructions.def").read_text()
    pattern = (r'^GROUP\("(.*?)"\)|^INSTRUCTION\(\w+,\s*"(.*?)",\s*\w+,'
               r'\s*\((.*?)\),\s*\((.*?)\),\s*\((.*?)\),\s*(\w+),\s*(\d+),')
    rows, group = [], ""
    for title, mnemonic, *lists, kind, size in re.findall(pattern, text, re.M):
        group = title or group
        if mnemonic:
            operands, writes, reads = (tuple(re.findall(r"\b(?!NONE)\w+", x)) for x in lists)
            rows.append(Row(mnemonic, operands, writes, reads, kind, int(size), group))
    assert len(rows) == len(re.findall(r"^INSTRUCTION\(", text, re.M))
    return rows


TABLE = read_table()

# The rows that no random program holds, and why.
LEFT_OUT = {mnemonic: reason for reason, mnemonics in {
    "ends the program": "break sdbbp",
    "needs kernel mode, which qemu-user lacks":
        "mfc0 mtc0 eret di ei wait rdpgpr wrpgpr tlbr tlbwi tlbwr tlbp deret cache",
    "is MIPS I's, not MIPS32's": "cfc0 ctc0 rfe",
    "needs coprocessor 2":
        "mfc2 cfc2 mfhc2 mtc2 ctc2 mthc2 lwc2 ldc2 swc2 sdc2 bc2f bc2t bc2fl bc2tl cop2",
}.items() for mnemonic in mnemonics.split()}


def needs_wide_registers(row: Row) -> bool:
    """QEMU runs these only with 64-bit floating-point registers."""
    return row.mnemonic in ("luxc1", "suxc1") or "l" in row.mnemonic.split(".")[1:]


# ---- Values ----

WORD = 0xffffffff
CORNERS = [0, 1, 2, 31, 32, 33, 0x7f, 0x80, 0xff, 0x7fff, 0x8000, 0xffff, 0x10000, 0x1000001,
           0x40000000, 0x7ffffffe, 0x7fffffff, 0x80000000]


def signed(word: int) -> int:
    return word - (word >> 31 << 32)


def fits(value: int) -> bool:
    return -2**31 <= value < 2**31


def random_word(rng: random.Random) -> int:
    word = rng.choice([rng.choice(CORNERS), rng.choice(CORNERS), rng.getrandbits(32),
                       rng.getrandbits(rng.randint(1, 32))])
    return rng.choice([word, word, -word & WORD])


def random_float(rng: random.Random, is_double: bool) -> int:
    """Often a zero, subnormal, infinity or NaN, or a number that makes a tie or a carry."""
    exponent_bits, fraction_bits = (11, 52) if is_double else (8, 23)
    bias, near = 2**(exponent_bits - 1) - 1, rng.randrange(3)
    exponent = rng.choice([
        0, near, 2 * bias + 1 - near, bias - near, bias + near, bias + near, bias // 2 + near,
        bias - fraction_bits - near, bias + 30 + near, bias + 62 + near, bias + rng.randrange(66),
        bias + rng.choice([-126, 127]) if is_double else bias, rng.getrandbits(exponent_bits)])
    run, noise = 2**rng.randrange(fraction_bits + 1) - 1, rng.getrandbits(fraction_bits)
    fraction = rng.choice([0, 0, -1, run, ~run, run + 1, noise & ~run, noise | run, noise])
    sign = rng.getrandbits(1)
    return (sign << exponent_bits | exponent) << fraction_bits | fraction % 2**fraction_bits


# These raise an exception, or have no defined result, unless their two inputs pass the test.
SAFE_IF: dict[str, Callable[[int, int], bool]] = {
    mnemonic: test for mnemonics, test in {
        "add addi": lambda a, b: fits(signed(a) + signed(b)),
        "sub": lambda a, b: fits(signed(a) - signed(b)),
        "div divu": lambda a, b: b != 0,
        "teq teqi": lambda a, b: a != b,
        "tne tnei": lambda a, b: a == b,
        "tge tgei": lambda a, b: signed(a) < signed(b),
        "tgeu tgeiu": lambda a, b: a < b,
        "tlt tlti": lambda a, b: signed(a) >= signed(b),
        "tltu tltiu": lambda a, b: a >= b,
    }.items() for mnemonic in mnemonics.split()}

# The bits of each floating-point control register that can be set without raising an exception.
CONTROL_BITS = {25: 0xff, 26: 0x1f07c, 28: 0x7, 31: 0xff81f07f}
FLUSH_TO_ZERO = 1 << 24

# ---- Programs ----


@dataclass
class Program:
    source: str
    log: list[str]  # What each word of the output is.
    mnemonics: set[str]

    def build(self, work: Workspace, big_endian: bool, register_bits: int = 32) -> Path:
        order = "-EB" if big_endian else "-EL"
        name = f"random{order}-fp{register_bits}"
        work.write("random.s", self.source)
        work.tool("mipsel-linux-gnu-as", order, "-mips32r2", f"-mfp{register_bits}", "-modd-spreg",
                  "random.s", "-o", "random.o")
        work.tool("mipsel-linux-gnu-ld", order, "random.o", "-o", name)
        return work.folder / name

    def compare(self, expected: bytes, actual: bytes, big_endian: bool) -> None:
        """Fails at the first word that differs, and shows the case that wrote it."""
        assert len(expected) == len(actual) == 4 * len(self.log)
        layout = f"{'>' if big_endian else '<'}{len(self.log)}I"
        pairs = zip(self.log, struct.unpack(layout, expected), struct.unpack(layout, actual))
        for what, right, found in pairs:
            assert found == right, f"expected {right:#010x}, found {found:#010x} in {what}"


@dataclass
class Choice:
    """An instruction with its operands chosen."""
    row: Row
    operands: dict[str, int]
    label: str = ""
    setup: list[str] = field(default_factory=list)  # Lines that give it its inputs.

    def text(self) -> str:
        words = [self.name_of(operand) for operand in self.row.operands]
        if "BASE" in self.operands:
            words[-2:] = [f"{words[-2]}({words[-1]})"]
        if self.row.kind == "DIVIDE":
            words.insert(0, "$0")  # Otherwise GNU as adds checks of its own.
        line = f"{self.row.mnemonic} {', '.join(words)}"
        if needs_wide_registers(self.row):
            return f".set push; .set fp=64; {line}; .set pop"
        return line

    def name_of(self, operand: str) -> str:
        if operand in ("BRANCH", "JUMP"):
            return self.label
        prefix = ("$" if operand in INTEGERS or operand == "CONTROL" else
                  "$f" if operand in SINGLES + DOUBLES else
                  "$fcc" if operand.startswith("CC_") else "")
        return f"{prefix}{self.operands[operand]}"


INTEGERS = ("RS", "RT", "RD", "RD_TWICE", "LINK", "BASE", "INDEX")
SINGLES = ("FR", "FS", "FT", "FD")
DOUBLES = ("DR", "DS", "DT", "DD", "DS_HIGH")
# $k0 points into the log, $k1 is scratch, and $gp points at the memory that cases use.
GP, RA = 28, 31
FREE_REGISTERS = [number for number in range(32) if number not in (26, 27, GP)]
MEMORY_SIZE = 256
SYSCALL_EXIT, SYSCALL_WRITE, SYSCALL_SET_THREAD_AREA = 4001, 4004, 4283


class Generator:
    """With `wide`, a program also has the rows that need 64-bit floating-point registers, and
    names only even registers, so that it means the same whether or not they are paired. Without
    `logs_status`, flags pile up unread from one operation to the next."""

    def __init__(self, seed: int, wide: bool = False, logs_status: bool = True) -> None:
        self.rng = random.Random(seed)
        self.wide, self.logs_status = wide, logs_status
        self.rows = [row for row in TABLE if row.mnemonic not in LEFT_OUT
                     and row.mnemonic != "syscall" and (wide or not needs_wide_registers(row))]
        self.slot_rows = [row for row in self.rows if row.kind not in ("BRANCH", "JUMP")
                          and row.mnemonic not in (*SAFE_IF, "sc", "ctc1", "pause")
                          and "INDEX" not in row.operands]
        self.lines: list[str] = []
        self.log: list[str] = []
        self.recent = [2, 4, 6]  # Reusing these makes instructions depend on one another.
        self.description = ""

    def program(self, rounds: int = 8, loops: int = 1,
                rows: Optional[Sequence[Row]] = None) -> Program:
        """Has `rounds` cases of each row in a random order, and runs them all `loops` times."""
        self.begin()
        cases = list(rows or self.rows) * rounds
        self.rng.shuffle(cases)
        self.emit("again:")
        for row in cases:
            self.case(row)
        self.log *= loops
        self.emit("lw $k1, -4($gp)", "addiu $k1, $k1, -1", "beqz $k1, done", "sw $k1, -4($gp)",
                  "j again", "nop", "done:")
        self.end(loops)
        source = "\n".join(self.lines) + "\n"
        used = set(re.findall(r"(?:^|; )([a-z][\w.]*)", source, re.M))
        return Program(source, self.log, used & {row.mnemonic for row in TABLE})

    def emit(self, *lines: str) -> None:
        self.lines += lines

    def begin(self) -> None:
        self.emit(".set noreorder", ".set noat", ".globl __start", "__start:",
                  f"li $a0, {self.rng.getrandbits(31)}", f"li $v0, {SYSCALL_SET_THREAD_AREA}",
                  "syscall", "la $k0, log", "la $gp, memory", "ctc1 $0, $31")
        for number in FREE_REGISTERS[1:]:
            self.emit(f"li ${number}, {random_word(self.rng):#x}")
        self.emit("mthi $2", "mtlo $3")
        for number in range(0, 32, 2):
            self.emit(*self.set_float(number, random_float(self.rng, True), True))

    def end(self, loops: int) -> None:
        self.description = "the whole program"
        for number in FREE_REGISTERS:
            self.record("RD", number)
        for number in range(0, 32, 2):
            self.record("DD", number)
        for operand in ("HI", "LO", "CC_SET"):
            self.record(operand, 0)
        self.record_memory(0, MEMORY_SIZE)
        self.emit("li $a0, 1", "la $a1, log", "subu $a2, $k0, $a1", f"li $v0, {SYSCALL_WRITE}",
                  "syscall", "li $a0, 0", f"li $v0, {SYSCALL_EXIT}", "syscall",
                  ".data", ".align 3", f".word 0, {loops}", "memory:",
                  *(f".word {random_word(self.rng):#x}" for _ in range(MEMORY_SIZE // 4)),
                  ".bss", ".align 2", f"log: .space {4 * len(self.log)}")

    # ---- Logging ----

    def record_word(self, what: str, fetch: str = "", register: str = "$k1") -> None:
        self.emit(*([fetch] if fetch else []), f"sw {register}, 0($k0)", "addiu $k0, $k0, 4")
        self.log.append(f"{what} after {self.description}")

    def record(self, operand: str, number: int) -> None:
        if operand in INTEGERS or operand == "RA":
            self.record_word(f"${number}", register=f"${number}")
        elif operand in SINGLES + DOUBLES:
            self.record_word(f"$f{number}", f"mfc1 $k1, $f{number}")
            if operand in DOUBLES:
                self.record_word(f"$f{number + 1}", f"mfhc1 $k1, $f{number}")
        elif operand in ("HI", "LO"):
            self.record_word(operand, f"mf{operand.lower()} $k1")
        else:
            self.record_word("the FCSR", "cfc1 $k1, $31")

    def record_memory(self, start: int, size: int) -> None:
        for offset in range(start, start + size, 4):
            self.record_word(f"memory+{offset}", f"lw $k1, {offset}($gp)")

    def record_results(self, choice: Choice) -> None:
        row = choice.row
        for operand in row.writes:
            if operand != "CC_SET":
                self.record(operand, choice.operands.get(operand, RA))
        if row.kind == "STORE":
            self.record_memory(choice.operands["place"] & ~7, 8)
        if self.logs_status and row.group.startswith("Floating-point"):
            self.record("CC_SET", 0)

    # ---- Choosing operands ----

    def register(self, allowed: Sequence[int]) -> int:
        number = self.rng.choice(self.recent)
        if number not in allowed or self.rng.random() < 0.6:
            number = self.rng.choice(allowed)
        self.recent = self.recent[1:] + [number]
        return number

    def operand(self, row: Row, operand: str, chosen: dict[str, int]) -> int:
        if operand in ("BASE", "INDEX", "LINK") or (operand == "RS" and row.kind == "JUMP"):
            # An address needs a register of its own, other than $zero.
            others = [chosen.get(name) for name in ("INDEX", "LINK")]
            return self.register([n for n in FREE_REGISTERS[1:] if n not in others])
        if operand in INTEGERS:
            # The manual forbids a linking branch to test $ra.
            return self.register(FREE_REGISTERS[:-1] if "RA" in row.writes else FREE_REGISTERS)
        if operand in SINGLES + DOUBLES:
            return self.register(range(0, 32, 2 if self.wide or operand in DOUBLES else 1))
        if operand in ("SIGNED", "OFFSET"):
            return (random_word(self.rng) + 0x8000) % 0x10000 - 0x8000
        if operand in ("EXT_SIZE", "INS_SIZE"):
            most = 32 - chosen["POSITION"]
            return self.rng.choice([1, most, self.rng.randint(1, most)])
        if operand == "CONTROL":
            return 29 if row.mnemonic == "rdhwr" else self.rng.choice(list(CONTROL_BITS))
        limit = {"UNSIGNED": 65536, "SHIFT": 32, "POSITION": 32, "HINT": 8, "INDEX_HINT": 8,
                 "CC_SET": 8, "CC_TESTED": 8, "TRAP_CODE": 1024, "SYNC_TYPE": 1, "BRANCH": 1,
                 "JUMP": 1}[operand]
        return random_word(self.rng) % limit

    def choose(self, row: Row) -> Choice:
        operands: dict[str, int] = {}
        for operand in row.operands:
            operands[operand] = self.operand(row, operand, operands)
        if "BASE" in operands:
            is_aligned = row.mnemonic not in ("lwl", "lwr", "swl", "swr", "luxc1", "suxc1")
            operands["place"] = self.rng.randrange(0, MEMORY_SIZE, is_aligned and row.size or 1)
        return Choice(row, operands)

    def set_float(self, number: int, bits: int, is_double: bool) -> list[str]:
        lines = [f"li $k1, {bits & WORD:#x}", f"mtc1 $k1, $f{number}"]
        return lines + [f"li $k1, {bits >> 32:#x}", f"mthc1 $k1, $f{number}"] * is_double

    def give_float_inputs(self, choice: Choice) -> None:
        rng, bits = self.rng, None
        if rng.random() < (0.4 if self.logs_status else 0.03):
            status = rng.getrandbits(32) & CONTROL_BITS[31]
            # Mostly no flags yet, subnormals allowed, and the usual rounding.
            for unwanted, chance in ((0x7c, 0.8), (FLUSH_TO_ZERO, 0.7), (3, 0.3)):
                status &= ~unwanted if rng.random() < chance else WORD
            choice.setup += [f"li $k1, {status:#x}", "ctc1 $k1, $31"]
        for operand in choice.row.reads:
            if operand in SINGLES + DOUBLES and rng.random() < 0.85:
                is_double = operand in DOUBLES
                if choice.row.mnemonic.endswith((".w", ".l")):
                    bits = random_word(rng) << 32 | random_word(rng)
                elif bits is not None and rng.random() < 0.25:
                    bits ^= rng.getrandbits(1) << (63 if is_double else 31) | rng.getrandbits(1)
                else:
                    bits = random_float(rng, is_double)
                choice.setup += self.set_float(choice.operands[operand], bits, is_double)

    def give_integer_inputs(self, choice: Choice, always: bool) -> list[int]:
        """Returns the values of the registers and immediate that it reads, if `always`."""
        immediate = [choice.operands["SIGNED"] & WORD] if "SIGNED" in choice.operands else []
        numbers = [choice.operands[name] for name in choice.row.reads if name in INTEGERS]
        values, seen = {0: 0}, list(immediate)
        for number in numbers:
            if number not in values and (always or self.rng.random() < 0.7):
                value = random_word(self.rng)
                if seen and self.rng.random() < 0.3:
                    value = (seen[-1] + self.rng.choice([-1, 0, 0, 1])) & WORD
                values[number] = value
                seen.append(value)
                choice.setup.append(f"li ${number}, {value:#x}")
        return [values.get(number, 0) for number in numbers] + immediate

    def give_address(self, choice: Choice) -> None:
        operands = choice.operands
        offset = operands.get("OFFSET", signed(random_word(self.rng)))
        if "INDEX" in operands:
            choice.setup.append(f"li ${operands['INDEX']}, {offset}")
        base = operands["BASE"]
        choice.setup += [f"li ${base}, {(operands['place'] - offset) & WORD:#x}",
                         f"addu ${base}, ${base}, $gp"]

    def prepare(self, row: Row) -> Choice:
        choice = self.choose(row)
        is_safe = SAFE_IF.get(row.mnemonic)
        values = self.give_integer_inputs(choice, always=is_safe is not None)
        if is_safe and not is_safe(*values):
            return self.prepare(row)
        if row.group.startswith("Floating-point") or "CC_TESTED" in row.operands:
            self.give_float_inputs(choice)
        if "BASE" in row.operands:
            self.give_address(choice)
        operands = choice.operands
        if row.mnemonic == "ctc1" and operands["RT"]:
            value = self.rng.getrandbits(32) & CONTROL_BITS[operands["CONTROL"]]
            choice.setup.append(f"li ${operands['RT']}, {value:#x}")
        if row.mnemonic == "sc":
            choice.setup.append(f"ll $k1, {operands['OFFSET']}(${operands['BASE']})")
        return choice

    # ---- Cases ----

    def case(self, row: Row) -> None:
        choice = self.prepare(row)
        if row.kind in ("BRANCH", "JUMP"):
            self.branch(choice)
        else:
            self.run([*choice.setup, choice.text()])
        self.record_results(choice)

    def run(self, lines: list[str]) -> None:
        self.description = f"line {len(self.lines) + 1}: " + "; ".join(lines)
        self.emit(*lines)

    def branch(self, choice: Choice) -> None:
        """Branches forward or back, with any instruction in the slot. $k1 shows the path taken."""
        choice.label = f"L{len(self.lines)}"
        if choice.row.kind == "JUMP" and "RS" in choice.operands:
            choice.setup.append(f"la ${choice.operands['RS']}, {choice.label}")
        slot = self.choose(self.rng.choice(self.slot_rows))
        if "BASE" in slot.operands:
            slot.operands.update(BASE=GP, OFFSET=slot.operands["place"])
        branch = [choice.text(), slot.text(), "addiu $k1, $k1, 1"]
        target = [f"{choice.label}:", "addiu $k1, $k1, 2"]
        if self.rng.random() < 0.7:
            lines = branch + target
        else:
            lines = ["b 1f", "nop", *target, "b 2f", "nop", "1:", *branch, "2:"]
        self.run([*choice.setup, "li $k1, 0", *lines])
        self.record_word("the path")
        self.record_results(slot)
