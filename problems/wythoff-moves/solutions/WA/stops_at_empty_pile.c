// Takes any line with an empty pile for the end of the input.
#include <stdio.h>

static int loses(int x, int y) {
    return (int)((y - x) * 1.6180339887498949) == x;
}

static void show(int x, int y) {
    int low = x < y ? x : y;
    int high = x < y ? y : x;
    if (loses(low, high))
        printf("%d %d\n", low, high);
}

int main(void) {
    int x, y;
    while (scanf("%d %d", &x, &y) == 2 && x != 0 && y != 0) {
        int a = x < y ? x : y;
        int b = x < y ? y : x;
        if (loses(a, b)) {
            puts("0");
            continue;
        }
        puts("1");
        for (int take = 1; take <= a; take++)
            show(a - take, b - take);
        for (int left = 0; left < b; left++)
            show(a, left);
        if (a != b)
            for (int left = 0; left < a; left++)
                show(left, b);
    }
    return 0;
}
