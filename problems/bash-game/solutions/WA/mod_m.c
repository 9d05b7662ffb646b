// Divides by M instead of M+1.
#include <stdio.h>

int main(void) {
    int t, n, m;
    scanf("%d", &t);
    while (t--) {
        scanf("%d %d", &n, &m);
        puts(n % m != 0 ? "Win" : "Lose");
    }
    return 0;
}
