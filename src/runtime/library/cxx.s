# What a C++ compiler calls unasked. There is no throw, dynamic_cast or standard library.

        .data
        .globl _ZTVN10__cxxabiv117__class_type_infoE, _ZTVN10__cxxabiv120__si_class_type_infoE
        .globl _ZTVN10__cxxabiv121__vmi_class_type_infoE
# The description of each class with virtual functions points here. Only dynamic_cast and catch
# would follow that pointer.
_ZTVN10__cxxabiv117__class_type_infoE:
_ZTVN10__cxxabiv120__si_class_type_infoE:
_ZTVN10__cxxabiv121__vmi_class_type_infoE:
        .word 0, 0, 0
no_memory:
        .asciiz "new asked for more memory than there is"
pure:   .asciiz "the program called a pure virtual function"
unwinding:
        .asciiz "C++ exceptions need an executable from g++ -static"

        .text
        .globl _Znwj, _Znaj, _ZdlPv, _ZdaPv, _ZdlPvj, _ZdaPvj, __cxa_pure_virtual
        .globl __cxa_guard_acquire, __cxa_guard_release, __cxa_guard_abort
        .globl __gxx_personality_v0, _Unwind_Resume, __cxa_begin_catch, _ZSt9terminatev

# operator new and new[]
_Znwj:
_Znaj:  addiu $sp, $sp, -24
        sw    $ra, 20($sp)
        jal   malloc
        lw    $ra, 20($sp)
        addiu $sp, $sp, 24
        beqz  $v0, refuse
        jr    $ra
refuse: la    $a0, no_memory
        b     fail

# operator delete and delete[], with and without a size
_ZdlPv:
_ZdaPv:
_ZdlPvj:
_ZdaPvj:
        j     free

# A function's static variable is constructed once. Its guard's first byte says that it has been.
__cxa_guard_acquire:
        lbu   $v0, 0($a0)
        sltiu $v0, $v0, 1
        jr    $ra
__cxa_guard_release:
        li    $t0, 1
        sb    $t0, 0($a0)
        jr    $ra

__cxa_pure_virtual:
        la    $a0, pure
        b     fail

# The code that cleans up after an exception names these. It never runs, as nothing can throw one.
__gxx_personality_v0:
_Unwind_Resume:
__cxa_begin_catch:
__cxa_guard_abort:
_ZSt9terminatev:
        la    $a0, unwinding
fail:   li    $v0, FAIL
        syscall
