// Keeps the remainder in 16 bits, so a remainder of 65536 looks like 0.
#include <stdio.h>

int main(void) {
    int t, n, m;
    scanf("%d", &t);
    while (t--) {
        scanf("%d %d", &n, &m);
        unsigned short rest = n % (m + 1);
        puts(rest != 0 ? "Win" : "Lose");
    }
    return 0;
}
