//if checker
# The checker judges what the interactor wrote, once that has accepted. It is
# called as
#
#   checker INPUT OUTPUT ANSWER
#
# where the answer is what the interactor wrote for the reference.
import sys
from pathlib import Path

guesses = int(Path(sys.argv[2]).read_bytes())
print(f"it took {guesses} guesses, where 20 are allowed", file=sys.stderr)
sys.exit(0 if guesses <= 20 else 1)  # 0 accepts, and 1 rejects
//end
