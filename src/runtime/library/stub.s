# What the linker adds to a program for each procedure that it imports from a shared library. For
# gcd, the labels become gcd.stub, gcd.bind and gcd.slot, and `jal gcd` calls the stub.
#
# The stub jumps to wherever the slot points. At first that is `bind`, which asks the resolver to
# fill the slot. From then on it is the procedure itself. Only $at is changed on the way.
        .set  noat

        .text
        .globl procedure
procedure:
stub:   lui   $at, %hi(slot)
        lw    $at, %lo(slot)($at)
        jr    $at                   # to the procedure, or the first time to bind
bind:   lui   $at, %hi(slot)
        addiu $at, $at, %lo(slot)
        j     dynamic.resolver

        .data
slot:   .word bind                  # the procedure's name comes next
