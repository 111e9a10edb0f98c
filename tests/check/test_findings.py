"""Each kind of finding as students write it, and the right programs that resemble it.

A line that ends in `# KIND: WORD...` must have that finding, with those words in its message. No
other line may have any.
"""
import re

import pytest

from harness import HILO, ROOT, Workspace

EXIT = "li $v0, 10\nsyscall"
PRINT = "li $v0, 1\nsyscall"
PUSH = "addiu $sp, $sp, -4\nsw $ra, 0($sp)"
POP = "lw $ra, 0($sp)\naddiu $sp, $sp, 4"


def sbrk(size: int) -> str:
    return f"li $a0, {size}\nli $v0, 9\nsyscall"


PROGRAMS = {
    # ---- uninitialized ----
    "arithmetic passes an unset value on": f"""
        main:   addi $t1, $t0, 1
                sll $t2, $t1, 2
                add $a0, $t2, $s3
                {PRINT}                     # uninitialized: $a0 $t0 $s3
        """,
    "a pseudoinstruction names its own operands": """
        main:   blt $t0, $t1, done          # uninitialized: $t0 $t1
        done:   nop
        """,
    "an unset index": """
                .data
        values: .word 1, 2
                .text
        main:   lw $t0, values($t1)         # uninitialized: $t1
                beqz $t0, main
        """,
    "an unset address faults": """
        main:   lw $t0, 0($t1)              # uninitialized: $t1
        """,
    "an unset address makes a syscall fault": """
        main:   li $v0, 8
                li $a1, 4
                move $a0, $s0
                syscall                     # uninitialized: $a0 $s0
        """,
    "a loop has one finding": """
        main:   li $t1, 3
        loop:   addi $t0, $t0, 1
                bgt $t1, $t0, loop          # uninitialized: $t0
        """,
    "Lo before any product": f"""
        main:   mflo $a0
                {PRINT}                     # uninitialized: $lo
        """,
    "an unset float and an unset condition": """
        main:   bc1t main                   # uninitialized: $fcc0
                add.s $f12, $f2, $f2
                li $v0, 2
                syscall                     # uninitialized: $f12 $f2
        """,
    "an unset value goes through static memory": """
                .data
        kept:   .word 0
                .text
        main:   sw $s0, kept
                lw $t0, kept
                bnez $t0, main              # uninitialized: $s0
        """,
    "a result that was never returned": f"""
        main:   jal nothing
                move $a0, $v0
                {PRINT}                     # uninitialized: $v0
                {EXIT}
        nothing: jr $ra
        """,
    "one call's local is not the next one's": f"""
        main:   jal first
                jal second
                {EXIT}
        first:  {PUSH}
                {POP}
                jr $ra
        second: addiu $sp, $sp, -4
                lw $t0, 0($sp)
                beqz $t0, out               # uninitialized: $t0
        out:    addiu $sp, $sp, 4
                jr $ra
        """,
    "bytes are followed one by one": f"""
        main:   {sbrk(4)}
                sb $zero, 1($v0)
                lbu $t0, 1($v0)
                bnez $t0, main
                lhu $t0, 0($v0)
                bnez $t0, main              # uninitialized: $t0
        """,
    "masks and shifts drop the unset bytes": """
        main:   addiu $sp, $sp, -4
                li $t0, 7
                sb $t0, 0($sp)
                sb $t0, 3($sp)
                lw $t1, 0($sp)
                andi $t2, $t1, 0xff
                bltz $t2, main
                srl $t2, $t1, 24
                bgt $t2, 7, main
                beqz $t1, main
                andi $t2, $t1, 0x100
                bnez $t2, main              # uninitialized: $t2
        """,
    "ways to set a register from nothing": """
        main:   sub $t0, $t0, $t0
                and $t1, $t1, $zero
                andi $t2, $t2, 0
                li $t4, 1
                movn $t3, $zero, $t4
                or $t0, $t0, $t1
                or $t2, $t2, $t3
                bne $t0, $t2, main
                beq $t5, $t5, done
        done:   nop
        """,
    "an unaligned word fills its register": """
                .data
        bytes:  .byte 1, 2, 3, 4, 5, 6, 7, 8
                .text
        main:   ulw $t0, bytes+1
                addiu $sp, $sp, -8
                usw $t0, 1($sp)
                ulw $t1, 1($sp)
                bne $t0, $t1, main
        """,
    "argc and static zeros are set": """
                .data
        zeros:  .space 4
                .text
        main:   bltz $a0, main
                lw $t0, zeros
                bnez $t0, main
                beqz $a0, done
                lw $t0, 0($a1)
                lb $t0, 0($t0)
                beqz $t0, main
        done:   jr $ra
        """,
    # ---- clobbered ----
    "only the first read of a clobbered register": f"""
        main:   li $a0, 1
                li $t0, 2
                li $t1, 3
                jal outer
                add $s0, $t0, $a0           # clobbered: $t0 $a0 outer
                add $s0, $t0, $t1
                {EXIT}
        outer:  {PUSH}
                jal inner
                {POP}
                jr $ra
        inner:  li $t0, 8
                li $a0, 9
                jr $ra
        """,
    "an argument lost to recursion": f"""
        main:   li $a0, 3
                jal sum
                {EXIT}
        sum:    li $v0, 0
                beqz $a0, out
                {PUSH}
                addi $a0, $a0, -1
                jal sum
                add $v0, $v0, $a0           # clobbered: $a0
                {POP}
        out:    jr $ra
        """,
    "an argument given once for two calls": f"""
        main:   li $a0, 3
                jal halve
                jal halve
                {EXIT}
        halve:  srl $a0, $a0, 1             # clobbered: $a0
                jr $ra
        """,
    "a register stays lost through a second call": f"""
        main:   li $t0, 3
                li $t1, 0
                jal helper
                jal helper
                sw $t0, 0x10010000($t1)     # clobbered: $t0 $t1
                {EXIT}
        helper: li $t0, 7
                li $t1, 4
                jr $ra
        """,
    "a syscall reads a clobbered register": f"""
        main:   li $a0, 3
                jal helper
                {PRINT}                     # clobbered: $a0
                {EXIT}
        helper: li $a0, 7
                jr $ra
        """,
    "a clobbered pointer faults": """
        main:   move $t0, $sp
                jal helper
                lw $t1, 0($t0)              # clobbered: $t0
        helper: li $t0, 7
                jr $ra
        """,
    "saved, restored, set again, or a result": f"""
        main:   li $s0, 2
        loop:   li $t0, 1
                li $t1, 2
                li $t2, 3
                addiu $sp, $sp, -4
                sw $t1, 0($sp)
                jal helper
                lw $t1, 0($sp)
                addiu $sp, $sp, 4
                xor $t2, $t2, $t2
                add $v0, $t0, $t1
                add $v0, $t2, $t3
                addi $s0, $s0, -1
                bnez $s0, loop
                {EXIT}
        helper: move $v1, $t0
                li $t0, 9
                li $t1, 9
                li $t2, 9
                move $t3, $s0
                move $t0, $v1
                jr $ra
        """,
    "a procedure saves arguments that it was not given": f"""
        main:   li $a1, 1
                jal spoil
                jal careful
                {EXIT}
        spoil:  li $a1, 2
                jr $ra
        careful: addiu $sp, $sp, -4
                sw $a1, 0($sp)
                lw $a1, 0($sp)
                addiu $sp, $sp, 4
                jr $ra
        """,
    "writing on from where a procedure stopped": f"""
                .data
        text:   .space 4
                .text
        main:   la $a1, text
                jal append
                jal append
                sb $zero, 0($a1)
                {EXIT}
        append: li $t0, 'x'
                sb $t0, 0($a1)
                addiu $a1, $a1, 1
                jr $ra
        """,
    "a pseudoinstruction overwrites $at": """
                .set noat
        main:   li $t0, 1
                li $at, 0x12345
                nop
                addu $t1, $at, $t0
                .set at
                blt $t1, $t0, main
                rol $t2, $t0, 3
                .set noat
                addu $t1, $at, $t0          # clobbered: $at
                li $at, 1
                sw $at, 0($sp)
                .set at
                sw $at, 0x10010000          # clobbered: $at
        """,
    # ---- callee-saved ----
    "every changed register is named, and only the culprit": f"""
        main:   jal outer
                {EXIT}
        outer:  {PUSH}
                jal inner
                {POP}
                jr $ra
        inner:  li $s1, 1
                li $fp, 2
                li $gp, 3
                mtc1 $s1, $f20
                mtc1 $s1, $f18
                jr $ra                      # callee-saved: $s1 $gp $fp $f20
        """,
    "registers restored in the wrong order": f"""
        main:   li $s0, 1
                li $s1, 2
                jal swap
                {EXIT}
        swap:   addiu $sp, $sp, -8
                sw $s0, 0($sp)
                sw $s1, 4($sp)
                lw $s1, 0($sp)
                lw $s0, 4($sp)
                addiu $sp, $sp, 8
                jr $ra                      # callee-saved: $s0 $s1
        """,
    "main may keep saved registers": """
        main:   li $s0, 1
                jr $ra
        """,
    "so may a main that the program calls": f"""
        __start: jal main
                {EXIT}
        main:   li $s0, 1
                jr $ra
        """,
    "a tail call returns for its caller": f"""
        main:   jal first
                {EXIT}
        first:  li $s2, 1
                j second
        second: move $t9, $ra
                jr $t9                      # callee-saved: $s2
        """,
    # ---- stack ----
    "main must balance the stack too": """
        main:   addiu $sp, $sp, -8
                jr $ra                      # stack: $sp 8
        """,
    "below and above the stack": """
        main:   sw $zero, -4($sp)           # stack: below
                sw $zero, 0($sp)
                sw $zero, 4($sp)            # stack: above
                lw $t0, 8($sp)              # stack: above
                bnez $t0, main
        """,
    "a pointer to a finished call's local": f"""
        main:   jal local
                lw $a0, 0($v0)              # stack: $v0 below
                {PRINT}
                {EXIT}
        local:  addiu $sp, $sp, -4
                sw $zero, 0($sp)
                move $v0, $sp
                addiu $sp, $sp, 4
                jr $ra
        """,
    "a program that sets its own $sp": f"""
        main:   li $sp, 0x7ffffffc
                {PUSH}
                {POP}
        """,
    "a stack in static memory": f"""
                .data
        other:  .word 0
        room:   .space 64
        top:    .word 0
                .text
        main:   la $sp, top
                {PUSH}
                sw $zero, other
                {POP}
        """,
    # ---- return-address ----
    "a nested call loses $ra": f"""
        main:   li $t0, 3
                jal outer
                {EXIT}
        outer:  jal inner
                addi $t0, $t0, -1
                beqz $t0, stop
                jr $ra                      # return-address: $ra outer
        inner:  jr $ra
        stop:   {EXIT}
        """,
    "a return to a label": f"""
        main:   jal lost
                {EXIT}
        lost:   la $ra, stop
                jr $ra                      # return-address: $ra
        stop:   {EXIT}
        """,
    "a return past the caller": f"""
        main:   jal outer
                {EXIT}
        outer:  {PUSH}
                jal inner
                {POP}
                jr $ra
        inner:  lw $ra, 0($sp)
                jr $ra                      # return-address: inner
        """,
    "jal as a goto": f"""
        main:   jal count
                {EXIT}
        count:  {PUSH}
                li $t0, 20000
        again:  addi $t0, $t0, -1
                beqz $t0, out
                jal again
        out:    jal last
                nop
        last:   {POP}
                jr $ra
        """,
    "a call made by hand": f"""
        main:   la $ra, back
                j helper
        back:   {EXIT}
        helper: jr $ra
        """,
    "the callers of a deep recursion are still checked": f"""
        main:   li $t1, 1
                jal outer
                move $a0, $t1               # clobbered: $t1
                {EXIT}
        outer:  {PUSH}
                li $s0, 1
                li $t1, 2
                li $a0, 30000
                jal down
                {POP}
                jr $ra                      # callee-saved: outer $s0
        down:   beqz $a0, out
                {PUSH}
                addiu $a0, $a0, -1
                jal down
                {POP}
        out:    jr $ra
        """,
    "deep recursion": f"""
        main:   li $a0, 30000
                jal down
                jal spoil
                {EXIT}
        down:   beqz $a0, out
                {PUSH}
                addi $a0, $a0, -1
                jal down
                {POP}
        out:    jr $ra
        spoil:  li $s0, 1
                jr $ra                      # callee-saved: $s0
        """,
    # ---- bounds ----
    "a buffer overrun by pointer, index and offset": """
                .data
        first:  .space 8
        second: .space 8
        after:  .word 0, 0
                .text
        main:   la $t0, first
                sw $zero, 4($t0)
                sw $zero, 8($t0)            # bounds: first+8
                lw $t1, 8($t0)
                li $t1, 8
                sb $zero, second($t1)       # bounds: second+8
                la $t2, second
                addu $t2, $t1, $t2
                sw $t2, after+4
                lw $t3, after+4
                sh $zero, 0($t3)            # bounds: second+8 $t3
        """,
    "read_string overruns a buffer": """
                .data
        name:   .space 4
        after:  .space 16
                .text
        main:   la $a0, name
                li $a1, 4
                li $v0, 8
                syscall
                li $a1, 16
                li $v0, 8
                syscall                     # bounds: name $a0
        """,
    "neighbouring buffers": """
                .data
        first:  .space 16
        second: .space 16
        count:  .word 0
                .text
        main:   sw $zero, count
                li $t1, 16
                sw $zero, second-4($t1)
                la $t0, first+16
                sw $zero, -4($t0)
                lui $t0, 0x1001
                ori $t0, $t0, 16
                sw $zero, 12($t0)
                lui $t0, %hi(count)
                sw $zero, %lo(count)($t0)
                la $t0, first
                la $t1, second
                subu $t2, $t1, $t0
                addu $t2, $t2, $t1
                sw $zero, -4($t2)
        """,
    "one block runs into the next": f"""
        main:   {sbrk(6)}
                move $s0, $v0
                {sbrk(8)}
                move $s1, $v0
                sb $zero, 5($s0)
                sb $zero, 6($s0)            # bounds: 6
                sw $zero, 8($s0)            # bounds: 8
                lw $t0, 8($s1)              # bounds: 8
                bnez $t0, main
        """,
    "a block that is made longer": f"""
        main:   {sbrk(4)}
                move $s0, $v0
                {sbrk(4)}
                sw $zero, 4($s0)
                sw $zero, 8($s0)            # bounds: 8
                {EXIT}
        """,
    "an array grown a word at a time": f"""
        main:   li $s1, 0
        grow:   {sbrk(4)}
                sw $zero, 0($v0)
                bnez $s1, grown
                move $s1, $v0
                j grow
        grown:  lw $t0, 4($s1)
        """,
    # ---- divide-by-zero ----
    "a division's guard": """
        main:   li $t0, 1
                li $t1, 0
                div $t2, $t1, $t0
                divu $t0, $zero             # divide-by-zero: zero
                rem $t2, $t0, $t1           # divide-by-zero: $t1
        """,
    # ---- Exceptions ----
    "a handler saves what it finds": f"""
        main:   li $a0, 1
                li $t0, 5
                jal spoil
                blt $t0, $zero, main
                teq $zero, $zero
                {EXIT}
        spoil:  li $a0, 2
                jr $ra
                .kdata
        saved:  .word 0, 0
                .ktext 0x80000180
                .set noat
                move $k1, $at
                .set at
                sw $a0, saved
                sw $s5, saved+4
                lw $a0, saved
                mfc0 $k0, $14
                addiu $k0, $k0, 4
                mtc0 $k0, $14
                .set noat
                move $at, $k1
                eret
        """,
    "a vector sum that was never cleared": """
        main:   ldi.h $w1, 3
                xor.v $w3, $w2, $w2
                dpadd_s.w $w3, $w1, $w1
                bz.v $w3, main
                dpadd_s.w $w2, $w1, $w1
                copy_s.w $t0, $w2[1]
                beqz $t0, main              # uninitialized: $w2
        """,
    "an unset vector goes through memory": """
        main:   addiu $sp, $sp, -64
                ld.b $w1, 3($sp)
                sw $zero, 36($sp)
                ld.b $w2, 32($sp)
                ilvr.w $w3, $w1, $w2
                copy_s.w $t0, $w3[2]
                bnez $t0, main
                bnz.v $w1, main             # uninitialized: $w1
                ld.b $w4, 48($sp)
                st.w $w4, 32($sp)
                lw $t0, 36($sp)
                bnez $t0, main              # uninitialized: $t0
        """,
    "vectors": """
        main:   addiu $sp, $sp, -32
                insert.w $w0[0], $zero
                st.b $w0, 1($sp)
                ld.b $w1, 1($sp)
                copy_s.w $t0, $w1[0]
                bnez $t0, main
                st.w $w0, -4($sp)           # stack: 16 below
        """,
}

