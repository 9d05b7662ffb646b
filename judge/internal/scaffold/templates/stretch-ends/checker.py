# The checker judges an output where several are right. It is called as
#
//if !icpc
#   checker INPUT OUTPUT ANSWER
//end
//if icpc
#   checker INPUT ANSWER FEEDBACK/ < OUTPUT
//end
import re
import sys
from pathlib import Path

//if !icpc
# The exit statuses. BROKEN says that the problem is at fault: a JE.
ACCEPTED, REJECTED, BROKEN = 0, 1, 3
//end
//if icpc
# The exit statuses. Any but the first two says that the problem is at fault: a JE.
ACCEPTED, REJECTED, BROKEN = 42, 43, 1
//end


def finish(status, reason):
    //if !icpc
    print(reason, file=sys.stderr)
    //end
    //if icpc
    Path(sys.argv[3], "judgemessage.txt").write_text(reason + "\n")
    //end
    sys.exit(status)


n, *a = map(int, Path(sys.argv[1]).read_bytes().split())
//if !icpc
output, answer = Path(sys.argv[2]).read_bytes(), Path(sys.argv[3]).read_bytes()
//end
//if icpc
output, answer = sys.stdin.buffer.read(), Path(sys.argv[2]).read_bytes()
//end
best = int(answer.split()[0])

# Trust nothing in the output: check each word, and each number before use.
words = output.split()
if len(words) != 3 or not all(re.fullmatch(rb"-?\d{1,18}", word) for word in words):
    finish(REJECTED, "expected three integers")
total, first, last = map(int, words)
if not 1 <= first <= last <= n:
    finish(REJECTED, "the days are not a stretch")
actual = sum(a[first - 1:last])

made = f"the days make {actual}"
if actual > best:
    finish(BROKEN, made + ", which beats the answer")
if total != best:
    finish(REJECTED, f"the largest total is {best}")
if actual != best:
    //if !groups
    finish(REJECTED, made)
    //end
    //if groups !icpc
    finish(7, "points 0.4 " + made)  # a share of the test
    //end
    //if groups icpc
    Path(sys.argv[3], "score_multiplier.txt").write_text("0.4\n")  # a share of the test
    //end
finish(ACCEPTED, made)
