// Expected verdict: AC.

package main

import (
	"bufio"
	"fmt"
	"math/big"
	"os"
)

// isFibonacci tests whether 5n²+4 or 5n²-4 is a square.
func isFibonacci(n *big.Int) bool {
	base := new(big.Int).Mul(n, n)
	base.Mul(base, big.NewInt(5))
	for _, d := range []int64{4, -4} {
		x := new(big.Int).Add(base, big.NewInt(d))
		root := new(big.Int).Sqrt(x)
		if root.Mul(root, root).Cmp(x) == 0 {
			return true
		}
	}
	return false
}

func main() {
	words := bufio.NewScanner(os.Stdin)
	words.Split(bufio.ScanWords)
	for words.Scan() {
		n, _ := new(big.Int).SetString(words.Text(), 10)
		if isFibonacci(n) {
			fmt.Println("No")
		} else {
			fmt.Println("Yes")
		}
	}
}
