.macro call(%service)
        li    $v0, %service
        syscall
.end_macro
