# Guesses from the sample that even rings are wins.
import sys

for word in sys.stdin.read().split():
    print("XiaoKe" if int(word) % 2 else "XiaoNiu")
