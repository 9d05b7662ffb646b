// Expected verdict: TLE. Computes Fibonacci numbers by plain recursion, in exponential time.

package main

import "fmt"

func fib(i int) uint64 {
	if i < 2 {
		return uint64(i)
	}
	return fib(i-1) + fib(i-2)
}

func main() {
	for {
		var n uint64
		if _, err := fmt.Scan(&n); err != nil {
			break
		}
		i := 1
		for i < 93 && fib(i) < n {
			i++
		}
		if fib(i) == n {
			fmt.Println("No")
		} else {
			fmt.Println("Yes")
		}
	}
}
