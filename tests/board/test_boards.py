"""Programs on a bare processor: memories, exceptions, devices, endings, and a board's file."""
from typing import Any

import pytest

from harness import Result, Workspace

GNU = "mipsel-linux-gnu-"


def run_on(work: Workspace, board: str, source: str, *options: str) -> tuple[Result, Any]:
    """The board is a built-in one's name, or the text of a file. Returns the registers too."""
    if ":" in board:
        board = str(work.write("lab.yaml", board).name)
    result = work.run(source, "--board", board, "--report", "r.json", "--max-steps=9999", *options)
    return result, work.read_json("r.json")["registers"]


def values(registers: Any, names: str) -> list[int]:
    return [registers[f"${name}"] for name in names.split()]


# ---- Memories ----

TWO_MEMORIES = """
        .data
five:   .word 5
        .text
        addi $t0, $zero, 7
        sw   $t0, 4($zero)
        lw   $t1, 4($zero)
        lw   $t2, 0($zero)
stay:   j    stay
"""


def test_a_store_does_not_touch_the_instruction_at_its_address(work: Workspace) -> None:
    result, registers = run_on(work, "textbook", TWO_MEMORIES, "--check")
    assert (result.status, result.stderr) == (0, "")
    assert values(registers, "t1 t2 sp gp ra") == [7, 5, 0, 0, 0]


def test_code_changed_through_one_segment_runs_through_the_other(work: Workspace) -> None:
    result, registers = run_on(work, "mips32", """
        mfc0 $s0, $12
        jal  patch
        nop
        la   $t0, patch - 0x20000000
        li   $t1, 0x26310064        # addiu $s1, $s1, 100
        sw   $t1, 0($t0)
        jal  patch
        nop
        jalr $t0
        nop
stay:   b    stay
        nop
patch:  addiu $s1, $s1, 1
        jr   $ra
        nop""")
    assert (result.status, values(registers, "s0 s1")) == (0, [0x00400004, 201])


@pytest.mark.parametrize("board, line, words", [
    ("memories: {at: 0, size: 256}", "lw $t0, 256($0)", "from 0x00000000 to 0x000000ff"),
    ("compact", "lw $t0, 0x3000($0)", "no memory for data"),
    ("textbook", "sw $t0, -4($sp)", "$sp starts at 0"),
    ("mips32", "lw $t0, 0($0)", "and from 0xa0000000"),
    ("compact", "jr $0", "no memory for instructions"),
    ("compact", "syscall", "go to 0x00004180, but the program has no handler"),
    ("mips32", "tlbwi", "tlbwi needs a TLB"),
    ("{like: textbook, instructions: add}", "sub $t0, $0, $0", "sub is not among")])
def test_a_fault_says_what_the_board_has(work: Workspace, board: str, line: str,
                                         words: str) -> None:
    result, _ = run_on(work, board, f"{line}\nnop\n")
    assert result.status == 125 and words in result.stderr


def test_a_program_may_fill_its_memory_and_no_more(work: Workspace) -> None:
    board = "memories: {at: 0, size: 16}"
    assert run_on(work, board, "addiu $t0, $t0, 1\n" * 4)[0].status == 0
    result = work.run("nop\n" * 5, "--board", "lab.yaml")
    assert result.status == 1 and "program.s:5: error: .text does not fit" in result.stderr


# ---- Exceptions and interrupts ----

def handler(vector: str, skips: bool) -> str:
    """Shifts each exception's code into $s0, and keeps Cause in $s1 and EPC in $s2."""
    return f"""
        .ktext {vector}
        mfc0 $s1, $13
        andi $k0, $s1, 0x7c
        sll  $s0, $s0, 8
        or   $s0, $s0, $k0
        mfc0 $s2, $14
        addiu $k0, $s2, {4 * skips}
        mtc0 $k0, $14
        addiu $s3, $s3, 1
        eret
"""


def test_a_syscall_and_a_missing_memory_reach_the_handler(work: Workspace) -> None:
    source = "syscall\n lw $t1, 0x7000($0)\n sw $t1, 0x3000($0)\n" + handler("0x4180", True)
    result, registers = run_on(work, "compact", source)
    assert (result.status, registers["$s0"]) == (0, (8 << 16 | 4 << 8 | 5) << 2)


