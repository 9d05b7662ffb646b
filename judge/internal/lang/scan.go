package lang

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/userfile"
)

// This file reads sources by their look, without a compiler. Package intake groups a
// person's files into programs by what it finds, and [Builder.Read] picks the file to start.

// A pattern is a regular expression that is compiled when first used.
type pattern = func() *regexp.Regexp

// Linking is how the sources of one program find each other.
type Linking int

const (
	// ByName means that a source names the modules or classes that it uses.
	ByName Linking = iota
	// ByDeclaration means that it includes headers, and declares what other sources define.
	ByDeclaration
	// ByFolder means that a folder's sources see each other. Other folders need a [ModuleFile].
	ByFolder
)

// A Syntax is how a language's sources look. A language's file adds its own to syntaxes,
// and leaves out the fields that mean nothing for it.
type Syntax struct {
	Linking Linking

	// quotes matches a comment, as its first group, or else a string.
	quotes pattern
	// main matches an entry point, in code without comments and strings.
	main pattern
	// imports matches a statement that names modules. If it has a group, that is the
	// statement's end, which names what is taken from them.
	imports pattern
	// finish fills in the rest of an outline.
	finish func(*Outline)
	// defines gives [Outline.Defines]. borrows serves languages whose sources are compiled together.
	defines func(*Outline) []string
	borrows func(o *Outline, name string) bool
	// needs returns the files that one of a problem's included sources names.
	needs func(f file, included []file) []need
	// mainName is that of the function which starts a program, if one does.
	mainName string

	// folderModules are the stems of files that are imported by their folder's name.
	folderModules []string
	// neverStarts is the stem of files that are never a program.
	neverStarts string
	// ownPath is the names by which a program learns where its source lies.
	ownPath []string
	// template matches what an editor writes in a new project.
	template pattern
	// definition matches a line that does nothing until other code uses it.
	definition pattern
}

// syntaxes has each syntax by the extensions of its sources.
var syntaxes = map[string]*Syntax{}

// SyntaxOf returns a language's syntax. Nil stands for a header, which has no language.
func SyntaxOf(language *config.Language) *Syntax {
	if language == nil {
		return cSyntax
	}
	if syntax := syntaxes[strings.ToLower(path.Ext(language.Source))]; syntax != nil {
		return syntax
	}
	if language.Together {
		return unknownClasses
	}
	return unknownModules
}

const (
	doubleQuoted = `"(?:\\.|[^"\\\n])*"`
	singleQuoted = `'(?:\\.|[^'\\\n])*'`
	tripleQuoted = `""".*?"""`
	backQuoted   = "`[^`]*`"
	// A character is short, which tells it from the marks in 1'000 and &'a.
	character = `'(?:\\.[^'\n]*|[^'\\\n]{1,6})'`
)

// slashQuotes is [Syntax.quotes] for a language with C's comments, and these forms of
// string besides C's. A comment that is never closed counts as a string.
func slashQuotes(forms ...string) pattern {
	forms = append(forms, doubleQuoted, character)
	return memo.Regexp(`(?s)(//[^\n]*|/\*.*?\*/)|/\*.*|` + strings.Join(forms, "|"))
}

// likelyQuotes falls back on a guess, for uses where a mistake costs little.
func (s *Syntax) likelyQuotes() *regexp.Regexp {
	if s.quotes == nil {
		return guessedQuotes()
	}
	return s.quotes()
}

// editComments returns a source with each comment replaced.
func (s *Syntax) editComments(source []byte, edit func(comment []byte) []byte) (edited []byte) {
	if s.quotes == nil {
		return source
	}
	end := 0
	for _, at := range s.quotes().FindAllSubmatchIndex(source, -1) {
		if at[2] >= 0 {
			edited = append(edited, source[end:at[2]]...)
			edited = append(edited, edit(source[at[2]:at[3]])...)
			end = at[3]
		}
	}
	return append(edited, source[end:]...)
}

// WithoutComments returns the rest of a source.
func (s *Syntax) WithoutComments(source []byte) string {
	return string(s.editComments(source, func([]byte) []byte { return nil }))
}

