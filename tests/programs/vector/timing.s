# A vector load is a load, and a vector multiply a multiply. 16 bytes at offset 4 touch three blocks of 8.
        .data
        .space 32
        .text
main:   lui    $t0, 0x1001
        ld.b   $w1, 4($t0)
        mulv.h $w2, $w1, $w1        # waits 1
        addv.h $w3, $w2, $w2        # waits 3

#! args: sim --dcache 64:8:1
#! stderr: cycles
#! report: {"instructions": 4, "cycles": 12, "stalls": {"data": 4}, "dcache": {"hits": 0, "misses": 3}}
