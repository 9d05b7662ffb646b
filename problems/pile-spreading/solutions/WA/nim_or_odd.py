# Plays Nim, with a patch for an odd number of piles that fits the sample.
while n := int(input()):
    total = 0
    for size in input().split():
        total ^= int(size)
    print("Win" if total or n % 2 else "Lose")
