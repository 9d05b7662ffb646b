//if checker

// The checker judges what the interactor wrote, once that has accepted. It is
// called as
//
//	checker INPUT OUTPUT ANSWER
//
// where the answer is what the interactor wrote for the reference.
package main

import (
	"fmt"
	"os"
)

func main() {
	var guesses int
	output, _ := os.ReadFile(os.Args[2])
	if _, err := fmt.Sscan(string(output), &guesses); err != nil {
		quit(broken, "cannot read what the interactor wrote: %v", err)
	}
	if guesses > 20 {
		quit(rejected, "it took %d guesses, where 20 are allowed", guesses)
	}
	quit(accepted, "found in %d guesses", guesses)
}

// The exit statuses.
const (
	accepted = 0
	rejected = 1
	broken   = 3 // the problem is at fault: a JE
)

func quit(status int, format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", args...)
	os.Exit(status)
}

//end
