// Expected verdict: AC.

package main

import (
	"bufio"
	"fmt"
	"os"
)

const limit = 1000000

// mate[x] is the other pile of the losing position with a pile of x, and low[d]
// the smaller pile of the one whose piles differ by d.
var (
	mate [limit + 1]int32
	low  = make([]int32, 1, limit)
)

func main() {
	for x := int32(1); x <= limit; x++ {
		if mate[x] == 0 {
			y := x + int32(len(low))
			low = append(low, x)
			mate[x] = y
			if y <= limit {
				mate[y] = x
			}
		}
	}

	reader := bufio.NewReader(os.Stdin)
	writer := bufio.NewWriter(os.Stdout)
	defer writer.Flush()
	for {
		var x, y int32
		fmt.Fscan(reader, &x, &y)
		a, b := min(x, y), max(x, y)
		if b == 0 {
			break
		}
		if mate[a] == b {
			fmt.Fprintln(writer, 0)
			continue
		}
		fmt.Fprintln(writer, 1)
		if d := b - a; int(d) < len(low) && low[d] < a {
			fmt.Fprintln(writer, low[d], low[d]+d)
		}
		if mate[a] < b {
			fmt.Fprintln(writer, min(a, mate[a]), max(a, mate[a]))
		}
		if a < b && mate[b] < a {
			fmt.Fprintln(writer, mate[b], b)
		}
	}
}
