// Expected verdict: AC.

package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	var t, m, size int
	fmt.Fscan(in, &t)
	for range t {
		fmt.Fscan(in, &m)
		sum := 0 // 异或和为零则先手必败
		for range m {
			fmt.Fscan(in, &size)
			sum ^= size
		}
		if sum == 0 {
			fmt.Println("HRDV")
		} else {
			fmt.Println("PIAOYI")
		}
	}
}
