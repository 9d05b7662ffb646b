//if function
# The driver is built with every submission, and calls its function.
from stretch import best_stretch

//end
//if files
import sys

sys.stdin, sys.stdout = open("input.txt"), open("output.txt", "w")
//end
input()
profits = list(map(int, input().split()))
//if !checker
print(best_stretch(profits))
//end
//if checker
best, first, last = best_stretch(profits)
print(best)
print(first + 1, last + 1)
//end
