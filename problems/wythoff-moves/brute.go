// Tries every move in the order of the statement and judges what it leaves by
// game-tree search. For small piles only.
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
		if fmt.Fscan(in, &a, &b); a == 0 && b == 0 {
			return
		}
		a, b = min(a, b), max(a, b)
		if !wins(a, b) {
			fmt.Fprintln(out, 0)
			continue
		}
		fmt.Fprintln(out, 1)
		try := func(x, y int) {
			if !wins(x, y) {
				fmt.Fprintln(out, min(x, y), max(x, y))
			}
		}
		for take := 1; take <= a; take++ {
			try(a-take, b-take)
		}
		for take := 1; take <= b; take++ {
			try(a, b-take)
		}
		for take := 1; take <= a && a != b; take++ {
			try(a-take, b)
		}
	}
}
