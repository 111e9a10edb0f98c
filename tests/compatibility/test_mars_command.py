"""`hilo mars`: its options, order of output, messages and dumps. The expectations are what MARS 4.5
gives, except in the last part."""
import re

import pytest

from harness import HILO, Result, Workspace

PRINT_T0 = "move $a0, $t0\nli $v0, 1\nsyscall\n"
GAVE_UP = "\n\nProcessing terminated due to errors.\n"
SAMPLE = """.data
x: .word 65, -2
f: .float 1.5
.text
top: lw $t0, x
  l.s $f2, f # half as much again
  beq $t0, $zero, top
"""


def mars(work: Workspace, source: str, options: str = "", stdin: str = "") -> Result:
    work.write("p.asm", source)
    return work.hilo("mars", "nc", "p.asm", *options.split(), stdin=stdin)


def test_order_of_output(work: Workspace) -> None:
    work.write("p.asm", f".set noreorder\nli $t0, 7\n{PRINT_T0}")
    words = "p.asm IC 0x10010000-0x10010000 t0".split()
    banner = "MARS 4.5  Copyright 2003-2014 Pete Sanderson and Kenneth Vollmar\n\n"
    before = (f"{banner}Warning in {work.folder}/p.asm line 1 column 1: "
              "MARS currently ignores the .set directive.\n\n")
    after = "\n5\n\n$t0\t0x00000007\nMem[0x10010000]\t0x00000000\t\n"
    assert work.succeed("mars", *words).stdout == before + "7" + after
    result = work.succeed("mars", *words, "me")
    assert (result.stdout, result.stderr) == ("7", before + after)


@pytest.mark.parametrize("options, shown", [
    ("$t0 8 f2 $f3", "$t0\t0x00000041\n$8\t0x00000041\n$f2\t0x3fc00000\t0x000000003fc00000\n"
                     "$f3\t0x00000000\n"),
    ("dec sp f2", "$sp\t2147479548\n$f2\t1.5\t5.28426686E-315\n"),
    ("ascii t0 0x10010004-0x10010004", "$t0\t \\0 \\0 \\0  A\nMem[0x10010004]\t  .  .  .  .\t\n"),
    ("b dec t0 0x10010000-0x10010010", "65\n65\t-2\t1069547520\t0\t\n0\t\n"),
    ("0x00400014-0x00400014 32-32", "Mem[0x00400014]\t0x00000000\t\n"
                                    "Mem[0x00000020]\tInvalid address: 32\t\n"),
    ("mc CompactDataAtZero sp gp 0-4", "$sp\t0x00002ffc\n$gp\t0x00001800\n"
                                       "Mem[0x00000000]\t0x00000041\t0xfffffffe\t\n"),
    ("mc CompactTextAtZero sp 0-0", "$sp\t0x00003ffc\nMem[0x00000000]\t0x8c082000\t\n"),
])
def test_displays(work: Workspace, options: str, shown: str) -> None:
    assert mars(work, SAMPLE, options).stdout == "\n" + shown


@pytest.mark.parametrize("options, message", [
    ("missing.asm", "Invalid Command Argument: missing.asm\n"),
    ("1-8", "Invalid/unaligned address or invalid range: 1-8\n"),
    ("mc Roomy", "Invalid memory configuration: Roomy\n"),
    ("$pc", "Invalid Register Name: $pc\n\n"),
    ("dump", "Dump command line argument requires a segment, format and file name.\n"),
    ("a dump .bss HEX out", "Error while attempting to save dump, segment/address-range .bss is "
                            "invalid!\n"),
    ("a dump .text Octal out",
     "Error while attempting to save dump, format Octal was not found!\n"),
    ("a dump 0x10020000-0x10020010 HEX out",
     "This segment has not been written to, there is nothing to dump.\n"),
])
def test_bad_arguments_have_status_0(work: Workspace, options: str, message: str) -> None:
    result = mars(work, SAMPLE, options)
    assert (result.status, result.stdout) == (0, message)


