# The reference gives the answers, and must be right and within the limits.
#
# The best stretch that ends on a day is that day alone, or continues the best
# one that ends the day before.
def best_stretch(a):
    best, ending = a[0], 0
    for profit in a:
        ending = max(profit, ending + profit)
        best = max(best, ending)
    return best
