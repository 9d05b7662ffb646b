// The first player clears a ring of one or two stones at once. Any larger ring
// opens into a row, which the second player cuts into equal halves (or clears)
// and then wins by mirroring.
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
		var n int64
		if _, err := fmt.Fscan(in, &n); err != nil {
			return
		}
		if n <= 2 {
			fmt.Fprintln(out, "XiaoNiu")
		} else {
			fmt.Fprintln(out, "XiaoKe")
		}
	}
}
