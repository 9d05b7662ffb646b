//if validator
# The validator reads one input, and can check more than the input format in
# problem.toml does. If the input is not valid, it says why on standard error.
import re
import sys

if not re.fullmatch(rb"[1-9]\d* [1-9]\d*\n", sys.stdin.buffer.read()):
    sys.exit("the input must be one line: two integers, with one space between them")
//if icpc
sys.exit(42)  # valid, in the ICPC convention
//end
//end
