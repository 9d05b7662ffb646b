// a <= k*phi < a+1, tested in integers: x <= k*phi exactly when x*x <= x*k + k*k.
#include <stdio.h>

static int below(long long x, long long k) {
    return x * x <= x * k + k * k;
}

int main(void) {
    long long a, b;
    while (scanf("%lld %lld", &a, &b) == 2) {
        long long low = a < b ? a : b;
        long long k = a + b - 2 * low;
        puts(below(low, k) && !below(low + 1, k) ? "0" : "1");
    }
    return 0;
}
