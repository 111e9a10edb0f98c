# Transforms 256 random bytes in three ways, checks that they agree, and says how long each took.
#
#     hilo sim compare.s scalar.s vector.s
#
# The Count register reads cycles under `hilo sim`, and instructions under `hilo run`.

        .data
input:  .space 256
        .align 1
plain:  .space 512
scalar: .space 512
vector: .space 512
plain_name:  .asciiz "matrix product: "
scalar_name: .asciiz "scalar: "
vector_name: .asciiz "vector: "
cycles: .asciiz " cycles\n"
agree:  .asciiz "all three agree\n"
differ: .asciiz "the results differ\n"

        .text
main:   li    $t0, 0
        li    $t1, 2463534242
fill:   sll   $t2, $t1, 13          # xorshift, a small random number generator
        xor   $t1, $t1, $t2
        srl   $t2, $t1, 17
        xor   $t1, $t1, $t2
        sll   $t2, $t1, 5
        xor   $t1, $t1, $t2
        sb    $t1, input($t0)
        addiu $t0, $t0, 1
        blt   $t0, 256, fill

        la    $a0, input
        la    $a1, plain
        mfc0  $s0, $9
        jal   matrix_product
        mfc0  $a1, $9
        subu  $a1, $a1, $s0
        la    $a0, plain_name
        jal   show

        la    $a0, input
        la    $a1, scalar
        mfc0  $s0, $9
        jal   hadamard_scalar
        mfc0  $a1, $9
        subu  $a1, $a1, $s0
        la    $a0, scalar_name
        jal   show

        la    $a0, input
        la    $a1, vector
        jal   hadamard_vector
        move  $a1, $v0
        la    $a0, vector_name
        jal   show

        la    $a0, differ
        li    $t0, 0
check:  lh    $t1, plain($t0)
        lh    $t2, scalar($t0)
        lh    $t3, vector($t0)
        bne   $t1, $t2, finish
        bne   $t1, $t3, finish
        addiu $t0, $t0, 2
        blt   $t0, 512, check
        la    $a0, agree
finish: li    $v0, 4
        syscall
        li    $v0, 10
        syscall

# matrix_product($a0: 256 signed bytes, $a1: room for 256 halfwords)
# The matrix has -1 in row i and column j if i AND j has an odd number of ones, and +1 otherwise.
matrix_product:
        li    $t0, 0                # the row
row:    li    $t1, 0                # the column
        li    $t2, 0                # the sum
column: and   $t3, $t0, $t1
        srl   $t4, $t3, 4           # fold its eight bits into one
        xor   $t3, $t3, $t4
        srl   $t4, $t3, 2
        xor   $t3, $t3, $t4
        srl   $t4, $t3, 1
        xor   $t3, $t3, $t4
        andi  $t3, $t3, 1
        addu  $t4, $a0, $t1
        lb    $t4, 0($t4)
        beqz  $t3, add_it
        negu  $t4, $t4
add_it: addu  $t2, $t2, $t4
        addiu $t1, $t1, 1
        blt   $t1, 256, column
        sh    $t2, 0($a1)
        addiu $a1, $a1, 2
        addiu $t0, $t0, 1
        blt   $t0, 256, row
        jr    $ra

# show($a0: a name, $a1: its cycles)
show:   li    $v0, 4
        syscall
        move  $a0, $a1
        li    $v0, 1
        syscall
        la    $a0, cycles
        li    $v0, 4
        syscall
        jr    $ra
