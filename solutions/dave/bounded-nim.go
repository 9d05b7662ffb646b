// Expected verdict: RE. Parses with 32 bits and panics on 2147483648.

package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
)

var s = bufio.NewScanner(os.Stdin)

func readInt() int64 {
	s.Scan()
	v, err := strconv.ParseInt(s.Text(), 10, 32)
	if err != nil {
		panic(err)
	}
	return v
}

func main() {
	s.Split(bufio.ScanWords)
	for t := readInt(); t > 0; t-- {
		var x int64
		for n := readInt(); n > 0; n-- {
			a := readInt()
			b := readInt()
			x ^= a % (b + 1)
		}
		if x != 0 {
			fmt.Println("Win")
		} else {
			fmt.Println("Lose")
		}
	}
}
