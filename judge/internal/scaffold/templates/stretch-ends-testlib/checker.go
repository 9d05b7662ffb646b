// The checker judges an output where several are right. In the testlib convention
// it is called as
//
//	checker INPUT OUTPUT ANSWER
//
// and gives its verdict as an exit status, and its reason on standard error.
package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	input, output, answer := open(os.Args[1]), open(os.Args[2]), open(os.Args[3])
	var n int
	read(input, &n)
	a := make([]int64, n)
	for i := range a {
		read(input, &a[i])
	}
	var best int64
	read(answer, &best)

	// Trust nothing in the output: check each read, and each number before use.
	var total int64
	var first, last int
	if _, err := fmt.Fscan(output, &total, &first, &last); err != nil {
		quit(rejected, "expected three integers: %v", err)
	}
	var extra string
	if count, _ := fmt.Fscan(output, &extra); count > 0 {
		quit(rejected, "there is more after the three integers")
	}
	if first < 1 || first > last || last > n {
		quit(rejected, "days %d to %d are not a stretch", first, last)
	}
	var actual int64
	for _, profit := range a[first-1 : last] {
		actual += profit
	}

	if actual > best {
		quit(broken, "days %d to %d make %d, which beats the answer", first, last, actual)
	}
	if total != best {
		quit(rejected, "the largest total is %d, not %d", best, total)
	}
	if actual != best {
		//if groups
		quit(partial, "points 0.4 days %d to %d make %d, not %d", first, last, actual, best)
		//end
		//if !groups
		quit(rejected, "days %d to %d make %d, not %d", first, last, actual, best)
		//end
	}
	quit(accepted, "the total is %d", best)
}

// The exit statuses.
const (
	accepted = 0
	rejected = 1
	broken   = 3 // the problem is at fault: a JE
	//if groups

	partial = 7 // with "points" and a share from 0 to 1 as the reason's first words
	//end
)

func quit(status int, format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", args...)
	os.Exit(status)
}

func open(name string) *bufio.Reader {
	file, err := os.Open(name)
	if err != nil {
		quit(broken, "%v", err)
	}
	return bufio.NewReader(file)
}

// read is for the problem's own files, where a fault is not the contestant's.
func read(file *bufio.Reader, value any) {
	if _, err := fmt.Fscan(file, value); err != nil {
		quit(broken, "cannot read the test: %v", err)
	}
}
