"""Each kind of expectation passes what is right, and fails what is wrong in plain words."""
import random
import re

import pytest
from grade.suites import ADD, message, messages
from harness import Workspace

ECHO = "main: li $v0, 12\nsyscall\nbeq $v0, '~', end\nmove $a0, $v0\nli $v0, 11\nsyscall\n" \
       "b main\nend: jr $ra\n"
STORED = """.data
words:  .word 1, -2, text
halves: .half 1, -2
bytes:  .byte 255, 'b'
text:   .asciiz "words"
        .align 3
wide:   .double 0.1
narrow: .float 0.5, 2
.text
get:    li $v0, -1
        li $v1, 'A'
        la $t0, words+4
        la $t1, text
        li.s $f0, 3.1415927
        l.d $f2, wide
        jr $ra
"""


@pytest.mark.parametrize("right, wrong, words", [
    ("$v0: -1", "$v0: 1", "expected $v0 = 1, but it is -1"),
    ("$2: 4294967295", "$2: 4294967294", "it is 4294967295"),
    ("$v0: 0xffffffff", "$v0: 0xff", "it is 0xffffffff"),
    ("$v1: 'A'", "$v1: 'B'", "= 'B', but it is 'A'"),
    ("$v1: A", "$v1: \"'B'\"", "it is 'A'"),
    ("$v1: 0b100_0001", "$v1: 0o102", "it is 65"),
    ("$t0: words+4", "$t0: words", "= words, but it is words+4"),
    ('$t0: "halves - 8"', "$t0: nowhere", "needs a label called nowhere"),
    ("$t1: {string: words}", '$t1: "two words"', 'to point to "two words", but that is "words"'),
    ("$t0: [-2, text]", "$v1: [1]", "at 0x00000041, where there is no memory"),
    ("0($t0): -2", "-4($t0): 2", "it is 1"),
    ("words: [1, -2]", "words: [1, 2]", "it is [1, -2]"),
    ("words+8: text", "0x10010004: 2", "it is -2"),
    ("halves: {halves: [1, 0xfffe]}", "halves: {halfwords: [1, -3]}", "it is [1, -2]"),
    ("bytes: {bytes: [-1, 'b']}", "bytes: {byte: 1}", "it is 255"),
    ('text: "words"', 'text: "word"', 'it is "words"'),
    ("text: words", "text: other words", 'it is "words"'),
    ("text: ['w', 'o']", "text+1: 'w'", "it is 'o'"),
    ("$f0: 3.14159", "$f0: 3.14", "it is 3.1415927"),
    ("$f0: {float: 3, tolerance: 0.2}", "$f0: {value: 3, tolerance: 0.1}", "within 0.1"),
    ("$f0: 0x40490fdb", "$f0: .nan", "it is 3.1415927"),
    ("$f2: {double: 0.1}", "$f2: 0.1", "right as a double"),
    ("wide: {double: 0.1}", "wide: {double: 0.1000001}", "it is 0.1"),
    ("narrow: [0.5, 2]", "narrow: [0.5, .inf]", "it is [0.5, 2.0]"),
])
def test_values(work: Workspace, right: str, wrong: str, words: str) -> None:
    passed, failed = messages(work, STORED, *(f"call: get, expect: {{{expectation}}}"
                                              for expectation in (right, wrong)))
    assert passed == "" and words in failed


def test_setting(work: Workspace) -> None:
    source = ".data\ncount: .word 0\n.text\nf: lw $v0, count\nlw $v1, 0($sp)\nlb $t0, 1($a0)\n" \
             "add.d $f0, $f12, $f12\nmfhi $t1\njr $ra\nsix: lw $v0, 20($sp)\njr $ra\n"
    assert messages(
        work, source,
        'call: f, stack: [8], set: {count: 7, $a0: "a b", $f12: {double: 1.5}, $hi: -3}, '
        "expect: {$v0: 7, $v1: 8, $t0: ' ', $f0: {double: 3}, $t1: -3}",
        "call: six, args: [1, 2, 3, 4, 5, 6], expect: {$v0: 6, $a3: 4}",
        "call: six, set: {20($sp): 9}, expect: {$v0: 9, count: 0}",
        'call: six, args: [0, 0, 0, 0, 0, [4, 5]], expect: {4($v0): 5, h: [1, 2], s: "x"}, '
        'data: ["h: .half 1, 2", \'s: .asciiz "x"\']',
        top="check: true") == [""] * 4


