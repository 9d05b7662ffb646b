// Takes n = 0 for the end of the input.
#include <stdio.h>

static int low[100001];

int main(void) {
    int n;
    for (int k = 0; k <= 100000; k++)
        low[k] = (int)(k * 1.6180339887498949);
    while (scanf("%d", &n) == 1 && n != 0) {
        for (int k = 0; k <= n; k++)
            printf("(%d,%d)", low[k], low[k] + k);
        putchar('\n');
    }
    return 0;
}
