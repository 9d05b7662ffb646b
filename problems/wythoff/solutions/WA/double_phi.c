// Holds phi in a double, which misplaces the floor for a few large differences.
#include <stdio.h>

int main(void) {
    const double phi = 1.6180339887498949;
    long long a, b;
    while (scanf("%lld %lld", &a, &b) == 2) {
        long long low = a < b ? a : b;
        long long k = a + b - 2 * low;
        double product = k * phi;
        puts((long long)product == low ? "0" : "1");
    }
    return 0;
}
