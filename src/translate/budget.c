// Counts instructions. A machine runs for a budget of them, but translated code does not count each
// one. The translator knows how many have run since the last payment, and the code pays for those
// only when it jumps to other code:
//
//                                                      unpaid afterwards
//     loop: ...           block A, of 4 instructions   4
//           jne side
//           ...           block B, of 5                9
//           sub r14, 9                                 0
//           jge loop      or leave, if r14 had less
//
//     side: ...           block C, of 2                6
//           sub r14, 6                                 0
//           jge loop
//
// So it runs on credit. The debt is never more than MOST_UNPAID, and that much of the budget is
// held back when the code is entered.

#include "translate/compiler.h"

bool settle_budget(Compiler *compiler, int32_t unpaid) {
    int32_t payment = compiler->now.unpaid - unpaid;
    if (payment != 0) {
        x86_arithmetic(CODE, WIDE | SUBTRACT, in_register(BUDGET), constant(payment));
    }
    compiler->now.unpaid = unpaid;
    return payment > 0;
}

void pay_up(Compiler *compiler, unsigned ahead) {
    if (settle_budget(compiler, -(int32_t)ahead)) {
        leave_if(compiler, IF_LESS);
    }
}

void make_room_for(Compiler *compiler, unsigned length) {
    if (compiler->now.unpaid + (int32_t)length > MOST_UNPAID) {
        pay_up(compiler, 0);
    }
}
