// Wrong on purpose: it takes the best single day.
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

	best := 0
	for day, profit := range a {
		if profit > a[best] {
			best = day
		}
	}
	fmt.Println(a[best])
	fmt.Println(best+1, best+1)
}
