// Calls and returns: Fibonacci, Ackermann and the eight queens.
#include <stdio.h>

static int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static int ackermann(int m, int n) {
    return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

static int queens(unsigned board, unsigned columns, unsigned left, unsigned right) {
    int ways = columns == board;
    for (unsigned open = board & ~(columns | left | right); open; open &= open - 1) {
        unsigned queen = open & -open;
        ways += queens(board, columns | queen, (left | queen) << 1, (right | queen) >> 1);
    }
    return ways;
}

int main(int count, char **arguments) {
    (void)arguments;
    printf("%d %d %d\n", fibonacci(37 + count), ackermann(3, 9 + count),
           queens((2048U << count) - 1, 0, 0, 0));
}
