// Game-tree search over the stones left and the most that may be taken. For
// small n only.
package main

import (
	"bufio"
	"fmt"
	"os"
)

var memo = map[[2]uint64]bool{}

// wins reports whether the player to move wins, taking at most limit stones.
func wins(stones, limit uint64) bool {
	key := [2]uint64{stones, min(stones, limit)}
	if win, ok := memo[key]; ok {
		return win
	}
	win := false
	for take := uint64(1); take <= min(stones, limit) && !win; take++ {
		win = !wins(stones-take, 2*take)
	}
	memo[key] = win
	return win
}

func main() {
	in := bufio.NewReader(os.Stdin)
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	for {
		var n uint64
		if _, err := fmt.Fscan(in, &n); err != nil {
			return
		}
		if wins(n, n-1) {
			fmt.Fprintln(out, "Yes")
		} else {
			fmt.Fprintln(out, "No")
		}
	}
}
