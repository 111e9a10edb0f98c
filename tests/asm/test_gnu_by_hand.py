"""What people write by hand for GNU as gives the same bytes as it does there."""
import itertools
import struct

import pytest

from harness import Workspace

Sections = dict[str, bytes]
NUMBERS = "0 1 -1 5 -5 0x7fff 0x8000 -0x8000 0xffff 0x12345 0x7fffffff 0x80000000".split()
SIGNED = "0 -0x8000 0x7fff 0x8000 0xffff".split()
REGISTERS = ["$4", "$5", "$0"]
ADDRESSES = ["8", "0x8000", "8($5)", "($4)", "0x12345($5)", "0x12345($4)", "near", "near+8($5)",
             "far", "far+8", "far($4)", "far($0)", "later+4"]
HEAD = ".set noreorder\n.data\n.align 3\n.space 0x8000\nnear: .word 1\n.text\ntop:\n"
TAIL = "\n.data\nlater: .word 2\n"


def lines(mnemonics: str, *operands: list[str]) -> list[str]:
    return [f"{mnemonic} {', '.join(rest)}"
            for mnemonic, *rest in itertools.product(mnemonics.split(), *operands)]


BRANCHES = "blt ble bgt bge bltu bleu bgtu bgeu "
MACROS = [
    *lines(BRANCHES + BRANCHES.replace(" ", "l ") + "beq bne", ["$4"], REGISTERS + NUMBERS,
           ["top"]),
    *lines(BRANCHES, ["$0"], ["$5"], ["top"]),
    *lines("add addu sub subu and or xor nor slt sltu seq sne sge sgeu sgt sgtu sle sleu mul mulo "
           "mulou div divu rem remu", ["$4"], ["$4", "$5"], ["$6", "$0", *NUMBERS]),
    *lines("add subu and nor sltu mul div divu rem sll rol ror", ["$4"], ["$5", "7"]),
    *lines("rol ror rotl rotr", ["$4"], ["$4", "$5"], ["$6", "3", "33"]),
    *lines("addi addiu slti sltiu", ["$4"], ["$5"], [*SIGNED, "elsewhere"]),
    *lines("addiu ori andi", ["$4"], ["%lo(far)", "%hi(near+4)", "elsewhere", "0x8000"]),
    *lines("teqi tgei tltiu", ["$4"], SIGNED), *lines("teq tgeu", ["$4"], NUMBERS),
    *lines("li", ["$4"], [*NUMBERS, "%lo(far)", "elsewhere"]), "lui $4, far",
    *lines("abs neg not seb move", ["$4"], ["$4", "$5"]), "abs $4", "seh $4", "movn $4, $5",
    *lines("la lw lbu ll sw sc lwl ulw usw ulh ulhu ush", ["$4"], ADDRESSES[2:]),
    *lines("la lw sb", ["$4"], ADDRESSES[:2]), "lw $0, far",
    *lines("lwc1 s.d", ["$f4"], ADDRESSES),
    *lines("cache pref", ["1"], ADDRESSES), *lines("ld sd", ["$4"], ["8($4)", "8($5)", "near"]),
    "add.s $f4, $f6", "neg.d $f4", "li.s $f4, 1.0", "li.d $f4, 1.0", "li.d $f4, 0.0", "sync_mb",
    "rorv $4, $5, $6", "move $ta0, $ta3", "c2 0x20", "nal",
    ".set at=$k0; blt $4, 5, top; sw $4, far; .set at",
]
POSITION_INDEPENDENT = [
    ".cpload $25", "jal far", ".cprestore 16", "jal far", "jal $4", "j top",
    *lines("la lw sw", ["$4", "$25"], ["near", "near+8($4)", "far", "far+8", "far($5)", "later",
                                       "shared"]),
    "ldc1 $f4, near", "sd $4, far", "shared: nop; .globl shared",
]
EXPRESSIONS = """1+2|4*2  1<<2+1  (1<2)  1==1&&2  -8>>60  1<>2  4!1  1+1==2  ~0x80000000
    -0xffffffff  10U  10ul  0x10ULL  7L  'a  '\\n  'a'+1  6&3+1  (.>top)""".split()
