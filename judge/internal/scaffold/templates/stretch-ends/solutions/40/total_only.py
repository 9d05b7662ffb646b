//if groups
# A label can be a score. This one finds the total, but not the stretch.
def best_stretch(a):
    best, ending = a[0], 0
    for profit in a:
        ending = max(profit, ending + profit)
        best = max(best, ending)
    return best, 0, 0
//end
