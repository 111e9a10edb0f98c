# hilo run starts this again with a lower $sp. hilo sim does not.
main:   add  $sp, $sp, 4

#! stderr: \A.*:2: note: this goes past the top of the stack\. SPIM .* 0x7fffeff0\n.*\n\Z
#! args: sim
#! status: 125
#! stderr: nothing to pop
#! stderr: --dialect spim
#! args: run --dialect spim
#! args: run --dialect mars
#! report: {"registers": {"$sp": 2147479552}}
