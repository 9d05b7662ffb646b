package loading

import "cairn/judge/internal/lang"

// Varieties returns a language's ID with those of the others that take the same sources.
func Varieties(language string) []string {
	if language == "python" {
		return []string{"python", "pypy"}
	}
	return []string{language}
}

// Include has files built with every solution in a language.
func (d Draft) Include(language string, files ...string) {
	if d.Included == nil {
		d.Included = lang.Included{}
	}
	for _, id := range Varieties(language) {
		d.Included[id] = append(d.Included[id], files...)
	}
}
