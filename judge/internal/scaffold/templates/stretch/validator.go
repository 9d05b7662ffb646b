//if validator

// The validator reads one input, and checks what the input format in problem.toml
// cannot state. If the input is not valid, it says why on standard error.
package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	var n int
	if _, err := fmt.Fscan(in, &n); err != nil {
		refuse("n: %v", err)
	}
	for day := 1; day <= n; day++ {
		var profit int64
		if _, err := fmt.Fscan(in, &profit); err != nil {
			refuse("day %d: %v", day, err)
		}
		if profit == 0 {
			refuse("the profit of day %d is 0", day)
		}
	}
	//if icpc
	os.Exit(42) // valid, in the ICPC convention
	//end
}

func refuse(format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", args...)
	os.Exit(1)
}

//end
