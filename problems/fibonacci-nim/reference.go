// The first player loses exactly when n is a Fibonacci number. Otherwise, taking
// the smallest term of n's Zeckendorf representation wins.
package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	losing := map[uint64]bool{}
	// The first sum to overflow comes out smaller than the term before it.
	for a, b := uint64(1), uint64(2); b > a; a, b = b, a+b {
		losing[b] = true
	}
	for {
		var n uint64
		if _, err := fmt.Fscan(in, &n); err != nil {
			return
		}
		if losing[n] {
			fmt.Fprintln(out, "No")
		} else {
			fmt.Fprintln(out, "Yes")
		}
	}
}
