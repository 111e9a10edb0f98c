main:   li   $t0, -3
        tgei $t0, 0
        tlti $t0, 5

#! status: 125
#! stderr: :3: error: tlti trapped, comparing -3 with 5
