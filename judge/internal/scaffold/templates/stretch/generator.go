// The generator prints one input. Its first argument is the seed, and the same
// arguments must always give the same input.
//
//	generator SEED [N LOW HIGH]    N days, with profits from LOW to HIGH
package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
)

func main() {
	random := rand.New(rand.NewPCG(uint64(argument(1, 1)), 0))
	// 'judge stress' gives only a seed, and small inputs serve it best.
	n, low, high := argument(2, 1+random.IntN(8)), argument(3, -9), argument(4, 9)

	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	fmt.Fprintln(out, n)
	for i := range n {
		if i > 0 {
			fmt.Fprint(out, " ")
		}
		profit := low + random.IntN(high-low+1)
		//if validator
		if profit == 0 {
			profit = high
		}
		//end
		fmt.Fprint(out, profit)
	}
	fmt.Fprintln(out)
}

// argument returns the number at a place on the command line, if there is one.
func argument(place, otherwise int) int {
	if place >= len(os.Args) {
		return otherwise
	}
	number, err := strconv.Atoi(os.Args[place])
	if err != nil {
		panic(err)
	}
	return number
}
