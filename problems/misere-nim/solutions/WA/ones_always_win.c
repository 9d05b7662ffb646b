// Calls every game of single stones a win, whatever their number.
#include <stdio.h>

int main(void) {
    int t, m, size;
    scanf("%d", &t);
    while (t--) {
        int sum = 0;
        int large = 0;
        scanf("%d", &m);
        for (int i = 0; i < m; i++) {
            scanf("%d", &size);
            sum ^= size;
            if (size > 1)
                large++;
        }
        int win = large > 0 ? sum != 0 : 1;
        puts(win ? "Yougth" : "Hrdv");
    }
    return 0;
}
