# Rounds phi to six decimal places.
import sys

for word in sys.stdin.read().split():
    lows = (int(k * 1.618034) for k in range(int(word) + 1))
    print("".join(f"({a},{a + k})" for k, a in enumerate(lows)))
