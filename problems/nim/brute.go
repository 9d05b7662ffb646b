// Game-tree search over the sizes of all piles together. For small games only.
package main

import (
	"bufio"
	"fmt"
	"os"
	"slices"
)

var memo = map[string]bool{}

// wins reports whether the player to move wins.
func wins(position []int) bool {
	piles := slices.Sorted(slices.Values(position))
	key := fmt.Sprint(piles)
	if win, ok := memo[key]; ok {
		return win
	}
	win := false
	for i, size := range piles {
		for left := 0; left < size && !win; left++ {
			piles[i] = left
			win = !wins(piles)
		}
		piles[i] = size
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
		var m int
		fmt.Fscan(in, &m)
		piles := make([]int, m)
		for i := range piles {
			fmt.Fscan(in, &piles[i])
		}
		if wins(piles) {
			fmt.Fprintln(out, "PIAOYI")
		} else {
			fmt.Fprintln(out, "HRDV")
		}
	}
}
