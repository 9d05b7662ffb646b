// The losing positions are (⌊kφ⌋, ⌊kφ⌋+k). Exactly one has any given difference
// and exactly one has any given pile, so each kind of move has one candidate.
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

// partner returns the other pile of the losing position that has a pile of n.
func partner(n int64) int64 {
	k := lower(n+1) - (n + 1) // ⌊(n+1)/φ⌋, the number of k ≥ 1 with lower(k) ≤ n
	if lower(k) == n {
		return n + k
	}
	return k
}

func main() {
	in := bufio.NewReader(os.Stdin)
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	for {
		var a, b int64
		if fmt.Fscan(in, &a, &b); a == 0 && b == 0 {
			return
		}
		if a > b {
			a, b = b, a
		}
		low := lower(b - a)
		if low == a {
			fmt.Fprintln(out, 0)
			continue
		}
		fmt.Fprintln(out, 1)
		if low < a {
			fmt.Fprintln(out, low, low+b-a)
		}
		if p := partner(a); p < b {
			fmt.Fprintln(out, min(a, p), max(a, p))
		}
		if p := partner(b); p < a && a != b {
			fmt.Fprintln(out, p, b)
		}
	}
}
