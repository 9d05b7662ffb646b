package lang

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

const (
	longString = `"""(?:"{0,2}[^"])*"""|'''(?:'{0,2}[^'])*'''`
	pythonMain = `(?m:^)(?:if\W+__name__\b|main\s*\()`
	// importedNames is the rest of an import statement, which may be in brackets or continued.
	importedNames = `[^(;\n]*\([^)]*\)|(?:\\\n|[^;\n])*`
)

// hashQuotes takes a long string for a comment if it is a statement of its own.
var hashQuotes = memo.Regexp(`(?s)(#[^\n]*|(?m:^[ \t]*(?:` + longString + `)[ \t]*$))|` +
	`[(\[,=+\\]\s*(?:` + longString + `)|` + longString + `|` + doubleQuoted + `|` + singleQuoted)

func init() {
	rulesByKind[config.PythonKind] = pythonRules{}
	syntaxes[".py"] = &Syntax{
		quotes: hashQuotes,
		main:   memo.Regexp(pythonMain),
		imports: memo.Regexp(`(?m)(?:^|[;:])[ \t]*(?:from[ \t]+\.*\pL\S*[ \t]+import\b(` + importedNames + `)|` +
			`(?:import|from)[ \t](?:` + importedNames + `))`),
		defines:       definedAtMargin,
		needs:         pythonNeeds,
		folderModules: []string{"__init__"},
		neverStarts:   "__init__",
		ownPath:       []string{"__file__"},
		template: memo.Regexp(`^def print_hi\(name\):\s+print\(f'Hi, \{name\}'\)\s+if __name__ == '__main__':\s+` +
			`print_hi\('PyCharm'\)$`),
		definition: memo.Regexp(`(?m)^(?:[ \t)\]}@].*|(?:def|class|import|from) [^;\n]*|\w+ *=[^(\n]*)$`),
	}
}

// pythonRules has its dialect and read in python_pypy.go, and its suit in python_driver.go.
type pythonRules struct{ plain }

func (pythonRules) libraryFolders() []string { return []string{"lib/py*", "lib64/py*"} }

func (pythonRules) bringNamed(s *Source, name, folder string) error {
	return s.bringModules(name, folder)
}

func (r pythonRules) arrange(s *Source, sources, all []file) ([]file, error) {
	units, err := r.plain.arrange(s, sources, all)
	return withImported(units, sources), err
}

// decode heeds a declaration of the code page, and then removes it, as it no longer holds.
func (pythonRules) decode(s *Source, name string, data []byte) []byte {
	decoded, declared := decodeDeclared(data)
	if !declared {
		decoded = s.decodeStated(name, data)
	} else if decoded == nil {
		return data // Python knows more code pages than the judge does
	}
	for range 2 { // each of the first two lines may have one
		decoded = codingDeclaration().ReplaceAll(decoded, []byte("${1}#"))
	}
	if s.Toolchain.ID == "python2" { // which takes a file for ASCII unless told
		return append([]byte("\ufeff"), decoded...)
	}
	return decoded
}

var codingDeclaration = memo.Regexp(`\A((?:[ \t\f]*(?:#.*)?\n)??)[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+).*`)

// decodeDeclared reads a Python source in the code page that it declares. It
// returns nil if it does not know the name.
func decodeDeclared(data []byte) (decoded []byte, declared bool) {
	match := codingDeclaration().FindSubmatch(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))
	if match == nil || strings.HasPrefix(strings.ToLower(string(match[2])), "utf") {
		return nil, false
	}
	var page text.Encoding
	if page.Set(strings.ReplaceAll(string(match[2]), "_", "-")) != nil {
		return nil, true
	}
	// An editor may have saved the file anew, and left the declaration.
	decoded = page.Convert(data)
	return decoded, !bytes.ContainsRune(decoded, utf8.RuneError)
}
