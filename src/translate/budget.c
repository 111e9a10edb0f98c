// Counts instructions. A machine runs for a budget of them, and a path pays for many blocks at
// once, before it runs them. Whatever turns aside early takes back the part that did not run:
//
//                                                      prepaid afterwards
//     sub r14, 9      pay for blocks A and B           9
//     js  exit        leave if the budget had less
//     ...             block A, of 4 instructions       5
//     jne side
//     ...             block B, of 5                    0
//
//     side:
//     sub r14, 2      block C has 7, and 5 are paid    7
//
// When `sub r14, 9` is written, it is not yet known how far the path will go. So while the charge
// is open, `prepaid` counts down from zero, and the charge's length is added to it afterwards.

#include "translate/compiler.h"

static void close_charge(Compiler *compiler) {
    Charge *charge = &compiler->charge;
    if (!charge->site) {
        return;
    }
    int32_t length = -compiler->now.prepaid;
    x86_fill_in(CODE, charge->site, length - charge->carried);
    for (size_t i = charge->first_exit; i < compiler->exits.count; i++) {
        compiler->exits.items[i].prepaid += length;
    }
    for (size_t i = charge->first_side_path; i < compiler->side_paths.count; i++) {
        compiler->side_paths.items[i].snapshot.prepaid += length;
    }
    for (size_t i = 0; i < charge->joins.count; i++) {
        charge->joins.items[i]->prepaid += length;
    }
    compiler->now.prepaid = 0;
    charge->site = 0;
}

void charge_for(Compiler *compiler, unsigned length) {
    Charge *charge = &compiler->charge;
    if (charge->site && (int32_t)length - compiler->now.prepaid <= LONGEST_CHARGE) {
        return;
    }
    close_charge(compiler);
    x86_arithmetic(CODE, WIDE | SUBTRACT, in_register(BUDGET), constant(INT32_MAX));
    charge->site = x86_here(CODE);
    charge->carried = compiler->now.prepaid;
    charge->first_exit = compiler->exits.count;
    charge->first_side_path = compiler->side_paths.count;
    charge->joins.count = 0;
    compiler->now.prepaid = 0;
    leave_if(compiler, IF_LESS);
}

bool settle_budget(Compiler *compiler, const int32_t *prepaid) {
    close_charge(compiler); // This may be what sets *prepaid.
    int32_t owed = *prepaid - compiler->now.prepaid;
    if (owed != 0) {
        x86_arithmetic(CODE, WIDE | SUBTRACT, in_register(BUDGET), constant(owed));
    }
    compiler->now.prepaid = *prepaid;
    return owed > 0;
}
