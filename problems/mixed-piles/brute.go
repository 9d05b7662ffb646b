// Game-tree search over the sizes of all piles together, with no Grundy values.
// For small games only.
package main

import (
	"bufio"
	"fmt"
	"os"
)

// allowed reports whether a move may take that many stones from the pile.
func allowed(pile, take int) bool {
	switch pile {
	case 1:
		power := 1
		for power < take {
			power *= 2
		}
		return power == take
	case 2:
		a, b := 1, 2
		for a < take {
			a, b = b, a+b
		}
		return a == take
	case 3:
		return true
	case 4:
		return take == 1 || take%2 == 0
	case 5:
		return take%2 == 1
	}
	return take <= pile
}

var memo = map[string]bool{}

// wins reports whether the player to move wins.
func wins(piles []int) bool {
	key := fmt.Sprint(piles)
	if win, ok := memo[key]; ok {
		return win
	}
	win := false
	for i, size := range piles {
		for take := 1; take <= size && !win; take++ {
			if allowed(i+1, take) {
				piles[i] = size - take
				win = !wins(piles)
			}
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
			fmt.Fprintln(out, "Yougth")
		} else {
			fmt.Fprintln(out, "Hrdv")
		}
	}
}
