        .data
values: .half 1, -2, 3, 4, 5, 6, 7, 8
        .text
main:   la     $t0, values
        ld.h   $w1, 0($t0)
        addv.h $w2, $w1, $w1
        ldi.b  $w3, -1
        copy_s.h $t1, $w2[1]
done:   nop

#! args: debug
#! stdin: "step 2\nstep\nprint $w2.h\nprint/x $w1.w\nprint $w2.h[1] * 10\nset $w2.h[1] = 99\nuntil done\nprint/u $w3.d\nprint $t1\nwho $w2\nwho $w1.b[0]\nprint $w1 + 1\nprint $w1.h[8]\n"
#! output: changed \$w2.h\[0\]: 0 -> 2, \$w2.h\[1\]: 0 -> -4
#! output: \$w2.h = \{2, -4, 6, 8, 10, 12, 14, 16\}
#! output: \$w1.w = \{0xfffe0001, 0x00040003, 0x00060005, 0x00080007\}
#! output: \* 10 = -40\n
#! output: \$w3.d = \{18446744073709551615, 18446744073709551615\}
#! output: \$t1 = 99\b
#! output: \$w2, set by you
#! output: \$w1.b\[0\]: 0.* -> 1.*, written by \S+:5\b
#! output: name one lane
#! output: no register is called \$w1.h\[8\]
#! args: debug
#! stdin: "watch $w3\ncontinue\nwatch $w2.h[7]\nreverse-continue\nreverse-continue\n"
#! output: Watchpoint 1[\s\S]*:8 in main[\s\S]*Watchpoint 2[\s\S]*:6 in main
