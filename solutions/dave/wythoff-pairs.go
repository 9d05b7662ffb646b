// Expected verdict: OLE. The loop never scans a second line, so it prints the first answer for ever.

package main

import (
	"bufio"
	"math"
	"os"
	"strconv"
	"strings"
)

func main() {
	w := bufio.NewWriter(os.Stdout)
	defer w.Flush()
	var all strings.Builder
	var ends []int
	for k := 0; k <= 100000; k++ {
		a := int(float64(k) * math.Phi)
		all.WriteString("(" + strconv.Itoa(a) + "," + strconv.Itoa(a+k) + ")")
		ends = append(ends, all.Len())
	}
	s := bufio.NewScanner(os.Stdin)
	more := s.Scan()
	n, _ := strconv.Atoi(s.Text())
	for more {
		w.WriteString(all.String()[:ends[n]])
		w.WriteByte('\n')
	}
}
