// Loops over bytes: a sieve, a checksum, changing case, and searching.
#include <stdio.h>
#include <string.h>

enum { SIZE = 1 << 20 };
static unsigned char composite[SIZE];
static char text[SIZE];

static unsigned count_primes(void) {
    unsigned count = 0;
    memset(composite, 0, SIZE);
    for (unsigned i = 2; i < SIZE; i++) {
        if (!composite[i]) {
            count++;
            for (unsigned multiple = 2 * i; multiple < SIZE; multiple += i) {
                composite[multiple] = 1;
            }
        }
    }
    return count;
}

int main(void) {
    unsigned sum = 0;
    for (unsigned round = 0; round < 40; round++) {
        for (unsigned i = 0; i < SIZE - 1; i++) {
            text[i] = i % 8 == 7 ? ' ' : 'a' + ((i + round) & 15);
        }
        for (char *letter = text; *letter; letter++) {
            if (*letter >= 'a' && *letter <= 'm') {
                *letter -= 'a' - 'A';
            }
            sum = sum * 33 + *letter;
        }
        sum += count_primes() + strlen(text + round) + (strstr(text, "needle") != NULL);
    }
    printf("%u\n", sum);
}
