main:   li   $a0, 0x100000
        li   $v0, 9
        syscall
        sw   $v0, 0($v0)
        addi $s0, $s0, 1
        j    main

#! status: 124
#! stderr: :3: error: .*limit of 1073741824 bytes of memory
#! args: run --max-memory 10M
#! status: 124
#! stderr: --max-memory
#! report: {"registers": {"$s0": 9}}
