// The generator prints one input. Its first argument is the seed, and the same
// arguments must always give the same input.
//
//	generator SEED [N [SECRET]]
package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
)

func main() {
	random := rand.New(rand.NewPCG(uint64(argument(1, 1)), 0))
	// 'judge stress' gives only a seed, and small inputs serve it best.
	n := argument(2, 1+random.IntN(20))
	fmt.Println(n, argument(3, 1+random.IntN(n)))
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
