"""Runs every pseudoinstruction on corner and random values, against Python's arithmetic."""
import operator
import random
import struct
from collections.abc import Callable, Iterator
from typing import Literal, Optional

import pytest

from harness import Workspace

MASK = 0xffffffff
CORNERS = [0, 1, -1, 31, 0x7fff, 0x8000, -0x8000, -0x8001, 0xffff, 0x10000, 0x7fffffff,
           -0x80000000, 0xffffffff, 0xffff8000]
SIGNED_FIELDS = ("addi", "addiu", "slti", "sltiu")
Order = Literal["little", "big"]
# Code that leaves a result in $a0, and that result.
Case = tuple[str, int]


def signed(value: int) -> int:
    return (value + 0x80000000 & MASK) - 0x80000000


def exact(value: int) -> Optional[int]:
    """None where the instruction would trap."""
    return value if value == signed(value) else None


def quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def unsigned(test: Callable[[int, int], int]) -> Callable[[int, int], int]:
    return lambda a, b: test(a & MASK, b & MASK)


TESTS: dict[str, Callable[[int, int], int]] = {
    name: getattr(operator, name) for name in ("lt", "le", "gt", "ge")}
TESTS |= {name + "u": unsigned(test) for name, test in TESTS.items()}
TESTS |= {"eq": operator.eq, "ne": operator.ne}

# Each takes two signed numbers. Those with an i take only an immediate.
ARITHMETIC: dict[str, Callable[[int, int], Optional[int]]] = {
    "add addi": lambda a, b: exact(a + b), "addu addiu": operator.add,
    "sub subi": lambda a, b: exact(a - b), "subu subiu": operator.sub,
    "and andi": operator.and_, "or ori": operator.or_, "xor xori": operator.xor,
    "nor": lambda a, b: ~(a | b), "slti": operator.lt, "sltiu": TESTS["ltu"],
    "mul mulu": operator.mul, "mulo": lambda a, b: exact(a * b),
    "mulou": lambda a, b: a * b if (a & MASK) * (b & MASK) <= MASK else None,
    "div": lambda a, b: exact(quotient(a, b)) if b else None,
    "rem": lambda a, b: a - b * quotient(a, b) if b and exact(quotient(a, b)) is not None else None,
    "divu": lambda a, b: (a & MASK) // (b & MASK) if b else None,
    "remu": lambda a, b: (a & MASK) % (b & MASK) if b else None,
    "rol": lambda a, b: a << b % 32 | (a & MASK) >> 32 - b % 32,
    "ror": lambda a, b: (a & MASK) >> b % 32 | a << 32 - b % 32,
    **{"s" + name: test for name, test in TESTS.items()}}


def pairs(chance: random.Random) -> Iterator[tuple[int, int]]:
    for b in CORNERS + [chance.getrandbits(32), chance.randint(-40000, 40000)]:
        for a in (b, b + chance.choice([-1, 1]), chance.choice(CORNERS), chance.randint(-9, 9)):
            yield signed(a), b


def arithmetic_cases(chance: random.Random, dialect: str) -> Iterator[Case]:
    for names, function in ARITHMETIC.items():
        for name in names.split():
            for a, b in pairs(chance):
                # GNU as puts any 16 bits in a signed field as they are.
                wraps = dialect == "gnu" and name in SIGNED_FIELDS and 0x8000 <= b <= 0xffff
                result = function(a, b - 0x10000 if wraps else signed(b))
                # The destination is either source, or neither.
                left, right = chance.choice([("$a0", "$t1"), ("$t0", "$a0"), ("$t0", "$t1")])
                takes_registers = "i" not in name.replace("div", "")
                for last in [b, right][:1 + takes_registers] if result is not None else []:
                    yield f"li {left}, {a}; li {right}, {b}; {name} $a0, {left}, {last}", result


def unary_cases(chance: random.Random, dialect: str) -> Iterator[Case]:
    for a, b in pairs(chance):
        source = chance.choice(["$a0", "$t0"])
        size = exact(abs(a)) if dialect == "gnu" else abs(a)  # GNU's abs can trap.
        for code, result in [(f"li $a0, {b}", b), (f"la $a0, {b}", b), (f"move $a0, {source}", a),
                             (f"la $a0, {b}({source})", a + b), (f"abs $a0, {source}", size),
                             (f"negu $a0, {source}", -a), (f"neg $a0, {source}", exact(-a)),
                             (f"not $a0, {source}", ~a), (f"move $a0, {source}; not $a0", ~a),
                             (f"move $a0, {source}; xori $a0, {b}", a ^ b),
                             (f"sll $a0, {source}, $t1", a << b % 32),
                             (f"srav $a0, {source}, {b % 32}", a >> b % 32)]:
            if result is not None:
                yield f"li {source}, {a}; li $t1, {b}; {code}", result


