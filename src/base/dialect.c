// The names of the dialects.

#include "hilo/base.h"

static const char *const NAMES[DIALECT_COUNT] = {"spim", "mars", "gnu"};

const char *dialect_text(DialectName name) {
    return NAMES[name];
}

bool dialect_parse(const char *text, DialectName *name) {
    for (int candidate = 0; candidate < DIALECT_COUNT; candidate++) {
        if (strcmp(text, NAMES[candidate]) == 0) {
            *name = candidate;
            return true;
        }
    }
    return false;
}
