// A step past the top of the stack is a mistake, though a lower $sp lets the program go on.

#include "check/checker.h"

void checker_report_top_of_stack(Checker *checker) {
    checker->state.stack_top = STACK_END; // What it then keeps up there is the same mistake.
    if (begin_finding(checker, FINDING_STACK, checker->machine->processor.pc)) {
        describe_finding(checker, "this line goes past the top of the stack");
        finish_finding(checker, "the stack grows downwards: subtract from $sp to make room, and "
                                "pop no more than was pushed");
    }
}
