// Uses n mod 3, as if the stones lay in one pile.
#include <stdio.h>

int main(void) {
    int n;
    while (scanf("%d", &n) == 1)
        puts(n % 3 != 0 ? "Hrdv" : "Yougth");
    return 0;
}
