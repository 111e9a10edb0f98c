# glibc's <ctype.h> turns isdigit, toupper and the rest into look-ups in these tables, which have an
# entry for each character from -128 to 255.

        # The two bytes of an entry are in the same order in memory on either kind of machine.
        KINDS = 2 * HIGH_WORD
        UPPER = 1 << KINDS
        LOWER = 2 << KINDS
        ALPHA = 4 << KINDS
        DIGIT = 8 << KINDS
        HEX = 16 << KINDS
        SPACE = 32 << KINDS
        PRINT = 64 << KINDS
        GRAPH = 128 << KINDS
        MORE_KINDS = 2 * LOW_WORD
        BLANK = 1 << MORE_KINDS
        CONTROL = 2 << MORE_KINDS
        MARK = (4 << MORE_KINDS) | PRINT | GRAPH
        ALNUM = (8 << MORE_KINDS) | PRINT | GRAPH

        .macro repeat count, kinds
        .rept \count
        .half \kinds
        .endr
        .endm

        # Each character itself, but `change` more for the 26 from `first`.
        .macro cases first, change
        character = -128
        .rept 384
        .if character >= \first && character < \first + 26
        .word character + \change
        .else
        .word character
        .endif
        character = character + 1
        .endr
        .endm

        .data
tables: .word kinds + 2 * 128, capitals + 4 * 128, small_letters + 4 * 128
kinds:  .space 2 * 128
        repeat 9, CONTROL
        repeat 1, CONTROL|SPACE|BLANK           # tab
        repeat 4, CONTROL|SPACE
        repeat 18, CONTROL
        repeat 1, PRINT|SPACE|BLANK             # space
        repeat 15, MARK
        repeat 10, ALNUM|DIGIT|HEX              # 0 to 9
        repeat 7, MARK
        repeat 6, ALNUM|ALPHA|UPPER|HEX         # A to F
        repeat 20, ALNUM|ALPHA|UPPER
        repeat 6, MARK
        repeat 6, ALNUM|ALPHA|LOWER|HEX         # a to f
        repeat 20, ALNUM|ALPHA|LOWER
        repeat 4, MARK
        repeat 1, CONTROL                       # delete
        .space 2 * 128
capitals:
        cases 'a', -32
small_letters:
        cases 'A', 32

        .text
        .globl __ctype_b_loc, __ctype_toupper_loc, __ctype_tolower_loc
__ctype_b_loc:
        la    $v0, tables
        jr    $ra
__ctype_toupper_loc:
        la    $v0, tables + 4
        jr    $ra
__ctype_tolower_loc:
        la    $v0, tables + 8
        jr    $ra
