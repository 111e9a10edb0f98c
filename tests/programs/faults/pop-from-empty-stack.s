main:   add  $sp, $sp, 4

#! status: 125
#! stderr: nothing to pop
#! stderr: --dialect spim
#! args: run --dialect spim
#! args: run --dialect mars
#! report: {"registers": {"$sp": 2147479552}}
