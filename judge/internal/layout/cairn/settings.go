package cairn

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
)

// settings is problem.toml.
type settings struct {
	Title      string            `toml:"title"`
	Encoding   text.Encoding     `toml:"encoding"`
	Aliases    []string          `toml:"aliases"`
	Public     []string          `toml:"public"`
	Kind       string            `toml:"kind"`
	Languages  []string          `toml:"languages"`
	Input      string            `toml:"input"`
	Limits     config.Limits     `toml:"limits"`
	Scoring    config.Scoring    `toml:"scoring"`
	Checker    checkerSettings   `toml:"checker"`
	Interactor judgeSettings     `toml:"interactor"`
	Validator  validatorSettings `toml:"validator"`
	Files      fileSettings      `toml:"files"`
	Groups     []groupSettings   `toml:"groups"`
	Tests      []planStep        `toml:"tests"`
}

func (l *loader) readSettings() (err error) {
	s, path := &l.settings, l.path(settingsName)
	if l.file, err = config.ReadFile(path, l.Encoding, s, "title", "input"); err != nil {
		return err
	}
	l.Aliases, l.Limits, l.Scoring = s.Aliases, s.Limits, s.Scoring
	l.Encoding = cmp.Or(s.Encoding, l.Encoding)
	l.SetTitle(s.Title, path)

	if userfile.Exists(path) {
		l.Noted.SettingsFile = path
	}
	l.Places = places{l.Noted, l.file, s.Groups}
	for _, part := range s.Public {
		part = strings.ToLower(strings.TrimSuffix(part, "/"))
		if !slices.Contains(problem.PublicParts, part) {
			return l.file.Errorf("public", "unknown part %q: use any of %s",
				part, strings.Join(problem.PublicParts, ", "))
		}
		l.Public = append(l.Public, part)
	}
	return l.setLanguages()
}

func (l *loader) setLanguages() error {
	if l.file.Has("languages") && len(l.settings.Languages) == 0 {
		return l.file.Errorf("languages", "no submission could pass: list some, or remove the key to allow all")
	}
	var ids []string
	for _, word := range l.settings.Languages {
		language := l.languageCalled(word)
		if language == nil {
			return l.file.Errorf("languages", "unknown language %q: %s", word, l.languageHint(word))
		}
		ids = append(ids, language.ID)
	}
	l.admit(ids)
	return nil
}

// languageCalled takes an ID, a name such as "C++", a tool such as "python3" or an
// extension such as "py". It returns nil for any other word.
func (l *loader) languageCalled(word string) *config.Language {
	word = strings.ToLower(word)
	if language := l.languages[word]; language != nil {
		return language
	}
	for _, language := range l.languages.Sorted() {
		if strings.EqualFold(language.Name, word) || slices.Index(language.Tool, word) == 0 ||
			slices.Contains(language.Extensions, "."+word) {
			return language
		}
	}
	return nil
}

func (l *loader) languageHint(word string) string {
	known := slices.Sorted(maps.Keys(l.languages))
	if guess := text.Closest(word, known); guess != "" {
		return fmt.Sprintf("did you mean %q?", guess)
	}
	return "use one of " + strings.Join(known, ", ")
}

func (l *loader) admit(ids []string) {
	if slices.Contains(ids, "python") { // a source's first line chooses between the two
		ids = append(ids, "pypy")
	}
	slices.Sort(ids)
	l.Conditions.Languages = slices.Compact(ids)
}

// places searches problem.toml only when it is asked.
type places struct {
	*loading.Places
	file   *config.File
	groups []groupSettings
}

func (p places) TimeLimit() fault.Place {
	if !p.file.Has("limits", "time") {
		return p.Settings()
	}
	return p.file.Place("limits.time")
}

func (p places) InputSpec(line int) fault.Place {
	if !p.file.Has("input") {
		return p.Settings()
	}
	return p.file.PlaceInText("input", line)
}

func (p places) Group(name string) fault.Place {
	entry := slices.IndexFunc(p.groups, func(g groupSettings) bool { return g.Name == name })
	if entry < 0 {
		return p.Settings()
	}
	return p.file.PlaceInEntry("groups.name", entry)
}

func (l *loader) parseInputSpec() (err error) {
	if !l.file.Has("input") {
		return nil
	}
	if l.Format, err = inputspec.Parse(l.settings.Input); err == nil {
		return nil
	}
	wrong, ok := errors.AsType[*inputspec.Error](err)
	if !ok {
		return l.file.Errorf("input", "%v", err)
	}
	// A spec is ASCII but for its comments, so one with stray bytes elsewhere does not parse.
	if lines := strings.Split(l.settings.Input, "\n"); wrong.Line <= len(lines) {
		if err := l.file.CheckText("input", lines[wrong.Line-1]); err != nil {
			return err
		}
	}
	return fault.At(l.Places.InputSpec(wrong.Line), "input, column %d: %s", wrong.Column, wrong.Message)
}

const wordsHint = `an argument is text in quotes or a whole number, like args = ["large", 1000]`

// words returns a list of arguments as text.
func words(list []any) (args []string, ok bool) {
	for _, arg := range list {
		switch arg.(type) {
		case string, int64:
			args = append(args, fmt.Sprint(arg))
		default:
			return nil, false
		}
	}
	return args, true
}
