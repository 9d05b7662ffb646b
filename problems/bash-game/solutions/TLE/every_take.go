// Tries every take from every pile size, N times M steps for each game.

package main

import (
	"bufio"
	"fmt"
	"os"
)

func wins(n, m int) bool {
	win := make([]bool, n+1)
	for pile := 1; pile <= n; pile++ {
		for take := 1; take <= min(m, pile); take++ {
			if !win[pile-take] {
				win[pile] = true
			}
		}
	}
	return win[n]
}

func main() {
	in := bufio.NewReader(os.Stdin)
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	var games int
	fmt.Fscan(in, &games)
	for range games {
		var n, m int
		fmt.Fscan(in, &n, &m)
		if wins(n, m) {
			fmt.Fprintln(out, "Win")
		} else {
			fmt.Fprintln(out, "Lose")
		}
	}
}
