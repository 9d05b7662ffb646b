// Expected verdict: AC.

package main

import (
	"bufio"
	"fmt"
	"os"
)

const size = 1000

func main() {
	var moves [6][]int
	for p := 1; p < size; p *= 2 {
		moves[1] = append(moves[1], p)
	}
	for a, b := 1, 2; a < size; a, b = b, a+b {
		moves[2] = append(moves[2], a)
	}
	moves[4] = []int{1}
	for k := 1; k < size; k++ {
		moves[3] = append(moves[3], k)
		moves[4+k%2] = append(moves[4+k%2], k)
	}

	var sg [6][size]int
	for pile, takes := range moves {
		var seenAt [size + 1]int
		for x := 1; x < size; x++ {
			for _, k := range takes {
				if k <= x {
					seenAt[sg[pile][x-k]] = x
				}
			}
			for seenAt[sg[pile][x]] == x {
				sg[pile][x]++
			}
		}
	}

	reader := bufio.NewReader(os.Stdin)
	for {
		var n, x, nimSum int
		if fmt.Fscan(reader, &n); n == 0 {
			break
		}
		for pile := 1; pile <= n; pile++ {
			fmt.Fscan(reader, &x)
			if pile < len(sg) {
				nimSum ^= sg[pile][x]
			} else {
				nimSum ^= x % (pile + 1)
			}
		}
		if nimSum == 0 {
			fmt.Println("Hrdv")
		} else {
			fmt.Println("Yougth")
		}
	}
}
