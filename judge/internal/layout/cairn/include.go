package cairn

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/userfile"
)

var likeInclude = memo.Regexp(`(?i)^(include[sd]?|drivers?)$`)

// addIncluded reads include/<language>/. Unless problem.toml lists the languages, they are
// those with a folder, since a submission in any other would be judged as a whole program.
func (l *loader) addIncluded() error {
	included := lang.Included{}
	for _, entry := range l.top {
		dir := l.path(entry.Name())
		if !likeInclude().MatchString(entry.Name()) || !userfile.IsFolder(dir) {
			continue
		}
		names, err := listFolder(dir)
		if err != nil {
			return err
		}
		if !strings.EqualFold(entry.Name(), "include") {
			if slices.ContainsFunc(names, func(name string) bool { return l.languageCalled(name) != nil }) {
				return fault.Of(dir, "has a language's folder, and is not used").
					WithFix("name it include, or remove it")
			}
			continue
		}
		for _, name := range names {
			path := filepath.Join(dir, name)
			language, err := l.includedLanguage(path)
			if err != nil {
				return err
			}
			if other := included[language.ID]; other != nil {
				return fault.Of(other[0], "and %s are both for %s", path, language.Name).WithFix("keep one")
			}
			included[language.ID] = []string{path}
		}
	}
	if len(included) == 0 {
		return nil
	}
	l.Included = included
	if len(l.Conditions.Languages) == 0 {
		l.admit(slices.Collect(maps.Keys(included)))
	}
	return nil
}

// includedLanguage returns the language that an entry of include/ is the folder of.
func (l *loader) includedLanguage(path string) (*config.Language, error) {
	dir, name := filepath.Dir(path), filepath.Base(path)
	if !userfile.IsFolder(path) {
		id := "<language>"
		if language := l.languages.ForFile(name); language != nil && !lang.IsExecutable(language) {
			id = language.ID
		}
		return nil, fault.Of(path, "is in no language's folder").
			WithFix("move it to %s/ if submissions are built with it, or else out of %s", filepath.Join(dir, id), dir)
	}
	language := l.languageCalled(name)
	if language == nil || lang.IsExecutable(language) {
		return nil, fault.Of(path, "is named for no language").WithFix("%s", l.languageHint(name))
	}
	if !lang.HasCode(l.languages, language, path) {
		return nil, fault.Of(path, "has no %s code", language.Name).
			WithFix("add the driver, %s, or remove the folder", language.Source)
	}
	return language, nil
}
