package intake

import (
	"bytes"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
)

// facts is what the look of a source tells.
type facts struct {
	main     bool     // it has a main function, or a guard like __main__
	mainless bool     // it surely has none, not even through a macro
	library  bool     // it is Go, in a package other than main
	includes []string // paths
	imports  []string // the words of its import lines
	inside   []string // what it takes from modules or packages, as in "from x import y"
	code     string   // without comments and strings, if it is compiled with others
	defines  []string // nil until needed
}

var (
	mainStart   = memo.Regexp(`^[^\w.>]?[Mm]$`)
	mainWord    = memo.Regexp(`\bmain\b`)
	goPackage   = memo.Regexp(`(?m)^\s*package\s+(\w+)`)
	mainGuard   = memo.Regexp(`(?m)^if\W+(?:__name__|require\.main)\b|\bfn\s+main\s*\(`)
	includeLine = memo.Regexp(`(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)`)
	importLine  = memo.Regexp(`(?m)(?:^|[;:])[ \t]*(?:import|from|require_relative)[ \t](?:[^(#\n]*\([^)]*\)|[^#\n]*)` +
		`|\b(?:require|import|from)[ \t(]*['"].*?['"]|\bmod\s+\w+\s*;|(?i:^[ \t]*uses\s[^;]*;)`)
	fromImport = memo.Regexp(`(?s)from\s+(\.*\pL\S*)\s+import\b(.*)`)
	importWord = memo.Regexp(`[\pL\pN_-]+`)
	identifier = memo.Regexp(`[\pL_][\pL\pN_]*`)

	typeDefinition = memo.Regexp(`\b(?:class|interface|enum|record|object|fun)\s+([\pL_][\pL\pN_]*)`)
	goDefinition   = memo.Regexp(`(?m)^(?:func(?: *\([^)]*\))?|type|var|const) +([\pL\pN_, ]+)|^(?:type|var|const) *\(((?s:.*?))^\)`)
	goGroupLine    = memo.Regexp(`(?m)^[ \t]*([\pL\pN_]+(?:, *[\pL\pN_]+)*)`)
	// A function's head, or a variable at the margin.
	cDefinition = memo.Regexp(`(?m)^(?:\w[\w:<>,*& \t]*?[ \t*&:])?(\w+)\s*\([^;{}]*\)[\s\w]*\{|^\w[\w:<> \t]*[ \t*](\w+)(?:\[[^\]]*\])*\s*[=;]`)
	notDefining = memo.Regexp(`^(?:static|extern|using|typedef|return|if|for|while|switch|else|catch)\b`)
)

func (f *file) isC() bool {
	return f.language == nil || f.language.ID == "c" || f.language.ID == "cpp"
}

func (f *file) isGo() bool { return f.language != nil && f.language.Kind == config.GoKind }

func (f *file) isBlank() bool {
	const longest = 64
	if f.fault != "" {
		return false
	}
	start, err := f.read(longest)
	return err == nil && len(start) < longest && len(bytes.TrimSpace(text.Decode(start))) == 0
}

// isBuilt reports whether a program is an executable, and not a script.
func (f *file) isBuilt() bool {
	if f.language == nil || f.language.Kind != config.ExecutableKind || f.fault != "" || f.isBlank() {
		return false
	}
	start, _ := f.read(16)
	return !bytes.HasPrefix(text.Decode(start), []byte("#!"))
}

func (f *file) together() bool { return f.language != nil && f.language.Together }

