# The generator prints one input. Its first argument is the seed, and the same
# arguments must always give the same input.
#
#   generator SEED [N LOW HIGH]    N days, with profits from LOW to HIGH
import random
import sys


def argument(place, otherwise):
    return int(sys.argv[place]) if place < len(sys.argv) else otherwise


random.seed(argument(1, 1))
# 'judge stress' may give only a seed, and small inputs serve it best.
n, low, high = argument(2, random.randint(1, 8)), argument(3, -9), argument(4, 9)
profits = [random.randint(low, high) for _ in range(n)]
//if validator
profits = [profit or high for profit in profits]
//end
print(n)
print(*profits)
