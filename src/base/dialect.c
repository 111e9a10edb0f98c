// The names of the dialects, and which wins in a mixture.

#include "hilo/base.h"

static const char *const NAMES[DIALECT_COUNT] = {"spim", "mars", "gnu", "mipsy"};

DialectName dialect_of_both(DialectName first, DialectName second) {
    // The more a dialect differs from what every simulator takes, the more its signs count.
    static const int WEIGHTS[DIALECT_COUNT] = {
        [DIALECT_SPIM] = 0, [DIALECT_MARS] = 1, [DIALECT_MIPSY] = 2, [DIALECT_GNU] = 3};
    return WEIGHTS[second] > WEIGHTS[first] ? second : first;
}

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
