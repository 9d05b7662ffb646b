# Wrong on purpose: it takes the best single day.
def best_stretch(a):
    day = a.index(max(a))
    return a[day], day, day