@pytest.mark.parametrize("source, cause", [
    ("lui $t0, 0x4000\nadd $t0, $t0, $t0", "arithmetic overflow"),
    ("nop\nlw $t0, 2($gp)", "fetch address not aligned on word boundary 0x10008002"),
    ("nop\nsh $t0, 1($gp)", "store address not aligned on halfword boundary 0x10008001"),
    ("nop\nlb $t0, 8($zero)", "address out of range 0x00000008"),
    ("lui $t0, 0x40\nsw $t0, 0($t0)", "Cannot write directly to text segment!0x00400000"),
    ("nop\nteq $t0, $t0", "trap"),
    ("nop\nbreak", "break instruction executed; no code given."),
    ("nop\nbreak 5", "break instruction executed; code = 5."),
    ("li $v0, 5\nsyscall", "invalid integer input (syscall 5)"),
    ("li $v0, 6\nsyscall", "invalid float input (syscall 6)"),
    ("li $v0, 99\nsyscall", "invalid or unimplemented syscall service: 99 "),
    ("li $v0, 4\nsyscall", "address out of range 0x00000000"),
    ("li $v0, 42\nsyscall", "Upper bound of range cannot be negative (syscall 42)"),
])
def test_run_time_errors(work: Workspace, source: str, cause: str) -> None:
    result = mars(work, source + "\n", "se7 ae9", stdin="twelve\n")
    assert result.status == 7
    assert result.stdout == (f"Error in {work.folder}/p.asm line 2: Runtime exception at "
                             f"0x00400004: {cause}{GAVE_UP}\n")


def test_returning_from_the_top_is_an_error(work: Workspace) -> None:
    result = mars(work, "main: jr $ra\n")
    assert result.status == 0
    assert result.stdout == f"Error in : invalid program counter value: 0x00000000{GAVE_UP}\n"


@pytest.mark.parametrize("source", ["nop\nfrobnicate $t0\n", "nop\nj nowhere\n"])
def test_assembly_errors(work: Workspace, source: str) -> None:
    result = mars(work, source, "se7 ae9 t0")
    assert result.status == 9
    assert re.fullmatch(rf"Error in {work.folder}/p.asm line 2 column \d+: .*{GAVE_UP}",
                        result.stdout)


def test_warnings(work: Workspace) -> None:
    source = '.data\n.byte 200\n.asciz "skipped"\nx: .text\nla $t0, x\n'
    assert mars(work, source, "t0").stdout == (
        f'Warning in {work.folder}/p.asm line 2 column 7: "200" is out-of-range for a signed value '
        f"and possibly truncated\nWarning in {work.folder}/p.asm line 3 column 1: MARS does not "
        "recognize the .asciz directive.  Ignored.\n\n\n$t0\t0x10010001\n")
    assert mars(work, source, "we ae3").status == 3


@pytest.mark.parametrize("source, options, output", [
    ("x: addi $t0, $t0, 1\nj x\n", "100 ic dec t0",
     "\nProgram terminated when maximum step limit 100 reached.\n\n100\n\n$t0\t50\n"),
    ("x: j x\n", "0x40 ic", "\nProgram terminated when maximum step limit 64 reached.\n\n1\n\n"),
    ("nop\n" * 40, "40", "\nProgram terminated when maximum step limit 40 reached.\n\n"),
    ("li $v0, 10\nsyscall\n", "-1 ic", "\n2\n\n"),
])
def test_steps(work: Workspace, source: str, options: str, output: str) -> None:
    assert mars(work, source, options).stdout == output


@pytest.mark.parametrize("source, options, printed", [
    (".globl main\nli $t0, 1\nmain: ", "", "1"),
    (".globl main\nli $t0, 1\nmain: ", "sm", "0"),
    ("li $t0, 1\nmain: ", "sm", "1"),
    ("j on\nli $t0, 1\non: ", "db", "1"),
    ("b first\nj second\nli $t0, 3\nsecond: li $t0, 9\nfirst: ", "db", "3"),
    ("la $t1, x\nsw $zero, 0($t1)\nx: li $t0, 1\n", "smc", "0"),
    ("li $a0, 4\nli $v0, 9\nsyscall\nmove $t0, $v0\n", "mc CompactDataAtZero", "8192"),
    (".ktext 0x4180\nmfc0 $t0, $14\naddi $t0, $t0, 4\nmtc0 $t0, $14\neret\n.text\nteq $0, $0\n",
     "mc CompactDataAtZero", "12292"),
    ("move $t0, $sp\n", "pa one two", str(0x7fffeff0)),
    ("lw $t0, 4($a1)\n", "pa one two", str(0x7ffffff5)),
    ("lw $t0, 0($a1)\nlb $t0, 0($t0)\n", "mc CompactDataAtZero pa A", "65"),
])
def test_options_that_change_the_run(work: Workspace, source: str, options: str,
                                     printed: str) -> None:
    assert mars(work, source + PRINT_T0, options).stdout == printed + "\n"


