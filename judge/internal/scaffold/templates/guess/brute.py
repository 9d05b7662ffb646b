//if !checker
# The brute force is plainly right, where it has guesses enough. 'judge verify'
# tries it on small inputs.
n = int(input())
for guess in range(n, 0, -1):
    print(guess, flush=True)
    if input() != "lower":
        break
//end
