# Steps up to the floor of k*phi one stone at a time.
import sys

for line in sys.stdin:
    a, b = sorted(map(int, line.split()))
    k, x = b - a, 0
    while (x + 1) * (x + 1 - k) <= k * k:
        x += 1
    print(0 if x == a else 1)
