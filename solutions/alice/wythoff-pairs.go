// Expected verdict: AC.

package main

import (
	"bufio"
	"fmt"
	"math"
	"os"
)

func main() {
	reader := bufio.NewReader(os.Stdin)
	writer := bufio.NewWriter(os.Stdout)
	defer writer.Flush()
	for {
		var n int
		if read, _ := fmt.Fscan(reader, &n); read == 0 {
			break
		}
		for k := 0; k <= n; k++ {
			a := int(float64(k) * math.Phi) // precise enough for k up to 100000
			fmt.Fprintf(writer, "(%d,%d)", a, a+k)
		}
		fmt.Fprintln(writer)
	}
}
