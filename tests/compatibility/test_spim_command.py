"""`hilo spim`: its flags, messages and statuses. The expectations are what SPIM 9 gives, except in
the last part."""
import re

import pytest

from harness import HILO, Result, Workspace

EXIT = "li $v0, 10\nsyscall\n"
PRINT_T0 = "move $a0, $t0\nli $v0, 1\nsyscall\n"
HELLO = '.data\ns: .asciiz "hello"\n.text\nmain: la $a0, s\nli $v0, 4\nsyscall\njr $ra\n'


def spim(work: Workspace, source: str, *flags: str, stdin: str = "") -> Result:
    work.write("p.s", source)
    result = work.hilo("spim", *flags, "-file", "p.s", stdin=stdin)
    result.output = re.sub(rb"\ALoaded: .*\n", b"", result.output)
    return result


def test_one_loaded_line_comes_first(work: Workspace) -> None:
    work.write("p.s", HELLO)
    assert re.fullmatch(r"Loaded: .*\nhello", work.succeed("spim", "p.s").stdout)
    assert work.succeed("spim", "-quiet", "-f", "p.s").stdout == "hello"


def test_a_link_called_spim_is_the_drop_in(work: Workspace) -> None:
    work.write("p.s", HELLO)
    (work.folder / "spim").symlink_to(HILO)
    assert work.tool("./spim", "-q", "p.s").stdout == "hello"


def test_status_is_the_low_byte_of_syscall_17(work: Workspace) -> None:
    assert spim(work, "main: li $a0, 259\nli $v0, 17\nsyscall\n").status == 3


def test_main_starts_with_spims_registers(work: Workspace) -> None:
    source = "main: move $t1, $v0\n" + "".join(
        f"{load}\n{PRINT_T0}li $a0, 32\nli $v0, 11\nsyscall\n"
        for load in ("move $t0, $t1", "move $t0, $ra", "la $t0, main", "move $t0, $fp")) + EXIT
    assert spim(work, source).stdout == f"4 {0x400018} {0x400024} 0 "


@pytest.mark.parametrize("instruction, code, name, detail", [
    ("lw $t0, 1($gp)", 4, "Address error in inst/data fetch",
     "  Unaligned address in inst/data fetch: 0x10008001\n"),
    ("sh $t0, 1($gp)", 5, "Address error in store", "  Unaligned address in store: 0x10008001\n"),
    ("sw $t0, 8($zero)", 7, "Bad data address", "  Bad address in data/stack read: 0x00000008\n"),
    ("break 2", 9, "Breakpoint", ""),
    ("add $t0, $t0, $t0", 12, "Arithmetic overflow", "  Arithmetic overflow\n"),
    ("teq $t0, $t0", 13, "Trap", "  Trap\n"),
])
def test_an_exception_is_reported_and_skipped(work: Workspace, instruction: str, code: int,
                                              name: str, detail: str) -> None:
    source = f"main: lui $t0, 0x4000\nli $a0, 7\nli $v0, 1\n{instruction}\nsyscall\n{EXIT}"
    result = spim(work, source)
    assert result.stdout == f"  Exception {code}  [{name}]  occurred and ignored\n7"
    assert result.stderr == "Exception occurred at PC=0x00400030\n" + detail
    assert spim(work, source, "-quiet").stderr == ""


def test_a_jump_between_words_goes_on_at_the_next(work: Workspace) -> None:
    source = f"main: la $t1, l+2\njr $t1\nl: li $t0, 1\naddi $t0, $t0, 2\n{PRINT_T0}{EXIT}"
    assert spim(work, source).stdout.endswith("[Bad instruction address]  occurred and ignored\n2")


