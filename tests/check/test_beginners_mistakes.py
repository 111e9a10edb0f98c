"""Overruns, open strings, fall-through, wrong types, lost results and endless loops.

Lines are marked as in test_findings.py. A line that ends in `# note` must be quoted by a note.
"""
import pytest

from harness import Workspace
from test_findings import EXIT, POP, PRINT, PUSH, check

SHOW = "li $v0, 4\nsyscall"
DATA = """
                .data
        first:  .word 0
        marks:  .word 1, 2, 3
        count:  .word 3
        text:   .asciiz "abc"
        rate:   .float 2.5
        exact:  .double 0.1
        room:   .space 8
        last:   .word 0
                .text"""

OVERRUNS = {
    "one too many": f"""{DATA}
        main:   li $t0, 0
        next:   lw $t1, marks($t0)          # overrun: marks+12 12
                addi $t0, $t0, 4
                ble $t0, 12, next           # note
        """,
    "one too few, with the test at the top": f"""{DATA}
        main:   la $t0, marks+8
                li $t1, 3
        next:   bltz $t1, done              # note
                sw $zero, 0($t0)            # overrun: marks-4 before
                addi $t0, $t0, -4
                addi $t1, $t1, -1
                j next
        done:   nop
        """,
    "each type of array, once": f"""{DATA}
        main:   la $t0, text
                lb $t1, 4($t0)              # overrun: text+4
                lb $t1, 5($t0)
                la $t0, room
                lw $t1, 8($t0)              # overrun: room+8
        """,
    "through a table of addresses": f"""{DATA}
                .data
        table:  .word text, marks
                .text
        main:   lw $t0, table+4
                lw $t1, 8($t0)
                lw $t1, 12($t0)             # overrun: marks+12
        """,
    "a word from a byte": """
                .data
        flag:   .byte 1
        other:  .byte 2
                .text
        main:   lw $t0, flag                # overrun: flag
        """,
    "read_string into a short string": f"""{DATA}
        main:   la $a0, room
                li $a1, 8
                li $v0, 8
                syscall
                la $a0, text
                syscall                     # overrun: text
        """,
    "malloc, realloc and the library's stores": f"""{DATA}
        main:   li $a0, 8
                jal malloc
                sw $zero, 4($v0)
                move $a0, $v0
                li $a1, 400
                jal realloc
                sw $zero, 396($v0)
                sw $zero, 400($v0)          # overrun: 400
                li $a0, 1
                li $a1, 3
                jal calloc
                move $a0, $v0
                la $a1, text
                jal strcpy                  # overrun: strcpy 3
                {EXIT}
        """,
    "right: the last element has a label, to compare with": """
                .data
        first:  .word 1, 2
        last:   .word 3
                .text
        main:   la $t0, first
                la $t1, last
        next:   lw $t2, 0($t0)
                addi $t0, $t0, 4
                ble $t0, $t1, next
        """,
    "right: rows, fields, ends and distances": """
                .data
        row0:   .word 1, 2
        row1:   .word 3, 4
        x:      .word 5
        y:      .word 6
        from:   .word 7, 8
        end:
        to:     .word 0, 0
        heap:   .word 0
                .text
        main:   la $t0, row0
                lw $t1, 12($t0)
                la $t0, x
                sw $t1, 4($t0)
                la $t0, from
                lw $t1, -4($t0)
                la $t1, to
                subu $t2, $t1, $t0
                addu $t2, $t2, $t0
                sw $zero, 4($t2)
                addiu $t1, $t1, -4
                lw $t1, 0($t1)
                li $t0, 4
                lw $t1, from-4($t0)
                la $t0, heap
                sw $zero, 8($t0)
        """,
}

STRINGS = {
    "a string that is printed": f"""
                .data
        open:
                .ascii "Sum: "              # note
        other:  .asciiz "oops"
                .text
        main:   la $a0, open
                {SHOW}                      # unterminated: open other
                syscall
                {EXIT}
        """,
    "a string that is measured": f"""
                .data
        open:   .ascii "ab"                 # note
        other:  .asciiz "oops"
                .text
        main:   la $a0, open
                jal strlen                  # unterminated: strlen open
                {EXIT}
        """,
    "right: a prefix for a buffer": f"""
                .data
        dear:   .ascii "Dear "
        name:   .space 8
                .text
        main:   la $a0, name
                li $a1, 8
                li $v0, 8
                syscall
                la $a0, dear
                {SHOW}
        """,
    "right: pieces, letters, and a length": f"""
                .data
        top:    .ascii "a"
        middle: .ascii "b"
        bottom: .asciiz "c"
        one:    .byte 'o'
        two:    .byte 'k'
        nul:    .byte 0
        sized:  .ascii "xy"
        other:  .asciiz "z"
                .text
        main:   la $a0, top
                {SHOW}
                la $a0, one
                syscall
                li $a0, 1
                la $a1, sized
                li $a2, 2
                li $v0, 15
                syscall
        """,
}

