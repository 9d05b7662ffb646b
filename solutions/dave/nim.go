// Expected verdict: CE. Declares a variable that it never uses.

package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	r := bufio.NewReader(os.Stdin)
	var t, m, a int
	fmt.Fscan(r, &t)
	for ; t > 0; t-- {
		fmt.Fscan(r, &m)
		x := 0
		total := 0
		for ; m > 0; m-- {
			fmt.Fscan(r, &a)
			x ^= a
		}
		if x != 0 {
			fmt.Println("PIAOYI")
		} else {
			fmt.Println("HRDV")
		}
	}
}
