package lang

import (
	"strings"

	"cairn/judge/internal/memo"
	"cairn/judge/internal/userfile"
)

func init() {
	syntaxes[".kt"] = &Syntax{
		quotes:   slashQuotes(tripleQuoted),
		main:     memo.Regexp(`\bfun\s+main\s*\(`),
		defines:  definedClasses,
		borrows:  usesClass,
		mainName: "main",
	}
}

// kotlinClass returns the class that Kotlin puts a file's functions in.
func kotlinClass(name string) string {
	stem := userfile.Stem(name)
	first := min(len(stem), 1)
	return strings.ToUpper(stem[:first]) + stem[first:] + "Kt"
}
