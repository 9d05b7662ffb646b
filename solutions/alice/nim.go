// Expected verdict: AC.

package main

import (
	"bufio"
	"fmt"
	"os"
)

var reader = bufio.NewReader(os.Stdin)

func next() int {
	c, err := reader.ReadByte()
	for err == nil && c < '0' {
		c, err = reader.ReadByte()
	}
	x := 0
	for ; err == nil && c >= '0'; c, err = reader.ReadByte() {
		x = 10*x + int(c-'0')
	}
	return x
}

func main() {
	for t := next(); t > 0; t-- {
		nimSum := 0
		for m := next(); m > 0; m-- {
			nimSum ^= next()
		}
		winner := "PIAOYI"
		if nimSum == 0 {
			winner = "HRDV"
		}
		fmt.Println(winner)
	}
}
