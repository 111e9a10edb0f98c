# Stands between the startup routine and main, in a program that has work to do before or after
# main. The linker makes the tables of functions, and atexit adds to a list on the heap.

        # A node of that list.
        NEXT = 0
        FUNCTION = 4
        ARGUMENT = 8
        NODE_BYTES = 12

        .data
        .globl __dso_handle
__dso_handle:                       # C++ passes its address to __cxa_atexit
        .word 0
latest: .word 0
next_destructor:
        .word __fini_array_end
startup_ra:                         # not on the stack, as a hand-written main may leave $sp anywhere
        .word 0

        .text
        .globl __call_main, exit, atexit, __cxa_atexit

# A constructor gets the same arguments as main. .init_array follows .preinit_array directly.
__call_main:
        sw    $ra, startup_ra
        addiu $sp, $sp, -32
        sw    $a0, 16($sp)
        sw    $a1, 20($sp)
        sw    $a2, 24($sp)
        la    $t0, __preinit_array_start
construct:
        lw    $a0, 16($sp)
        lw    $a1, 20($sp)
        lw    $a2, 24($sp)
        la    $t1, __init_array_end
        beq   $t0, $t1, constructed
        lw    $t9, 0($t0)           # position-independent code finds its data through $t9
        addiu $t0, $t0, 4
        sw    $t0, 28($sp)
        jalr  $t9
        lw    $t0, 28($sp)
        b     construct
constructed:
        addiu $sp, $sp, 32
        la    $t9, main
        jalr  $t9
        addiu $sp, $sp, -8
        sw    $v0, 0($sp)
        jal   __run_destructors
        lw    $v0, 0($sp)
        addiu $sp, $sp, 8
        lw    $ra, startup_ra
        jr    $ra

# void exit(int status)
exit:   addiu $sp, $sp, -8
        sw    $a0, 0($sp)
        jal   __run_destructors
        lw    $a0, 0($sp)
        li    $v0, 17
        syscall

# Calls what atexit was given, the latest first, and then .fini_array backwards. Each is taken off
# before it is called, since it may itself call atexit or exit.
__run_destructors:
        addiu $sp, $sp, -24
        sw    $ra, 20($sp)
destroy:
        lw    $t0, latest
        beqz  $t0, from_table
        lw    $t1, NEXT($t0)
        sw    $t1, latest
        lw    $t9, FUNCTION($t0)
        lw    $a0, ARGUMENT($t0)
        jalr  $t9
        b     destroy
from_table:
        lw    $t0, next_destructor
        la    $t1, __fini_array_start
        beq   $t0, $t1, destroyed
        addiu $t0, $t0, -4
        sw    $t0, next_destructor
        lw    $t9, 0($t0)
        jalr  $t9
        b     destroy
destroyed:
        lw    $ra, 20($sp)
        addiu $sp, $sp, 24
        jr    $ra

# int atexit(void (*function)(void))
atexit: li    $a1, 0
# int __cxa_atexit(void (*function)(void *), void *argument, void *library)
__cxa_atexit:
        move  $t0, $a0
        li    $a0, NODE_BYTES
        li    $v0, 9                # sbrk
        syscall
        lw    $t1, latest
        sw    $t1, NEXT($v0)
        sw    $t0, FUNCTION($v0)
        sw    $a1, ARGUMENT($v0)
        sw    $v0, latest
        li    $v0, 0
        jr    $ra
