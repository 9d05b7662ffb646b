// Expected verdict: AC.

package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
)

func main() {
	in := bufio.NewScanner(os.Stdin)
	in.Scan() // the number of games
	for in.Scan() {
		in.Scan() // skip the line with m
		x := 0
		for _, field := range strings.Fields(in.Text()) {
			v, _ := strconv.Atoi(field)
			x ^= v
		}
		if x == 0 {
			fmt.Println("HRDV")
		} else {
			fmt.Println("PIAOYI")
		}
	}
}