@pytest.mark.parametrize("big_endian", [False, True])
@pytest.mark.parametrize("delay_slots", [False, True])
def test_calls_under_every_build(work: Workspace, big_endian: bool, delay_slots: bool) -> None:
    source = "f: lh $v0, 2($a0)\njr $ra\naddiu $v0, $v0, 1\n"
    assert not message(work, source, "call: f, args: [{halves: [1, 2]}], budget: "
                       f"{{instructions: {2 + delay_slots}}}, expect: {{$v0: {2 + delay_slots}}}",
                       top=f"big_endian: {big_endian}\ndelay_slots: {delay_slots}")


def test_the_tests_label_wins_and_each_side_sees_the_others(work: Workspace) -> None:
    source = ".data\n.globl values\nvalues: .word 1\nown: .word 2\n.text\n" \
             "f: lw $v0, 0($a0)\nlw $v1, values\nlw $t0, supplied\nlw $t0, 0($t0)\njr $ra\n"
    assert not message(work, source, 'call: f, data: {values: .word 5, supplied: .word own}, '
                       "set: {$a0: values}, expect: {$v0: 5, $v1: 1, $t0: 2, values: 5, own: 2}")


@pytest.mark.parametrize("source, words", [
    ("f: li $v0, 10\nsyscall\n", "exited here, but f must return"),
    ("f: li $v0, 10\n", "never returned"),
    ("f: li $v0, 10\n__return_to_test:\n", "never returned"),
    (".data\nf: .word 0\n.text\nnop\n", "not a label under .text"),
    ("g: jr $ra\n", "needs a label called f"),
    ("", "needs a label called f"),
])
@pytest.mark.parametrize("more", ["", ", stubs: {other: 10}", ", status: 0"])
def test_a_procedure_must_return(work: Workspace, source: str, words: str, more: str) -> None:
    assert words in message(work, source, "call: f, expect: {$v0: 10}" + more)


def test_code_at_a_fixed_address(work: Workspace) -> None:
    assert not message(work, ".text 0x00400000\n" + ADD, "call: add2, args: [1, 2], "
                       "expect: {$v0: 3}")


def test_stubs_replace_and_supply(work: Workspace) -> None:
    source = "f: move $t9, $ra\nbal slow\nmove $v1, $v0\njal absent\njr $t9\nslow: b slow\n"
    assert not message(work, source, 'call: f, stubs: {slow: 4, absent: "sw $v1, seen"}, '
                       'data: "seen: .word 0", expect: {seen: 4}')


def test_the_teachers_files(work: Workspace) -> None:
    work.write("driver.s", "main: li $a0, 2\nli $a1, 3\njal add2\njal show\nli $v0, 10\nsyscall\n")
    work.write("show.s", ".globl show\nshow: move $a0, $v0\nli $v0, 1\nsyscall\njr $ra\n")
    work.write("unused.s", ".globl unused\nunused: j nowhere\n")
    assert not message(work, ".globl main\nmain: jr $ra\n" + ADD, 'stdout: "5"',
                       top="files: driver.s\narchive: [show.s, unused.s]")


def test_a_compiled_driver_gets_delay_slots(work: Workspace) -> None:
    work.write("driver.c", "int add2(int, int);\nint main(void) { return add2(20, 2) + 1; }\n")
    work.tool("mipsel-linux-gnu-gcc", "-O2", "-S", "driver.c")
    assert not message(work, ADD + "li $v0, 0\n", "status: 23", top="files: driver.s\ndialect: gnu")


@pytest.mark.parametrize("mode, passes", [("exact", 1), ("trailing", 2), ("collapse", 3),
                                          ("ignore", 4)])
def test_white_space(work: Workspace, mode: str, passes: int) -> None:
    outputs = [r"a b\nc\n", r"a b \r\nc", r" a  b c", r"abc", r"abd"]
    found = messages(work, ECHO, *(f'stdin: "{text}~", stdout: "a b\\nc\\n"' for text in outputs),
                     top=f"whitespace: {mode}")
    assert [not text for text in found] == [i < passes for i in range(len(outputs))]


def test_a_diff_shows_the_changed_lines(work: Workspace) -> None:
    lines = [rf"{number}\n" for number in range(200)]
    actual = "".join(lines[:100] + [r"x\t\n"] + lines[101:])
    text = message(work, ECHO, f'stdin: "{actual}~", stdout: "{"".join(lines)}"')
    assert "differs at line 101" in text and '    "99\\n"\n  - "100\\n"\n  + "x\\t\\n"\n' in text
    assert text.count("\n") < 15


