"""hilo ld: names, archives, messages and the map, and the objects of GNU as and gcc."""
import random
import re
from typing import Dict, List

import pytest

from harness import Workspace

GNU = "mipsel-linux-gnu-"
PRINT_A0 = " li $v0, 1\n syscall\n"


def assemble(work: Workspace, **sources: str) -> List[str]:
    for name, source in sources.items():
        work.write(f"{name}.s", source)
        work.succeed("as", f"{name}.s")
    return [f"{name}.o" for name in sources]


def refusal(work: Workspace, *arguments: str) -> str:
    result = work.hilo("ld", *arguments, "-o", "program")
    assert result.status == 1 and not (work.folder / "program").exists()
    return result.stderr


def symbols(work: Workspace, file: str) -> Dict[str, int]:
    rows = re.findall(r"(\w{8}) \w (\S+)", work.tool(GNU + "nm", file).stdout)
    return {name: int(value, 16) for value, name in rows}


def test_an_undefined_label_names_every_use_and_the_near_miss(work: Workspace) -> None:
    objects = assemble(work, a=".globl unused\nmain: jal sumRow\n la $t0, sumRow\nsum_row: nop\n",
                       b="nop\n j sumRow\n.data\n.word sumRow\n.word sumRow\n")
    errors = refusal(work, *objects)
    assert errors.count("error:") == 1
    assert errors.startswith("a.s:2: error: the label sumRow is undefined\n    2 | main: jal")
    places = re.findall(r"[ab]\.s:\d", errors)
    assert places == ["a.s:2", "a.s:3", "b.s:2", "b.s:4", "b.s:5", "a.s:4"]
    assert "did you mean sum_row?" in errors


def test_a_label_that_is_not_global_is_pointed_out(work: Workspace) -> None:
    errors = refusal(work, *assemble(work, a="main: jal gcd\n", b="nop\ngcd:\n\n jr $ra\n"))
    assert "b.s:2: note: gcd is defined here but is not .globl" in errors


def test_a_duplicate_names_both_lines(work: Workspace) -> None:
    errors = refusal(work, *assemble(work, a=".globl x\nmain: nop\n.data\nx: .word 1\n",
                                     b=".globl x\nx: nop\n"))
    assert "b.s:2: error: the global label x is defined twice" in errors and "a.s:4: note" in errors
    assert "linked twice, in a.o and in a.s" in refusal(work, "a.o", "a.s")


@pytest.mark.parametrize("use, definition, words", [
    ("j far", ".ktext", "256 MiB"),
    ("beq $t0, $t1, far", ".text 0x00500000", "32,768 instructions"),
    ("jal far", ".data", "put .text above it"),
    ("lw $t0, %gp_rel(far)($gp)", ".data 0x10020000", "$gp"),
])
def test_what_is_out_of_range(work: Workspace, use: str, definition: str, words: str) -> None:
    errors = refusal(work, *assemble(work, a=f"main: nop\n{use}\n",
                                     b=f".globl far\n{definition}\nfar: .word 0\n"))
    assert errors.startswith("a.s:2: error") and "b.s:3: note" in errors and words in errors


def test_a_branch_reaches_exactly_as_far_as_its_field(work: Workspace) -> None:
    def far_at(address: int) -> List[str]:
        return assemble(work, a=".text 0x500000\nmain: beq $t0, $t1, far\n",
                        b=f".globl far\n.text {address}\nfar: nop\n")
    for words in 32768, -32769:
        assert "out of range" in refusal(work, *far_at(0x500004 + 4 * words))
    for words in 32767, -32768:
        work.succeed("ld", *far_at(0x500004 + 4 * words), "-o", "fits")
        assert f"1109{words & 0xffff:04x}" in work.tool(GNU + "objdump", "-d", "fits").stdout