DELAY_SLOTS = f"""
        main:   li $t0, 1
                jal right
                li $t0, 2
                addu $v0, $t0, $t0
                jal wrong
                li $t1, 1
                addu $v0, $t1, $t1          # clobbered: $t1
                {EXIT}
        right:  addiu $sp, $sp, -8
                jr $ra
                addiu $sp, $sp, 8
        wrong:  li $t1, 2
                jr $ra                      # callee-saved: $s0
                li $s0, 1
        """

PRODUCTS = """
        main:   li $t0, 0x10000
                li $t1, -0x8000
                mul $t2, $t0, $t1
                mul $t2, $t0, $t0           # overflow: $t0 $t2 65536
                multu $t0, $t0
                mflo $t2
                mfhi $t3
                multu $t0, $t1
                mflo $t2                    # overflow: $t0 $t1
                mult $t0, $t1
                mflo $t2
        """


def check(work: Workspace, source: str, *options: str) -> str:
    """Returns the messages."""
    expected = [(match[1], number, match[2].split())
                for number, line in enumerate(source.splitlines(), 1)
                if (match := re.search(r"# ([a-z-]+): (.*)", line))]
    result = work.run(source, "--report", "report.json", "--max-steps", "1000000", *options,
                      stdin="ab\nlonger than four\n")
    findings = sorted(work.read_json("report.json")["findings"], key=lambda found: found["line"])
    assert [(found["kind"], found["line"]) for found in findings] == \
        [(kind, line) for kind, line, _ in expected], result.stderr
    for found, (_, _, words) in zip(findings, expected):
        assert all(word in found["message"] for word in words), found["message"]
        assert found["message"] in result.stderr
    assert result.status == (125 if expected else 0), result.stderr
    return result.stderr


