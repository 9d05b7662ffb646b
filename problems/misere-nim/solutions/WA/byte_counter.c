// Counts the large piles in one byte, so 256 of them look like none.
#include <stdio.h>

int main(void) {
    int t, m, size;
    scanf("%d", &t);
    while (t--) {
        int sum = 0;
        unsigned char large = 0;
        scanf("%d", &m);
        for (int i = 0; i < m; i++) {
            scanf("%d", &size);
            sum ^= size;
            if (size > 1)
                large++;
        }
        int win = large > 0 ? sum != 0 : sum == 0;
        puts(win ? "Yougth" : "Hrdv");
    }
    return 0;
}
