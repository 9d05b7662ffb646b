// Counts the moves needed as (n+1)/2 in 32 bits, which wraps at the largest n.

package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	for {
		var n int32
		if _, err := fmt.Fscan(in, &n); err != nil {
			return
		}
		if (n+1)/2 <= 1 {
			fmt.Fprintln(out, "Hrdv")
		} else {
			fmt.Fprintln(out, "Yougth")
		}
	}
}
