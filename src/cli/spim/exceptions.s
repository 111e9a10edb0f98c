# The handler and startup code that `hilo spim` loads unless it is given others. The handler names
# the exception, skips the instruction that raised it, and lets the program go on.
#
# No load is used by the instruction after it, and a nop follows each branch, so this is right with
# and without -delayed_loads and -delayed_branches.

        .kdata
saved_a0:       .word 0
saved_v0:       .word 0
cause_names:    .word interrupt, tlb, tlb, tlb, bad_load, bad_store, bad_fetch, bad_data
                .word bad_syscall, breakpoint, reserved, unnamed, overflow, trap, unnamed, float
opening:        .asciiz "  Exception "
closing:        .asciiz " occurred and ignored\n"
interrupt:      .asciiz "  [Interrupt] "
tlb:            .asciiz "  [TLB]"
bad_load:       .asciiz "  [Address error in inst/data fetch] "
bad_store:      .asciiz "  [Address error in store] "
bad_fetch:      .asciiz "  [Bad instruction address] "
bad_data:       .asciiz "  [Bad data address] "
bad_syscall:    .asciiz "  [Error in syscall] "
breakpoint:     .asciiz "  [Breakpoint] "
reserved:       .asciiz "  [Reserved instruction] "
overflow:       .asciiz "  [Arithmetic overflow] "
trap:           .asciiz "  [Trap] "
float:          .asciiz "  [Floating point] "
unnamed:        .asciiz ""

        .kdata 0x90000208               # a program's own .kdata goes on from here, as on SPIM

# Only $k0 and $k1 are free to use, so they make every address, and $at is left alone.
        .ktext 0x80000180
        lui   $k1, %hi(saved_a0)        # all of the data above is within reach of $k1
        sw    $a0, %lo(saved_a0)($k1)
        sw    $v0, %lo(saved_v0)($k1)
        mfc0  $k0, $13                  # Cause
        addiu $v0, $zero, 4
        addiu $a0, $k1, %lo(opening)
        syscall
        andi  $k0, $k0, 0x3c            # 4 times the exception's code
        srl   $a0, $k0, 2
        addiu $v0, $zero, 1
        syscall
        addu  $k0, $k0, $k1
        lw    $a0, %lo(cause_names)($k0)
        addiu $v0, $zero, 4
        syscall
        addiu $a0, $k1, %lo(closing)
        syscall

        lw    $a0, %lo(saved_a0)($k1)
        lw    $v0, %lo(saved_v0)($k1)
        mtc0  $zero, $13
        mfc0  $k1, $14                  # EPC: go on after the instruction
        mfc0  $k0, $12                  # Status: with interrupts enabled
        addiu $k1, $k1, 4
        ori   $k0, $k0, 1
        mtc0  $k1, $14
        mtc0  $k0, $12
        eret

        .ktext 0x80000250               # and its own .ktext from here

# Nine words, so that main is at 0x00400024 and returns to 0x00400018.
        .text
        .globl __start
__start:
        lw    $a0, 0($sp)               # argc
        addiu $a1, $sp, 4               # argv
        sll   $v0, $a0, 2
        addu  $a2, $a1, $v0
        addiu $a2, $a2, 4               # the environment, past argv's final null
        jal   main
        nop
        ori   $v0, $zero, 10            # exit
        syscall
