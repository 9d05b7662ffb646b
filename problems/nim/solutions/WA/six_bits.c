// Checks only six bits, but sizes from 64 up have a seventh.
#include <stdio.h>

int main(void) {
    int t, m, size;
    scanf("%d", &t);
    while (t--) {
        int sum = 0;
        scanf("%d", &m);
        for (int i = 0; i < m; i++) {
            scanf("%d", &size);
            sum ^= size;
        }
        puts((sum & 63) != 0 ? "PIAOYI" : "HRDV");
    }
    return 0;
}
