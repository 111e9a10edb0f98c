stop:   li   $v0, 10
        syscall
main:   li   $s0, 5
        j    stop

#! report: {"dialect": "spim", "registers": {"$s0": 5}}
