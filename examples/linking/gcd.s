# The greatest common divisor by subtraction, in a module that calls printf in another.
#
#     hilo as gcd.s && hilo dump --symbols --relocations gcd.o
#     hilo ld gcd.o --data-base 0x10000000 --entry main -o gcd --map
#
# In the object, printf is undefined, and each j and jal has a relocation: they hold absolute
# addresses, which only the linker knows. The branches are relative, so they need none.
#
# If you count one word for each line, brnc seems to be at main + 0x1c and done at main + 0x24. But
# blt is two words, slt and bne, so the true places are main + 0x20 and main + 0x28.

        .data
str:    .asciiz "gcd is %d."        # 0x10000000
cr:     .asciiz "\n"                # 0x1000000b

        .text
        .globl main
main:   move  $s0, $ra              # 0x00400000
        li    $t0, 1071
        li    $t1, 462
loop:   beq   $t0, $t1, done        # main + 0x0c
        blt   $t0, $t1, brnc
        sub   $t0, $t0, $t1
        j     loop
brnc:   sub   $t1, $t1, $t0         # main + 0x20
        j     loop
done:   la    $a0, str              # main + 0x28
        move  $a1, $t0
        jal   printf
        la    $a0, cr
        li    $v0, 4
        syscall
        move  $ra, $s0
        jr    $ra
