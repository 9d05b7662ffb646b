// Lets the last pile alone decide whether any pile is large.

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
			large = size > 1
		}
		if large == (xor != 0) {
			fmt.Fprintln(out, "Yougth")
		} else {
			fmt.Fprintln(out, "Hrdv")
		}
	}
}
