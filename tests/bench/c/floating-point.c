// Floating point: the Mandelbrot set, a product of matrices, and the maths library.
#include <math.h>
#include <stdio.h>

enum { SIDE = 120 };
static float a[SIDE][SIDE], b[SIDE][SIDE];

static int escape_time(double real, double imaginary) {
    int steps = 0;
    for (double x = 0, y = 0; x * x + y * y < 4 && steps < 200; steps++) {
        double next = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next;
    }
    return steps;
}

static double sum_of_product(void) {
    double total = 0;
    for (int i = 0; i < SIDE; i++) {
        for (int j = 0; j < SIDE; j++) {
            float sum = 0;
            for (int k = 0; k < SIDE; k++) {
                sum += a[i][k] * b[k][j];
            }
            total += sum;
        }
    }
    return total;
}

int main(void) {
    double total = 0;
    for (int i = 0; i < 400 * 400; i++) {
        total += escape_time(i % 400 / 160.0 - 2, i / 400 / 200.0 - 1);
    }
    for (int round = 0; round < 8; round++) {
        for (int i = 0; i < SIDE * SIDE; i++) {
            a[i / SIDE][i % SIDE] = sin(i + round);
            b[i / SIDE][i % SIDE] = sqrt(i) * exp(-i / 9000.0);
        }
        total += sum_of_product();
    }
    printf("%.6f\n", total);
}
