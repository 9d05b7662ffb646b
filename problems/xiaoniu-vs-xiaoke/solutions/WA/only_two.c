// Forgets the ring of one stone.
#include <stdio.h>

int main(void) {
    int n;
    while (scanf("%d", &n) == 1)
        puts(n == 2 ? "XiaoNiu" : "XiaoKe");
    return 0;
}
