// Computes in 32-bit integers, where 2^31 turns negative.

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
		var xor int32
		for range n {
			var size, limit int64
			fmt.Fscan(in, &size, &limit)
			xor ^= int32(size) % (int32(limit) + 1)
		}
		if xor != 0 {
			fmt.Fprintln(out, "Win")
		} else {
			fmt.Fprintln(out, "Lose")
		}
	}
}
