// Uses size mod i instead of mod i+1 from pile 6 on.
#include <stdio.h>

static char allowed[6][1000];
static int grundy[6][1000];

int main(void) {
    for (int p = 1; p <= 999; p *= 2)
        allowed[1][p] = 1;
    for (int a = 1, b = 2; a <= 999; b += a, a = b - a)
        allowed[2][a] = 1;
    for (int take = 1; take <= 999; take++) {
        allowed[3][take] = 1;
        allowed[4][take] = take == 1 || take % 2 == 0;
        allowed[5][take] = take % 2;
    }
    for (int i = 1; i <= 5; i++)
        for (int s = 1; s <= 999; s++) {
            char seen[1001] = {0};
            for (int take = 1; take <= s; take++)
                if (allowed[i][take])
                    seen[grundy[i][s - take]] = 1;
            while (seen[grundy[i][s]])
                grundy[i][s]++;
        }

    int n, size;
    while (scanf("%d", &n) == 1 && n != 0) {
        int sum = 0;
        for (int i = 1; i <= n; i++) {
            scanf("%d", &size);
            sum ^= i <= 5 ? grundy[i][size] : size % i;
        }
        puts(sum != 0 ? "Yougth" : "Hrdv");
    }
    return 0;
}
