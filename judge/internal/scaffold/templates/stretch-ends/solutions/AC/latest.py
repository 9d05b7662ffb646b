# A solution's folder is its label, which 'judge verify' holds it to. This one
# prints the last of the best stretches, where the reference prints the first.
def best_stretch(a):
    best, first, last = a[0], 0, 0
    ending = start = 0
    for day, profit in enumerate(a):
        if ending <= 0:
            ending, start = 0, day
        ending += profit
        if ending >= best:
            best, first, last = ending, start, day
    return best, first, last