// codeOf returns a source with a space for each comment and string.
func (s *Syntax) codeOf(source string) string {
	return s.likelyQuotes().ReplaceAllLiteralString(source, " ")
}

// ModuleOf returns the path by which a source is imported: its own without the
// extension, or its folder's.
func (s *Syntax) ModuleOf(source string) string {
	if slices.Contains(s.folderModules, userfile.Stem(source)) {
		return path.Dir(source)
	}
	return strings.TrimSuffix(source, path.Ext(source))
}

// MayStart reports whether a source's name allows it to be a program.
func (s *Syntax) MayStart(name string) bool {
	return s.neverStarts == "" || userfile.Stem(name) != s.neverStarts
}

// FindsOwnPath reports whether code asks where its source lies.
func (s *Syntax) FindsOwnPath(code string) bool {
	return slices.ContainsFunc(s.ownPath, func(name string) bool { return strings.Contains(code, name) })
}

// IsTemplate reports whether code without comments is just what an editor wrote.
func (s *Syntax) IsTemplate(code string) bool {
	return s.template != nil && s.template().MatchString(code)
}

// OnlyDefines reports whether code without comments plainly does nothing when it is run.
func (s *Syntax) OnlyDefines(code string) bool {
	return s.definition != nil && strings.TrimSpace(s.definition().ReplaceAllString(code, "")) == ""
}

// An Outline is what the look of one source tells.
type Outline struct {
	// Main reports an entry point: a main function, or a guard such as Python's.
	Main bool
	// MayHaveMain reports that a macro could make one.
	MayHaveMain bool
	// Library reports that the source is in a package that cannot start.
	Library bool
	// Includes are the paths of the files that it includes.
	Includes []string
	// Imports are the words of its import statements. Taken are those that name something
	// within a module or a package, as y does in "from x import y".
	Imports, Taken []string

	language *config.Language
	text     string // without comments
	code     string // without comments and strings
	defines  func() []string
}

var (
	importWord = memo.Regexp(`[\pL\pN_-]+`)
	identifier = memo.Regexp(`[\pL_][\pL\pN_]*`)
)

// Scan outlines a source that is in UTF-8. The language of a header is nil.
func Scan(language *config.Language, source []byte) *Outline {
	syntax := SyntaxOf(language)
	o := &Outline{language: language, text: syntax.WithoutComments(source), code: syntax.codeOf(string(source))}
	o.Main = syntax.main().MatchString(o.code)
	if syntax.imports != nil {
		for _, match := range syntax.imports().FindAllStringSubmatch(o.text, -1) {
			taken := strings.Join(match[1:], "")
			o.Imports = append(o.Imports, importWord().FindAllString(strings.TrimSuffix(match[0], taken), -1)...)
			o.Taken = append(o.Taken, importWord().FindAllString(taken, -1)...)
		}
	}
	if syntax.finish != nil {
		syntax.finish(o)
	}
	o.defines = sync.OnceValue(func() []string {
		if syntax.defines == nil {
			return nil
		}
		return syntax.defines(o)
	})
	return o
}

// Defines returns the names that a source offers to others.
func (o *Outline) Defines() []string { return o.defines() }

// Names returns every name in the code, in order.
func (o *Outline) Names() []string { return identifier().FindAllString(o.code, -1) }

// Borrows reports whether one of its Names is written like one that another source
// defines, and is not just a variable of the same name.
func (o *Outline) Borrows(name string) bool {
	borrows := SyntaxOf(o.language).borrows
	return borrows != nil && borrows(o, name)
}

func (o *Outline) calls(name string) bool { return strings.Contains(o.code, name+"(") }

var marginDefinition = memo.Regexp(
	`(?m)^(?:\w+ +)*?(?:def|class|fn|struct|function|const|(?i:unit))\s+([\pL_][\pL\pN_]*)`)

// definedAtMargin is [Syntax.defines] for the languages whose definitions open with a keyword.
func definedAtMargin(o *Outline) (names []string) {
	for _, match := range marginDefinition().FindAllStringSubmatch(o.code, -1) {
		names = append(names, match[1])
	}
	return names
}
