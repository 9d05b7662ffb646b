// Expected verdict: WA. Guesses the Grundy values of piles 2 and 4 from the first few, where the pattern still holds.

package main

import (
	"bufio"
	"fmt"
	"os"
)

// 手算了前几项，找出规律
func sg(pile, size int) int {
	switch pile {
	case 1, 4:
		return size % 3
	case 2:
		return size % 4
	case 3:
		return size
	case 5:
		return size % 2
	}
	return size % (pile + 1)
}

func main() {
	in := bufio.NewReader(os.Stdin)
	for {
		var n, size, sum int
		if fmt.Fscan(in, &n); n == 0 {
			return
		}
		for pile := 1; pile <= n; pile++ {
			fmt.Fscan(in, &size)
			sum ^= sg(pile, size)
		}
		if sum == 0 {
			fmt.Println("Hrdv")
		} else {
			fmt.Println("Yougth")
		}
	}
}
