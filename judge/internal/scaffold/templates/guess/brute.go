//if !checker

// The brute force is plainly right, where it has guesses enough. 'judge verify'
// tries it on small inputs.
package main

import "fmt"

func main() {
	var n int
	fmt.Scan(&n)
	for guess := n; guess >= 1; guess-- {
		fmt.Println(guess)
		var reply string
		if fmt.Scan(&reply); reply != "lower" {
			return
		}
	}
}

//end
