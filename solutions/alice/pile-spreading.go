// Expected verdict: AC.

package main

import (
	"bufio"
	"fmt"
	"os"
	"slices"
)

func pairsUp(piles []int) bool {
	slices.Sort(piles)
	for len(piles) >= 2 && piles[0] == piles[1] {
		piles = piles[2:]
	}
	return len(piles) == 0
}

func main() {
	reader := bufio.NewReader(os.Stdin)
	for {
		n := 0
		fmt.Fscan(reader, &n)
		if n == 0 {
			break
		}
		piles := make([]int, n)
		for i := range piles {
			fmt.Fscan(reader, &piles[i])
		}
		if pairsUp(piles) {
			fmt.Println("Lose")
		} else {
			fmt.Println("Win")
		}
	}
}
