// Expected verdict: RE. Compares the piles two by two and runs off the end when their number is odd.

package main

import (
	"bufio"
	"fmt"
	"os"
	"sort"
)

func main() {
	r := bufio.NewReader(os.Stdin)
	for {
		var n int
		fmt.Fscan(r, &n)
		if n == 0 {
			break
		}
		a := make([]int, n)
		for i := range a {
			fmt.Fscan(r, &a[i])
		}
		sort.Ints(a)
		ans := "Lose"
		for i := 0; i < n; i += 2 {
			if a[i] != a[i+1] {
				ans = "Win"
			}
		}
		fmt.Println(ans)
	}
}
