// Visits the positions in order of their larger pile and prints those that
// game-tree search finds to be losing. For small n only.
package main

import (
	"bufio"
	"fmt"
	"os"
)

var memo = map[[2]int]bool{}

// wins reports whether the player to move wins with piles a and b.
func wins(a, b int) bool {
	if win, ok := memo[[2]int{a, b}]; ok {
		return win
	}
	win := false
	for take := 1; take <= max(a, b) && !win; take++ {
		win = take <= a && !wins(a-take, b) ||
			take <= b && !wins(a, b-take) ||
			take <= min(a, b) && !wins(a-take, b-take)
	}
	memo[[2]int{a, b}] = win
	return win
}

func main() {
	in := bufio.NewReader(os.Stdin)
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	for {
		var n int
		if _, err := fmt.Fscan(in, &n); err != nil {
			return
		}
		for b, found := 0, 0; found <= n; b++ {
			for a := 0; a <= b && found <= n; a++ {
				if !wins(a, b) {
					fmt.Fprintf(out, "(%d,%d)", a, b)
					found++
				}
			}
		}
		fmt.Fprintln(out)
	}
}
