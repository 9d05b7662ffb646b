# Expected verdict: AC.
import sys
from math import isqrt

for line in sys.stdin:
    a, b = sorted(map(int, line.split()))
    k = b - a
    print(int(a != (k + isqrt(5 * k * k)) // 2))
