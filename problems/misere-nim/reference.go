// While some pile has more than one stone, the winner is the same as in Nim: the
// first player, if the sizes do not XOR to 0. With only single stones left every
// move is forced, and the rule is the opposite.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
)

func main() {
	in := bufio.NewScanner(os.Stdin)
	in.Split(bufio.ScanWords)
	read := func() int {
		in.Scan()
		n, _ := strconv.Atoi(in.Text())
		return n
	}
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	for range read() {
		xor, large := 0, false
		for range read() {
			size := read()
			xor ^= size
			large = large || size > 1
		}
		if large == (xor != 0) {
			fmt.Fprintln(out, "Yougth")
		} else {
			fmt.Fprintln(out, "Hrdv")
		}
	}
}
