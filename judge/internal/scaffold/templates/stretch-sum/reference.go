// The reference gives the answers, and must be right and within the limits.
//
// The best stretch that ends on a day is that day alone, or continues the best
// one that ends the day before.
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
	best, ending := a[0], a[0]
	for _, profit := range a[1:] {
		ending = max(profit, ending+profit)
		best = max(best, ending)
	}
	return best
}
