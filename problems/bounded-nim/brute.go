// Game-tree search over the sizes of all piles together. For small games only.
package main

import (
	"bufio"
	"fmt"
	"os"
)

// wins reports whether some move leaves the opponent without a winning move.
func wins(sizes, limits []int64, memo map[string]bool) bool {
	key := fmt.Sprint(sizes)
	if win, ok := memo[key]; ok {
		return win
	}
	win := false
	for i, size := range sizes {
		for take := int64(1); take <= min(size, limits[i]) && !win; take++ {
			sizes[i] = size - take
			win = !wins(sizes, limits, memo)
		}
		sizes[i] = size
	}
	memo[key] = win
	return win
}

func main() {
	in := bufio.NewReader(os.Stdin)
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	var games int
	fmt.Fscan(in, &games)
	for range games {
		var n int
		fmt.Fscan(in, &n)
		sizes, limits := make([]int64, n), make([]int64, n)
		for i := range n {
			fmt.Fscan(in, &sizes[i], &limits[i])
		}
		if wins(sizes, limits, map[string]bool{}) {
			fmt.Fprintln(out, "Win")
		} else {
			fmt.Fprintln(out, "Lose")
		}
	}
}
