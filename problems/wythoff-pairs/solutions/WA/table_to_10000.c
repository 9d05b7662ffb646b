// Fills the table only up to 10000.
#include <stdio.h>

static int low[100001];

int main(void) {
    int n;
    for (int k = 0; k <= 10000; k++)
        low[k] = (int)(k * 1.6180339887498949);
    while (scanf("%d", &n) == 1) {
        for (int k = 0; k <= n; k++)
            printf("(%d,%d)", low[k], low[k] + k);
        putchar('\n');
    }
    return 0;
}
