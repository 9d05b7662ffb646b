// Expected verdict: AC.

package main

import (
	"bufio"
	"fmt"
	"os"
)

var reader = bufio.NewReader(os.Stdin)

// next reads a number. 2^31 and 2^31+1 both fit in a uint32.
func next() (x uint32) {
	fmt.Fscan(reader, &x)
	return x
}

func main() {
	for t := next(); t > 0; t-- {
		var nimber uint32
		for n := next(); n > 0; n-- {
			stones := next()
			nimber ^= stones % (next() + 1)
		}
		answer := "Win"
		if nimber == 0 {
			answer = "Lose"
		}
		fmt.Println(answer)
	}
}
