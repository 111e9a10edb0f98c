main:   li   $v0, 77
        syscall

#! status: 125
#! stderr: :2: error: there is no syscall number 77
