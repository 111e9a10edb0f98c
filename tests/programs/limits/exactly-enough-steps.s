main:   nop
        nop

#! args: run --max-steps 2
#! report: {"stop": "exit", "instructions": 2}
#! args: run --max-steps 1
#! status: 124
#! stderr: limit
