package lang

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"cairn/judge/internal/text"
)

// This file chooses, among a folder's sources, the one to start and the ones to hand
// to the compiler. It goes by their outlines, so what a compiler can tell is left to it.

func hasMain(f file) bool { return f.outline.Main }

func isNamedMain(f file) bool { return strings.EqualFold(f.stem(), "main") || f.stem() == "__main__" }

// isDriver reports whether a file is the problem's own start for the author's code.
func isDriver(f file) bool { return f.driver }

func isOwn(f file) bool { return !f.included }

// isEntry reports whether Entry names the file, or a class or module after it.
func (c Code) isEntry(f file) bool {
	bare := strings.TrimSuffix(f.name, path.Ext(f.name))
	return c.Entry != "" && (path.Clean(c.Entry) == f.name || c.Entry == path.Base(f.name) ||
		strings.HasSuffix("/"+bare, "/"+strings.ReplaceAll(c.Entry, ".", "/")))
}

// narrow applies each test in turn, passing over those that no file meets.
func narrow[T any](files []T, tests ...func(T) bool) []T {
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

// importsOf returns the other sources that one seems to import.
func importsOf(f file, sources []file) []file {
	set := func(words []string) map[string]bool {
		all := map[string]bool{}
		for _, word := range words {
			all[strings.ToLower(word)] = true
		}
		return all
	}
	imports, taken := set(f.outline.Imports), set(f.outline.Taken)
	syntax := SyntaxOf(f.outline.language)
	return where(sources, func(other file) bool {
		module := strings.ToLower(syntax.ModuleOf(other.name))
		name, parent := path.Base(module), path.Base(path.Dir(module))
		return other.name != f.name && (imports[name] || taken[name] && imports[parent])
	})
}

// withImported adds all that the units import, directly or not. An interpreter's check
// is given those, as a syntax error counts in the modules that a program uses and no others.
func withImported(units, sources []file) []file {
	units = slices.Clone(units)
	for i := 0; i < len(units); i++ {
		have := namesOf(units)
		isNew := func(f file) bool { return !slices.Contains(have, f.name) }
		units = append(units, where(importsOf(units[i], sources), isNew)...)
	}
	return units
}

// standingAlone returns a test of whether a source may start, and none of the others imports it.
func standingAlone(sources []file) func(file) bool {
	imported := map[string]bool{}
	for _, f := range sources {
		for _, other := range importsOf(f, sources) {
			imported[other.name] = true
		}
	}
	return func(f file) bool { return !imported[f.name] && SyntaxOf(f.outline.language).MayStart(f.name) }
}

// soleStart returns the one source to give a compiler that finds the others itself.
func (s *Source) soleStart(sources []file) ([]file, error) {
	code := s.code
	if code.Entry != "" && !slices.ContainsFunc(sources, code.isEntry) {
		return nil, refuse("the entry point %s is not among the files", code.Entry)
	}
	startsFolder := func(f file) bool { return f.name == "__main__.py" }
	standsAlone := standingAlone(sources)
	isAtTop := func(f file) bool { return !strings.Contains(f.name, "/") }
	starts := narrow(sources, code.isEntry, isDriver, startsFolder, isNamedMain, standsAlone, hasMain, isOwn, isAtTop)
	if len(starts) > 1 {
		return nil, refuse("%s could each be the program; name the one to start %s",
			listed(namesOf(starts)), s.Toolchain.Source)
	}
	return starts, nil
}

// starts returns the likeliest to start of sources that are compiled together.
func (c Code) starts(sources []file) []file {
	return narrow(sources, c.isEntry, isDriver, hasMain, isNamedMain, isOwn)
}

// startingWith returns start, and then the other sources.
func startingWith(start file, sources []file) []file {
	return append([]file{start}, where(sources, func(f file) bool { return f.name != start.name })...)
}

// withoutPasted leaves out the sources that another file includes.
func withoutPasted(sources, all []file) []file {
	pasted := map[string]bool{}
	for _, f := range all {
		if !bytes.Contains(f.data, []byte("include")) {
			continue
		}
		for _, included := range includesIn(cSyntax.WithoutComments(f.data)) {
			if name := path.Base(included); name != path.Base(f.name) {
				pasted[name] = true
			}
		}
	}
	return narrow(sources, func(f file) bool { return !pasted[path.Base(f.name)] })
}

// tooManyMains returns the likely cause of a failed build, as a line, or "".
func (s *Source) tooManyMains() string {
	t := s.Toolchain
	if !t.Together || t.OnJVM() || len(s.units) < 2 {
		return ""
	}
	lacksMain := func(name string) bool { return !Scan(t.Language, s.files[name]).Main }
	mains := slices.DeleteFunc(slices.Clone(s.units), lacksMain)
	if len(mains) < 2 {
		return ""
	}
	return text.Safe(listed(mains)) + " each have a main function, and a program has only one\n"
}

// listed names two or more files in a sentence.
func listed(names []string) string {
	const most = 4
	if len(names) > most {
		names = append(slices.Clip(names[:most-1]), "others")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}
