# square($a0) returns its second power.

        .text
        .globl square
square: mul   $v0, $a0, $a0
        jr    $ra
