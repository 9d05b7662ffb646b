// Expected verdict: WA. Prints the answers in capitals.

package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	var t int
	fmt.Fscan(in, &t)
	for ; t > 0; t-- {
		var n, m int
		fmt.Fscan(in, &n, &m)
		if n%(m+1) == 0 {
			fmt.Println("LOSE")
		} else {
			fmt.Println("WIN")
		}
	}
}
