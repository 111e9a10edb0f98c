# ---- lw for la, with a string
        .data
text:   .asciiz "hello"
        .text
main:   lw   $a0, text          #> lw loads characters from text.*use la
        li   $v0, 4
        syscall                 #! syscall 4 needs an address
# ---- lw for la, with a string of one character
        .data
line:   .asciiz "\n"
other:  .asciiz "other"
        .text
main:   li   $v0, 4
        lb   $a0, line          #> lb loads characters from line.*use la
        syscall                 #! syscall 4 needs an address
# ---- lw for la, passed to a procedure that saves it and adds an index
        .data
values: .word 7, 8, 9
        .text
main:   lw   $a0, values        #> stored at values, which is 7.*use la
        jal  second
second: addi $sp, $sp, -4
        sw   $a0, 0($sp)
        li   $a0, 1
        sll  $t1, $a0, 2
        lw   $t0, 0($sp)
        add  $t2, $t1, $t0
        lw   $v0, 0($t2)        #! cannot load
# ---- lw for la, with a buffer to read into
        .data
name:   .space 20
        .text
main:   lw   $a0, name          #> To get the address of name, use la
        li   $a1, 20
        li   $v0, 8
        syscall                 #! syscall 8 needs an address
# ---- lw for la, long before the use
        .data
values: .word 7, 8, 9
        .text
main:   lw   $s0, values        #> use la
        li   $t0, 40000
wait:   addi $t0, $t0, -1
        bnez $t0, wait
        sw   $t0, 0($s0)        #! cannot store
# ---- a pointer variable is rightly loaded, but was overrun
        .data
values: .word 0, 0
where:  .word values
        .text
main:   la   $t0, values
        li   $t1, 5
        sw   $t1, 8($t0)        #> where held an address until this stored over it
        lw   $t2, where         #> loaded \$t2 with 5, from where
        lw   $t3, 0($t2)        #! cannot load
# ---- the end of a list
        .data
first:  .word 1, last
last:   .word 2, 0
        .text
main:   la   $t0, first
next:   lw   $t1, 0($t0)        #! cannot load from 0x00000000
        lw   $t0, 4($t0)        #> with 0, from last\+4.*null pointer
        j    next
# ---- a register that was never set
main:   sw   $t0, 4($t1)        #! no instruction has set \$t1
# ---- a move the wrong way round
main:   li   $a0, 40
        li   $v0, 9
        syscall
        move $v0, $s0           #> copies \$s0 to \$v0, and loses the 0x1.*wrong way round
        sw   $a0, 0($s0)        #! no instruction has set \$s0
# ---- a pointer in $t0 across a call
        .data
values: .word 7, 8, 9
        .text
main:   la   $t0, values
        jal  work               #> \$t0 was values before this call
        lw   $t1, 0($t0)        #! cannot load
work:   li   $t0, 12            #> set it to 12
        jr   $ra
# ---- an address as the index of a label
        .data
values: .word 7, 8, 9
        .text
main:   la   $t0, values        #> set \$t0 to values
        lw   $t1, values($t0)   #! \$t0 is an address already
# ---- la for lw, as an index
        .data
values: .word 7, 8, 9
index:  .word 1
        .text
main:   la   $t0, values
        la   $t1, index         #> the address of index.*use lw
        sll  $t1, $t1, 2
        add  $t0, $t0, $t1
        lw   $t2, 0($t0)        #! cannot load
# ---- a walk whose counter never moves
        .data
values: .space 40
        .text
main:   la   $t0, values
        li   $t1, 10
next:   sw   $t1, 0($t0)        #! line \d+ went on moving \$t0
        addi $t0, $t0, 4
        bnez $t1, next          #> nothing that it runs changes \$t1 \(10\)
# ---- lw for lb
        .data
text:   .asciiz "hello"
        .text
main:   la   $t0, text
next:   lw   $t1, 0($t0)        #! text holds characters.*use lb or lbu here, not lw
        addi $t0, $t0, 1        #> on by 1 byte, which suits bytes
        bnez $t1, next
