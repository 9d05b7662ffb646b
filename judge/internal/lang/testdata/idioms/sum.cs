using System;
using System.Linq;
using System.Numerics;
using System.Threading;

class Sum {
    static int Depth(int n) => n == 0 ? 0 : Depth(n - 1) + 1;

    static void Main() {
#if ONLINE_JUDGE
        Depth(1000000);
        var sum = Console.ReadLine().Split().Select(BigInteger.Parse).Aggregate(BigInteger.Add);
        GC.Collect();
        var thread = new Thread(() => Console.WriteLine(sum + Depth(500000) - 500000), 1 << 27);
        thread.Start();
        thread.Join();
#endif
    }
}
