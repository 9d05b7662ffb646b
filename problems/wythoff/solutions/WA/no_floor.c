// Compares the smaller pile with k*phi without taking the floor.
#include <stdio.h>

int main(void) {
    const double phi = 1.6180339887498949;
    long long a, b;
    while (scanf("%lld %lld", &a, &b) == 2) {
        long long low = a < b ? a : b;
        long long k = a + b - 2 * low;
        double product = k * phi;
        puts(product == low ? "0" : "1");
    }
    return 0;
}
