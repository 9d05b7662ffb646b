package lang

import (
	"strings"

	"cairn/judge/internal/memo"
)

const (
	pascalMain   = `(?m:^)[ \t]*(?i:program)\s+[\w.]+\s*[;(]`
	pascalImport = `(?i:\buses\s[^;]*;)`
)

func init() {
	syntaxes[".pas"] = &Syntax{
		quotes:  memo.Regexp(`(?s)(//[^\n]*|\{.*?\}|\(\*.*?\*\))|\{.*|\(\*.*|'[^'\n]*'`),
		main:    memo.Regexp(pascalMain),
		imports: memo.Regexp(pascalImport),
		finish: func(o *Outline) {
			// The compiler also looks for a unit's file in lower case.
			o.Imports = append(o.Imports, strings.Fields(strings.ToLower(strings.Join(o.Imports, " ")))...)
		},
	}
}
