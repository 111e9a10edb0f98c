"""What mipsy, Saturn, QtMips and cpp write is taken, and a slip like it is still told."""
import re

import pytest

from harness import Workspace

# With 20 in $a0 and 6 in $t1, each of these leaves a number in $a0.
FORMS = {
    "incr $a0": 21, "decr $a0": 19, "copy $a0, $t1": 6, "mod $a0, $a0, $t1": 2, "mod $a0, 7": 6,
    "modu $a0, $t1, 4": 2, "li $a0, -2; zeb $a0": 254, "li $t2, -2; zeh $a0, $t2": 65534,
    "push $t1; pop $a0": 6, "move $t2, $sp; begin; push $t1; end; subu $a0, $t2, $sp": 0,
    "add $a0, $t1": 26, "sub $a0, $t1": 14, "mul $a0, 3": 60, "rem $a0, $t1": 2, "sgt $a0, 19": 1,
    "sle $a0, $t1": 0, "sllv $a0, $t1": 1280, "ror $a0, 2": 5, "rotr $a0, 1": 10, "clz $a0": 27,
    "wsbh $a0": 5120, "addi $a0, $a0, $t1": 26, "ori $a0, $a0, $t1": 22, "slti $a0, $t1, $a0": 1,
    "sub $a0, 100, $t1": 94, "div $a0, 100, $t1": 16, "sge $a0, 5, $t1": 0, "sllv $a0, 1, $t1": 64,
    "sll $a0, 3, 4": 48, "not $a0, 5": -6, "add $a0, seven, $zero; lw $a0, ($a0)": 7,
    "blt 5, $t1, 1f; li $a0, 0; 1:": 20, "beq 5, $t1, 1f; li $a0, 0; 1:": 0,
    "mult $t1, 100000; mflo $a0": 600000, "div $a0, 7; mfhi $a0": 6, "div 100, $t1; mflo $a0": 16,
    "mthi 9; mfhi $a0": 9, "teq $a0, 100000; tgei $t1, $a0; tlt 7, $t1": 20,
    "move $A0, $ZERO": 0, "li $a0, 0o17 + 010": 23, "and $a0, ~0x80000004": 16, "li $a0, 5UL": 5,
    "multu $a0, $a0, $t1": 120, "mtlo 1; madd $a0, $a0, 2": 41, "lhi $a0, 1": 65556,
    "li $a0, -1; llo $a0, 2": -65534, "rotl $a0, 1": 40,
}


def test_each_form_gives_its_result(work: Workspace) -> None:
    source = '.data\nseven: .word 7\ngap: .asciiz " "\n.text\nmain:\n' + "".join(
        f"li $a0, 20; li $t1, 6; {code}\ndbg_print_int $a0\ndbg_print_str gap\n" for code in FORMS)
    result = work.run(source)
    assert (result.status, result.stderr) == (0, "")
    assert dict(zip(FORMS, map(int, result.stdout.split()))) == FORMS


@pytest.mark.parametrize("source, status, message", [
    ("add $t0, $t1", 0, r'1:1: warning: .* reads it as "add rd, rd, rt".*add rd, rs, rt'),
    ("addi $t0, $t1, $t2", 0, r'warning: .* reads it as "add rd, rs, rt"'),
    ("li $t0, 1\nadd $t1, t0, $t0", 1, r"t0 is not defined.*did you mean \$t0"),
    ("li $v0, 1\nadd $t1, t0, t0", 1, r"did you mean \$t0"),
    ("li t0, 1\naddi t0, t0, size", 1, r"^[^\n]*size is not defined"),
    ("j end\nnop\nend\nnop", 1, r"3:1: error: end is used as a label.*as in end:"),
    ("begin\nnop\nj begin", 1, r"1:1: error: begin is used as a label.*as in begin:"),
    ("#define SIZES 2\n#define\tSIZE 3\nli $t0, SIZE", 1, "not defined.*write SIZE = VALUE"),
    ("#define SIZES 2\nli $t0, SIZE", 1, r"\A(?!.*comment).*SIZE is not defined"),
    ("end li $v0, 10", 1, "as in end:"),
    (".data\n.word 1\nend .word 2", 1, "as in end:"),
    ("nop\nend", 1, "this end has no begin"),
    ("push $t0\n.macro push (%r)\n.end_macro", 1, "push is used above its definition"),
    (".macro pop (%r)\n.end_macro\npop $t0, $t1", 1, "takes 1 argument, but is given 2"),
    ("mov $t0, $t1, $t2", 1, "did you mean move"),
    ("li $t0, 1l", 1, "this is not a number"),
    ("li $t0, -3000000000", 1, "does not fit in 32 bits"),
    (".word 1, 2\n.org 4", 1, "4 bytes into the section, which already has 8"),
    (".fill 1, 9", 1, "at most 8 bytes"),
    (".fill 1 << 40, 8, 1", 1, "limit"),
    (".irp x, 1", 1, r"this \.irp has no \.endr"),
    (".exitm", 1, "not inside a macro"),
    (".macro m x:req\n.endm\nm", 1, "needs a value for x"),
    ('.incbin "program.s", 5, 100', 1, "past the end of program.s"),
])
def test_a_slip_is_told(work: Workspace, source: str, status: int, message: str) -> None:
    result = work.run(source)
    assert result.status == status and re.search(message, result.stderr, re.S), result.stderr


