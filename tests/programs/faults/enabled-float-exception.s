main:   li    $t0, 0x400            # enable division by zero
        ctc1  $t0, $31
        li.s  $f2, 1.0
        div.s $f2, $f2, $f0

#! status: 125
#! stderr: :4: error: div.s raised a floating-point exception: division by zero
#! report: {"registers": {"$f2": 1065353216}}
