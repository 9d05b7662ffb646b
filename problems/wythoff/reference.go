// A position loses exactly when its smaller pile is ⌊kφ⌋, where k is the
// difference of the piles and φ the golden ratio. A float64 gets that floor
// wrong within the bounds, so it is computed in integers.
package main

import (
	"bufio"
	"fmt"
	"os"
)

// lower returns ⌊kφ⌋ = (k + ⌊√(5k²)⌋) / 2, the smaller pile of losing position k.
func lower(k int64) int64 {
	square := 5 * k * k
	root := 3 * k // Newton's method descends to the integer root from above.
	for root*root > square {
		root = (root + square/root) / 2
	}
	return (k + root) / 2
}

func main() {
	in := bufio.NewReader(os.Stdin)
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	for {
		var a, b int64
		if _, err := fmt.Fscan(in, &a, &b); err != nil {
			return
		}
		if a > b {
			a, b = b, a
		}
		if a != lower(b-a) {
			fmt.Fprintln(out, 1)
		} else {
			fmt.Fprintln(out, 0)
		}
	}
}