DIRECTIVES = {
    "irp": ".irp r, 4, 5\nsw $\\r, \\r*4($sp)\n.irpc d, 12\n.word \\r\\d\n.endr\n.endr",
    "irp with no values": ".irp r\n.word 1\\r\n.endr",
    "blocks on one line": ".macro two x; .word \\x, \\x; .endm; two 3; .rept 2; two 4; .endr; nop",
    "an end in a comment": ".rept 2\n/* a\n.endr */ .word 1 # ; .endr\n.ascii \";.endr  \"\n.endr",
    "fill": ".fill 3\n.fill 2, 2, 0x1234\n.fill 1, 8, -2\n.fill 0, 4, 1\n.fill 2, 3, 0x10203",
    "org": "nop\n.org 0x10\n.word 1\n.org top+0x18, 0xff\n.word 2",
    "moving the dot": ".word 1\n. = 16\n.word 2",
    "alignment": ".byte 1\n.balign 4, 0xee\n.byte 2\n.p2align 3,,2\n.byte 3\n.balignw 8, 0x1234",
    "small data": ".hword 1\n.uleb128 300, 1\n.sleb128 -65, 63, 64\n.single 1.5",
    "exitm": ".macro down n\n.ifle \\n\n.exitm\n.endif\n.word \\n\ndown \\n-1\n.endm\ndown 3",
    "arguments": ".macro m a:req, b=7, c=8\n.word \\a, \\b, \\c\n.endm\nm 1,,3\nm c=2, a=1\nM 4 5",
    "vararg": ".macro m a, rest:vararg\n.word \\rest, \\a\n.endm\nm 1, 2, 3+1",
    "purgem": ".macro m\n.word 1\n.endm\nm\n.purgem m\n.macro m x\n.word \\x\n.endm\nm 2",
    "tests of text": ".macro m a, b\n.ifc \\a,\\b\n.word 1\n.endif\n.ifnb \\b\n.word 2\n.endif\n"
                     ".ifnes \"\\a\", \"x\"\n.word 3\n.endif\n.endm\nm $4, $4\nm x\nm x, y",
    "tests of sign": "".join(f".if{test} {n}\n.word 1\n.else\n.word 2\n.endif\n"
                             for test in ("gt", "ge", "lt", "le") for n in (-1, 0, 1)),
    "names of registers": "sum = $4\n.set count, $5\naddu sum, count\nsum = $6\nlw sum, 4(count)",
    "eqv": ".eqv N, 1+2\n.equiv M, N*2\n.word M",
    "incbin": '.incbin "bytes"\n.incbin "bytes", 2\n.incbin "bytes", 1, 2',
    "code in other sections": ".section .init\naddu $4, $5\n.section .set-up, \"awx\"\njr $31\n"
                              ".data\naddu $6, $7",
    "ignored": '.func f\nf: .stabs "x", 100, 0, 0, 0\n.title "x"\n.endfunc\n.word 1',
}


def loaded_sections(elf: bytes) -> Sections:
    order = "<" if elf[5] == 1 else ">"
    start, = struct.unpack_from(order + "I", elf, 32)
    count, names = struct.unpack_from(order + "HH", elf, 48)
    headers = [struct.unpack_from(order + "6I", elf, start + 40 * i) for i in range(count)]
    return {elf[headers[names][4] + name:].split(b"\0")[0].decode():
            elf[offset:offset + size].rstrip(b"\0")
            for name, kind, flags, _, offset, size in headers if kind == 1 and flags & 2}


def assemble_with_both(work: Workspace, source: str, big_endian: bool) -> list[Sections]:
    """GNU ld links each object, so that the relocations are compared too."""
    order = "-EB" if big_endian else "-EL"
    work.write("a.s", source)
    work.tool("mipsel-linux-gnu-as", "-mips32r2", "-mno-fix-loongson3-llsc", "-W", order, "a.s",
              "-o", "gnu.o")
    work.succeed("as", "--dialect", "gnu", *["--big-endian"] * big_endian, "a.s", "-o", "ours.o")
    for name in ("ours", "gnu"):
        work.tool("mipsel-linux-gnu-ld", order, "-e0", "-Ttext=0x480000", "-Tdata=0x500000",
                  "--defsym=far=0x70fff0", "--no-relax",
                  "--defsym=elsewhere=12", f"{name}.o", "-o", name)
    return [loaded_sections(work.read(name)) for name in ("ours", "gnu")]


@pytest.mark.parametrize("big_endian", [False, True])
@pytest.mark.parametrize("mode, statements", [
    ("", MACROS), (".abicalls\n", POSITION_INDEPENDENT),
    ("", [f"li $4, {text}" for text in EXPRESSIONS])], ids=["macros", "pic", "expressions"])
def test_instructions(work: Workspace, big_endian: bool, mode: str, statements: list[str]) -> None:
    # Each statement has 64 bytes to itself, so that a difference names its statement.
    source = mode + HEAD + "".join(f"{text}\n.balign 64, 0xff\n" for text in statements) + TAIL
    ours, theirs = (each[".text"] for each in assemble_with_both(work, source, big_endian))
    assert len(theirs) == 64 * len(statements)
    assert [text for i, text in enumerate(statements)
            if ours[64 * i:][:64] != theirs[64 * i:][:64]] == []


@pytest.mark.parametrize("name", DIRECTIVES)
def test_directives(work: Workspace, name: str) -> None:
    work.write("bytes", b"\r\n\0\xff")
    ours, theirs = assemble_with_both(work, f".set noreorder\ntop:\n{DIRECTIVES[name]}\n", False)
    assert any(theirs.values())
    assert all(ours.get(section, b"") == contents for section, contents in theirs.items())
