// Counts the instruction mix in translated code, with one addition for each block. A block counts
// all its instructions when it is entered, and an exit takes back those that did not run. If
// `lw addu bnez` is entered 10 times and left once before the addu, the mix gets 10 lw, 9 addu and
// 9 bnez.

#include "translate/compiler.h"

static void write_tally(Compiler *compiler, Tally tally) {
    size_t index = array_push(&compiler->tallies, tally);
    compiler->space.frame->tallies = compiler->tallies.items; // They may have moved.
    x86_binary(CODE, WIDE | X86_LOAD, RAX, IN_FRAME(tallies));
    x86_arithmetic(CODE, WIDE | ADD, at(RAX, (int32_t)(index * sizeof(Tally))), constant(1));
}

void tally_block(Compiler *compiler, const Block *block) {
    compiler->now.tallied_ahead = block->length;
    if (internals(compiler->machine)->mix_counter) {
        for (unsigned i = 0; i < block->length; i++) {
            array_push(&compiler->tallied, block->instructions[i]->instruction.operation);
        }
        compiler->now.tally_end = compiler->tallied.count;
        write_tally(compiler, (Tally){.end = compiler->tallied.count, .length = block->length});
    }
}

void tally_skipped_slot(Compiler *compiler) {
    if (internals(compiler->machine)->mix_counter) {
        write_tally(compiler,
                    (Tally){.end = compiler->now.tally_end, .length = 1, .is_refund = true});
    }
}

void untally(Compiler *compiler, const Snapshot *exit) {
    MixCounter *counter = internals(compiler->machine)->mix_counter;
    for (uint32_t i = 1; counter && i <= exit->tallied_ahead; i++) {
        counter->mix.counts[compiler->tallied.items[exit->tally_end - i]]--;
    }
}

void add_tallies_to_mix(Compiler *compiler) {
    MixCounter *counter = internals(compiler->machine)->mix_counter;
    for (size_t i = 0; counter && i < compiler->tallies.count; i++) {
        Tally *tally = &compiler->tallies.items[i];
        for (uint32_t j = tally->end - tally->length; tally->count && j < tally->end; j++) {
            counter->mix.counts[compiler->tallied.items[j]] +=
                tally->is_refund ? -tally->count : tally->count;
        }
        tally->count = 0;
    }
}
