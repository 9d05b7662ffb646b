// Game-tree search over every take and every way to spread the rest of the
// pile. For small games only.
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
		for take := 1; take <= size && !win; take++ {
			piles[i] = size - take
			win = spreadWins(piles, i, 0)
		}
		piles[i] = size
	}
	memo[key] = win
	return win
}

// spreadWins reports whether stones can go from pile from onto the piles
// numbered to and above so that the opponent loses.
func spreadWins(piles []int, from, to int) bool {
	if to == len(piles) {
		return !wins(piles)
	}
	if to == from || piles[to] == 0 {
		return spreadWins(piles, from, to+1)
	}
	for moved := 0; moved <= piles[from]; moved++ {
		next := slices.Clone(piles)
		next[from] -= moved
		next[to] += moved
		if spreadWins(next, from, to+1) {
			return true
		}
	}
	return false
}

func main() {
	in := bufio.NewReader(os.Stdin)
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	for {
		var n int
		if fmt.Fscan(in, &n); n == 0 {
			return
		}
		piles := make([]int, n)
		for i := range piles {
			fmt.Fscan(in, &piles[i])
		}
		if wins(piles) {
			fmt.Fprintln(out, "Win")
		} else {
			fmt.Fprintln(out, "Lose")
		}
	}
}
