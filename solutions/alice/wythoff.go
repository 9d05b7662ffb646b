// Expected verdict: AC.

package main

import (
	"bufio"
	"fmt"
	"os"
)

// cold reports whether a ≤ b is a losing position: in Zeckendorf form, a ends in
// an even number of zeros and b is a with one more zero.
func cold(a, b int64, fib []int64) bool {
	var shifted int64
	last := 0
	for i := len(fib) - 2; i >= 0; i-- {
		if fib[i] <= a {
			a -= fib[i]
			shifted += fib[i+1]
			last = i
		}
	}
	return last%2 == 0 && shifted == b
}

func main() {
	fib := []int64{1, 2}
	for i := 2; i < 50; i++ {
		fib = append(fib, fib[i-1]+fib[i-2])
	}
	reader := bufio.NewReader(os.Stdin)
	for {
		var a, b int64
		if n, _ := fmt.Fscan(reader, &a, &b); n < 2 {
			break
		}
		if cold(min(a, b), max(a, b), fib) {
			fmt.Println(0)
		} else {
			fmt.Println(1)
		}
	}
}
