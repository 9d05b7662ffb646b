package text

import "fmt"

// Count returns a number with its noun, as "1 test" or "2 tests".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
