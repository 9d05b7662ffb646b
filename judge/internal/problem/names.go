package problem

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/text"
)

// What other tools call a validator.
var foreignValidators = []string{"val", "validate", "input_validator", "input_validators"}

// checkNames catches the parts of Cairn's own layout under a wrong name. Package
// load refuses the settings and checkers that are unused in any layout.
func (p *Problem) checkNames(entries []fs.DirEntry) error {
	hasSettings := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == "problem.toml" })
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(p.Dir, entry.Name())
		lower := strings.ToLower(name)
		stem, _, _ := strings.Cut(lower, ".")
		switch {
		case IsClutter(name) || name == "problem.toml" || filepath.Ext(lower) == ".md":
		case (strings.HasPrefix(lower, "problem.toml") || lower == "config.toml") && !hasSettings:
			return fmt.Errorf("%s is not read: rename it to problem.toml", path)
		case slices.Contains(foreignValidators, stem) && len(p.Validators) == 0 && filepath.Ext(lower) != ".h":
			p.unused(path, "a validator must be named validator"+filepath.Ext(name))
		case entry.IsDir():
		case filepath.Ext(lower) == ".toml":
			p.unused(path, "settings belong in problem.toml")
		case !p.Generator.Exists() && text.Closest(stem, []string{"generator"}) != "":
			hint := "a generator must be named generator" + filepath.Ext(name)
			if p.Reference.Exists() && !p.hasHiddenTests() {
				return fmt.Errorf("%s is not used, which leaves no tests but samples: %s", path, hint)
			}
			p.unused(path, hint)
		}
	}
	return nil
}

func (p *Problem) unused(path, hint string) { p.Warnf("%s is not used: %s", path, hint) }

// mostWarnings is more than anyone reads.
const mostWarnings = 20

// Warnf adds a warning, unless the problem has it or has enough.
func (p *Problem) Warnf(format string, args ...any) {
	warning := fmt.Sprintf(format, args...)
	if len(p.Warnings) < mostWarnings && !slices.Contains(p.Warnings, warning) {
		p.Warnings = append(p.Warnings, warning)
	}
}
