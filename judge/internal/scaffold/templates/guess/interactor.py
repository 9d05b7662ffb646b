# The interactor talks with the solution over standard input and output. It is called as
#
//if !icpc
#   interactor INPUT OUTPUT ANSWER
//end
//if icpc
#   interactor INPUT ANSWER FEEDBACK/
//end
import os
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


def say(line):
    try:
        os.write(1, f"{line}\n".encode())  # not buffered
    except BrokenPipeError:
        pass  # the solution may end at any time


n, secret = map(int, Path(sys.argv[1]).read_bytes().split())
say(n)
most = 20
//if checker
most *= 5  # the checker holds the solution to the statement's limit
//end
words = (word for line in sys.stdin.buffer for word in line.split())
for guesses in range(1, most + 1):
    # Trust nothing that the solution says: it may end, or print anything.
    word = next(words, b"")
    if not re.fullmatch(rb"\d{1,18}", word) or not 1 <= int(word) <= n:
        finish(REJECTED, "expected a guess from 1 to n")
    guess = int(word)
    say("higher" if guess < secret else "lower" if guess > secret else "correct")
    if guess == secret:
        //if checker
        Path(sys.argv[2]).write_text(f"{guesses}\n")  # the checker reads this file as the output
        //end
        finish(ACCEPTED, f"found in {guesses} guesses")
finish(REJECTED, f"not found in {most} guesses")