def test_bev_chooses_the_vector(work: Workspace) -> None:
    source = ("syscall\n mtc0 $0, $12\n break\n" + handler("0xbfc00380", True) +
              handler("0x80000180", True).replace("$s3, 1", "$s3, 16"))
    assert values(run_on(work, "mips32", source)[1], "s0 s3") == [(8 << 8 | 9) << 2, 17]


LOOP = """
        li   $t0, 0x1001
        mtc0 $t0, $12
        li   $t1, 5
loop:   addiu $t1, $t1, -1
        bnez $t1, loop
slot:   move $t2, $t1
stay:   b    stay
        nop
""" + handler("0x4180", False).replace("eret", "move $s4, $t1\n eret")


@pytest.mark.parametrize("where, expected", [
    ("0x300c:3", [0x1000, 0x300c, 1, 3]), ("slot", [0x80001000, 0x3010, 1, 4]),
    ("loop,stay:4", [0x1000, 0x3018, 2, 0])])
def test_an_interrupt_comes_where_it_is_asked_for(work: Workspace, where: str,
                                                  expected: list[int]) -> None:
    result, registers = run_on(work, "compact", LOOP, "--delay-slots", "--interrupt-at", where)
    assert (result.status, result.stderr, values(registers, "s1 s2 s3 s4")) == (0, "", expected)


def test_an_interrupt_that_is_not_taken_is_mentioned(work: Workspace) -> None:
    assert "never came" in run_on(work, "compact", LOOP, "--interrupt-at=loop:6")[0].stderr
    masked = LOOP.replace("0x1001", "0x1000")
    assert "never taken" in run_on(work, "compact", masked, "--interrupt-at=loop")[0].stderr


def test_a_jump_to_itself_is_no_end_if_its_slot_counts(work: Workspace) -> None:
    source = "li $t0, 3\nwait: bnez $t0, wait\n addiu $t0, $t0, -1\n li $t1, 9\nstay: j stay"
    result, registers = run_on(work, "mips32", source)
    assert (result.status, registers["$t1"]) == (0, 9)


# ---- Devices ----

DEVICES = """
like: compact
reset: {$sp: 0x2ffc}
devices:
  - {kind: timer, at: 0x7f00, line: 3}
  - {kind: console, at: 0x7f10}
  - {kind: exit, at: 0x7f14}
  - {kind: register, at: 0x100, value: 65, read_only: true}
"""
TIMED = """
        li   $t0, 50
        sw   $t0, 0x7f04($0)
        li   $t0, 9
        sw   $t0, 0x7f00($0)
        lw   $s0, 0x7f08($0)
        li   $t0, 0x801
        mtc0 $t0, $12
stay:   j    stay
        .ktext 0x4180
        sw   $0, 0x100($0)
        lw   $t0, 0x100($0)
        sb   $t0, 0x7f10($0)
        sw   $t0, 0x7f14($0)
"""


def test_a_timer_ends_a_wait_and_the_handler_prints_and_exits(work: Workspace) -> None:
    result, registers = run_on(work, DEVICES, TIMED)
    assert (result.status, result.stdout, values(registers, "s0 sp")) == (65, "A", [50, 0x2ffc])
    assert work.read_json("r.json")["instructions"] == 4 + 50 + 4


def test_the_debugger_goes_back_through_a_timer(work: Workspace) -> None:
    work.write("lab.yaml", DEVICES)
    work.write("a.s", TIMED)
    shown = work.hilo("debug", "--board=lab.yaml", "a.s",
                      stdin="continue\nreverse-continue\nstepi 14\nprint *0x7f08\ncontinue\n")
    assert "*0x7f08 = 40" in shown.stdout
    assert shown.stdout.count("status 65, after 58 instructions") == 2


# ---- Other commands, and other forms of a program ----

def test_the_debugger_tells_the_two_memories_apart(work: Workspace) -> None:
    work.write("a.s", TWO_MEMORIES)
    shown = work.hilo("debug", "--board=textbook", "a.s", stdin="x/1xw 0\nx/1i 0\n").stdout
    assert "<five>:       0x00000005" in shown and "20080007  addi $t0, $zero, 7" in shown


