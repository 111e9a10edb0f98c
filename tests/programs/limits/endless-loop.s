main:   addiu $t0, $t0, 1
        j     main

#! args: run --max-steps 1001
#! status: 124
#! stderr: :2: error: the program reached its limit of 1001 steps
#! report: {"stop": "limit", "instructions": 1001, "registers": {"$t0": 501}, "fault": null}
#! args: run --timeout 0.05
#! status: 124
#! stderr: time limit of 0.05 seconds
#! report: {"stop": "limit", "status": 124}
