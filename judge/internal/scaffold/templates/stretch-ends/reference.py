# The reference gives the answers, and must be right and within the limits.
#
# The best stretch that ends on a day is that day alone, or continues the best
# one that ends the day before.
def best_stretch(a):
    best, first, last = a[0], 0, 0
    ending = start = 0
    for day, profit in enumerate(a):
        if ending < 0:
            ending, start = 0, day
        ending += profit
        if ending > best:
            best, first, last = ending, start, day
    return best, first, last
