// A small program for the targets whose input is not one. It has data of each kind, calls, input,
// output and a mistake for the checker, and it ends in a fault.

#ifndef HILO_TESTS_FUZZ_SAMPLE_H
#define HILO_TESTS_FUZZ_SAMPLE_H

static const char SAMPLE[] = "        .data\n"
                             "values: .word 3, -1, 2\n"
                             "half:   .double 0.5\n"
                             "text:   .asciiz \"sum: \"\n"
                             "room:   .space 16\n"
                             "        .text\n"
                             "main:   li $v0, 5\n"
                             "        syscall\n"
                             "        move $s0, $v0\n"
                             "loop:   la $a0, values\n"
                             "        li $a1, 3\n"
                             "        jal sum\n"
                             "        sw $v0, room\n"
                             "        move $a0, $v0\n"
                             "        li $v0, 1\n"
                             "        syscall\n"
                             "        addiu $s0, $s0, -4\n"
                             "        bgtz $s0, loop\n"
                             "        l.d $f0, half\n"
                             "        lw $t0, 1($t7)\n"
                             "sum:    move $v0, $zero\n"
                             "        blez $a1, done\n"
                             "        addiu $sp, $sp, -8\n"
                             "        sw $ra, 4($sp)\n"
                             "        sw $a0, 0($sp)\n"
                             "        addiu $a0, $a0, 4\n"
                             "        addiu $a1, $a1, -1\n"
                             "        jal sum\n"
                             "        lw $a0, 0($sp)\n"
                             "        lw $t0, 0($a0)\n"
                             "        add $v0, $v0, $t0\n"
                             "        lw $ra, 4($sp)\n"
                             "        addiu $sp, $sp, 8\n"
                             "done:   jr $ra\n";

#endif
