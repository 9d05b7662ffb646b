// A multiple of M+1 loses: the opponent tops every take up to M+1. From any
// other pile, one move leaves such a multiple.
package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	var games int
	fmt.Fscan(in, &games)
	for range games {
		var n, m int
		fmt.Fscan(in, &n, &m)
		if n%(m+1) != 0 {
			fmt.Fprintln(out, "Win")
		} else {
			fmt.Fprintln(out, "Lose")
		}
	}
}
