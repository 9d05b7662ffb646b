// Drops bit 31 of the XOR, which only a pile with size and cap 2^31 sets.
#include <stdio.h>

int main(void) {
    int t, n;
    scanf("%d", &t);
    while (t--) {
        long long sum = 0;
        scanf("%d", &n);
        for (int i = 0; i < n; i++) {
            long long size, cap;
            scanf("%lld %lld", &size, &cap);
            sum ^= size % (cap + 1);
        }
        puts((sum & 0x7fffffff) != 0 ? "Win" : "Lose");
    }
    return 0;
}
