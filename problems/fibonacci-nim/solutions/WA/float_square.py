# Tests whether 5n^2 + 4 or 5n^2 - 4 is a square with a floating-point root.
import sys

for word in sys.stdin.read().split():
    n = int(word)
    square = any(((5 * n * n + d) ** 0.5).is_integer() for d in (4, -4))
    print("No" if square else "Yes")
