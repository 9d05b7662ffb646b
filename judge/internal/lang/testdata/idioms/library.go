package main

import (
	"bufio"
	"cmp"
	_ "container/heap"
	_ "container/list"
	"crypto/rand"
	"fmt"
	_ "index/suffixarray"
	_ "io/ioutil"
	_ "log"
	_ "maps"
	"math/big"
	_ "math/bits"
	_ "math/cmplx"
	_ "math/rand/v2"
	"os"
	_ "regexp"
	"runtime"
	"runtime/debug"
	"sort"
	"sync"
	"sync/atomic"
	"time"
	_ "unsafe"
)

func sorted[T cmp.Ordered](all ...T) []T {
	sort.Slice(all, func(i, j int) bool { return all[i] < all[j] })
	return all
}

func down(n int) int {
	if n == 0 {
		return 0
	}
	return down(n-1) + 1
}

func main() {
	if os.Getenv("ONLINE_JUDGE") == "" {
		return
	}
	runtime.GOMAXPROCS(runtime.NumCPU())
	debug.SetMaxStack(1 << 30)
	in, _ := os.Open("/dev/stdin")
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	var a, b big.Int
	fmt.Fscan(bufio.NewReader(in), &a, &b)
	fmt.Fprintln(os.Stderr, time.Now(), rand.Text(), sorted("b", "a"), down(200000))

	if _, err := time.LoadLocation("Asia/Shanghai"); err != nil {
		panic(err)
	}

	var count atomic.Int64
	var group sync.WaitGroup
	for range 1000 {
		group.Add(1)
		go func() {
			defer group.Done()
			time.Sleep(time.Millisecond)
			count.Add(1)
		}()
	}
	group.Wait()
	fmt.Fprintln(out, a.Add(&a, &b).Int64()+count.Load()-1000)
}
