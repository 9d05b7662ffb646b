// The first player wins only by clearing the ring in one move.
#include <stdio.h>

int main(void) {
    int n;
    while (scanf("%d", &n) == 1)
        puts(n <= 2 ? "XiaoNiu" : "XiaoKe");
    return 0;
}
