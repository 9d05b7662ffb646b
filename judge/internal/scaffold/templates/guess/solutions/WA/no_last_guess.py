# Wrong on purpose: once one number is left, it stops without guessing that.
low, high = 1, int(input())
while low < high:
    guess = (low + high) // 2
    print(guess, flush=True)
    reply = input()
    if reply == "higher":
        low = guess + 1
    elif reply == "lower":
        high = guess - 1
    else:
        break
