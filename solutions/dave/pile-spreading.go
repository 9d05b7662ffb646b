// Expected verdict: AC.

package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	r := bufio.NewReader(os.Stdin)
	var n, a int
	for fmt.Fscan(r, &n); n > 0; fmt.Fscan(r, &n) {
		single := map[int]bool{}
		for ; n > 0; n-- {
			fmt.Fscan(r, &a)
			if single[a] {
				delete(single, a)
			} else {
				single[a] = true
			}
		}
		if len(single) > 0 {
			fmt.Println("Win")
		} else {
			fmt.Println("Lose")
		}
	}
}
