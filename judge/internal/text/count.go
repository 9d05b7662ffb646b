package text

import "fmt"

// Count returns a number with its noun, as "1 test" or "2 tests".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Letters counts as a contest's problems and a sheet's columns do: A for 0, and after Z, AA.
func Letters(i int) (letters string) {
	for ; i >= 0; i = i/26 - 1 {
		letters = string(rune('A'+i%26)) + letters
	}
	return letters
}
