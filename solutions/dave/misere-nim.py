# Expected verdict: WA. Plays ordinary Nim, which differs when every pile has one stone.
from functools import reduce
from operator import xor

for _ in range(int(input())):
    input()
    print("Yougth" if reduce(xor, map(int, input().split())) else "Hrdv")
