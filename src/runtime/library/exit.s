# void exit(int status)
        .text
        .globl exit, _exit
exit:
_exit:  li    $v0, 17
        syscall
