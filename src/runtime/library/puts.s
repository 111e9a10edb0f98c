# Characters and lines to the console.
        .text
        .globl puts, putchar

# int puts(const char *text): adds a newline.
puts:   li    $v0, 4                # print_string
        syscall
        li    $a0, '\n'

# int putchar(int character)
putchar:
        li    $v0, 11               # print_character
        syscall
        andi  $v0, $a0, 0xff
        jr    $ra
