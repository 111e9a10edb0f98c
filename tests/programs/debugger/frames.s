# Frames come from what ran: here two paths save different registers, in a frame that MARS's
# `subu` makes with three instructions.
        .eqv FRAME 8
main:   li $a0, 1
        jal either
        li $a0, 0
        jal either
        li $v0, 10
        syscall
either: subu $sp, $sp, FRAME
        beqz $a0, other
        sw $s0, 0($sp)
        b saved
other:  sw $s1, 4($sp)
saved:  addu $sp, $sp, FRAME
        jr $ra

#! args: debug
#! stdin: "break saved\ncontinue\nstack 1\n"
#! output: \|  saved \$s0  <- \$sp\n.*\|\n
#! args: debug
#! stdin: "break saved\ncontinue\ncontinue\nstack 1\n"
#! output: \|  <- \$sp\n.*\|  saved \$s1\n
#! args: debug
#! stdin: "break saved\ncontinue\ncontinue\nstack 1\nreverse-continue\nstack 1\n"
#! output: saved \$s1\n[\s\S]*\|  saved \$s0  <- \$sp\n.*\|\n
