# Expected verdict: AC.
import sys

fibs = [1, 2]
while fibs[-1] < 2**64:
    fibs.append(fibs[-1] + fibs[-2])

for word in sys.stdin.read().split():
    print("No" if int(word) in fibs else "Yes")
