# Hides a four-letter mark in a 16 by 16 picture, and finds it again.
#
#     hilo run watermark.s --bitmap 512x256:16 --screenshot both.png
#
# Each bit of the mark changes one large Hadamard coefficient f to f + a * w * f, where w is +1 or -1
# and a is 1/8. That spreads a faint change over every pixel. Whoever has the original can transform
# both pictures and see which coefficients grew. The original is on the left of the display, and the
# marked picture on the right.

LARGE = 200                         # a smaller coefficient's change could be lost in rounding

        .data
display:  .space 2048               # 32 by 16 words, at the display's usual address
original: .space 1024               # 256 words each
marked:   .space 1024
mark:     .ascii "hilo"
found:    .asciiz "????\n"

        .text
main:   jal   draw_original
        la    $a0, original
        la    $a1, display
        jal   show
        la    $a0, original
        jal   transform

# Embed: $s0 walks the coefficients but the first, which is the brightness. $s1 counts the bits.
        lw    $t0, original
        sw    $t0, marked
        lw    $s2, mark
        li    $s0, 4
        li    $s1, 0
embed:  lw    $t0, original($s0)
        abs   $t1, $t0
        blt   $t1, LARGE, keep
        beq   $s1, 32, keep
        sra   $t1, $t0, 3           # a * f
        srlv  $t2, $s2, $s1
        andi  $t2, $t2, 1
        bnez  $t2, change
        negu  $t1, $t1              # a 0 is w = -1
change: addu  $t0, $t0, $t1
        addiu $s1, $s1, 1
keep:   sw    $t0, marked($s0)
        addiu $s0, $s0, 4
        blt   $s0, 1024, embed

# The transform is its own inverse, but for a factor of 256.
        la    $a0, marked
        jal   transform
        li    $t0, 0
scale:  lw    $t1, marked($t0)
        addiu $t1, $t1, 128         # to round
        sra   $t1, $t1, 8
        sw    $t1, marked($t0)
        addiu $t0, $t0, 4
        blt   $t0, 1024, scale
        la    $a0, marked
        la    $a1, display + 64
        jal   show

# Recover: a coefficient that grew is a 1.
        la    $a0, marked
        jal   transform
        li    $s2, 0
        li    $s0, 4
        li    $s1, 0
recover:
        lw    $t0, original($s0)
        abs   $t0, $t0
        blt   $t0, LARGE, skip
        lw    $t1, marked($s0)
        abs   $t1, $t1
        sgt   $t2, $t1, $t0
        sllv  $t2, $t2, $s1
        or    $s2, $s2, $t2
        addiu $s1, $s1, 1
skip:   addiu $s0, $s0, 4
        beq   $s0, 1024, print
        blt   $s1, 32, recover
print:  sw    $s2, found
        la    $a0, found
        li    $v0, 4
        syscall
        li    $v0, 10
        syscall

# A bright ring on a slope of grey.
draw_original:
        li    $t0, 0                # the pixel's number
pixel:  andi  $t1, $t0, 15          # x
        srl   $t2, $t0, 4           # y
        addu  $t3, $t1, $t2
        addiu $t3, $t3, 50
        addiu $t1, $t1, -7
        addiu $t2, $t2, -8
        mul   $t1, $t1, $t1
        mul   $t2, $t2, $t2
        addu  $t1, $t1, $t2         # the square of its distance from the centre
        blt   $t1, 9, put
        bgt   $t1, 36, put
        addiu $t3, $t3, 120
put:    sll   $t1, $t0, 2
        sw    $t3, original($t1)
        addiu $t0, $t0, 1
        blt   $t0, 256, pixel
        jr    $ra

# show($a0: 256 greys, $a1: the top left of their place on the display)
show:   li    $t0, 0
dot:    lw    $t1, 0($a0)
        mul   $t1, $t1, 0x010101    # equal red, green and blue
        sw    $t1, 0($a1)
        addiu $a0, $a0, 4
        addiu $a1, $a1, 4
        addiu $t0, $t0, 1
        andi  $t1, $t0, 15
        bnez  $t1, dot
        addiu $a1, $a1, 64          # past the other picture's part of this row
        blt   $t0, 256, dot
        jr    $ra

# transform($a0) replaces 256 words by their Hadamard transform, as scalar.s does for halfwords.
transform:
        li    $t8, 4                # how many bytes apart a pair is
stage:  li    $t0, 0
pair:   and   $t1, $t0, $t8
        bnez  $t1, second
        addu  $t1, $a0, $t0
        addu  $t2, $t1, $t8
        lw    $t3, 0($t1)
        lw    $t4, 0($t2)
        addu  $t5, $t3, $t4
        subu  $t6, $t3, $t4
        sw    $t5, 0($t1)
        sw    $t6, 0($t2)
second: addiu $t0, $t0, 4
        blt   $t0, 1024, pair
        sll   $t8, $t8, 1
        blt   $t8, 1024, stage
        jr    $ra