def test_a_suite_finds_its_board_beside_it(work: Workspace) -> None:
    work.write("lab/lab.yaml", "like: textbook\nreset: {$s0: 3}")
    work.write("lab/a.s", TWO_MEMORIES + "twice: add $v0, $a0, $a0\n jr $ra")
    work.write("lab/suite.yaml", "board: lab.yaml\nprogram: a.s\ntests:\n"
               "  - expect: {$t1: 7, $s0: 3, five: 5}\n"
               "  - {call: twice, args: [4], expect: {$v0: 8}}\n")
    assert "2 of 2" in work.succeed("test", "lab").stdout


@pytest.mark.parametrize("form", ["binary", "hex", "readmemh", "ihex", "logisim", "coe", "mif"])
def test_an_exported_image_runs(work: Workspace, form: str) -> None:
    work.write("a.s", TWO_MEMORIES)
    names = [f"{part}.{'bin' if form == 'binary' else form}" for part in ("text", "data")]
    for part, name in zip(("--text", "--data"), names):
        work.succeed("dump", "a.s", "--board=textbook", part, "--format", form, "-o", name)
    traces = [work.succeed("run", "--board=textbook", "--trace-format=writes", *files).stderr
              for files in (["a.s"], names)]
    assert traces[0] == traces[1] and traces[0].endswith("$10 <= 00000005\n")


def test_coe_and_mif_have_their_tools_forms(work: Workspace) -> None:
    work.write("a.s", "ori $8, $0, 5\nnop")
    coe, mif = (work.succeed("dump", "a.s", "--format", form).stdout for form in ("coe", "mif"))
    assert coe == ("memory_initialization_radix=16;\nmemory_initialization_vector=\n"
                   "34080005,\n00000000;\n")
    assert mif == ("DEPTH = 2;\nWIDTH = 32;\nADDRESS_RADIX = HEX;\nDATA_RADIX = HEX;\n"
                   "CONTENT\nBEGIN\n0000 : 34080005;\n0001 : 00000000;\nEND;\n")


@pytest.mark.parametrize("text", [
    "// made by hand\r\n@0\r\n2508_0001 25080001\r\n@3 25080001\r\n" + "00000000\n" * 20000,
    "v2.0 raw\n2*25080001 0 25080001\n",
    "; a comment\nMEMORY_INITIALIZATION_RADIX = 10;\nmemory_initialization_vector =\n"
    "621281281 621281281, 621281281;",
    "-- Quartus\nWIDTH=32;\nDEPTH=8;\nADDRESS_RADIX=UNS;\nDATA_RADIX=HEX;\nCONTENT BEGIN\n"
    "[0..1] : 25080001;\n2 : 0 25080001;\nEND;"], ids=["readmemh", "logisim", "coe", "mif"])
def test_images_as_other_tools_write_them(work: Workspace, text: str) -> None:
    result, registers = run_on(work, "textbook", text)
    assert (result.status, registers["$t0"]) == (0, 3)


FIRST, SECOND, EMPTY = ":0800000001000825010008259C", ":0400080001000825C6", ":0088300048"


@pytest.mark.parametrize("lines", [
    [FIRST, SECOND], [SECOND, FIRST], [EMPTY, FIRST, SECOND], [FIRST, SECOND, EMPTY],
    ["", FIRST, "", " \t", f"  {SECOND} "]],
    ids=["plain", "falling", "empty first", "empty last", "blanks"])
def test_intel_hex_records_may_come_in_any_order(work: Workspace, lines: list[str]) -> None:
    result, registers = run_on(work, "textbook", "\n".join([*lines, ":00000001FF"]))
    assert (result.status, registers["$t0"]) == (0, 3)


@pytest.mark.parametrize("text", [":0400080001000825C6\n:040000000100088C67\n:00000001FF",
                                  "@2 25080001\n@0 8c080001"], ids=["ihex", "readmemh"])
def test_a_fault_names_its_line_in_an_image_that_goes_back(work: Workspace, text: str) -> None:
    assert work.run(text, "--board=textbook").stderr.startswith("program.s:2: error: lw")


@pytest.mark.parametrize("text, line", [("25080001 25080001 8c080001\n@1 25080001", 1),
                                        ("25080001 25080001 25080001\n@1 8c080001", 2),
                                        ("25080001\n25080001\n@0 25080001 8c080001", 3)])