def test_patterns_agree_with_python(work: Workspace) -> None:
    generator = random.Random(1)
    atoms = ["a", "1", ".", r"\d", r"\s", r"\w", r"\.", r"\n", r"\-", r"[\d.]", r"[a\-]", "(?:a|1)",
             r"\D", r"\S", r"[\]a]"]
    cases = []
    for _ in range(300):
        body = "".join(generator.choice(atoms) + generator.choice(["", "", "*", "+?", "?", "{2}"])
                       for _ in range(generator.randint(1, 3)))
        pattern = generator.choice(["", "^", r"\A", "(?s)"]) + body + \
            generator.choice(["", "$", r"\Z"])
        cases.append((pattern, "".join(generator.choices("a1. \n-", k=generator.randint(1, 5)))))
    found = messages(work, ECHO, *(f"stdout_matches: '{pattern}', stdin: \"{repr(text)[1:-1]}~\""
                                   for pattern, text in cases))
    assert [case for case, failure in zip(cases, found)
            if bool(failure) == bool(re.search(*case, re.MULTILINE))] == []


def test_arguments_and_status(work: Workspace) -> None:
    source = "main: lw $a0, 8($a1)\nli $v0, 4\nsyscall\nli $a0, 3\nli $v0, 17\nsyscall\n"
    first, second, third = messages(work, source, 'args: [1, b c], stdout: "b c", status: 3',
                                    "args: x 12, stdout: 12", "args: [x, y], status: 0")
    assert first == second == "" and "expected the exit status 0, but it was 3" in third


def test_every_submission_runs_in_the_suites_dialect(work: Workspace) -> None:
    source = ".eqv PRINT 2\nmain: li.s $f12, 0.5\nli $v0, PRINT\nsyscall\n"
    assert messages(work, source, "stdout: 0.50000000", "dialect: mars, stdout: 0.5",
                    "dialect: auto, stdout: 0.5") == [""] * 3


def test_files_are_private_to_each_test(work: Workspace) -> None:
    source = """.data
in: .asciiz "in.txt"
out: .asciiz "./out.txt"
buffer: .space 16
.text
main: la $a0, in\nli $a1, 0\nli $v0, 13\nsyscall
move $a0, $v0\nla $a1, buffer\nli $a2, 16\nli $v0, 14\nsyscall\nmove $t0, $v0
la $a0, out\nli $a1, 9\nli $v0, 13\nsyscall
move $a0, $v0\nla $a1, buffer\nmove $a2, $t0\nli $v0, 15\nsyscall
"""
    found = messages(work, source, *(f"output_files: {{{file}}}" for file in
                                     ["out.txt: abc", "out.txt: abc", "out.txt: x", "other: x"]),
                     top="input_files: {in.txt: abc}")
    assert found[:2] == ["", ""] and '+ "abc"' in found[2] and "there is none" in found[3]
    assert not (work.folder / "out.txt").exists()


def test_the_checker(work: Workspace) -> None:
    source = "f: li $s0, 1\njr $ra\nlong: li $t0, 99999\nloop: addi $t0, $t0, -1\n" \
             "bnez $t0, loop\nb f\ng: beqz $a1, g\njr $ra\n"
    found = messages(work, source, "call: f", "call: long", "call: g, set: {$a0: 1}",
                     "call: g, set: {$a1: 1}", "call: f, check: false",
                     "call: f, findings: {kind: callee-saved, line: 2, message: $s0}",
                     "call: f, findings: stack", top="check: true")
    assert "$s0" in found[0] and "$s0" in found[1] and "uninitialized" in found[2]
    assert found[3:6] == [""] * 3 and "expected a finding of the kind 'stack'" in found[6]


def test_expected_faults(work: Workspace) -> None:
    found = messages(work, "main: li $t0, 0x10010001\nlw $t0, 0($t0)\n", "fault: alignment",
                     "fault: {line: 2, message: multiple of 4}", "status: 125",
                     "fault: {kind: alignment, line: 1}", "fault: overflow", "status: 0")
    assert [not text for text in found] == [True] * 3 + [False] * 3
    assert not message(work, "main: j nowhere\n", "fault: {kind: build, message: nowhere}")
    assert "expected a fault" in message(work, "main: nop\n", "fault: build")


def test_forbidden_instructions(work: Workspace) -> None:
    source = "main: addu $t0, $t0, $t0\nli $t1, 5\nrem $t0, $t0, $t1\n.word 0x01090018\nnop\n"
    found = messages(work, source, *(f"forbid: [{name}]" for name in
                                     ["sll, sub", "addu", "div", "mult", "pseudoinstructions"]))
    assert [re.findall(r"mine.s:(\d)", text)[:1] for text in found] == \
        [[], ["1"], ["3"], ["4"], ["2"]]


