package lang

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
)

var javaSyntax = &Syntax{
	quotes:   slashQuotes(`"""(?:\\.|[^\\])*?"""`),
	main:     memo.Regexp(`\bvoid\s+main\s*\(`),
	defines:  definedClasses,
	borrows:  usesClass,
	mainName: "main",
}

func init() {
	rulesByKind[config.JavaKind] = javaRules{
		jvmRules{noMain: "no class has the entry point public static void main(String[] args)"},
	}
	syntaxes[".java"] = javaSyntax
}

var (
	javaEscape = memo.Regexp(`\\\\|\\u+[0-9A-Fa-f]{4}`)
	javaTokens = memo.Regexp(`[\pL\pN\pM\p{Sc}\p{Pc}]+|[{}();]`)
	// classDefinition covers Kotlin and C# too.
	classDefinition = memo.Regexp(`\b(?:class|interface|enum|record|object|fun)\s+([\pL_][\pL\pN_]*)`)
)

func definedClasses(o *Outline) (names []string) {
	for _, match := range classDefinition().FindAllStringSubmatch(o.code, -1) {
		names = append(names, match[1])
	}
	return names
}

func usesClass(o *Outline, name string) bool {
	use := `\b(?:new|extends|implements)\s+` + name + `\b|\b` + name + `\s*(?:\.|::)`
	return regexp.MustCompile(use).MatchString(o.code)
}

type javaRules struct{ jvmRules }

func (javaRules) standardOptions(standard string) []string { return []string{"--release", standard} }

func (javaRules) fileName(_ *config.Language, f file, _ bool) string {
	if class := publicClass(f.data); class != "" {
		return class + ".java"
	}
	return ""
}

func declaresType(token string) bool {
	return slices.Contains([]string{"class", "interface", "enum", "record"}, token)
}

// publicClass returns the public top-level type, which javac wants the file to
// be named after, or "".
func publicClass(source []byte) string {
	const longestName = 200 // a file name must hold it
	// Unicode escapes are read before anything else, in comments and names too.
	code := javaEscape().ReplaceAllStringFunc(string(source), func(escape string) string {
		if unit, err := strconv.ParseUint(strings.TrimLeft(escape, `\u`), 16, 16); err == nil {
			return string(rune(unit))
		}
		return escape
	})
	var depth int
	var public bool
	var previous string
	for _, token := range javaTokens().FindAllString(javaSyntax.codeOf(code), -1) {
		switch {
		case token == "{":
			public = public && depth > 0 // braces within an annotation do not end it
			depth++
		case token == "(":
			depth++
		case token == "}", token == ")":
			depth--
		case depth != 0:
		case token == "public" || token == ";":
			public = token == "public"
		case public && declaresType(previous) && len(token) <= longestName:
			return token
		}
		previous = token
	}
	return ""
}

// classOfMain returns the class with a main method, and prefers the usual one.
func classOfMain(code, usual string) string {
	var open, found []string // open has "" for braces that are not a class's
	var declared, previous string
	for _, token := range javaTokens().FindAllString(code, -1) {
		switch {
		case token == "{":
			open = append(open, declared)
			declared = ""
		case token == "}" && len(open) > 0:
			open = open[:len(open)-1]
		case token == ";":
			declared = ""
		case declaresType(previous):
			declared = token
		case previous == "void" && token == "main" && len(open) > 0:
			found = append(found, strings.Join(open, "$"))
		}
		previous = token
	}
	if len(found) == 0 || slices.Contains(found, usual) {
		return usual
	}
	return found[0]
}
