// Wrong on purpose: it allows a stretch of no days, so it never prints a loss.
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
	var best, ending int64
	for _, profit := range a {
		ending = max(0, ending+profit)
		best = max(best, ending)
	}
	return best
}
