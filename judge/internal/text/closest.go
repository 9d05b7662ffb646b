package text

import "strings"

var separators = strings.NewReplacer("-", "", "_", "", " ", "")

// Closest returns the candidate that word was most likely meant to be, or ""
// if none is near. It ignores case and separators, and allows one typing slip
// for every three letters; failing that, one may be a prefix of the other, as
// "mem" is of "memory". Of equally near candidates, the first wins.
func Closest(word string, candidates []string) string {
	fold := func(s string) string { return separators.Replace(strings.ToLower(s)) }
	typed := fold(word)
	best, bestCost := "", 0
	for _, candidate := range candidates {
		if candidate == word {
			return candidate
		}
		meant := fold(candidate)
		a, b := []rune(typed), []rune(meant)
		shorter, longer := min(len(a), len(b)), max(len(a), len(b))
		cost := editDistance(a, b)
		slip := cost <= max(1, longer/3) && cost < longer
		prefix := shorter >= 2 && (strings.HasPrefix(meant, typed) || strings.HasPrefix(typed, meant))
		if (slip || prefix) && (best == "" || cost < bestCost) {
			best, bestCost = candidate, cost
		}
	}
	return best
}

// editDistance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b.
func editDistance(a, b []rune) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range b {
			replace := previous[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
