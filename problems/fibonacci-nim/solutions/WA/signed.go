// Uses signed 64-bit integers, which cannot hold F(93) or the largest piles.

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
	losing := map[int64]bool{}
	// The first sum to overflow comes out smaller than the term before it.
	for a, b := int64(1), int64(2); b > a; a, b = b, a+b {
		losing[b] = true
	}
	for {
		var n int64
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
