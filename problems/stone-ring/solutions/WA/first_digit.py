# Compares n with 2 as text, so 10 counts as smaller.
import sys

for word in sys.stdin.read().split():
    print("Hrdv" if word <= "2" else "Yougth")
