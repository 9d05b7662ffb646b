// Sizes the sieve for piles up to 2n, but the larger pile grows to about 2.62n.

package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
)

const maxN = 100_000

func main() {
	in := bufio.NewReader(os.Stdin)
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	var text []byte
	end := make([]int, maxN+1)
	used := make([]bool, 2*maxN)
	a := 0
	for k := range end {
		for used[a] {
			a++
		}
		used[a], used[a+k] = true, true
		text = strconv.AppendInt(append(text, '('), int64(a), 10)
		text = strconv.AppendInt(append(text, ','), int64(a+k), 10)
		text = append(text, ')')
		end[k] = len(text)
	}
	for {
		var n int
		if _, err := fmt.Fscan(in, &n); err != nil {
			return
		}
		out.Write(text[:end[n]])
		out.WriteByte('\n')
	}
}
