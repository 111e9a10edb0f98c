// The library's qsort, which calls back for each comparison.
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 200000 };
static int numbers[COUNT];

static int compare(const void *a, const void *b) {
    int first = *(const int *)a;
    int second = *(const int *)b;
    return (first > second) - (first < second);
}

int main(void) {
    unsigned sum = 0;
    for (int round = 0; round < 6; round++) {
        for (int i = 0; i < COUNT; i++) {
            numbers[i] = rand();
        }
        qsort(numbers, COUNT, sizeof *numbers, compare);
        sum += numbers[COUNT / 2];
    }
    printf("%u\n", sum);
}
