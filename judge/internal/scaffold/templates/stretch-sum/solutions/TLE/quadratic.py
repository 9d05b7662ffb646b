# A solution's folder is its label, which 'judge verify' holds it to. This one
# tries every stretch, and is too slow for the large tests.
def best_stretch(a):
    best = a[0]
    for first in range(len(a)):
        total = 0
        for profit in a[first:]:
            total += profit
            best = max(best, total)
    return best
