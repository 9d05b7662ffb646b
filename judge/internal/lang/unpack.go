package lang

import (
	"path"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/userfile"
)

// An Unpacked is a program as its compiler would get it, for building elsewhere.
type Unpacked struct {
	Language *config.Language
	Files    map[string][]byte
	// Units are the files to compile. The first has the entry point.
	Units []string
	// Scripted says that its own build and run scripts take the language's place.
	Scripted bool
	// Class is the one to start on the JVM, going by the look of the source.
	Class string
	// Builds are the commands that may build it, to be tried in turn.
	Builds [][]string
}

// Unpack is like [Builder.Read], but needs no toolchain and leaves out Included.
// A fault of the program's author is an error here.
func (c Code) Unpack(languages config.Languages) (*Unpacked, error) {
	language, files, err := c.survey(languages)
	b := &Builder{Config: config.Config{Languages: languages}}
	s := &Source{Toolchain: &Toolchain{Language: language}, path: c.Path, encoding: c.Encoding}
	switch c.Included = nil; {
	case err != nil:
	case files == nil && !userfile.IsFolder(c.Path):
		err = b.readFile(s, c)
	case language.Kind == config.ExecutableKind:
		err = s.setScripted(files)
	default:
		err = b.readFolder(s, c, files)
	}
	if err == nil && s.refusal != "" {
		err = s.refusal
	}
	if _, refused := err.(refusal); refused {
		err = fault.In(c.Path, "%w", err)
	} else if err == nil {
		err = s.addBeside(c.Beside)
	}
	if err != nil {
		return nil, err
	}
	if s.Doubt != nil {
		return nil, fault.In(c.Path, "%w", s.Doubt)
	}
	s.replace(c.Constants)
	u := &Unpacked{Language: language, Files: s.files, Units: s.units, Scripted: s.scripted}
	u.Builds, _ = buildCommands(language, c.Standard)
	if language.OnJVM() {
		if u.Class = c.Entry; u.Class == "" {
			u.Class = startingClass(language, s.units[0], s.files[s.units[0]])
		}
	}
	return u, nil
}

var packageLine = memo.Regexp(`(?m)^\s*package\s+([\w.]+)`)

// startingClass names the class that has a source's main function. Kotlin puts
// such a function in a class named after its file.
func startingClass(language *config.Language, name string, source []byte) string {
	code := javaNoise().ReplaceAllString(string(source), " ")
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	class := strings.ToUpper(stem[:1]) + stem[1:] + "Kt"
	if language.Kind == config.JavaKind {
		class = classOfMain(code, stem)
	}
	if match := packageLine().FindStringSubmatch(code); match != nil {
		return match[1] + "." + class
	}
	return class
}

// classOfMain prefers the class that the file is named after.
func classOfMain(code, usual string) string {
	var open, found []string // open has "" for braces that are not a class's
	var declared, previous string
	for _, token := range javaTokens().FindAllString(code, -1) {
		switch {
		case token == "{":
			open, declared = append(open, declared), ""
		case token == "}" && len(open) > 0:
			open = open[:len(open)-1]
		case token == ";":
			declared = ""
		case slices.Contains([]string{"class", "interface", "enum", "record"}, previous):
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
