// Reads only the first case.
#include <stdio.h>

int main(void) {
    int n;
    if (scanf("%d", &n) == 1)
        puts(n <= 2 ? "XiaoNiu" : "XiaoKe");
    return 0;
}
