// Another way: a stretch's total is the difference of two running totals.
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
	var total, lowest int64
	for _, profit := range a {
		total += profit
		best = max(best, total-lowest)
		lowest = min(lowest, total)
	}
	return best
}
