// Expected verdict: AC.

package main

import "fmt"

func main() {
	var t, n, m int
	fmt.Scan(&t)
	for i := 0; i < t; i++ {
		fmt.Scan(&n, &m)
		if n <= m || n%(m+1) > 0 {
			fmt.Println("Win")
		} else {
			fmt.Println("Lose")
		}
	}
}