def branch_cases(chance: random.Random) -> Iterator[Case]:
    for name, test in TESTS.items():
        for a, b in pairs(chance):
            for right in (b, "$t1"):
                yield (f"li $t0, {a}; li $t1, {b}; li $a0, 1; b{name} $t0, {right}, 1f; nop;"
                       "li $a0, 0; 1:", test(a, signed(b)))


def addresses(chance: random.Random, offset: int) -> Iterator[tuple[str, str]]:
    """Ways to name room+offset, each with the code that sets up its base."""
    for base in ("$a0", "$a1", "$t1"):
        displacement = chance.choice(CORNERS + [0x7ffd, 0x7ffe])
        yield (f"la {base}, room+{offset}; subu {base}, {base}, {displacement}",
               f"{displacement}({base})")
        yield f"la {base}, room+{offset}", f"({base})"
        yield f"li {base}, {offset}", f"room({base})"
    yield "", f"room+{offset}"


def memory_cases(chance: random.Random, order: Order) -> Iterator[Case]:
    for load, store, size, offsets in [
            ("lw", "sw", 4, [4]), ("lb", "sb", 1, [3]), ("ld", "sd", 8, [0, 4]),
            ("ulw", "usw", 4, range(4)), ("ulh", "ush", 2, range(4)), ("ulhu", "ush", 2, [1, 3])]:
        for offset in offsets:
            for set_up, address in addresses(chance, offset):
                room = bytearray(chance.randbytes(12))
                fill = "".join(f"li $t2, {byte}; sb $t2, room+{i};" for i, byte in enumerate(room))
                value = int.from_bytes(room[offset:offset + min(size, 4)], order,
                                       signed=load != "ulhu")
                yield f"{fill} {set_up}; {load} $a0, {address}", value
                if size == 8:
                    yield (f"{set_up}; ld $a0, {address}; move $a0, $a1",
                           int.from_bytes(room[offset + 4:offset + 8], order))
                stored = (0x81828384).to_bytes(4, order) * 2
                room[offset:offset + size] = stored[-size:] if order == "big" else stored[:size]
                yield (f"li $t2, 0x81828384; move $t3, $t2; {set_up}; {store} $t2, {address};"
                       "move $a0, $t2", 0x81828384)
                for word in range(0, 12, 4):
                    yield f"lw $a0, room+{word}", int.from_bytes(room[word:word + 4], order)


def real_cases() -> Iterator[Case]:
    for real in (0.0, -1.5, 3, 0.1, 1e30):
        low, high = struct.unpack("<II", struct.pack("<d", real))
        yield (f"li.s $f1, {real}; s.s $f1, room; l.s $f3, room; mfc1 $a0, $f3",
               struct.unpack("<I", struct.pack("<f", real))[0])
        yield f"li.d $f2, {real}; s.d $f2, room; l.d $f4, room; mfc1.d $a0, $f4", low
        yield "mtc1.d $a0, $f6; mfc1 $a0, $f7", high


@pytest.mark.parametrize("options", [
    "spim", "mars", "gnu", "spim --delay-slots --big-endian", "mars --delay-slots",
    "mars --big-endian"])
def test_results(work: Workspace, options: str) -> None:
    chance = random.Random(options)
    dialect = options.split()[0]
    cases = [*arithmetic_cases(chance, dialect), *unary_cases(chance, dialect),
             *branch_cases(chance),
             *memory_cases(chance, "big" if "big" in options else "little"), *real_cases()]
    # Aligned so that the accesses straddle the place where %hi changes.
    source = ".data\n.align 16\n.space 0x7ff8\nroom: .space 16\n.text\nmain:\n"
    source += "".join(f"{code}\njal show; nop\n" for code, _ in cases)
    source += """li $v0, 10; syscall
show: move $s0, $a0; li $v0, 1; syscall; li $a0, 10; li $v0, 11; syscall
      move $a0, $s0; jr $ra; nop
"""
    result = work.run(source, "--dialect", *options.split())
    assert (result.status, result.stderr) == (0, "")
    printed = list(map(int, result.stdout.split()))
    assert len(printed) == len(cases)
    assert [(code, signed(right), actual) for (code, right), actual in zip(cases, printed)
            if signed(right) != actual] == []