FLOWS = {
    "a procedure runs on, and what follows is left out": f"""
        main:   li $a0, 1
                jal first
                b out
                jal second
        out:    {EXIT}
        first:  addi $v0, $a0, 1            # fall-through: first second
        second: li $s0, 1                   # note
                jr $ra
        """,
    "a later mistake still shows": f"""
        main:   jal first
                jal second
                beqz $t7, out               # uninitialized: $t7
        out:    {EXIT}
        first:  li $v0, 1                   # fall-through: first second
        second: jr $ra
        """,
    "main has no exit": f"""
        main:   li $v1, 0
                jal f                       # fall-through: main f
        f:      bnez $v1, out
                li $v1, 1
                jr $ra
        out:    {EXIT}
        """,
    "a label with no return after it": f"""
        main:   jal f
                jal g
                {EXIT}
        f:      bnez $sp, done
                li $v0, 1                   # fall-through: f g
        done:                               # note
        g:      jr $ra
        """,
    "off the end": f"""
        main:   jal f                       # note
                {EXIT}
        f:      li $v0, 1                   # fall-through: f last
        """,
    "into the caller's exit": f"""
        main:   jal f
                move $s0, $v0
                j out
        f:      li $v0, 1                   # fall-through: f out
        out:    {EXIT}
        """,
    "into main": f"""
        f:      jr $ra
        g:      li $v0, 1                   # fall-through: g main starts
        main:   jal f
                jal g
                {EXIT}
        """,
    "j to a procedure that nothing calls": f"""
        main:   j f                         # fall-through: f
                li $a0, 1                   # note
                {EXIT}
        f:      jr $ra
        """,
    "j in place of the second call": f"""
        main:   {PUSH}
                jal f
                la $ra, out
                j f                         # fall-through: f
                nop
                li $v0, 1
        out:    {POP}
                jr $ra
        f:      jr $ra
        """,
    "an exit that was not chosen": f"""{DATA}
        main:   la $a0, text
                {SHOW}
                syscall                     # fall-through: again
        """,
    "right: tail calls, shared code and gotos": f"""
        main:   jal line
                jal tail
                li $a0, 3
                jal outer
                li $a0, 'x'
                jal put
                jal finish
        line:   li $a0, 10
        put:    li $v0, 11
                syscall
                jr $ra
        tail:   li $a0, 'y'
                j put
        outer:  li $v0, 0
        inner:  beqz $a0, back
                {PUSH}
                addi $a0, $a0, -1
                jal inner
                {POP}
        back:   jr $ra
        finish: {EXIT}
        """,
}

TYPES = {
    "an integer as a float": f"""{DATA}
        main:   li $t0, -12
                mtc1 $t0, $f4               # note
                add.s $f0, $f4, $f4         # wrong-type: $f4 integer
                mul.s $f0, $f4, $f0
                l.s $f6, count
                c.lt.s $f6, $f0             # wrong-type: $f6 integer
                l.s $f2, rate
                cvt.w.s $f12, $f2
                li $v0, 2
                syscall                     # wrong-type: $f12 integer
        """,
    "singles and doubles": f"""{DATA}
        main:   l.d $f2, exact
                add.s $f4, $f2, $f2         # wrong-type: $f2 double
                l.s $f12, rate
                li $v0, 3                   # note
                syscall                     # wrong-type: $f12 single
                l.d $f6, exact
                add.d $f6, $f6, $f6
                l.s $f6, exact              # note
                add.d $f8, $f6, $f6         # wrong-type: half
                l.s $f10, rate
                cvt.s.w $f10, $f10          # wrong-type: $f10 integer
        """,
    "right: bits, halves and saved pairs": f"""{DATA}
        main:   li $t0, 5
                mtc1 $t0, $f2
                li $t0, 0x43300000
                mtc1 $t0, $f3
                add.d $f2, $f2, $f2
                mtc1 $zero, $f4
                add.s $f20, $f4, $f4
                mov.s $f21, $f20
                s.d $f20, room
                l.d $f20, room
                add.s $f20, $f20, $f20
                lwc1 $f6, exact
                lwc1 $f7, exact+4
                add.d $f6, $f6, $f2
                l.s $f8, count
                cvt.d.w $f8, $f8
                add.d $f8, $f8, $f6
        """,
    "a string as a number": f"""{DATA}
        main:   la $a0, text                # note
                {PRINT}                     # wrong-type: text
        """,
    "a number that is printed with the prompt's address": f"""{DATA}
        main:   la $a0, text
                {SHOW}
                move $t0, $a0               # note
                {PRINT}                     # wrong-type: text
                {EXIT}
        """,
    "la for lw": f"""{DATA}
        main:   la $t0, count               # note
                li $t1, 2
                mul $t2, $t0, $t1           # wrong-type: count
                blt $t1, $t0, next
        next:   la $a0, last
                {PRINT}                     # wrong-type: last
        """,
    "right: an address and its value": f"""{DATA}
        main:   la $a0, count
                {PRINT}
                lw $a0, count
                syscall
                la $a0, text
                li $v0, 34
                syscall
                la $t0, last
                beqz $t0, main
        """,
    "a read that was not chosen": f"""{DATA}
        main:   la $a0, text
                {SHOW}
                syscall                     # wrong-type: again
                move $t0, $v0
        """,
    "a mistake in a macro": f"""{DATA}
        .macro show (%label)
                la $a0, %label
                li $v0, 1                   # note
                syscall
        .end_macro
        main:   show (text)                 # wrong-type: text
        """,
}

