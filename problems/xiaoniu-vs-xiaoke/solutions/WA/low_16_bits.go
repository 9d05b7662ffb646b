// Keeps only 16 bits of n, so 65537 looks like 1.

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
		if uint16(n) <= 2 {
			fmt.Fprintln(out, "XiaoNiu")
		} else {
			fmt.Fprintln(out, "XiaoKe")
		}
	}
}
