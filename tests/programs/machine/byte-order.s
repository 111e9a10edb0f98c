        .data
word:   .word 0x11223344
        .text
main:   lbu  $s0, word
        lhu  $s1, word+2

#! report: {"registers": {"$s0": 68, "$s1": 4386}}
#! args: run --big-endian
#! report: {"registers": {"$s0": 17, "$s1": 13124}}