RESULTS = {
    "to $zero": """
        main:   li $t0, 1
                add $zero, $t0, $t0         # lost-result: $zero
                add $zero, $zero, $zero
                addi $zero, $zero, 0
        """,
    "left in Hi and Lo": """
        main:   li $t0, 6
                mult $t0, $t0               # lost-result: Lo
                div $t0, $t0
                beqz $t0, done
                mfhi $t1
        done:   nop
        """,
    "right: the caller takes the product": f"""
        main:   li $a0, 6
                jal square
                mflo $a0
                {EXIT}
        square: mult $a0, $a0
                jr $ra
        """,
    "a move the wrong way round": f"""
        main:   li $a0, 1
                {PRINT}
                addi $t0, $a0, 1            # note
                move $t0, $a0               # lost-result: $t0
                {PRINT}
                {EXIT}
        """,
    "an unset value is reported once, with the move that copied it": """
        main:   li $v0, 1
                move $v0, $t0               # note
                beqz $t0, one               # uninitialized: $t0
        one:    beqz $v0, two
        two:    beqz $t1, three             # uninitialized: $t1
        three:  nop
        """,
}

LOOPS = {
    "a counter in memory, and a call": f"""{DATA}
        main:   li $s0, 0
        again:  lw $t0, count
                bge $s0, $t0, done          # endless-loop: $s0 $t0
                jal work
                j again                     # note
        done:   {EXIT}
        work:   {PUSH}
                li $t1, 3
        inner:  addi $t1, $t1, -1
                bnez $t1, inner
                {POP}
                jr $ra
        """,
    "a branch inside that does change": """
        main:   li $t0, 5
                li $t1, 0
                li $t2, 0
        again:  addiu $t1, $t1, 1
                andi $t3, $t1, 4
                beqz $t3, skip
                addiu $t2, $t2, 1
        skip:   bgtz $t0, again             # endless-loop: $t0
        """,
    "the counter is set inside": """
        main:
        again:  li $t0, 0
                addi $t0, $t0, 1
                blt $t0, 9, again           # endless-loop: $t0
        """,
    "right: a change that takes many rounds to reach the test": f"""{DATA}
        main:   li $t0, 0
        again:  lw $t1, last
                bnez $t1, done
                addi $t0, $t0, 1
                srl $t2, $t0, 12
                sw $t2, last
                j again
        done:   li $t0, 0
                li $t3, 0
        more:   addi $t0, $t0, 1
                bne $t0, 9000, skip
                li $t3, 1
        skip:   beqz $t3, more
        """,
    "right: the clock": """
        main:
        again:  mfc0 $t0, $9
                srl $t0, $t0, 13
                beqz $t0, again
        """,
}

PROGRAMS = OVERRUNS | STRINGS | FLOWS | TYPES | RESULTS | LOOPS


@pytest.mark.parametrize("name", PROGRAMS)
def test_findings(work: Workspace, name: str) -> None:
    messages = check(work, PROGRAMS[name], "--check")
    for number, line in enumerate(PROGRAMS[name].splitlines(), 1):
        assert not line.endswith("# note") or f"program.s:{number}: note" in messages, messages


def test_a_block_may_grow_in_place_by_a_tail_call(work: Workspace) -> None:
    source = f"""
        main:   li $a0, 2
                jal malloc
                move $a0, $v0
                jal grow
                sw $zero, 4($v0)
                sb $zero, 8($v0)            # overrun: 8
                {EXIT}
        grow:   li $a1, 8
                lw $t9, %call16(realloc)($gp)
                jr $t9
        """
    check(work, source, "--check", "--dialect", "gnu")


