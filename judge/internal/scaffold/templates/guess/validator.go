//if validator

// The validator reads one input, and can check more than the input format in
// problem.toml does. If the input is not valid, it says why on standard error.
package main

import (
	"fmt"
	"io"
	"os"
)

func main() {
	input, _ := io.ReadAll(os.Stdin)
	var n, secret int
	fmt.Sscan(string(input), &n, &secret)
	if string(input) != fmt.Sprintln(n, secret) {
		fmt.Fprintln(os.Stderr, "the input must be one line: two integers, with one space between them")
		os.Exit(1)
	}
	//if icpc
	os.Exit(42) // valid, in the ICPC convention
	//end
}

//end
