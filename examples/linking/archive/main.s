# Two objects and an archive. Each object starts at address 0. The map shows the linker merging their
# segments, resolving their labels, patching their references, and taking from the archive only the
# members that are needed: cube.o, and square.o for cube.o, but not half.o.
#
#     for name in main show cube square half; do hilo as $name.s; done
#     ar rc libpowers.a cube.o square.o half.o
#     hilo ld main.o show.o libpowers.a -o cubes --map && hilo run cubes

        .data
side:   .word 7

        .text
        .globl main
main:   lw    $a0, side
        jal   cube
        move  $a0, $v0
        jal   show
        li    $v0, 10
        syscall
