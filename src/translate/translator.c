// No host can translate, so every machine interprets.

#include "hilo/translate.h"

bool translator_attach(Machine *machine, bool eagerly) {
    (void)machine;
    (void)eagerly;
    return false;
}
