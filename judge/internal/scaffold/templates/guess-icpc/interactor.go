// The interactor talks with the solution over standard input and output. In the
// ICPC convention it is called as
//
//	interactor INPUT ANSWER FEEDBACK/
//
// and gives its verdict as an exit status, and its reason in the feedback folder.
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
	const most = 20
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
			quit(accepted, "found in %d guesses", guesses)
		}
	}
	quit(rejected, "not found in %d guesses", most)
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