@pytest.mark.parametrize("source, message", [
    ("main: nop\n", "Attempt to execute non-instruction at 0x00400028\n"),
    ("main: li $v0, 99\nsyscall\n", "Unknown system call: 99\n"),
    ("main: li $a0, 4\nli $v0, 4\nsyscall\n", "Memory address out of bounds\n"),
    ("main: add.d $f1, $f2, $f4\n", "Odd FP double register number\n"),
    ("main: addi $sp, $sp, -64\nsw $ra, 0($sp)\njal main\n", "Can't expand stack segment"),
])
def test_a_fatal_error_has_status_0(work: Workspace, source: str, message: str) -> None:
    result = spim(work, source)
    assert (result.status, result.stdout) == (0, "")
    assert message in result.stderr


def test_undefined_labels_are_listed_and_fatal_only_when_reached(work: Workspace) -> None:
    result = spim(work, f".data\n.space SIZE\n.text\nmain: li $t0, 1\n{PRINT_T0}jal zebra\n"
                        "la $a0, $apple\nj mango\n")
    assert result.stdout == "The following symbols are undefined:\n$apple\nmango\nzebra\nSIZE\n\n1"
    assert result.stderr.startswith("Instruction references undefined symbol at 0x00400034\n")


def test_what_came_before_a_syntax_error_runs(work: Workspace) -> None:
    result = spim(work, HELLO + "what is this\n")
    assert (result.status, result.stdout) == (0, "hello")
    assert re.match(r"spim: \(parser\) .* on line 8 of file p.s\n\t  what is.*\n\t +\^\n$",
                    result.stderr)


@pytest.mark.parametrize("flags, printed", [([], "5"), (["-db"], "6"), (["-dl"], "0"),
                                            (["-db", "-dl"], "1"), (["-db", "-dl", "-asm"], "5")])
def test_delays(work: Workspace, flags: list[str], printed: str) -> None:
    source = (".data\nfive: .word 5\n.text\nmain: lw $t1, five\nmove $t0, $t1\nj on\n"
              f"addi $t0, $t0, 1\non: {PRINT_T0}{EXIT}")
    assert spim(work, source, *flags).stdout == printed


def test_a_jump_in_a_delay_slot_runs_its_own_slot_and_yields(work: Workspace) -> None:
    source = f"main: b first\nj second\nli $t0, 3\nsecond: li $t0, 9\nfirst: {PRINT_T0}{EXIT}"
    assert spim(work, source, "-delayed_branches").stdout == "3"


def test_the_bare_machine(work: Workspace) -> None:
    source = (".data\n.word 42\n.text\n.globl __start\n__start: lui $1, 0x1000\nlw $4, 0($1)\n"
              "addi $2, $0, 1\nsyscall\naddi $2, $0, 10\nsyscall\n")
    result = spim(work, source, "-bare", "-noexception")
    assert (result.stdout, result.stderr) == ("42", "")
    assert "(parser)" in spim(work, HELLO, "-nopseudo").stderr


def test_handler_files(work: Workspace) -> None:
    work.write("start.s", f".globl __start\n__start: jal main\n{PRINT_T0}{EXIT}")
    work.write("trap.s", ".ktext 0x80000180\nli $t0, 8\nmtc0 $ra, $14\neret\n")
    work.write("p.s", ".globl main\nmain: teq $0, $0\n")
    result = work.succeed("spim", "-ef", "start.s;trap.s", "p.s")
    assert result.stdout == "Loaded: start.s\nLoaded: trap.s\n8"
    result = work.hilo("spim", "-exception_file", "missing.s", "p.s")
    assert result.status == 255 and "Cannot open file: `missing.s'" in result.stderr


def test_the_data_segments_size_moves_the_heap(work: Workspace) -> None:
    source = f"main: li $a0, 4\nli $v0, 9\nsyscall\nmove $t0, $v0\n{PRINT_T0}{EXIT}"
    assert spim(work, source).stdout == str(0x10020000)
    assert spim(work, source, "-sdata", "262144", "-stext", "99000").stdout == str(0x10040000)


