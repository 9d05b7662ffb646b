# Guesses from the sample that an odd number of stones wins.
for _ in range(int(input())):
    input()
    print("PIAOYI" if sum(map(int, input().split())) % 2 else "HRDV")
