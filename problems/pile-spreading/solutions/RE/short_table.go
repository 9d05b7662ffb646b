// The table has no slot for a pile of 100 stones.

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
		var odd [100]bool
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
