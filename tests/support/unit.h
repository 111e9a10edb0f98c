// What every unit test needs: cmocka, and random numbers that are the same on every run.

#ifndef HILO_TESTS_UNIT_H
#define HILO_TESTS_UNIT_H

#include "hilo/base.h"

#include <setjmp.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

// SplitMix64. Start `seed` at any number.
static inline uint64_t random_bits(uint64_t *seed) {
    uint64_t bits = *seed += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static inline uint32_t random_below(uint64_t *seed, uint32_t limit) {
    return (uint32_t)((random_bits(seed) >> 32) * limit >> 32);
}

static inline void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part)) {
        fail_msg("\"%s\" is not in:\n%s", part, text);
    }
}

#endif
