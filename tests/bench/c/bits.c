// Bit twiddling: random numbers, counting and reversing bits, and a cyclic redundancy check.
#include <stdint.h>
#include <stdio.h>

static uint32_t count_ones(uint32_t x) {
    x -= x >> 1 & 0x55555555;
    x = (x & 0x33333333) + (x >> 2 & 0x33333333);
    return ((x + (x >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

static uint32_t reverse(uint32_t x) {
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    return __builtin_bswap32((x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f));
}

int main(void) {
    uint64_t state = 88172645463325252U;
    uint32_t sum = 0;
    uint32_t check = ~0U;
    for (int i = 0; i < 12000000; i++) {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        uint32_t x = state >> 20;
        sum += count_ones(x) + reverse(x) + __builtin_clz(x | 1);
        check ^= x & 0xff;
        for (int bit = 0; bit < 8; bit++) {
            check = check >> 1 ^ (0xedb88320 & -(check & 1));
        }
    }
    printf("%u %u\n", sum, check);
}
