package cairn

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/text"
)

// What other tools call a validator.
var foreignValidators = []string{"val", "validate", "input_validator", "input_validators"}

// checkNames catches the parts of a problem that have a wrong name. Package
// layout refuses the settings and checkers that are unused in any layout.
func (l *loader) checkNames() error {
	hasSettings := slices.ContainsFunc(l.top, func(entry fs.DirEntry) bool { return entry.Name() == settingsName })
	for _, entry := range l.top {
		name, path := entry.Name(), l.path(entry.Name())
		lower := strings.ToLower(name)
		stem, _, _ := strings.Cut(lower, ".")
		switch {
		case name == settingsName || filepath.Ext(lower) == ".md":
		case (strings.HasPrefix(lower, settingsName) || lower == "config.toml") && !hasSettings:
			return fault.Of(path, "is not read").WithFix("rename it to problem.toml")
		case slices.Contains(foreignValidators, stem) && len(l.Validators) == 0 && filepath.Ext(lower) != ".h":
			l.WarnUnused(path, "a validator must be named validator"+filepath.Ext(name))
		case entry.IsDir():
		case filepath.Ext(lower) == ".toml":
			l.WarnUnused(path, "settings belong in problem.toml")
		case !l.Generator.Exists() && text.Closest(stem, []string{"generator"}) != "":
			hint := "a generator must be named generator" + filepath.Ext(name)
			if l.Reference.Exists() && !l.hasHiddenTests() {
				return fault.Of(path, "is not used, which leaves no tests but samples").WithFix("%s", hint)
			}
			l.WarnUnused(path, hint)
		}
	}
	return nil
}
