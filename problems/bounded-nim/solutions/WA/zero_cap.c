// Takes a cap of 0 to mean no cap.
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
            sum ^= cap == 0 ? size : size % (cap + 1);
        }
        puts(sum != 0 ? "Win" : "Lose");
    }
    return 0;
}
