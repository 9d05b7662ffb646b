package lang

import (
	"strings"

	"cairn/judge/internal/memo"
)

// This file has the guesses for languages that a workspace adds, and for files whose
// language is not known.

var (
	guessedQuotes = slashQuotes(tripleQuoted, rawCString, backQuoted, singleQuoted)

	anyImport = memo.Regexp(`(?m)` + strings.Join([]string{
		`(?:^|[;:])[ \t]*(?:import|from|use|require|require_relative)[ \t](?:[^(\n]*\([^)]*\)|.*)`,
		nodeImport, rustImport, pascalImport,
	}, "|"))
	anyMain = memo.Regexp(`(?m)\b(?:int|void|func|fn|fun)\s+[Mm]ain\s*\(|` +
		strings.Join([]string{pythonMain, nodeMain, pascalMain}, "|"))
)

// unknownModules is for a language whose compiler or interpreter is given one source.
var unknownModules = &Syntax{
	main:          anyMain,
	imports:       anyImport,
	folderModules: []string{"__init__", "index", "mod"},
	ownPath:       []string{"__file__", "__dirname"},
}

// unknownClasses is for a language whose compiler is given every source.
var unknownClasses = &Syntax{
	main:    memo.Regexp(`(?:^|[^\w.>])[Mm]ain\s*\(`),
	defines: definedClasses,
	borrows: usesClass,
}

func init() {
	scripts := *unknownModules
	scripts.quotes = hashQuotes
	for _, extension := range []string{".pl", ".rb", ".sh", ""} {
		syntaxes[extension] = &scripts
	}
}

var foreignFile = memo.Regexp(
	`(?m)(?:^\s*(?:import|from|mod|uses|#\s*include)\b|open\s*\(|require)[^#\n/]*[^\x00-\x7f]`)

// NamesForeignFile reports whether a source in any language seems to import or open a
// file whose name is not all ASCII.
func NamesForeignFile(source []byte) bool { return foreignFile().Match(source) }
