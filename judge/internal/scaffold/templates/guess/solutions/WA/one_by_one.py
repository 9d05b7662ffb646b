# A solution's folder is its label, which 'judge verify' holds it to. This one
# counts up from 1, and runs out of guesses in the large tests.
n = int(input())
for guess in range(1, n + 1):
    print(guess, flush=True)
    if input() != "higher":
        break
