// The first player wins when some size occurs an odd number of times.
#include <stdio.h>

int main(void) {
    int n, size;
    while (scanf("%d", &n) == 1 && n != 0) {
        int count[101] = {0};
        int win = 0;
        for (int i = 0; i < n; i++) {
            scanf("%d", &size);
            count[size]++;
        }
        for (int s = 1; s <= 100; s++)
            if (count[s] % 2 != 0)
                win = 1;
        puts(win ? "Win" : "Lose");
    }
    return 0;
}
