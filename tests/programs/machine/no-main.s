# With no main, a program starts at its first instruction, and may return from there.
        li   $s0, 1
        jr   $ra
        li   $s0, 2

#! report: {"stop": "exit", "dialect": "mars", "instructions": 2, "registers": {"$s0": 1}}
