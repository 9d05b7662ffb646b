// Carries the XOR over from one game to the next.
#include <stdio.h>

int main(void) {
    int t, m, size, sum = 0;
    scanf("%d", &t);
    while (t--) {
        scanf("%d", &m);
        for (int i = 0; i < m; i++) {
            scanf("%d", &size);
            sum ^= size;
        }
        puts(sum != 0 ? "PIAOYI" : "HRDV");
    }
    return 0;
}
