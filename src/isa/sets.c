// Reads a list of mnemonics, such as those that a student's processor has so far.

#include "hilo/isa.h"

#include <ctype.h>

static void refuse_mnemonic(const char *mnemonic, Buffer *problem) {
    Suggestion suggestion = {.misspelt = slice_of(mnemonic)};
    for (Operation operation = OP_INVALID + 1; operation < OPERATION_COUNT; operation++) {
        suggestion_offer(&suggestion, INSTRUCTION_FORMS[operation].mnemonic);
    }
    buffer_format(problem, "'%s' is not one of the processor's own instructions", mnemonic);
    if (place_among(suggestion.misspelt, "li|la|move|b|beqz|bnez|blt|bgt|ble|bge|not|neg") >= 0) {
        buffer_append_text(problem, ", but a pseudoinstruction");
    } else if (suggestion.best) {
        buffer_format(problem, "; did you mean %s?", suggestion.best);
    }
}

bool operations_parse(Slice text, bool chosen[OPERATION_COUNT], Buffer *problem) {
    Buffer mnemonic = {0};
    bool is_good = true;
    bool has_any = false;
    for (size_t i = 0; is_good && i <= text.length; i++) {
        unsigned char next = i < text.length ? text.start[i] : ',';
        if (next != ',' && !isspace(next)) {
            buffer_append_byte(&mnemonic, tolower(next));
        } else if (mnemonic.length) {
            Operation operation = operation_named((Slice){mnemonic.bytes, mnemonic.length});
            is_good = has_any = chosen[operation] = operation != OP_INVALID;
            if (!is_good) {
                refuse_mnemonic(buffer_text(&mnemonic), problem);
            }
            mnemonic.length = 0;
        }
    }
    if (is_good && !has_any) {
        buffer_append_text(problem, "this takes the names of instructions, as in addu, lw, beq");
    }
    buffer_free(&mnemonic);
    return has_any;
}
