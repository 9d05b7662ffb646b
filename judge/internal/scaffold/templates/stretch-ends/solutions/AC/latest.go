// A solution's folder is its label, which 'judge verify' holds it to. This one
// prints the last of the best stretches, where the reference prints the first.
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
		if ending <= 0 {
			ending, start = 0, day
		}
		if ending += profit; ending >= best {
			best, first, last = ending, start, day
		}
	}
	fmt.Println(best)
	fmt.Println(first+1, last+1)
}
