package lang

import (
	"slices"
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
		defines: func(o *Outline) []string {
			return strings.Fields(strings.ToLower(strings.Join(definedAtMargin(o), " ")))
		},
		needs: pascalNeeds,
		finish: func(o *Outline) {
			// The compiler also looks for a unit's file in lower case.
			o.Imports = append(o.Imports, strings.Fields(strings.ToLower(strings.Join(o.Imports, " ")))...)
		},
	}
}

// pascalLibrary has the units of Free Pascal's that a driver is likely to use.
const pascalLibrary = "baseunix classes crt dateutils dos fgl math strings strutils system sysutils types unix"

func pascalNeeds(f file, included []file) (needs []need) {
	for _, unit := range strings.Fields(strings.ToLower(strings.Join(f.outline.Imports, " "))) {
		isIncluded := slices.ContainsFunc(included, func(f file) bool { return strings.EqualFold(f.stem(), unit) })
		if unit != "uses" && !isIncluded {
			isKnown := slices.Contains(strings.Fields(pascalLibrary), unit)
			needs = append(needs, need{file: unit + ".pas", library: isKnown, uses: []string{unit}})
		}
	}
	return needs
}