def test_pseudoinstructions_can_be_refused(work: Workspace) -> None:
    assert mars(work, "li $t0, 1\n", "np ae2").status == 2


def test_a_whole_folder(work: Workspace) -> None:
    work.write("code/z.asm", "jal helper\nli $v0, 17\nsyscall\n")
    work.write("code/a.s", ".globl helper\nhelper: li $a0, 6\njr $ra\n")
    work.write("code/notes.txt", "not assembly")
    assert work.hilo("mars", "nc", "p", "code/z.asm").status == 6


@pytest.mark.parametrize("request_, start, length", [
    (".text Binary", b"\x01\x10\x01\x3c\x00\x00\x28\x8c", 20),
    (".text HexText", b"3c011001\n8c280000\n", 45),
    (".text BinaryText", b"00111100000000010001000000000001\n", 165),
    (".text HEX", b":040000003C011001AE\n:040004008C28000044\n", 112),
    (".data AsciiText", b" \\0 \\0 \\0  A\n", 13 * 1024),
    ("0x10010004-0x10010008 HexText", b"fffffffe\n", 9),
    (".data SegmentWindow", b"0x10010000    0x00000041 0xfffffffe 0x3fc00000 0x0", 103 * 128),
    (".text SegmentWindow", b" Address    Code        Basic                     Source\n\n"
     b"0x00400000  0x3c011001  lui $1,0x00001001     5    top: lw $t0, x\n"
     b"0x00400004  0x8c280000  lw $8,0x00000000($1)       \n", 386),
])
def test_dumps(work: Workspace, request_: str, start: bytes, length: int) -> None:
    assert mars(work, SAMPLE, f"a dump {request_} out").stdout == ""
    assert work.read("out").startswith(start)
    assert len(work.read("out")) == length


def test_a_dump_shows_memory_after_the_run(work: Workspace) -> None:
    mars(work, "li $t0, 9\nsw $t0, 0x10010004\n", "dump .data HexText out")
    assert work.read("out").split()[:2] == [b"00000000", b"00000009"]


def test_the_console_holds_one_byte_for_each_character(work: Workspace) -> None:
    source = ("move $a0, $gp\nli $a1, 9\nli $v0, 8\nsyscall\nli $v0, 4\nsyscall\n"
              f"lbu $t0, 1($gp)\n{PRINT_T0}")
    assert mars(work, source, stdin="dé\n").stdout == "dé\n233\n"


def test_the_devices_addresses_are_plain_memory(work: Workspace) -> None:
    source = f"lui $t1, 0xffff\nli $t0, 65\nsw $t0, 12($t1)\nlw $t0, 12($t1)\n{PRINT_T0}"
    assert mars(work, source).stdout == "65\n"


# ---- Where hilo does not follow MARS ----

def test_a_program_that_waits_for_a_device_gets_it(work: Workspace) -> None:
    source = ("lui $t1, 0xffff\nwait: lw $t0, 0($t1)\nandi $t0, $t0, 1\nbeqz $t0, wait\n"
              "lw $t0, 4($t1)\nsw $t0, 12($t1)\n")
    assert mars(work, source, stdin="k").stdout == "k\n"


def test_the_end_of_the_input_is_an_ordinary_error(work: Workspace) -> None:
    result = mars(work, "li $v0, 5\nsyscall\n", "se4")
    assert result.status == 4 and "its input has ended" in result.stdout


def test_a_dump_never_replaces_the_program(work: Workspace) -> None:
    assert "inputs" in mars(work, SAMPLE, "a dump .text HexText p.asm").stderr
    assert work.read("p.asm").decode() == SAMPLE


def test_output_that_cannot_be_written_is_a_failure(work: Workspace) -> None:
    work.write("p.asm", SAMPLE)
    result = work.execute("sh", "-c", '"$0" mars nc p.asm t0 > /dev/full', HILO)
    assert result.status == 1 and result.stderr.count("cannot write") == 1


def test_help_has_an_example(work: Workspace) -> None:
    assert "hilo mars nc" in work.succeed("mars", "--help").stdout
