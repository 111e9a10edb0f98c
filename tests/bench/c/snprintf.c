// Formatting and parsing with the C library: much code, and little of it in loops.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    static const char *const NAMES[] = {"fetch", "decode", "execute", "memory", "write back"};
    char line[128];
    unsigned sum = 0;
    for (int i = 0; i < 250000; i++) {
        sum +=
            snprintf(line, sizeof line, "%d %-12s %08x %.3f", i * 7919, NAMES[i % 5], sum, i / 7.0);
        sum += strtol(line, NULL, 10) + strlen(line);
    }
    printf("%u\n", sum);
}
