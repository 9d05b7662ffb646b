// The first player wins when the sizes do not XOR to 0: some move then makes the
// XOR 0, and no move keeps it there.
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
		for range read() {
			xor ^= read()
		}
		if xor != 0 {
			fmt.Fprintln(out, "PIAOYI")
		} else {
			fmt.Fprintln(out, "HRDV")
		}
	}
}
