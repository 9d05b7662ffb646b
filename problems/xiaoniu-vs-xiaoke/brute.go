// Game-tree search over the set of stones still in the ring. For small n only.
package main

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
)

// wins reports whether the player to move wins. ring[i] is 1 while stone i is there.
func wins(ring []byte, memo map[string]bool) bool {
	if win, ok := memo[string(ring)]; ok {
		return win
	}
	win := false
	for i := range ring {
		if ring[i] == 0 {
			continue
		}
		ring[i] = 0
		win = win || !wins(ring, memo)
		if j := (i + 1) % len(ring); ring[j] == 1 {
			ring[j] = 0
			win = win || !wins(ring, memo)
			ring[j] = 1
		}
		ring[i] = 1
	}
	memo[string(ring)] = win
	return win
}

func main() {
	in := bufio.NewReader(os.Stdin)
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	memo := map[string]bool{}
	for {
		var n int
		if _, err := fmt.Fscan(in, &n); err != nil {
			return
		}
		if wins(bytes.Repeat([]byte{1}, n), memo) {
			fmt.Fprintln(out, "XiaoNiu")
		} else {
			fmt.Fprintln(out, "XiaoKe")
		}
	}
}