def test_budgets_agree_with_hilo_sim(work: Workspace) -> None:
    source = "main: li $t0, 9000\nloop: lw $t1, 0($gp)\nadd $t2, $t1, $t1\naddi $t0, $t0, -1\n" \
             "bnez $t0, loop\nli $v0, 10\nsyscall\n"
    work.write("mine.s", source)
    work.succeed("sim", "mine.s", "--forwarding", "off", "--report", "sim.json")
    for key, used in work.read_json("sim.json").items():
        if key in ("instructions", "cycles"):
            within, over = messages(work, source, f"budget: {{{key}: {used}}}",
                                    f"budget: {{{key}: {used - 1}}}",
                                    top="timing: {forwarding: false}")
            assert not within and f"it took {used} {key}" in over


def test_the_display(work: Workspace) -> None:
    found = messages(work, "main: li $t0, 0xff0000\nsw $t0, 20($gp)\n",
                     "pixels: [[1, 1, 0xff0000]]", r'picture: "....\n.# ."', r'picture: "#\n.."',
                     top='bitmap: 32x32:8@0x10008000\ncolours: {"#": 0xff0000, ".": 0}')
    assert found[:2] == ["", ""] and "at column 0, row 0" in found[2] and "2 of the 3" in found[2]


def test_layout_and_entry(work: Workspace) -> None:
    source = ".data\nx: .word 1\n.text\nmain: break\nstart: la $t0, x\nla $t1, main\n"
    assert not message(work, source, "entry: start, data_base: 0x2000, text_base: 0, "
                       "expect: {$t0: 0x2000, $t1: 0}")


def test_text_may_be_a_list_of_lines(work: Workspace) -> None:
    assert not message(work, ECHO, 'stdin: [1, a b, "~"], stdout: [1, a b]')


def test_a_tests_data_is_aligned_whatever_the_submission_declares(work: Workspace) -> None:
    source = ".data\n.byte 1\n.text\nf: sw $a0, 0($a0)\njr $ra\n"
    assert not message(work, source, "call: f, data: 'x: .space 8', args: x, expect: {x: x}")


def test_only_listed_routines_are_linked(work: Workspace) -> None:
    source = '.data\ns: .asciiz "abc"\n.text\nmain: la $a0, s\naddiu $sp, $sp, -16\njal printf\n' \
             "li $v0, 10\nsyscall\n"
    listed, other, none = messages(work, source, "stdout: abc, library: [printf]",
                                   "library: [strlen]", "stdout: abc", top="check: true")
    assert not listed and "printf" in other and "printf" in none


def test_shared_libraries(work: Workspace) -> None:
    work.write("add.s", ".globl add2\n" + ADD)
    work.succeed("ld", "--shared", "add.s", "-o", "libadd.so")
    source = "f: lw $a0, 0($a0)\nj add2\nmain: li $a0, 1\nli $a1, 2\njal add2\n" \
             "move $a0, $v0\nli $v0, 17\nsyscall\n.data\nx: .word 0\n"
    call = "call: f, data: 'x: .word 1', args: [x, 2], expect: {$v0: 3}"
    found = messages(work, source, "shared: add.s, status: 3", f"shared: add.s, {call}",
                     f"files: libadd.so, {call}", call)
    assert found[:3] == [""] * 3 and "add2" in found[3]


def test_a_tests_data_keeps_clear_of_data_at_fixed_addresses(work: Workspace) -> None:
    source = ".data 0x10010004\nb: .word 2\n.data 0x10010000\na: .word 1\n.text\nf: jr $ra\n"
    assert not message(work, source, "call: f, data: 'x: .word 3', expect: {a: [1, 2], x: 3}")


@pytest.mark.parametrize("pattern, text, is_found", [
    (r"a\Z", r"a\n", False), (r"a\n\Z", r"a\n", True), (r"\\Z", r"\\Z", True),
    ("^a{,2}b", "aab", True), ("^a{,2}b", "aaab", False), ("[{,1}]", "0", False),
    (r"a\n^$", r"a\n", True), ("a$", r"a\r\n", False), ("(?i)SUM", "sum", True),
    ("a[^x]b", r"a\nb", True), (r"(\d)-\1", "1-2 3-3", True), ("(?x) a b # note", "ab", True),
    (r"\Qa+", "a+", True), (r"a\?b", r"a\0b", False), ("(^)*" * 14 + "a" + "($)*" * 14, "a", True),
    (r"^(a|aa)*$|b", "a" * 60 + "b", True)])
def test_patterns(work: Workspace, pattern: str, text: str, is_found: bool) -> None:
    found = message(work, ECHO, f"stdout_matches: '{pattern}', stdin: \"{text}~\"")
    assert (found == "") == is_found


def test_a_pattern_that_meets_the_match_limit_says_so(work: Workspace) -> None:
    assert "match limit" in message(work, ECHO, f"stdout_matches: '(a+)+$', stdin: {'a' * 40}b~")
