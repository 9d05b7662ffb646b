# The generator prints one input. Its first argument is the seed, and the same
# arguments must always give the same input.
#
#   generator SEED [N [SECRET]]
import random
import sys


def argument(place, otherwise):
    return int(sys.argv[place]) if place < len(sys.argv) else otherwise


random.seed(argument(1, 1))
# 'judge stress' may give only a seed, and small inputs serve it best.
n = argument(2, random.randint(1, 20))
print(n, argument(3, random.randint(1, n)))
