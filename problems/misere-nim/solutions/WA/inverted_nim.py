# Takes the misère game to be Nim with the answer turned around.
for _ in range(int(input())):
    input()
    total = 0
    for size in input().split():
        total ^= int(size)
    print("Hrdv" if total else "Yougth")
