// The reference gives the answers, and must be right and within the limits.
//
// The best stretch that ends on a day is that day alone, or continues the best
// one that ends the day before.
package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	//if files
	os.Stdin, _ = os.Open("input.txt")
	os.Stdout, _ = os.Create("output.txt")
	//end
	in := bufio.NewReader(os.Stdin)
	var n int
	fmt.Fscan(in, &n)
	a := make([]int64, n)
	for i := range a {
		fmt.Fscan(in, &a[i])
	}

	best, first, last := a[0], 0, 0
	ending, start := int64(0), 0
	for day, profit := range a {
		if ending < 0 {
			ending, start = 0, day
		}
		if ending += profit; ending > best {
			best, first, last = ending, start, day
		}
	}
	fmt.Println(best)
	fmt.Println(first+1, last+1)
}
