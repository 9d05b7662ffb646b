// Game-tree search over all three kinds of move. For small piles only.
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
		var a, b int
		if _, err := fmt.Fscan(in, &a, &b); err != nil {
			return
		}
		if wins(a, b) {
			fmt.Fprintln(out, 1)
		} else {
			fmt.Fprintln(out, 0)
		}
	}
}
