// The reference must be right and within the limits. Each of its guesses halves
// the numbers that are left.
package main

import "fmt"

func main() {
	var n int
	fmt.Scan(&n)
	for low, high := 1, n; low <= high; {
		guess := (low + high) / 2
		fmt.Println(guess) // not buffered; a bufio.Writer would need a Flush here
		var reply string
		fmt.Scan(&reply)
		switch reply {
		case "higher":
			low = guess + 1
		case "lower":
			high = guess - 1
		default:
			return
		}
	}
}
