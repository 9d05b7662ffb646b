//if validator
# The validator reads one input, and checks what the input format in problem.toml
# cannot state. If the input is not valid, it says why on standard error.
import sys

input()
for day, profit in enumerate(map(int, input().split()), 1):
    if profit == 0:
        sys.exit(f"the profit of day {day} is 0")
//if icpc
sys.exit(42)  # valid, in the ICPC convention
//end
//end
