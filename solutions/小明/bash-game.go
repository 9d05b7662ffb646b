// Expected verdict: AC.

package main

import "fmt"

func main() {
	var t int
	fmt.Scan(&t)
	for range t {
		var n, m int
		fmt.Scan(&n, &m)
		// 先取走余数，之后每一轮都和对方凑成 m+1
		result := "Lose"
		if n%(m+1) >= 1 {
			result = "Win"
		}
		fmt.Println(result)
	}
}
