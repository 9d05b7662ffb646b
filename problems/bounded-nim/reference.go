// A pile's Grundy value is its size modulo cap+1, and the first player wins
// when the values do not XOR to 0. Sizes and caps reach 2^31, one past int32.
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
		var n int
		fmt.Fscan(in, &n)
		var xor int64
		for range n {
			var size, limit int64
			fmt.Fscan(in, &size, &limit)
			xor ^= size % (limit + 1)
		}
		if xor != 0 {
			fmt.Fprintln(out, "Win")
		} else {
			fmt.Fprintln(out, "Lose")
		}
	}
}
