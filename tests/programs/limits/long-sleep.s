main:   li   $a0, 1000000
        li   $v0, 32
        syscall
        j    main

#! args: run --timeout 0.05
#! status: 124
#! stderr: time limit
