// The `lost-result` finding: an instruction whose result nothing can use, on any path. Programs are
// full of results that happen not to be needed, so only three shapes count:
//
//     add  $zero, $t0, $t1    $zero keeps nothing
//     mult $t0, $t1           with no mflo or mfhi to come
//     add  $t2, $t0, $t1      the move replaces the sum before anything has read it, and nothing
//     move $t2, $a0           reads the copy either: its operands are the wrong way round

#include "check/checker.h"

// `add $zero, $zero, $zero` and `addi $zero, $zero, 0` are ways to write nop.
static bool writes_zero(const Decoded *decoded) {
    const Instruction *instruction = &decoded->instruction;
    Operand result = INSTRUCTION_FORMS[instruction->operation].writes[0];
    if ((result != OPERAND_RD && result != OPERAND_RT) || decoded->registers.writes[0] ||
        decoded->class == CLASS_SYSTEM || decoded->class == CLASS_STORE) {
        return false;
    }
    return decoded->registers.reads[0] || (result == OPERAND_RT && instruction->immediate);
}

static bool leaves_hi_and_lo(Checker *checker, const Decoded *decoded) {
    uint32_t next = decoded->instruction.address + 4;
    if (!lists_register(decoded->registers.writes, REGISTER_HI) ||
        !lists_register(decoded->registers.writes, REGISTER_LO)) {
        return false;
    }
    bool is_slot = checker->machine->delay_slots &&
                   operation_has_delay_slot(code_at(checker, next - 8).instruction.operation);
    return !is_slot && !may_be_read(checker, next, REGISTER_LO) &&
           !may_be_read(checker, next, REGISTER_HI);
}

// The instruction a little above that gave the register a value which nothing has read, or 0.
static uint32_t find_unread_value(const Checker *checker, uint32_t address, Register number) {
    enum { FARTHEST = 8 };
    for (int i = 0; i < FARTHEST && !(flags_at(&checker->outline, address) & IS_CALLED); i++) {
        address -= 4;
        Decoded decoded = code_at(checker, address);
        bool gives_result = is_link(&decoded) || decoded.instruction.operation == OP_SYSCALL;
        if (lists_register(decoded.registers.writes, number) ||
            (gives_result && number == REGISTER_V0)) {
            return address;
        }
        if (lists_register(decoded.registers.reads, number) || decoded.class == CLASS_JUMP) {
            break;
        }
    }
    return 0;
}

// The move's source must be wanted later, as the register that the value was meant for.
static bool is_reversed_move(Checker *checker, const Decoded *decoded) {
    uint32_t address = decoded->instruction.address;
    Register to = decoded->registers.writes[0];
    Register from = decoded->registers.reads[0];
    return is_move(decoded) && to != from && !checker->machine->delay_slots &&
           find_unread_value(checker, address, to) && !may_be_read(checker, address + 4, to) &&
           !find_unread_value(checker, address, from) && may_be_read(checker, address + 4, from);
}

bool loses_result(Checker *checker, const Decoded *decoded) {
    return writes_zero(decoded) || leaves_hi_and_lo(checker, decoded) ||
           is_reversed_move(checker, decoded);
}

static void report_reversed_move(Checker *checker, const Decoded *move) {
    Register number = move->registers.writes[0];
    const char *to = register_name(number);
    describe_finding(checker,
                     "this line replaces a value in %s that was never used, with one "
                     "that will not be used either",
                     to);
    note_line(checker, find_unread_value(checker, move->instruction.address, number),
              "%s got that value here", to);
    finish_finding(checker,
                   arena_format(&checker->words,
                                "move copies from right to left: did you mean move %s, %s?",
                                register_name(move->registers.reads[0]), to));
}

void report_lost_result(Checker *checker, const Decoded *decoded) {
    if (!begin_finding(checker, FINDING_LOST_RESULT, decoded->instruction.address)) {
        return;
    }
    if (writes_zero(decoded)) {
        describe_finding(checker, "this line puts its result in $zero, which always holds 0");
        finish_finding(checker, "the first register is the one that gets the result");
    } else if (is_move(decoded)) {
        report_reversed_move(checker, decoded);
    } else {
        describe_finding(checker, "this line leaves its result in Hi and Lo, and nothing reads it");
        finish_finding(checker, decoded->class == CLASS_DIVIDE
                                    ? "take the quotient with mflo, or the remainder with mfhi"
                                    : "take the product with mflo, or use mul");
    }
}
