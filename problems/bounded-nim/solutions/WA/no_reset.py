# Carries the XOR over from one game to the next.
total = 0
for _ in range(int(input())):
    for _ in range(int(input())):
        size, cap = map(int, input().split())
        total ^= size % (cap + 1)
    print("Win" if total else "Lose")
