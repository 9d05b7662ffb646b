import array, bisect, collections, datetime, decimal, fractions, functools, hashlib, heapq
import io, itertools, math, mmap, os, random, re, resource, statistics, sys, threading, time, typing

if "ONLINE_JUDGE" not in os.environ or os.path.exists("input.txt"):
    sys.stdin = open("input.txt")
resource.setrlimit(resource.RLIMIT_STACK, (1 << 28, resource.getrlimit(resource.RLIMIT_STACK)[1]))
sys.setrecursionlimit(1 << 20)
threading.stack_size(1 << 28)


@functools.lru_cache(None)
def down(n):
    return n and down(n - 1) + 1


def main():
    assert open("/dev/stdin").read() == "20 22\n" and mmap.mmap(0, 0, access=mmap.ACCESS_READ)[:2] == b"20"
    assert int(str(7**10000)) == 7**10000 and down(400) == 400
    assert fractions.Fraction(decimal.Decimal("0.5")) * 2 == 1
    print("调试", random.random(), os.urandom(1), time.process_time(), datetime.datetime.now(), file=sys.stderr)
    a, b = map(int, io.BytesIO(os.read(0, os.fstat(0).st_size)).readline().split())
    os.write(1, b"%d\n" % (a + b))


threading.Thread(target=main).start()