func (w *work) factsOf(f *file) *facts {
	const longestRead = 256 << 10
	if f.facts != nil {
		return f.facts
	}
	if f.facts = new(facts); f.fault != "" || f.language != nil && f.language.Kind == config.ExecutableKind {
		return f.facts
	}
	data, _ := f.read(longestRead) // a fault shows when the file is unpacked or built
	source := string(text.Decode(data))
	if f.isC() {
		for _, m := range includeLine().FindAllStringSubmatch(source[:lineEnd(source, strings.LastIndex(source, "include"))], -1) {
			f.facts.includes = append(f.facts.includes, strings.ReplaceAll(m[1], `\`, "/"))
		}
	}
	if f.isC() || f.together() {
		f.facts.code = withoutNoise(source)
		f.facts.main = hasMain(f.facts.code)
		f.facts.mainless = !f.facts.main && len(data) < longestRead && !(f.isC() && mainWord().MatchString(f.facts.code))
		if f.isGo() {
			name := goPackage().FindStringSubmatch(f.facts.code)
			f.facts.library = name != nil && name[1] != "main"
		}
		return f.facts
	}
	f.facts.main = mainGuard().MatchString(source)
	for _, line := range importLine().FindAllString(source, -1) {
		if from := fromImport().FindStringSubmatch(line); from != nil {
			line, f.facts.inside = from[1], append(f.facts.inside, importWord().FindAllString(from[2], -1)...)
		}
		f.facts.imports = append(f.facts.imports, importWord().FindAllString(line, -1)...)
	}
	return f.facts
}

func lineEnd(source string, at int) int {
	line, _, _ := strings.Cut(source[at+1:], "\n")
	return at + 1 + len(line)
}

// withoutNoise blanks out comments and literals, as C, Go and Java write them.
func withoutNoise(source string) string {
	var code strings.Builder
	for {
		i := strings.IndexAny(source, "/\"'`")
		if i < 0 {
			return code.String() + source
		}
		code.WriteString(source[:i])
		switch source = source[i:]; {
		case strings.HasPrefix(source, "//"):
			source = source[lineEnd(source, 0):]
		case strings.HasPrefix(source, "/*"):
			_, source, _ = strings.Cut(source[2:], "*/")
		case strings.HasPrefix(source, `"""`):
			_, source, _ = strings.Cut(source[3:], `"""`)
		case source[0] == '`':
			_, source, _ = strings.Cut(source[1:], "`")
		default:
			source = source[literalLength(source):]
		}
		code.WriteByte(' ')
	}
}

// literalLength is 1 for what opens no literal, like a division or the ' of 1'000.
func literalLength(source string) int {
	const longestCharacter = len(`'\u0000'`)
	for i := 1; i < len(source) && source[i] != '\n' && (source[0] == '"' || source[0] == '\'' && i < longestCharacter); i++ {
		if source[i] == source[0] {
			return i + 1
		} else if source[i] == '\\' {
			i++
		}
	}
	return 1
}

func hasMain(code string) bool {
	for {
		i := strings.Index(code, "ain")
		if i < 0 {
			return false
		}
		around := code[max(0, i-2):i]
		if code = code[i+3:]; mainStart().MatchString(around) && strings.HasPrefix(strings.TrimLeft(code, " \t\n"), "(") {
			return true
		}
	}
}

// canStart reports whether a file has an entry point, or needs none.
func (w *work) canStart(f *file) bool { return !f.together() || w.factsOf(f).main }

// defines returns the names that a source offers to those compiled with it.
func (w *work) defines(f *file) []string {
	facts := w.factsOf(f)
	if facts.defines != nil {
		return facts.defines
	}
	facts.defines = []string{}
	add := func(names string) { facts.defines = append(facts.defines, identifier().FindAllString(names, -1)...) }
	switch {
	case f.isC():
		for _, m := range cDefinition().FindAllStringSubmatch(facts.code, -1) {
			if !notDefining().MatchString(m[0]) || facts.main && strings.HasPrefix(m[0], "static") {
				add(m[1] + m[2])
			}
		}
	case f.language.Kind == config.GoKind:
		for _, m := range goDefinition().FindAllStringSubmatch(facts.code, -1) {
			for _, line := range goGroupLine().FindAllStringSubmatch(m[1]+m[2], -1) {
				add(line[1])
			}
		}
	default:
		for _, m := range typeDefinition().FindAllStringSubmatch(facts.code, -1) {
			add(m[1])
		}
	}
	return facts.defines
}
