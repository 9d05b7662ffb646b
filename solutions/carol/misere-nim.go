// Expected verdict: MLE. Reads all games first, with room for 1000 piles in each of 10000.

package main

import (
	"bufio"
	"fmt"
	"os"
)

type game struct {
	m     int
	piles [1000]int64
}

func main() {
	in := bufio.NewReader(os.Stdin)
	var t int
	fmt.Fscan(in, &t)
	games := make([]game, 0, t)
	for i := 0; i < t; i++ {
		var g game
		fmt.Fscan(in, &g.m)
		for j := 0; j < g.m; j++ {
			fmt.Fscan(in, &g.piles[j])
		}
		games = append(games, g)
	}
	for _, g := range games {
		var x, most int64
		for _, p := range g.piles[:g.m] {
			x ^= p
			most = max(most, p)
		}
		if most > 1 && x != 0 || most == 1 && x == 0 {
			fmt.Println("Yougth")
		} else {
			fmt.Println("Hrdv")
		}
	}
}
