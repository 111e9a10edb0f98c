# The variable arguments of printf and scanf.
#
# By the o32 convention, arguments fill a row of words. The first four travel in $a0 to $a3, and the
# rest lie from 16($sp) up. A compiled routine would store the registers at 0($sp), in its caller's
# frame, but hand-written callers seldom leave room there. So they go in a record of our own:

        REGISTERS = 0               # $a0 to $a3
        NEXT = 16                   # the offset in the row of the next argument
        STACK = 20                  # the caller's $sp

        .text
        .globl next_word, next_pair

# int next_word(record)
next_word:
        lw    $t0, NEXT($a0)
        addiu $t1, $t0, 4
        b     fetch

# next_pair(record): a double or a long long, with its low word in $v0 and its high word in $v1.
next_pair:
        lw    $t0, NEXT($a0)
        addiu $t0, $t0, 4           # a pair starts at an even word of the row
        ins   $t0, $zero, 0, 3
        addiu $t1, $t0, 8

fetch:  subu  $t2, $t1, $t0
        sw    $t1, NEXT($a0)
        bltu  $t0, 16, found
        lw    $a0, STACK($a0)
found:  addu  $t0, $a0, $t0
        beq   $t2, 8, pair
        lw    $v0, 0($t0)
        jr    $ra
pair:   lw    $v0, LOW_WORD($t0)
        lw    $v1, HIGH_WORD($t0)
        jr    $ra
