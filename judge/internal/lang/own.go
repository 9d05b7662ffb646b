package lang

import (
	"bytes"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/samefile"
	"cairn/judge/internal/userfile"
)

// This file brings in the headers and modules that a user's own program names. They are
// copied among its files, so a compiler is shown no folder, and the source's key covers them.

// Own is what users ask of the build of their own program. A submission that is
// graded has the zero Own, and so only the files that were handed in.
type Own struct {
	// Debug builds it with checks: see [Builder.Debugged].
	Debug bool
	// Macros are each NAME or NAME=VALUE, for C and C++.
	Macros []string
	// Libraries are folders in which to look for headers and modules, after the source's own.
	Libraries []string
	// Outside the libraries, files may come from the folder Within, apart from those in Closed.
	Within string
	Closed []string
}

// OwnFiles returns the real paths of the files that [Code.Own] brings in, as far as they
// can be read. It needs no toolchain.
func (c Code) OwnFiles(languages config.Languages) []string {
	found, err := c.survey(languages)
	if err != nil {
		return nil
	}
	s := &Source{Toolchain: &Toolchain{Language: found.language}, code: c}
	s.read(languages, found)
	return slices.Sorted(maps.Keys(s.brought))
}

// addOwn brings in what the author's files name.
func (s *Source) addOwn() error {
	if s.code.Own.Within == "" && len(s.code.Own.Libraries) == 0 || s.scripted {
		return nil
	}
	if s.written == nil {
		s.written = map[string][]byte{s.units[0]: s.files[s.units[0]]}
	}
	s.brought = map[string]string{}
	folder := s.code.Path
	if !userfile.IsFolder(folder) {
		folder = filepath.Dir(folder)
	}
	for _, name := range slices.Sorted(maps.Keys(s.written)) {
		if err := rulesOf(s.Toolchain.Language).bringNamed(s, name, filepath.Join(folder, path.Dir(name))); err != nil {
			return err
		}
	}
	return nil
}

// An ownFile is one that may be brought in.
type ownFile struct {
	path, real string
	inLibrary  bool
}

// findOwn looks for a name in a folder, unless that is "", and then in the libraries.
func (s *Source) findOwn(name, folder string) (f ownFile, found bool) {
	own := s.code.Own
	for i, folder := range append([]string{folder}, own.Libraries...) {
		// Joining would remove a .. that follows a link.
		f.path = folder + "/" + name
		if filepath.IsAbs(name) {
			f.path = name
		} else if folder == "" {
			continue
		}
		real, err := filepath.EvalSymlinks(f.path)
		if err == nil {
			f.real, err = filepath.Abs(real)
		}
		if err != nil {
			continue
		}
		f.inLibrary = samefile.Enclosing(f.real, own.Libraries) != ""
		isOpen := samefile.Enclosing(f.real, []string{own.Within}) != "" && samefile.Enclosing(f.real, own.Closed) == ""
		if f.inLibrary || isOpen {
			f.inLibrary = f.inLibrary && (i > 0 || !isOpen)
			return f, true
		}
	}
	return f, false
}

// bring adds a file under a name, and then what it names in turn.
func (s *Source) bring(f ownFile, name, folder string) error {
	data, err := readLimited(f.path, largestSource)
	if err != nil {
		return err
	}
	s.brought[f.real] = name
	s.broughtSize += len(data)
	if len(data) > largestSource || s.broughtSize > LargestTotal || len(s.brought) > MostFiles {
		return refuse("with %s, the program has more than %d files, %s in all, or %s in one",
			f.path, MostFiles, config.Size(LargestTotal), config.Size(largestSource))
	}
	s.files[name] = bytes.TrimPrefix(s.decode(f.path, data), []byte("\ufeff"))
	if !f.inLibrary {
		s.written[name] = s.files[name]
	}
	return rulesOf(s.Toolchain.Language).bringNamed(s, name, folder)
}

// bringModules is [rules.bringNamed] for a language whose modules are files and folders
// beside the source that starts. One that the language also has is left to the language.
func (s *Source) bringModules(name, folder string) error {
	language := s.Toolchain.Language
	extension := path.Ext(language.Source)
	if path.Ext(name) != extension || userfile.IsFolder(s.code.Path) && len(s.code.Own.Libraries) == 0 {
		return nil
	}
	for _, n := range SyntaxOf(language).needs(file{name: name, outline: Scan(language, s.files[name])}, nil) {
		top := topFolder(n.folder)
		if n.library || top == "" {
			continue
		}
		names := []string{top + extension}
		if f, found := s.findOwn(top, folder); found {
			inside, _ := listFolder(f.path)
			for _, member := range where(inside, func(f file) bool { return f.extension() == extension }) {
				names = append(names, top+"/"+member.name)
			}
		}
		for _, name := range names {
			f, found := s.findOwn(name, folder)
			if !found || path.Ext(f.real) != extension || !s.makeRoomFor(name) {
				continue
			}
			if err := s.bring(f, name, folder); err != nil {
				return err
			}
		}
	}
	return nil
}

func topFolder(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}

// makeRoomFor reports whether a name is free. A lone source that was given it takes its own again.
func (s *Source) makeRoomFor(name string) bool {
	if own := s.userNames[name]; name == s.units[0] && own != "" && own != name {
		s.files[own], s.written[own], s.units[0] = s.files[name], s.written[name], own
		delete(s.files, name)
		delete(s.written, name)
		delete(s.userNames, name)
	}
	_, taken := s.files[name]
	return !taken
}

// addOptions puts options at the end of the language's build command. flag is what asked for them.
func (s *Source) addOptions(flag string, options []string) error {
	t := s.Toolchain.variant()
	if slices.Index(t.Build, "{tool}") != 0 {
		return fault.Of(s.code.Path, "cannot be built with %s", flag).
			WithFix(`begin languages.%s.build in config.toml with "{tool}"`, t.ID)
	}
	t.Build = slices.Concat(t.Build, options)
	s.Toolchain = t
	return nil
}
