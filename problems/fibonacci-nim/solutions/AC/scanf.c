// The Fibonacci numbers lose. F(93) is the last one below 2^64.
#include <stdio.h>

#define LAST 93

int main(void) {
    unsigned long long fib[LAST + 1] = {0, 1};
    unsigned long long n;
    for (int i = 2; i <= LAST; i++)
        fib[i] = fib[i - 1] + fib[i - 2];
    while (scanf("%llu", &n) == 1) {
        int found = 0;
        for (int i = 3; i <= LAST; i++)
            if (fib[i] == n)
                found = 1;
        puts(found ? "No" : "Yes");
    }
    return 0;
}
