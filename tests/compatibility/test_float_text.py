"""Whatever digits Java's method gives, they must read back as the number that was printed."""
import math
import random
import re
import struct

import pytest

from harness import Workspace

PRINTER = """.data
values: .byte {values}
end:    .text
        la $s0, values
        la $s1, end
next:   l.{kind} $f12, 0($s0)
        li $v0, {syscall}
        syscall
        li $a0, ' '
        li $v0, 11
        syscall
        addiu $s0, $s0, {size}
        bne $s0, $s1, next
"""


@pytest.mark.parametrize("kind, code, syscall", [("s", "<f", 2), ("d", "<d", 3)])
def test_printed_numbers_read_back(work: Workspace, kind: str, code: str, syscall: int) -> None:
    chance = random.Random(17)
    size = struct.calcsize(code)
    patterns = [chance.randbytes(size) for _ in range(2000)]
    patterns += [struct.pack(code, chance.randrange(10 ** 9) / 10 ** chance.randrange(12))
                 for _ in range(2000)]
    patterns = [bits for bits in patterns if math.isfinite(struct.unpack(code, bits)[0])]
    values = ", ".join(map(str, b"".join(patterns)))
    source = PRINTER.format(values=values, kind=kind, syscall=syscall, size=size)
    printed = work.run(source).stdout.split()

    assert [struct.pack(code, float(text)) for text in printed] == patterns
    for text in printed:
        is_plain = 1e-3 <= abs(float(text)) < 1e7 or float(text) == 0
        assert re.fullmatch(r"-?\d+\.\d+" if is_plain else r"-?[1-9]\.\d+E-?\d+", text)