# ---- lw for lb, with a string that is not aligned
        .data
other:  .asciiz "ab"
text:   .asciiz "hello"
        .text
main:   la   $t0, text
        lw   $t1, 0($t0)        #! use lb or lbu
# ---- sw for sb, in copying a string
        .data
copy:   .space 8
text:   .asciiz "hello"
        .text
main:   lb   $t1, text($t0)
        sw   $t1, copy($t0)     #! copy holds bytes, so use sb
        addi $t0, $t0, 1        #> suits bytes
        bnez $t1, main
# ---- a step of 1 through words
        .data
values: .word 65, 66, 67
        .text
main:   la   $t0, values
next:   lw   $t1, 0($t0)        #! multiple of 4
        addi $t0, $t0, 1        #> Words are 4 bytes apart, so move it by 4 for each element$
        j    next
# ---- a step of 1 through space that may be for either
        .data
space:  .space 40
        .text
main:   sw   $zero, space($t0)  #! multiple of 4
        addi $t0, $t0, 1        #> steps of 4.*If the elements are bytes, use sb
        j    main
# ---- an index that is not scaled
        .data
values: .word 1, 2, 3
        .text
main:   la   $s0, values
next:   add  $t2, $s0, $t0      #> adds \$t0, which is 1.*scale the index by 4
        lw   $t1, 0($t2)        #! multiple of 4
        addi $t0, $t0, 1        #> \$t0 became 1 here
        j    next
# ---- an index that is scaled too little
        .data
values: .word 1, 2, 3
        .text
main:   la   $s0, values
        li   $t0, 1
        sll  $t0, $t0, 1        #> multiplies the index by 2.*as sll by 2 does
        add  $t2, $t0, $s0
        lw   $t1, 0($t2)        #! multiple of 4
# ---- a frame of an odd size
main:   addi $sp, $sp, -5       #> moves \$sp by -5
        sw   $ra, 0($sp)        #! multiple of 4
# ---- a number printed as a string
        .data
count:  .word 42
        .text
main:   li   $v0, 4             #> To print the number 42, use syscall 1
        lw   $a0, count         #> loaded \$a0 with 42, from count
        syscall                 #! syscall 4 needs an address
# ---- a character printed as a string
        .data
text:   .asciiz "hello"
        .text
main:   la   $t0, text
        lb   $a0, 1($t0)
        li   $v0, 4             #> one character, use syscall 11
        syscall                 #! syscall 4 needs an address
# ---- the service of the syscall before
        .data
text:   .asciiz "sum: "
        .text
main:   la   $a0, text
        li   $v0, 4             #> \$v0 is still 4 from this line.*syscall 1
        syscall
        li   $a0, 300           #> set \$a0 to 300
        syscall                 #! syscall 4 needs an address
# ---- the number that was read, as the service
main:   li   $v0, 5
        syscall                 #> \$v0 still holds 777, the result of this syscall
        move $a0, $v0
        syscall                 #! no syscall number 777
# ---- a procedure's result, as the service
main:   li   $v0, 1
        jal  answer             #> \$v0 still holds 99, which this call left there
        move $a0, $v0
        syscall                 #! no syscall number 99
answer: li   $v0, 99
        jr   $ra
# ---- a divisor from an empty count
        .data
count:  .word 0
        .text
main:   lw   $t1, count         #> loaded \$t1 with 0, from count
        div  $t0, $t0, $t1      #! division by zero
# ---- sw with its operands the wrong way round
        .data
a:      .word 1,2
        .text
main:   la   $t0, a
        li   $t1, 7             #> set \$t1 to 7
        sw   $t0, 0($t1)        #! address goes in the parentheses
# ---- an offset with no array
        .data
a:      .word 1,2
        .text
main:   li   $t0, 0
        sll  $t1, $t0, 2        #> set \$t1 to 0
        lw   $t2, 0($t1)        #! that is an offset
