# The 256-point fast Hadamard transform on the vector unit, eight butterflies at a time.
#
# The input is 16 blocks of 16 bytes. The first four stages stay within a block, and leave its 16
# halfwords in two registers: a low half and a high half. The last four combine whole blocks, so they
# are plain vector adds and subtracts, first of the 16 low halves and then of the high ones.
#
# That would fill all 32 registers. So two high halves wait in memory, and $w30 and $w31 are scratch.

# Stage 1 of the block whose bytes are in %low. It also widens them to halfwords.
        .macro widen (%low, %high)
        dotp_s.h %high, %low, $w30  # even - odd, as a sum with the weights +1 and -1
        hadd_s.h %low, %low, %low   # even + odd
        .end_macro

# A later stage within a block. Gathering the even lanes and the odd lanes lines up each pair. It
# also rotates the bits of every lane's number, so after four stages the lanes are in order again.
        .macro neighbours (%low, %high)
        pckev.h $w31, %high, %low
        pckod.h %high, %high, %low
        addv.h  %low, $w31, %high
        subv.h  %high, $w31, %high
        .end_macro

# Stages 1 to 4 of two blocks. Widening the second hides the multiplier's latency in the first.
        .macro two_blocks (%low1, %high1, %low2, %high2)
        widen (%low1, %high1)
        widen (%low2, %high2)
        neighbours (%low1, %high1)
        neighbours (%low1, %high1)
        neighbours (%low1, %high1)
        neighbours (%low2, %high2)
        neighbours (%low2, %high2)
        neighbours (%low2, %high2)
        .end_macro

# Two stages across four registers, which leave each result where it belongs.
        .macro across (%a, %b, %c, %d)
        addv.h $w30, %a, %b
        subv.h $w31, %a, %b
        subv.h %b, %c, %d
        addv.h %c, %c, %d
        addv.h %a, $w30, %c
        subv.h %c, $w30, %c
        subv.h %d, $w31, %b
        addv.h %b, $w31, %b
        .end_macro

        .text
        .globl hadamard_vector

# hadamard_vector($a0: 256 signed bytes, $a1: room for 256 halfwords)
# Returns in $v0 the cycles from its first load to its last store, when it runs under `hilo sim`.
hadamard_vector:
        ldi.h $w30, -255            # 0xff01: the bytes +1 and -1
        mfc0  $t0, $9               # Count
        ld.b  $w0, 0($a0)
        ld.b  $w1, 16($a0)
        ld.b  $w2, 32($a0)
        ld.b  $w3, 48($a0)
        ld.b  $w4, 64($a0)
        ld.b  $w5, 80($a0)
        ld.b  $w6, 96($a0)
        ld.b  $w7, 112($a0)
        ld.b  $w8, 128($a0)
        ld.b  $w9, 144($a0)
        ld.b  $w10, 160($a0)
        ld.b  $w11, 176($a0)
        ld.b  $w12, 192($a0)
        ld.b  $w13, 208($a0)
        ld.b  $w14, 224($a0)
        ld.b  $w15, 240($a0)

        two_blocks ($w0, $w16, $w1, $w17)
        st.h  $w16, 16($a1)         # these two wait
        st.h  $w17, 48($a1)
        two_blocks ($w2, $w16, $w3, $w17)
        two_blocks ($w4, $w18, $w5, $w19)
        two_blocks ($w6, $w20, $w7, $w21)
        two_blocks ($w8, $w22, $w9, $w23)
        two_blocks ($w10, $w24, $w11, $w25)
        two_blocks ($w12, $w26, $w13, $w27)
        two_blocks ($w14, $w28, $w15, $w29)

# Stages 5 to 8 of the low halves.
        across ($w0, $w1, $w2, $w3)
        across ($w4, $w5, $w6, $w7)
        across ($w8, $w9, $w10, $w11)
        across ($w12, $w13, $w14, $w15)
        across ($w0, $w4, $w8, $w12)
        across ($w1, $w5, $w9, $w13)
        across ($w2, $w6, $w10, $w14)
        across ($w3, $w7, $w11, $w15)
        st.h  $w0, 0($a1)
        st.h  $w1, 32($a1)
        st.h  $w2, 64($a1)
        st.h  $w3, 96($a1)
        st.h  $w4, 128($a1)
        st.h  $w5, 160($a1)
        st.h  $w6, 192($a1)
        st.h  $w7, 224($a1)
        st.h  $w8, 256($a1)
        st.h  $w9, 288($a1)
        st.h  $w10, 320($a1)
        st.h  $w11, 352($a1)
        st.h  $w12, 384($a1)
        st.h  $w13, 416($a1)
        st.h  $w14, 448($a1)
        st.h  $w15, 480($a1)

# The same for the high halves, now that there is room for the two that waited.
        ld.h  $w14, 16($a1)
        ld.h  $w15, 48($a1)
        across ($w26, $w27, $w28, $w29)
        across ($w22, $w23, $w24, $w25)
        across ($w18, $w19, $w20, $w21)
        across ($w14, $w15, $w16, $w17)
        across ($w14, $w18, $w22, $w26)
        across ($w15, $w19, $w23, $w27)
        across ($w16, $w20, $w24, $w28)
        across ($w17, $w21, $w25, $w29)
        st.h  $w14, 16($a1)
        st.h  $w15, 48($a1)
        st.h  $w16, 80($a1)
        st.h  $w17, 112($a1)
        st.h  $w18, 144($a1)
        st.h  $w19, 176($a1)
        st.h  $w20, 208($a1)
        st.h  $w21, 240($a1)
        st.h  $w22, 272($a1)
        st.h  $w23, 304($a1)
        st.h  $w24, 336($a1)
        st.h  $w25, 368($a1)
        st.h  $w26, 400($a1)
        st.h  $w27, 432($a1)
        st.h  $w28, 464($a1)
        st.h  $w29, 496($a1)

        mfc0  $v0, $9
        subu  $v0, $v0, $t0
        jr    $ra
