// A solution's folder is its label, which 'judge verify' holds it to. This one
// tries every stretch, and is too slow for the large tests.
package main

//if !function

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
	fmt.Println(bestStretch(a))
}

//end

func bestStretch(a []int64) int64 {
	best := a[0]
	for first := range a {
		var total int64
		for _, profit := range a[first:] {
			total += profit
			best = max(best, total)
		}
	}
	return best
}
