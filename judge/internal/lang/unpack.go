package lang

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
)

// An Unpacked is a program as its compiler would get it, for building elsewhere.
type Unpacked struct {
	Language *config.Language
	Files    map[string][]byte
	// Units are the files to compile. The first has the entry point.
	Units []string
	// Driven says that the first unit is an included driver, which needs the files to keep their names.
	Driven bool
	// Scripted says that its own build and run scripts take the language's place.
	Scripted bool
	// Class is the one to start on the JVM, going by the look of the source.
	Class string
	// Builds are the commands that may build it, to be tried in turn.
	Builds [][]string
}

// Unpack is like [Builder.Read], but needs no toolchain. It fits the files to
// Included, and leaves that out. A fault of the program's author is an error here.
func (c Code) Unpack(languages config.Languages) (*Unpacked, error) {
	found, err := c.survey(languages)
	if err != nil {
		return nil, c.asFault(err)
	}
	if c.OnlyOverlay {
		c.Included = nil
	}
	language := found.language
	s := &Source{Toolchain: &Toolchain{Language: language}, code: c}
	switch err := s.read(languages, found); {
	case err != nil:
		return nil, err
	case s.refusal != "":
		return nil, c.asFault(s.refusal)
	case s.Doubt != nil:
		return nil, fault.In(c.Path, "%w", s.Doubt)
	}
	u := &Unpacked{Language: language, Files: s.files, Units: s.units, Scripted: s.scripted, Driven: s.driven}
	u.Builds, _ = buildCommands(language, c.Standard)
	if language.OnJVM() {
		u.Class = cmp.Or(s.code.Entry, startingClass(language, s.units[0], s.files[s.units[0]]))
	}
	if len(s.included(languages)) > 0 && s.written != nil {
		maps.DeleteFunc(u.Files, func(name string, _ []byte) bool {
			_, isOwn := s.written[name]
			isBeside := slices.ContainsFunc(c.Beside, func(path string) bool { return filepath.Base(path) == name })
			return !isOwn && !isBeside
		})
	}
	return u, nil
}
