package memo

import (
	"regexp"
	"sync"
)

// Regexp returns a pattern that is compiled when first used. Every command would
// otherwise pay at its start for the patterns of all the others.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
