// Expected verdict: WA. Reads only the first case.

package main

import "fmt"

func main() {
	var n int
	fmt.Scan(&n)
	if n < 3 {
		fmt.Println("XiaoNiu")
	} else {
		fmt.Println("XiaoKe")
	}
}
