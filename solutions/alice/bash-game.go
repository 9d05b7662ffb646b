// Expected verdict: AC.

package main

import "fmt"

func main() {
	var t int
	for fmt.Scan(&t); t > 0; t-- {
		var stones, most int
		fmt.Scan(&stones, &most)
		round := most + 1
		if stones/round*round == stones {
			fmt.Println("Lose")
		} else {
			fmt.Println("Win")
		}
	}
}