def test_objects_must_agree_on_delay_slots_and_byte_order(work: Workspace) -> None:
    objects = assemble(work, a="main: jr $ra\n")
    work.tool(GNU + "as", "-o", "gnu.o", stdin="f: jr $ra\n")
    errors = refusal(work, *objects, "gnu.o")
    assert errors.startswith("a.o: error") and "gnu.o" in errors and "--dialect gnu" in errors
    work.succeed("as", "a.s", "--big-endian", "-o", "big.o")
    assert "big-endian" in refusal(work, *objects, "big.o")


def test_local_weak_and_common_symbols(work: Workspace) -> None:
    uses = "".join(f" lw $a0, {name}\n{PRINT_A0}" for name in ("mine", "strong", "soft", "given"))
    objects = assemble(
        work,
        a=f".weak strong, soft, absent\nmain:\n{uses} la $a0, absent\n{PRINT_A0} jr $ra\n"
          ".data\nmine: .word 1\nstrong: .word 9\nsoft: .word 3\n"
          ".comm shared, 4\n.comm given, 4\n.comm after, 4\n",
        b=".globl strong, given\n.weak soft\n.data\nmine: .word 9\nstrong: .word 2\n"
          "soft: .word 9\ngiven: .word 4\n.comm shared, 400\n")
    work.succeed("ld", *objects, "-o", "program")
    assert work.succeed("run", "program").stdout == "12340"
    addresses = symbols(work, "program")
    assert addresses["after"] - addresses["shared"] == 400


def test_the_map_shows_each_step_and_only_the_members_needed(work: Workspace) -> None:
    assemble(work, main=".globl main\nmain: jal f\nloop: j loop\n.data\nx: .word 1\n",
             f=".globl f\nf: j g\n", unused=".globl h\nh: j missing\n",
             a_member_with_a_long_name=".globl g\n nop\ng: jr $ra\n.data\ny: .word x2\nx2:\n")
    work.tool(GNU + "ar", "rcs", "lib.a", "a_member_with_a_long_name.o", "unused.o", "f.o")
    result = work.succeed("ld", "main.o", "lib.a", "--entry", "main", "--map", "-o", "program")
    text = re.sub(" +", " ", result.stdout + result.stderr)
    assert "lib.a(f.o) taken because main.o needs f" in text and "unused" not in text
    assert "lib.a(a_member_with_a_long_name.o) taken because lib.a(f.o) needs g" in text
    assert "0x10010004 4 bytes .data of lib.a(a_member_with_a_long_name.o)" in text
    addresses = symbols(work, "program")
    assert f"0x{addresses['g']:08x} g global a_member_with_a_long_name.s:3" in text
    assert f"main.s:2 R_MIPS_26 f 0c000000 -> {0x0c000000 | addresses['f'] // 4:08x}" in text


def test_an_unknown_relocation_is_refused_by_name_only_if_needed(work: Workspace) -> None:
    work.tool(GNU + "as", "-o", "tls.o", stdin=".globl f\nf: lui $2, %tprel_hi(x)\n")
    work.tool(GNU + "as", "-o", "main.o", stdin=".globl main\nmain: jr $ra\n")
    assert "R_MIPS_TLS_TPREL_HI16" in refusal(work, "main.o", "tls.o")
    work.tool(GNU + "ar", "rcs", "lib.a", "tls.o")
    work.succeed("ld", "main.o", "lib.a", "-o", "program")


def random_gnu_file(generator: random.Random, number: int, count: int) -> str:
    lines = [f".globl f{number}, d{number}", ".set noreorder", f"f{number}:"]
    for _ in range(40):
        data = generator.choice(["mine", f"d{generator.randrange(count)}"])
        data += f"+({generator.randrange(-70000, 70000)})"
        code = generator.choice(["here", f"f{generator.randrange(count)}"])
        code += f"+{4 * generator.randrange(20)}"
        lines.append(generator.choice([
            f"la $2, {data}", f"lw $2, {data}($3)", f"jal {code}", f"bne $2, $3, {code}",
            f"lui $2, %hi({data}); lui $3, %hi({data}); lw $2, %lo({data})($2)",
            f"sw $2, %lo({data})($2); lui $2, %hi({data})", f".word {data}"]))
    return "\n".join([*lines, "here: nop", ".data", f"d{number}: .word here, mine",
                      f".space {generator.randrange(40000)}", "mine: .byte 1", ""])


