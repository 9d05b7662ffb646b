// The brute force is slow and plainly right. 'judge verify' compares it with the
// reference on small inputs.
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
		for last := first; last < len(a); last++ {
			var total int64
			for _, profit := range a[first : last+1] {
				total += profit
			}
			best = max(best, total)
		}
	}
	return best
}
