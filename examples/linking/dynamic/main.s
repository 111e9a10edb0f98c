# Lazy dynamic linking. The executable holds only a stub and a table slot for greet. In the trace, the
# first call goes through the stub to the resolver, which fills the slot; the second goes direct.
#
#     hilo ld --shared greet-1.s -o libgreet.so
#     hilo ld main.s libgreet.so -o hello
#     hilo run --trace hello
#
# A new version of the library is picked up without linking again:
#
#     hilo ld --shared greet-2.s -o libgreet.so
#     hilo run hello

        .text
        .globl main
main:   jal   greet
        jal   greet
        li    $v0, 10
        syscall
