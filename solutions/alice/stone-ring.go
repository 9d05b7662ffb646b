// Expected verdict: AC.

package main

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
)

func winner(stones int) string {
	if stones > 2 {
		return "Yougth" // mirrors whatever Hrdv does
	}
	return "Hrdv"
}

func main() {
	words := bufio.NewScanner(os.Stdin)
	words.Split(bufio.ScanWords)
	for words.Scan() {
		stones, _ := strconv.Atoi(words.Text())
		fmt.Println(winner(stones))
	}
}
