# C's streams. There is no buffer in one, so its input and output stay in order with the syscalls'.
# Each is two words: its file descriptor, and whether the end of the file has been met.
        .data
        .globl streams, stdin, stdout, stderr
streams:
        .word 0, 0, 1, 0, 2, 0
        .space 8 * 61               # one for each of the other descriptors
stdin:  .word streams
stdout: .word streams + 8
stderr: .word streams + 16