@pytest.mark.parametrize("loop", [
    "li $t0, 1\n bnez $t0, main", "lw $t0, 0xffff0000\n beqz $t0, main", "beq $gp, $gp, main"])
def test_a_loop_may_be_endless_on_purpose(work: Workspace, loop: str) -> None:
    result = work.run(f"main: {loop}", "--check", "--max-steps", "5000")
    assert "[endless-loop]" not in result.stderr


def test_a_loop_may_count_in_its_own_code(work: Workspace) -> None:
    check(work, """
        main:   la $t1, count
        count:  addiu $t0, $zero, 0
                lw $t2, 0($t1)
                addiu $t2, $t2, 1
                sw $t2, 0($t1)
                srl $t0, $t0, 10
                beqz $t0, count
        """, "--check", "--writable-text")


STUCK = "main: li $t0, 1\nagain: bgtz $t0, again\n"


def test_an_endless_loop_pauses_the_debugger(work: Workspace) -> None:
    work.write("program.s", STUCK)
    shown = work.hilo("debug", "--check", "program.s", stdin="continue\nset $t0 = 0\ncontinue\n")
    assert shown.stdout.index("[endless-loop]") < shown.stdout.index("exited")


# ---- Choosing the rules ----

TWO_MISTAKES = "main: add $zero, $gp, $gp\n beqz $t0, done\ndone: li $a0, 7\n" + PRINT


@pytest.mark.parametrize("options, kinds", [
    ("--check", ["lost-result", "uninitialized"]), ("--check-only=lost-result", ["lost-result"]),
    ("--check-skip=lost-result,stack", ["uninitialized"]), ("--check-only=stack", [])])
def test_kinds_can_be_chosen(work: Workspace, options: str, kinds: list[str]) -> None:
    result = work.run(TWO_MISTAKES, options, "--report", "report.json")
    assert [found["kind"] for found in work.read_json("report.json")["findings"]] == kinds
    assert result.status == (125 if kinds else 0)


def test_a_misspelt_kind_is_refused(work: Workspace) -> None:
    result = work.run("nop", "--check-skip=overun")
    assert result.status == 2 and "did you mean overrun?" in result.stderr


def test_a_course_has_its_own_convention(work: Workspace) -> None:
    source = f"""
        main:   li $a0, 1
                addiu $sp, $sp, -4
                jal f
                {PRINT}
                jal greedy
                {EXIT}
        f:      li $a0, 2
                li $s7, 0x1234
                addiu $sp, $sp, 4
                jr $ra
        greedy: addiu $sp, $sp, -4
                jr $ra                      # stack: greedy lower
        """
    assert "[clobbered]" in work.run(source, "--check").stderr
    check(work, source, "--check-results=a0,$s7", "--check-pops=callee")


def test_new_kinds_count_in_a_suite_only_when_it_asks(work: Workspace) -> None:
    work.write("program.s", "main: add $zero, $gp, $gp\n li $a0, 7\n" + PRINT)
    work.write("suite.yaml", """
check: true
tests:
  - {name: passes, stdout: '7'}
  - {name: passes with overflow, check: overflow}
  - {name: passes with no findings, findings: []}
  - {name: passes when expected, findings: [lost-result]}
  - {name: passes when skipped, check: {skip: lost-result}}
  - {name: fails when named, check: {only: [stack, lost-result]}}
  - {name: fails when not skipped, check: {skip: []}}
  - {name: fails with a hint, stdout: '8'}
""")
    shown = work.hilo("test", "suite.yaml", "program.s").stdout
    verdicts = [line.split()[:2] for line in shown.splitlines()
                if line.startswith(("pass", "FAIL"))]
    assert verdicts == [["pass", "passes"]] * 5 + [["FAIL", "fails"]] * 3, shown
    assert "hint: " in shown.partition("fails with a hint")[2]
    assert shown.count("[lost-result]") == 3


def test_a_hint_neither_stops_a_test_nor_hides_a_finding(work: Workspace) -> None:
    work.write("program.s", """
        main:   jal f
                jal g
                beqz $t0, one
        one:    beqz $t0, two
        two:    li $t1, 1
        again:  bgtz $t1, again
        f:      li $v0, 1
        g:      jr $ra
        """)
    work.write("suite.yaml", """
tests:
  - findings: [{kind: uninitialized, line: 4}, {kind: uninitialized, line: 5}]
    fault: steps
    limits: {steps: 5000}
  - check: {only: endless-loop}
    findings: [endless-loop]
""")
    result = work.hilo("test", "suite.yaml", "program.s")
    assert result.status == 0, result.stdout
