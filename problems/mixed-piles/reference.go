// The piles are independent games, so the first player wins when their Grundy
// values do not XOR to 0. Piles 2 and 4 are tabulated; the rest have closed forms.
package main

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strconv"
)

const maxSize = 999

// subtraction returns the Grundy values of a pile from which the allowed
// numbers of stones may be taken.
func subtraction(allowed func(take int) bool) []int {
	var takes []int
	values := make([]int, maxSize+1)
	for size := 1; size <= maxSize; size++ {
		if allowed(size) {
			takes = append(takes, size)
		}
		var reached [maxSize + 1]bool
		for _, take := range takes {
			reached[values[size-take]] = true
		}
		values[size] = slices.Index(reached[:], false)
	}
	return values
}

var (
	fibonacci = []int{1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377, 610, 987}
	second    = subtraction(func(take int) bool { return slices.Contains(fibonacci, take) })
	fourth    = subtraction(func(take int) bool { return take == 1 || take%2 == 0 })
)

// grundy returns the Grundy value of a pile. Piles are numbered from 1.
func grundy(pile, size int) int {
	switch pile {
	case 1:
		return size % 3
	case 2:
		return second[size]
	case 3:
		return size
	case 4:
		return fourth[size]
	case 5:
		return size % 2
	}
	return size % (pile + 1)
}

func main() {
	in := bufio.NewScanner(os.Stdin)
	in.Split(bufio.ScanWords)
	read := func() int {
		in.Scan()
		n, _ := strconv.Atoi(in.Text())
		return n
	}
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	for n := read(); n != 0; n = read() {
		xor := 0
		for pile := 1; pile <= n; pile++ {
			xor ^= grundy(pile, read())
		}
		if xor != 0 {
			fmt.Fprintln(out, "Yougth")
		} else {
			fmt.Fprintln(out, "Hrdv")
		}
	}
}
