// Piles that pair up by size lose, because the opponent mirrors each move. From
// any other position, a move from the largest unpaired pile pairs up the rest.
package main

import (
	"bufio"
	"fmt"
	"os"
	"slices"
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
	for n := read(); n != 0; n = read() {
		var odd [101]bool
		for range n {
			size := read()
			odd[size] = !odd[size]
		}
		if slices.Contains(odd[:], true) {
			fmt.Fprintln(out, "Win")
		} else {
			fmt.Fprintln(out, "Lose")
		}
	}
}