@pytest.mark.parametrize("options", [(), ("--dialect", "mars"), ("--big-endian",)], ids=" ".join)
@pytest.mark.parametrize("name", PROGRAMS)
def test_findings(work: Workspace, name: str, options: tuple[str, ...]) -> None:
    check(work, PROGRAMS[name], "--check", *options)


def test_a_delay_slot_belongs_before_its_jump(work: Workspace) -> None:
    check(work, DELAY_SLOTS, "--check", "--delay-slots")


def test_compiled_code_saves_unused_arguments_after_a_tail_call(work: Workspace) -> None:
    source = f"""
        main:   li $a1, 1
                jal spoil
                j variadic
        spoil:  li $a1, 2
                jr $ra
        variadic: sw $a1, 4($sp)
                {EXIT}
        """
    check(work, source, "--check", "--dialect", "gnu")


def test_products_are_checked_only_when_asked(work: Workspace) -> None:
    check(work, PRODUCTS, "--check=overflow")
    assert work.run(PRODUCTS, "--check").status == 0


def test_findings_come_in_order_with_the_output(work: Workspace) -> None:
    work.write("program.s", f"main: li $a0, 111\n{PRINT}\nbnez $t0, main\nli $a0, 222\n{PRINT}")
    text = work.execute("sh", "-c", '"$0" run --check program.s 2>&1', HILO).stdout
    assert text.index("111") < text.index("never set") < text.index("222")