def test_a_larger_stack(work: Workspace) -> None:
    source = (f"main: li $t0, 5000\nloop: addi $sp, $sp, -4000\nsw $t0, 0($sp)\naddi $t0, $t0, -1\n"
              f"bnez $t0, loop\n{PRINT_T0}{EXIT}")
    assert spim(work, source, "-lstack", "99000000").stdout == "0"


def test_an_unknown_flag_is_ignored(work: Workspace) -> None:
    result = spim(work, HELLO, "-nonsense")
    assert result.stdout == "hello"
    assert result.stderr.startswith("\nUnknown argument: -nonsense (ignored)\nUsage: spim")


def test_a_missing_file_leads_to_the_prompt(work: Workspace) -> None:
    result = work.succeed("spim", "-quiet", "missing.s")
    assert (result.stdout, result.stderr) == ("(spim) ", "Cannot open file: `missing.s'\n")


LISTED = (".data\nx: .word 1, 2\n.text\nmain: lw $t0, x\nagain: bne $t0, $0, again # spin\n"
          "jal main\n")


def test_assemble(work: Workspace) -> None:
    assert spim(work, LISTED, "-assemble").status == 0
    text, words, data, values = work.read("p.s.out").decode().splitlines()
    assert text == ".text # 0x400024 .. 0x400034"
    assert words == ".word 0x3c011001, 0x8c280000, 0x15000000, 0xc100009"
    assert data == ".data # 0x10000000 .. 0x10010008"
    assert values == ".word " + "0x0, " * 0x4000 + "0x1, 0x2"
    assert spim(work, "main: what\n", "-assemble").status == 1


def test_dump(work: Workspace) -> None:
    assert spim(work, LISTED, "-dump").stdout == ""
    assert work.read("text.asm").decode().splitlines()[11:] == [
        "[0x00400024]\t0x3c011001  lui $1, 4097                    ; 4: lw $t0, x",
        "[0x00400028]\t0x8c280000  lw $8, 0($1)",
        "[0x0040002c]\t0x15000000  bne $8, $0, 0 [again-0x0040002c]; 5: bne $t0, $0, again # spin",
        "[0x00400030]\t0x0c100009  jal 0x00400024 [main]           ; 6: jal main"]
    assert work.read("data.asm").decode().splitlines() == [
        "\tDATA",
        "[0x10000000]...[0x10010000]\t0x00000000",
        "[0x10010000]\t\t        0x00000001  0x00000002  0x00000000  0x00000000",
        "[0x10010010]...[0x10020000]\t0x00000000"]
    spim(work, LISTED, "-full_dump")
    assert b"\n\tKERNEL\n[0x80000180]" in work.read("text.asm")
    assert re.search(rb"(?s)\tDATA\n.*\n\tSTACK\n.*\n\tKERNEL DATA\n", work.read("data.asm"))


# ---- Where hilo does not follow SPIM ----

def test_the_words_after_the_file_are_its_arguments(work: Workspace) -> None:
    work.write("p.s", "main: lw $a0, 0($a1)\nli $v0, 4\nsyscall\naddi $a1, $a1, 4\n"
                      f"lw $t0, 0($a1)\nbnez $t0, main\n{EXIT}")
    result = work.succeed("spim", "-q", "-file", "p.s", "one", "-2", "three")
    assert (result.stdout, result.stderr) == ("p.sone-2three", "")


def test_a_program_may_bring_its_own_start(work: Workspace) -> None:
    result = spim(work, f".globl __start\n__start: li $t0, 4\n{PRINT_T0}{EXIT}")
    assert (result.stdout, result.stderr) == ("4", "")


def test_a_wild_jump_is_reported_once(work: Workspace) -> None:
    result = spim(work, "main: jr $zero\n")
    assert result.stdout.count("Exception 6") == 1
    assert result.stderr.endswith("Attempt to execute non-instruction at 0x00000004\n")


def test_help_has_an_example(work: Workspace) -> None:
    assert "hilo spim -file" in work.succeed("spim", "--help").stdout