@pytest.mark.parametrize("command", [["spim", "-file"], ["mars", "nc"]])
@pytest.mark.parametrize("line", ["push $t0", "add $t0, $t1", "li t0, 1", "li $T0, 1"])
def test_the_drop_ins_refuse_what_their_originals_refuse(work: Workspace, command: list[str],
                                                         line: str) -> None:
    work.write("a.s", f"main: {line}\n")
    result = work.hilo(*command, "a.s")
    assert re.search(r"line 1\b", result.stdout + result.stderr)


def test_the_output_of_cpp_keeps_its_lines(work: Workspace) -> None:
    work.write("null.h", "#define LOAD(r) lw r, 0($zero)\n" + "\n" * 20)
    source = '#include "null.h"\n.macro long\n' + "\n" * 20 + "nop\n.endm\nmain: long\n{}\n"
    for line, message in [("LOAD($t0)", "lw cannot load"), ("LOAD($t10)", "no register")]:
        work.write("start.S", source.format(line))
        result = work.run(work.tool("mipsel-linux-gnu-gcc", "-E", "start.S").output)
        assert f"start.S:26: error: {message}" in result.stderr and line in result.stderr


def test_a_comment_like_a_marker_is_only_a_comment(work: Workspace) -> None:
    assert "program.s:3:" in work.run('nop\n# 10 "points"\nsycall\n').stderr


SHOW_BYTES = '.data\nx: .incbin "{}"\n.byte 0\n.text\nmain: la $a0, x\nli $v0, 4\nsyscall\n'


def test_incbin_keeps_every_byte_of_a_file_that_is_also_named(work: Workspace) -> None:
    work.write("table.s", b"\xef\xbb\xbfa\r\nb")
    assert work.run(SHOW_BYTES.format("table.s"), "table.s").output == b"\xef\xbb\xbfa\r\nb"


@pytest.mark.parametrize("dialect", ["spim", "gnu"])
def test_incbin_reaches_only_what_an_include_does(work: Workspace, dialect: str) -> None:
    work.write("outside.txt", "private")
    work.write("mine/a.s", SHOW_BYTES.format("../outside.txt"))
    inside = Workspace(work.folder / "mine")
    result = inside.hilo("run", "--dialect", dialect, "a.s")
    assert (result.status, result.stdout) == (1, "") and "--allow-dir" in result.stderr
    assert inside.hilo("run", "--dialect", dialect, "--allow-dir", "..", "a.s").stdout == "private"


def test_a_submission_cannot_incbin_the_suite(work: Workspace) -> None:
    work.write("suite.yaml", "tests:\n  - name: prints\n    stdout: private\n")
    work.write("answer.txt", "private")
    for path, refused in [("../suite.yaml", True), ("answer.txt", True), ("own.txt", False)]:
        work.write("ann/own.txt", "private")
        work.write("ann/a.s", '.module arch=mips32r2\n' * refused + SHOW_BYTES.format(path))
        result = work.hilo("test", "suite.yaml", "ann")
        assert ("cannot include" in result.stdout) == refused and (result.status != 0) == refused


def test_the_checker_finds_nothing_in_a_right_frame(work: Workspace) -> None:
    frame = "begin; push $ra; push $s0; {}; pop $s0; pop $ra; end; jr $ra\n"
    result = work.run(f"main: {frame.format('jal f')}f: {frame.format('li $s0, 1')}", "--check")
    assert (result.status, result.stderr) == (0, "")


LEVEL = "SIZE = 3\n.data\nscore: .word 4\n"
GAME = """.data
board: .space SIZE * 4
.text
main: push $ra; jal show; pop $ra; jr $ra
"""
SHOW = "show: lw $a0, score\n addi $a0, $a0, SIZE\n li $v0, 1\n syscall\n jr $ra\n"


def test_the_files_of_a_program_for_mipsy_share_their_names(work: Workspace) -> None:
    for name, text in {"level": LEVEL, "game": GAME, "show": SHOW}.items():
        work.write(f"ada/{name}.s", text)
    assert work.succeed("run", "ada/level.s", "ada/show.s", "ada/game.s").stdout == "7"
    work.write("suite.yaml", "tests: [{stdout: '7'}, {call: show, stdout: '7'}]")
    work.succeed("test", "suite.yaml", "ada")
    work.write("ada/show.s", SHOW.replace("syscall", "syscal"))
    errors = work.hilo("run", "ada/game.s", "ada/show.s", "ada/level.s").stderr
    assert errors.count("error:") == 1 and errors.startswith("ada/show.s:4:")


def test_other_files_keep_their_names_apart(work: Workspace) -> None:
    work.write("level.s", LEVEL + ".text\n" + SHOW)
    work.write("game.s", GAME.replace("push $ra; ", "").replace("pop $ra; ", ""))
    assert "SIZE is not defined" in work.hilo("run", "level.s", "game.s").stderr
    work.write("one.s", "main: push $ra; jal two; pop $ra; b done\ndone: jr $ra\n")
    work.write("two.s", ".globl two\ntwo: b done\ndone: jr $ra\n")
    work.succeed("run", "one.s", "two.s")


def test_a_later_label_like_a_register_is_a_label(work: Workspace) -> None:
    """Its uses must not make the file seem to be for QtMips, nor be registers in one that is."""
    later = ".data\nv0: .word 7\n"
    slip = work.run("main:" + " la $a0, v0\n" + " j f1\n" * 20 + "f1: move $a0, t0\n" + later)
    assert slip.status == 1 and slip.stderr.count("error:") == 1 and "$t0" in slip.stderr
    plain = work.run("main: lw a0, s1\n li v0, 1\n syscall\n.data\ns1: .word 7\n")
    assert plain.stdout == "7"
