package lang

import (
	"path"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
)

// This file chooses, among a program's sources, the one to start and the ones to
// hand to the compiler. It goes by the look of the text, so wherever a compiler
// can tell better, it is left to.

var (
	importLine = memo.Regexp(`(?m)` + strings.Join([]string{
		`^[ \t]*(?:import|from|use|require|require_relative)[ \t](?:[^(\n]*\([^)]*\)|.*)`,
		`\b(?:require|import|from)[ \t(]*['"].*?['"]`,
		`\bmod\s+\w+\s*;`,
		`(?i:\buses\s[^;]*;)`,
	}, "|"))
	includeLine = memo.Regexp(`(?m)^[ \t]*#[ \t]*include[ \t]*["<](?:[^">\n]*/)?([^">\n]+)`)
	importWord  = memo.Regexp(`[\pL\pN_-]+`)

	mainFunction = memo.Regexp(`\b(?:int|void|signed|auto|int32_t|Task|func|fn|fun)\s+[Mm]ain\s*\(|(?m:^main\s*\()`)
	mainGuard    = memo.Regexp(`(?m)^if\W+(?:__name__|__main__|require\.main)\b|^[ \t]*(?i:program)\s+[\w.]+\s*[;(]`)
)

func hasMain(f file) bool {
	return mainFunction().Match(javaNoise().ReplaceAll(f.data, []byte(" "))) || mainGuard().Match(f.data)
}

func isNamedMain(f file) bool { return strings.EqualFold(f.stem(), "main") || f.stem() == "__main__" }

// isEntry reports whether Entry names the file, or a class or module after it.
func (c Code) isEntry(f file) bool {
	bare := strings.TrimSuffix(f.name, path.Ext(f.name))
	return c.Entry != "" && (path.Clean(c.Entry) == f.name || c.Entry == path.Base(f.name) ||
		strings.HasSuffix("/"+bare, "/"+strings.ReplaceAll(c.Entry, ".", "/")))
}

// importsOf returns, by a source's name, the other sources that it seems to import.
func importsOf(sources []file) map[string][]file {
	imports := map[string][]file{}
	for _, f := range sources {
		words := map[string]bool{}
		for _, line := range importLine().FindAllString(string(f.data), -1) {
			for _, word := range importWord().FindAllString(line, -1) {
				words[strings.ToLower(word)] = true
			}
		}
		imports[f.name] = where(sources, func(other file) bool {
			module := other.stem()
			if module == "__init__" || module == "mod" || module == "index" {
				module = path.Base(path.Dir(other.name))
			}
			return other.name != f.name && words[strings.ToLower(module)]
		})
	}
	return imports
}

// narrow applies each test in turn, passing over those that no file meets.
func narrow(files []file, tests ...func(file) bool) []file {
	for _, test := range tests {
		if len(files) == 1 {
			break
		}
		if kept := where(files, test); len(kept) > 0 {
			files = kept
		}
	}
	return files
}

func isDriver(f file) bool { return f.included && isNamedMain(f) }

func isOwn(f file) bool { return !f.included }

func isAtTop(f file) bool { return !strings.Contains(f.name, "/") }

// arrange returns the sources to compile, with the one to start first.
func (c Code) arrange(language *config.Language, sources, all []file) ([]file, error) {
	if language.Together {
		return c.arrangeTogether(language, sources, all)
	}
	if c.Entry != "" && !slices.ContainsFunc(sources, c.isEntry) {
		return nil, refuse("the entry point %s is not among the files", c.Entry)
	}
	imports, imported := importsOf(sources), map[string]bool{}
	for _, files := range imports {
		for _, f := range files {
			imported[f.name] = true
		}
	}
	units := narrow(sources, c.isEntry, isDriver,
		func(f file) bool { return f.name == "__main__.py" }, isNamedMain,
		func(f file) bool { return !imported[f.name] && f.stem() != "__init__" }, hasMain, isOwn, isAtTop)
	if len(units) > 1 {
		return nil, refuse("%s could each be the program; name the one to start %s", listed(units), language.Source)
	}
	if language.Kind != config.PythonKind && language.Kind != config.NodeKind {
		return units, nil
	}
	// A syntax error counts in any module that the program uses, and only there.
	units = slices.Clone(units)
	for i := 0; i < len(units); i++ {
		names := namesOf(units)
		units = append(units, where(imports[units[i].name], func(f file) bool { return !slices.Contains(names, f.name) })...)
	}
	return units, nil
}

// arrangeTogether is arrange for a compiler that is given every source.
func (c Code) arrangeTogether(language *config.Language, sources, all []file) ([]file, error) {
	pasted := map[string]bool{}
	for _, f := range all {
		for _, match := range includeLine().FindAllSubmatch(f.data, -1) {
			if name := string(match[1]); name != path.Base(f.name) {
				pasted[name] = true
			}
		}
	}
	sources = narrow(sources, func(f file) bool { return !pasted[path.Base(f.name)] })
	if language.Kind == config.GoKind {
		sources = narrow(sources, suitsThisSystem, isInPackageMain)
	}
	mains := narrow(sources, c.isEntry, isDriver, hasMain, isNamedMain, isOwn)
	main := mains[0]
	if language.OnJVM() && len(mains) > 1 && c.Entry == "" && hasMain(main) {
		return nil, refuse("%s each have a main; name the one to start %s", listed(mains), language.Source)
	}
	return append([]file{main}, where(sources, func(f file) bool {
		switch {
		case f.name == main.name, language.Kind == config.GoKind && path.Dir(f.name) != path.Dir(main.name):
			return false
		case c.isEntry(main) && !language.OnJVM():
			return !hasMain(f)
		}
		return true
	})...), nil
}

// listed names two or more files in a sentence.
func listed(files []file) string {
	const most = 4
	names := namesOf(files)
	if len(names) > most {
		names = append(names[:most-1], "others")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}
