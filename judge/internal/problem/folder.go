package problem

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/text"
)

// IDs returns the names of the problem folders in dir, in natural order.
func IDs(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var ids []string
	for _, entry := range entries {
		if isClutter(entry.Name()) {
			continue
		}
		// A link to nothing is kept, to be reported as a broken problem.
		if info, err := os.Stat(filepath.Join(dir, entry.Name())); err != nil || info.IsDir() {
			ids = append(ids, entry.Name())
		}
	}
	slices.SortFunc(ids, text.NaturalCompare)
	return ids, err
}

// isClutter reports whether a file manager or editor made the file.
func isClutter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") ||
		slices.Contains([]string{"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}, strings.ToLower(name))
}

// Load reads the problem in dir. A fault is reported in its Broken field, so
// that a batch can go on with the other problems.
func Load(dir string, languages config.Languages) *Problem {
	absolute, err := filepath.Abs(dir)
	p := &Problem{ID: filepath.Base(absolute), Dir: dir}
	if err == nil {
		err = p.load(languages)
	}
	if err != nil {
		return &Problem{ID: p.ID, Dir: dir, Broken: err}
	}
	return p
}

func (p *Problem) load(languages config.Languages) error {
	entries, err := os.ReadDir(p.Dir)
	if err != nil {
		return config.Unreadable(p.Dir, err)
	}
	for _, program := range []struct {
		role string
		path *string
	}{{"generator", &p.Generator}, {"reference", &p.Reference}, {"brute", &p.Brute}} {
		if *program.path, err = p.findProgram(entries, program.role, languages); err != nil {
			return err
		}
	}
	if err := p.checkNames(entries); err != nil {
		return err
	}
	for _, folder := range []string{"samples", "tests"} {
		if err := p.addTestFiles(folder); err != nil {
			return err
		}
	}
	if err := p.readSettings(); err != nil {
		return err
	}
	p.Title = cmp.Or(p.Title, statementTitle(filepath.Join(p.Dir, "statement.md")), p.ID)

	if len(p.Tests) == 0 {
		return fmt.Errorf("%s has no tests: add tests/1.in with tests/1.ans, or generator.go with reference.go", p.Dir)
	}
	for _, test := range p.Tests {
		switch {
		case test.Answer != "" || p.Reference != "":
		case test.Input == "":
			return fmt.Errorf("%s makes inputs, but nothing answers them: add %s", p.Generator, filepath.Join(p.Dir, "reference.go"))
		default:
			return fmt.Errorf("%s has no answer: add %s.ans, or %s to compute it",
				test.Input, filepath.Base(test.Name), filepath.Join(p.Dir, "reference.go"))
		}
	}
	return nil
}

// findProgram returns the file that plays a role, such as generator.py. A
// source is preferred to an executable that was built beside it.
func (p *Problem) findProgram(entries []fs.DirEntry, role string, languages config.Languages) (string, error) {
	var sources []string
	var executable, unknown string
	for _, entry := range entries {
		name := entry.Name()
		stem, _, _ := strings.Cut(name, ".")
		if !strings.EqualFold(stem, role) || entry.IsDir() || isClutter(name) {
			continue
		}
		switch path := filepath.Join(p.Dir, name); {
		case name == stem:
			executable = path
		case languages.ForFile(name) != nil && name == stem+filepath.Ext(name):
			sources = append(sources, path)
		case !strings.EqualFold(filepath.Ext(name), ".md"):
			unknown = path
		}
	}
	switch {
	case len(sources) > 1:
		return "", fmt.Errorf("%s and %s are both the %s: remove or rename one", sources[0], sources[1], role)
	case len(sources) == 1:
		return sources[0], config.CheckFile(sources[0])
	case executable != "":
		return executable, config.CheckFile(executable)
	case unknown == "" || role == "brute":
		return "", nil
	case languages.ForFile(unknown) != nil:
		return "", fmt.Errorf("%s is not read as the %s: rename it to %s%s", unknown, role, role, filepath.Ext(unknown))
	}
	return "", fmt.Errorf("%s: %s", unknown, languages.Unknown(unknown))
}

// statementTitle returns the heading that a statement opens with, or "".
func statementTitle(path string) string {
	if config.CheckFile(path) != nil {
		return ""
	}
	data, _ := os.ReadFile(path)
	first, _, _ := strings.Cut(strings.TrimSpace(string(text.Decode(data))), "\n")
	if title, ok := strings.CutPrefix(first, "# "); ok {
		return strings.TrimSpace(title)
	}
	return ""
}
