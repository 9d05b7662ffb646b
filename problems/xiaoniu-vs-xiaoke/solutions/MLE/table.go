// Tabulates the answer for every size up to n, which takes a gigabyte.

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
		loses := make([]bool, n+1)
		for i := int64(3); i <= n; i++ {
			loses[i] = true
		}
		if !loses[n] {
			fmt.Fprintln(out, "XiaoNiu")
		} else {
			fmt.Fprintln(out, "XiaoKe")
		}
	}
}
