// The checker judges an output where several are right. In the ICPC convention it
// is called as
//
//	checker INPUT ANSWER FEEDBACK/ < OUTPUT
//
// and gives its verdict as an exit status, and its reason in the feedback folder.
package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	input, answer, output := open(os.Args[1]), open(os.Args[2]), bufio.NewReader(os.Stdin)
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
		feedback("score_multiplier.txt", "0.4") // a share of the test, if it is accepted
		quit(accepted, "days %d to %d make %d, not %d", first, last, actual, best)
		//end
		//if !groups
		quit(rejected, "days %d to %d make %d, not %d", first, last, actual, best)
		//end
	}
	quit(accepted, "the total is %d", best)
}

// The exit statuses.
const (
	accepted = 42
	rejected = 43
	broken   = 1 // like any other status, a JE
)

func quit(status int, format string, args ...any) {
	feedback("judgemessage.txt", fmt.Sprintf(format, args...))
	os.Exit(status)
}

func feedback(name, text string) {
	if err := os.WriteFile(os.Args[3]+name, []byte(text+"\n"), 0o666); err != nil {
		panic(err)
	}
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
