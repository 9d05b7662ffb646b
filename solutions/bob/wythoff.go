// Expected verdict: WA. A float64 is not precise enough for the golden ratio at this size.

package main

import (
	"bufio"
	"fmt"
	"math"
	"os"
)

func main() {
	r := bufio.NewReader(os.Stdin)
	phi := (1 + math.Sqrt(5)) / 2
	for {
		var a, b float64
		if _, err := fmt.Fscan(r, &a, &b); err != nil {
			break
		}
		if math.Floor(math.Abs(a-b)*phi) == math.Min(a, b) {
			fmt.Println(0)
		} else {
			fmt.Println(1)
		}
	}
}
