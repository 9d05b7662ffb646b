// Takes the game 0 0 for the end of the input.
#include <stdio.h>

static int below(long long x, long long k) {
    return x * x <= x * k + k * k;
}

int main(void) {
    long long a, b;
    while (scanf("%lld %lld", &a, &b) == 2 && (a != 0 || b != 0)) {
        long long low = a < b ? a : b;
        long long k = a + b - 2 * low;
        puts(below(low, k) && !below(low + 1, k) ? "0" : "1");
    }
    return 0;
}
