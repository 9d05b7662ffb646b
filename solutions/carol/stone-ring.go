// Expected verdict: AC.

package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	var n int32
	for {
		if _, err := fmt.Fscan(in, &n); err != nil {
			return
		}
		if n == 1 || n == 2 {
			fmt.Println("Hrdv")
			continue
		}
		fmt.Println("Yougth")
	}
}
