//if groups

// A label can be a score. This one finds the total, but not the stretch.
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

	best, ending := a[0], a[0]
	for _, profit := range a[1:] {
		ending = max(profit, ending+profit)
		best = max(best, ending)
	}
	fmt.Println(best)
	fmt.Println(1, 1)
}

//end
