package lang

import (
	"path"
	"slices"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/userfile"
)

// This file serves those who have a program built on another machine.

// Extent says what [Builder.Read] may look at under a path: the files with these
// names if it is a folder, and no more than the first bytes of any file. A copy
// of that much is read as the original is.
func Extent(path string) (names []string, bytes int64, err error) {
	if !userfile.IsFolder(path) {
		return nil, largestExecutable + 1, nil
	}
	files, err := listFolder(path)
	return namesOf(files), largestSource + 1, err
}

// Needs returns the languages whose toolchains the code cannot do without, its
// own first, and whether it has machine code that may be run.
func (c Code) Needs(languages config.Languages) (needed []*config.Language, native bool, err error) {
	found, err := c.survey(languages)
	if err != nil {
		return nil, false, err
	}
	needed = append(needed, found.language)
	if found.alternative != nil {
		needed = append(needed, found.alternative)
	}
	if !IsExecutable(found.language) {
		return needed, false, nil
	}
	if !found.folder {
		return needed, isBinary(c.Path), nil
	}
	for _, f := range found.files {
		if other := languages.ForFile(f.name); other != nil && !slices.Contains(needed, other) {
			needed = append(needed, other)
		}
		native = native || !IsLeftover(path.Base(f.name)) && isBinary(f.path)
	}
	return needed, native, nil
}

// State changes when the toolchain does, or what a source can import.
func (t *Toolchain) State() string {
	return cache.KeyOf(t.identity, t.libraries.common, t.libraries.whole()).String()
}
