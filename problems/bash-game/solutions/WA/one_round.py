# Looks only one round ahead: wins if the pile can be taken at once or is odd.
for _ in range(int(input())):
    n, m = map(int, input().split())
    print("Win" if n <= m or n % 2 else "Lose")