def test_a_word_has_the_line_that_wrote_it_last(work: Workspace, text: str, line: int) -> None:
    assert work.run(text, "--board=textbook").stderr.startswith(f"program.s:{line}: error: lw")


def test_a_source_that_begins_like_an_image_is_assembled(work: Workspace) -> None:
    source = "WIDTH = 32\nbegin: li $t0, WIDTH # its content; nothing more"
    assert run_on(work, "textbook", source)[1]["$t0"] == 32


def test_an_image_with_a_bad_word_names_its_line(work: Workspace) -> None:
    result = work.run("25080001\n2508000g\n", "--board=textbook")
    assert result.status == 1 and result.stderr.startswith("program.s:2: error: this memory image")


def test_the_text_is_exported_with_its_handler(work: Workspace) -> None:
    work.write("a.s", "syscall\n.ktext 0x4180\neret")
    words = work.succeed("dump", "a.s", "--board=compact", "--format=hex").stdout.split()
    assert words == ["0000000c", *["00000000"] * (0x1180 // 4 - 1), "42000018"]


@pytest.mark.parametrize("board, script", [
    ("mips32", ". = 0x80001000; .text : { *(.text) } .data : { *(.data) }"),
    ("mips32", ".text 0xbfc00000 : { *(.text) } .data 0x80000000 : AT(0xbfc01000) { *(.data) }"),
    ("textbook", ".text 0 : { *(.text) } .data 0 : AT(0x10000) { *(.data) }")])
def test_an_executable_from_gnu_ld(work: Workspace, board: str, script: str) -> None:
    work.write("a.s", ".globl __start\n nop\n__start: lw $t0, value\n addiu $t0, $t0, 1\n"
                      ".data\nvalue: .word 41\n")
    work.write("a.ld", f"SECTIONS {{ {script} /DISCARD/ : {{ *(.MIPS.abiflags .reginfo) }} }}")
    work.tool(GNU + "as", "a.s", "-o", "a.o")
    work.tool(GNU + "ld", "--no-check-sections", "-T", "a.ld", "a.o", "-o", "a.elf")
    work.succeed("run", "a.elf", "--board", board, "--delay-slots", "--report=r.json")
    assert work.read_json("r.json")["registers"]["$t0"] == 42


def test_an_executable_with_two_memories_needs_its_board(work: Workspace) -> None:
    work.write("a.s", TWO_MEMORIES)
    work.succeed("ld", "a.s", "--board=textbook", "-o", "a.elf")
    work.succeed("run", "a.elf", "--board=textbook")
    assert "--board textbook" in work.hilo("run", "a.elf").stderr


# ---- Mistakes in a board's file ----

@pytest.mark.parametrize("text, words", [
    ("vector: 0x4180", "needs 'memories'"),
    ("like: compat", "did you mean compact?"),
    ("like: compact\ndelay-slots: true", "did you mean delay_slots?"),
    ("memories: [{at:0, size: 4K}]", "a space after each colon"),
    ("memories: [{at: 0}]", "needs the key 'size'"),
    ("memories: [{at: 00003000, size: 4K}]", "write 0x00003000"),
    ("memories: [{at: 0, size: 0x2fff}]", "multiple of 4"),
    ("memories: [{at: 0, size: 8K}, {at: 0x1000, size: 4K}]", "overlaps an earlier memory"),
    ("memories: [{at: 0xfffff000, size: 8K}]", "past the last address"),
    ("memories: [{at: 0, size: 4K, holds: data}]", "has no memory for instructions"),
    ("like: textbook\nvector: 0x80000180", "no memory for it there"),
    ("like: textbook\nreset: {sp: 4}", "such as $sp"),
    ("like: textbook\ninstructions: [add, li]", "a pseudoinstruction"),
    ("like: textbook\ndevices: {kind: timer, at: 0, line: 0}", "from 2 to 7"),
    ("like: textbook\ndevices: [{kind: timer, at: 0}, {kind: exit, at: 8}]", "overlaps the")])
def test_a_mistake_is_shown_at_its_line(work: Workspace, text: str, words: str) -> None:
    work.write("lab.yaml", text)
    result = work.run("nop", "--board=lab.yaml")
    assert result.status == 1 and words in result.stderr
    assert result.stderr.startswith(f"lab.yaml:{len(text.splitlines())}:")
