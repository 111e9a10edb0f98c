# The library runs with delay slots too.
#! args: run --delay-slots --check
#! stdout: "-42\n"
#! status: 3
        .data
format: .asciiz "%d\n"
        .text
main:   la    $a0, format
        jal   printf
        addiu $a1, $zero, -42
        jal   exit
        addiu $a0, $zero, 3