@pytest.mark.parametrize("order", ["-EL", "-EB"])
def test_we_patch_gnu_objects_as_gnu_ld_does(work: Workspace, order: str) -> None:
    generator = random.Random(order)
    objects = [f"{number}.o" for number in range(6)]
    for number, name in enumerate(objects):
        work.tool(GNU + "as", order, "-o", name, stdin=random_gnu_file(generator, number, 6))
    work.succeed("ld", *objects, "--entry", "f0", "-o", "ours")
    work.write("script", "SECTIONS { .text 0x400000 : { *(.text) } "
                         ".data 0x10010000 : { *(.data) } /DISCARD/ : { *(*) } }")
    work.tool(GNU + "ld", order, *objects, "-T", "script", "-e", "f0", "-o", "theirs")
    for section in ".text", ".data":
        for name in "ours", "theirs":
            work.tool(GNU + "objcopy", "-O", "binary", "-j", section, name, f"{name}.bin")
        assert len(work.read("ours.bin")) > 1000
        assert work.read("ours.bin") == work.read("theirs.bin")


START = ".globl __start\n__start: jal main\n move $a0, $v0\n li $v0, 4001\n syscall\n"
C_MAIN = """
int shared;
static char large[100000];
static short small = 3;
extern int pick(int), (*const indirect)(int), absent(void) __attribute__((weak));
int main(void) {
    static volatile double half = 0.5;
    for (int i = 0; i < 6; i++) large[99990 + i] = pick(i) + small++;
    int sum = large[99990] + large[99995] + indirect(2) + (int)(half * 8.5);
    return sum + (absent ? absent() : shared);
}
"""
C_PICK = """
int shared;
int pick(int n) {
    switch (n) {
    case 0: return shared += 1;
    case 1: return shared *= 2;
    case 2: return "abcdef"[shared & 3] - 'a';
    case 3: return shared ^= 1;
    case 4: return shared += 4;
    case 5: return shared - 1;
    }
    return 0;
}
int (*const indirect)(int) = pick;
"""


@pytest.mark.parametrize("flags", [
    "-O0", "-O2 -g -ffunction-sections -fdata-sections", "-O2 -fno-pic", "-O1 -fPIC -EB",
    "-O2 -mno-abicalls -fno-pic -G8"])
def test_we_link_gccs_objects(work: Workspace, flags: str) -> None:
    """A plain jal reaches main, which is position-independent in most of these."""
    is_big = "-EB" in flags
    set_gp = START.replace("jal main", "la $gp, _gp\n jal main") if "-G8" in flags else START
    work.tool(GNU + "as", "-EB" if is_big else "-EL", "-o", "start.o", stdin=set_gp)
    work.write("main.c", C_MAIN)
    work.write("pick.c", C_PICK)
    work.tool(GNU + "gcc", *flags.split(), "-fcommon", "-c", "main.c", "pick.c")
    work.succeed("ld", "start.o", "main.o", "pick.o", "-o", "program")
    result = work.execute("qemu-mips" if is_big else "qemu-mipsel", "program")
    assert result.status == (1 + 3) + (6 + 8) + 3 + 4 + 7


@pytest.mark.parametrize("address", [0, 0x20000000])
def test_an_executable_with_no_data_keeps_its_data_base(work: Workspace, address: int) -> None:
    work.write("a.s", f"li $a0, 7\n li $t0, {address}\n sw $a0, 8($t0)\n lw $a0, 8($t0)\n"
                      " li $v0, 17\n syscall\n")
    work.succeed("ld", "a.s", "--data-base", str(address), "-o", "program")
    assert work.hilo("run", "program").status == 7
