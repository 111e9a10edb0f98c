# Copying and joining strings. Each takes (char *to, const char *from), and returns `to`.
        .text
        .globl strcpy, strcat, strncat, stpcpy, strncpy
        .globl __strcpy_chk, __strcat_chk, __strncat_chk, __stpcpy_chk, __strncpy_chk

strcpy:
__strcpy_chk:
        move  $v0, $a0
        li    $a2, -1
        b     copy

strcat:
__strcat_chk:
        li    $a2, -1

# strncat(to, from, most) adds at most that many characters, and a NUL.
strncat:
__strncat_chk:
        move  $v0, $a0
seek:   lbu   $t0, 0($a0)
        beqz  $t0, copy
        addiu $a0, $a0, 1
        b     seek
copy:   beqz  $a2, end
        lbu   $t0, 0($a1)
        beqz  $t0, end
        sb    $t0, 0($a0)
        addiu $a0, $a0, 1
        addiu $a1, $a1, 1
        addiu $a2, $a2, -1
        b     copy
end:    sb    $zero, 0($a0)
return: jr    $ra

# stpcpy returns the end of the copy instead. gcc uses it for a strcpy before a strcat.
stpcpy:
__stpcpy_chk:
        move  $v0, $a0
step:   lbu   $t0, 0($a1)
        sb    $t0, 0($v0)
        beqz  $t0, return
        addiu $v0, $v0, 1
        addiu $a1, $a1, 1
        b     step

# strncpy(to, from, size) writes exactly that many bytes, with NULs after the string.
strncpy:
__strncpy_chk:
        move  $v0, $a0
fill:   beqz  $a2, return
        lbu   $t0, 0($a1)
        sb    $t0, 0($a0)
        sltu  $t0, $zero, $t0       # stay at the NUL
        addu  $a1, $a1, $t0
        addiu $a0, $a0, 1
        addiu $a2, $a2, -1
        b     fill
