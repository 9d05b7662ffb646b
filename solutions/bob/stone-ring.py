# Expected verdict: AC.
import sys

for line in sys.stdin:
    print("Hrdv" if int(line) < 3 else "Yougth")
