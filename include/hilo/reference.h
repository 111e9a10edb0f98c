// The instruction reference, written from the tables of instructions and pseudoinstructions.

#ifndef HILO_REFERENCE_H
#define HILO_REFERENCE_H

#include "hilo/base.h"

bool reference_has_entry(Slice mnemonic);
// Neither SPIM nor MARS has it, so a program may use the name for a label or a macro of its own.
bool reference_is_extension(Slice mnemonic);
// Writes one mnemonic's entry as plain text, or nothing and returns false if there is none.
bool reference_format_entry(Buffer *out, Slice mnemonic);
// Offers every mnemonic, to find the one that was meant.
void reference_offer_mnemonics(Suggestion *suggestion);
// Writes the whole reference as Markdown.
void reference_format_all(Buffer *out);

#endif
