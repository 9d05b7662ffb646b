// The interactor talks with the solution over standard input and output. In the
// testlib convention it is called as
//
//	interactor INPUT OUTPUT ANSWER
//
// and gives its verdict as an exit status, and its reason on standard error.
package main

import (
	"fmt"
	"os"
)

func main() {
	var n, secret int
	input, _ := os.ReadFile(os.Args[1])
	if _, err := fmt.Sscan(string(input), &n, &secret); err != nil {
		quit(broken, "cannot read the test: %v", err)
	}

	// Standard output is not buffered, so the solution gets each line at once.
	fmt.Println(n)
	most := 20
	//if checker
	most *= 5 // the checker holds the solution to the statement's limit
	//end
	for guesses := 1; guesses <= most; guesses++ {
		// Trust nothing that the solution says: it may end, or print anything.
		var guess int
		if _, err := fmt.Scan(&guess); err != nil {
			quit(rejected, "guess %d is missing, or not an integer", guesses)
		}
		switch {
		case guess < 1 || guess > n:
			quit(rejected, "the guess %d is not from 1 to %d", guess, n)
		case guess < secret:
			fmt.Println("higher")
		case guess > secret:
			fmt.Println("lower")
		default:
			fmt.Println("correct")
			//if checker
			// The checker reads this file as the output.
			if err := os.WriteFile(os.Args[2], fmt.Appendln(nil, guesses), 0o666); err != nil {
				quit(broken, "%v", err)
			}
			//end
			quit(accepted, "found in %d guesses", guesses)
		}
	}
	quit(rejected, "not found in %d guesses", most)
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
