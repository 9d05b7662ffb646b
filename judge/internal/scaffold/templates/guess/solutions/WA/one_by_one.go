// A solution's folder is its label, which 'judge verify' holds it to. This one
// counts up from 1, and runs out of guesses in the large tests.
package main

import "fmt"

func main() {
	var n int
	fmt.Scan(&n)
	for guess := 1; guess <= n; guess++ {
		fmt.Println(guess)
		var reply string
		if fmt.Scan(&reply); reply != "higher" {
			return
		}
	}
}
