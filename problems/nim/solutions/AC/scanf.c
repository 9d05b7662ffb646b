// The first player wins when the XOR of the sizes is not 0.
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
        puts(sum != 0 ? "PIAOYI" : "HRDV");
    }
    return 0;
}
