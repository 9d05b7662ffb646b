// Drops bit 30 of n.
#include <stdio.h>

int main(void) {
    int n;
    while (scanf("%d", &n) == 1)
        puts((n & 0x3fffffff) <= 2 ? "Hrdv" : "Yougth");
    return 0;
}
