package lang

import "cairn/judge/internal/memo"

// Only mod brings in a file. A use names what is in the program already.
const rustImport = `\bmod\s+\w+\s*;`

func init() {
	syntaxes[".rs"] = &Syntax{
		quotes:        slashQuotes(),
		main:          memo.Regexp(`\bfn\s+main\s*\(`),
		imports:       memo.Regexp(rustImport),
		folderModules: []string{"mod"},
	}
}
