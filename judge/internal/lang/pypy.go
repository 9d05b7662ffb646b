package lang

import (
	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// needsCPython matches the libraries that PyPy lacks, and the commonest of what
// is newer than the Python that its packaged versions implement.
var needsCPython = memo.Regexp(`(?m)\b(import|from)\b.*\b(numpy|scipy|sympy|pandas|numba|pairwise|batched)\b|` +
	`^[ \t]*match\b.*:\s*\n[ \t]*case\b|\.(bit_count|pairwise|batched)\(|\A#!.*\bcpython|` +
	`\b(bisect|insort)\w*\(.*\bkey *=|\bzip\(.*\bstrict *=`)

// UnderPyPy returns the code as a PyPy program, if it is in Python, PyPy is
// installed, and nothing in it needs CPython. Otherwise it returns it unchanged.
func (c Code) UnderPyPy(languages config.Languages) (_ Code, changed bool) {
	pypy := languages["pypy"]
	language, files, err := c.survey(languages)
	if err != nil || language.ID != "python" || pypy == nil || lookPath(pypy.Tool) == "" {
		return c, false
	}
	if files == nil {
		files = []file{{name: language.Source, path: c.Path}}
	}
	for _, f := range files {
		if !isSource(languages, language, f) {
			continue
		}
		if data, err := readLimited(f.path, sizeLimit(language)); err != nil || needsCPython().Match(text.Decode(data)) {
			return c, false
		}
	}
	c.Language, c.Assumed = pypy.ID, true
	return c, true
}

// UnderCPython undoes [Code.UnderPyPy].
func (c Code) UnderCPython() Code {
	if c.Assumed {
		c.Language, c.Assumed = "python", false
	}
	return c
}
