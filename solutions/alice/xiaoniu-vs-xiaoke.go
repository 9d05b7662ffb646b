// Expected verdict: AC.

package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
)

func main() {
	lines := bufio.NewScanner(os.Stdin)
	var answers strings.Builder
	for lines.Scan() {
		switch strings.TrimSpace(lines.Text()) {
		case "":
		case "1", "2":
			answers.WriteString("XiaoNiu\n")
		default:
			answers.WriteString("XiaoKe\n")
		}
	}
	fmt.Print(answers.String())
}
