// Numbers the piles from 1 in an array of 1000, so pile 1000 does not fit.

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
		xor := 0
		var piles [1000]int
		for i, m := 1, read(); i <= m; i++ {
			piles[i] = read()
			xor ^= piles[i]
		}
		if xor != 0 {
			fmt.Fprintln(out, "PIAOYI")
		} else {
			fmt.Fprintln(out, "HRDV")
		}
	}
}
