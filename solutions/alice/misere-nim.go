// Expected verdict: AC.

package main

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strconv"
)

func firstWins(piles []int) bool {
	if slices.Max(piles) == 1 {
		return len(piles)%2 == 0
	}
	nimSum := 0
	for _, p := range piles {
		nimSum ^= p
	}
	return nimSum > 0
}

func main() {
	words := bufio.NewScanner(os.Stdin)
	words.Split(bufio.ScanWords)
	next := func() int {
		words.Scan()
		x, _ := strconv.Atoi(words.Text())
		return x
	}
	for t := next(); t > 0; t-- {
		piles := make([]int, next())
		for i := range piles {
			piles[i] = next()
		}
		if firstWins(piles) {
			fmt.Println("Yougth")
		} else {
			fmt.Println("Hrdv")
		}
	}
}
