// The multiples of M+1 lose.
#include <stdio.h>

int main(void) {
    int t, n, m;
    scanf("%d", &t);
    while (t--) {
        scanf("%d %d", &n, &m);
        puts(n % (m + 1) != 0 ? "Win" : "Lose");
    }
    return 0;
}
