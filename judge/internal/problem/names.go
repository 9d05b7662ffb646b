package problem

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/text"
)

// What other tools call a problem's own programs, and its settings.
var (
	foreignCheckers   = []string{"interact", "grader", "check", "chk", "spj", "output_validator", "output_validators"}
	foreignValidators = []string{"val", "validate", "input_validator", "input_validators"}
	foreignSettings   = []string{"problem.yaml", "problem.yml", "problem.xml", "problem.json", "problem.conf"}
)

// checkNames catches files whose being ignored would change verdicts unseen.
func (p *Problem) checkNames(entries []fs.DirEntry) error {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(p.Dir, entry.Name())
		lower := strings.ToLower(name)
		stem, _, _ := strings.Cut(lower, ".")
		switch {
		case IsClutter(name) || name == "problem.toml" || filepath.Ext(lower) == ".md":
		case (strings.HasPrefix(lower, "problem.toml") || lower == "config.toml") && !slices.Contains(names, "problem.toml"):
			return fmt.Errorf("%s is not read: rename it to problem.toml", path)
		case slices.Contains(foreignCheckers, stem) && p.Checker == nil && p.Interactor == nil:
			p.unused(path, "a checker must be named checker"+filepath.Ext(name)+", and an interactor interactor"+filepath.Ext(name))
		case slices.Contains(foreignValidators, stem) && len(p.Validators) == 0 && filepath.Ext(lower) != ".h":
			p.unused(path, "a validator must be named validator"+filepath.Ext(name))
		case entry.IsDir():
			if meant := text.Closest(name, []string{"samples", "tests"}); meant != "" && !slices.Contains(names, meant) {
				p.unused(path, "tests belong in "+meant+"/")
			} else if name != "samples" && name != "tests" && holdsInputs(path) {
				p.unused(path, "tests belong in tests/, which may have subfolders")
			}
		case filepath.Ext(lower) == ".toml" || slices.Contains(foreignSettings, lower):
			p.unused(path, "settings belong in problem.toml")
		case filepath.Ext(lower) == ".in":
			p.unused(path, "tests belong in tests/")
		case !p.Generator.Exists() && text.Closest(stem, []string{"generator"}) != "":
			p.unused(path, "a generator must be named generator"+filepath.Ext(name))
		}
	}
	return nil
}

func (p *Problem) unused(path, hint string) {
	p.Warnings = append(p.Warnings, fmt.Sprintf("%s is not used: %s", path, hint))
}

// holdsInputs reports whether a folder, or one directly in it, has a test input.
func holdsInputs(dir string) bool {
	near, _ := fs.Glob(os.DirFS(dir), "*.in")
	deeper, _ := fs.Glob(os.DirFS(dir), "*/*.in")
	return len(near)+len(deeper) > 0
}
