# The brute force is slow and plainly right. 'judge verify' compares it with the
# reference on small inputs.
def best_stretch(a):
    return max((sum(a[first:last + 1]), first, last) for last in range(len(a)) for first in range(last + 1))
