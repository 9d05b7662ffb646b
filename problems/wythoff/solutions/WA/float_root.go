// Takes the square root of 5k² in floating point, which can round up to an integer.

package main

import (
	"bufio"
	"fmt"
	"math"
	"os"
)

// lower returns ⌊kφ⌋ = (k + ⌊√(5k²)⌋) / 2, the smaller pile of losing position k.
func lower(k int64) int64 {
	square := 5 * k * k
	root := int64(math.Sqrt(float64(square)))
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