def test_findings_have_a_limit(work: Workspace) -> None:
    result = work.run("main:\n" + "lw $t0, -4($sp)\n" * 300, "--check")
    assert result.stderr.count("[stack]") == 200
    assert "only the first 200" in result.stderr


MANUAL_DATA = """
        .data
marks:  .word 1, 2, 3
count:  .word 3
open:   .ascii "a"
text:   .asciiz "b"
rate:   .float 2.5
buffer: .space 8
"""


def test_the_examples_of_the_manual(work: Workspace) -> None:
    """Each row of a table has the code of `main`, any procedures, and the finding."""
    rows = re.findall(r"^\| [^|]* \| (`.*`) \| (?:`([a-z-]+)`|Nothing) \|$",
                      (ROOT / "docs/checker.md").read_text(), re.M)
    assert len(rows) >= 15
    for code, kind in rows:
        lines = code.replace("`", "").replace("<br>", "\n")
        source = "main: " + re.sub(r"^f:|\Z", lambda end: f"\ndone: {EXIT}\n{end[0]}", lines,
                                   count=1, flags=re.M) + MANUAL_DATA
        result = work.run(source, "--check=overflow", "--report", "report.json")
        report = work.read_json("report.json")
        assert [found["kind"] for found in report["findings"]] == ([kind] if kind else []), source
        assert result.status == (125 if kind else 0), result.stderr
