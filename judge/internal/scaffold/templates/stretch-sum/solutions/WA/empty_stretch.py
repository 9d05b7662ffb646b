# Wrong on purpose: it allows a stretch of no days, so it never prints a loss.
def best_stretch(a):
    best = ending = 0
    for profit in a:
        ending = max(0, ending + profit)
        best = max(best, ending)
    return best
