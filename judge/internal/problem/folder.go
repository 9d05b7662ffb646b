package problem

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
	"cairn/runner"
)

// IDs returns the IDs of the problems in dir, folders and zips, in natural order.
func IDs(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var ids []string
	for _, entry := range entries {
		if IsClutter(entry.Name()) {
			continue
		}
		// A link to nothing is kept, to be reported as a broken problem.
		if info, err := os.Stat(filepath.Join(dir, entry.Name())); err == nil && info.IsDir() {
			ids = append(ids, entry.Name())
		} else if id := ZipID(entry.Name()); err != nil || id != entry.Name() {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, text.NaturalCompare)
	return slices.Compact(ids), err
}

// ZipID returns a file's name without the extension of a zip, if it has one.
func ZipID(name string) string {
	if extension := filepath.Ext(name); strings.EqualFold(extension, ".zip") || strings.EqualFold(extension, ".kpp") {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// Detect reports whether dir has any of the parts that give a problem in Cairn's
// own layout its tests.
func Detect(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		stem, _, _ := strings.Cut(entry.Name(), ".")
		return slices.Contains([]string{"problem.toml", "samples", "tests"}, entry.Name()) || strings.EqualFold(stem, "generator")
	})
}

// IsClutter reports whether a file manager or editor made the file.
func IsClutter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") ||
		slices.Contains([]string{"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}, strings.ToLower(name))
}

// Load reads the problem in dir.
func Load(dir string, settings config.Config) (*Problem, error) {
	p := New(dir, settings.Encoding)
	p.SaveDir = filepath.Join(dir, "tests")
	if err := p.load(settings.Languages); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Problem) load(languages config.Languages) error {
	entries, err := os.ReadDir(p.Dir)
	if err != nil {
		return userfile.Unreadable(p.Dir, err)
	}
	if err := p.findPrograms(entries, languages); err != nil {
		return err
	}
	var s settings
	file, err := config.ReadFile(filepath.Join(p.Dir, "problem.toml"), p.Encoding, &s, "title", "input")
	if err != nil {
		return err
	}
	if err := p.addTestFiles(s.Files); err != nil {
		return err
	}
	if err := p.checkNames(entries); err != nil {
		return err
	}
	if err := p.applySettings(file, s); err != nil {
		return err
	}
	if err := p.addSolutions(); err != nil {
		return err
	}
	p.findStatements(entries)
	p.SetTitle(headingOf(p.StatementStart(p.Statements["en"])), p.Statements["en"])
	p.Title = cmp.Or(p.Title, p.ID)

	if len(p.Tests) == 0 {
		return fmt.Errorf("%s has no tests: add tests/1.in with tests/1.ans, or generator.go with reference.go", p.Dir)
	}
	for _, test := range p.Tests {
		switch {
		case test.Answer != "" || p.Reference.Exists() || !p.needsAnswers():
		case test.Input == "":
			return fmt.Errorf("%s makes inputs, but nothing answers them: add %s", p.Generator.Path, filepath.Join(p.Dir, "reference.go"))
		default:
			return fmt.Errorf("%s has no answer: add %s.ans, or %s to compute it",
				test.Input, filepath.Base(test.Name), filepath.Join(p.Dir, "reference.go"))
		}
	}
	return nil
}

// findStatements notes statement.md, statement.zh.md and the like.
func (p *Problem) findStatements(entries []fs.DirEntry) {
	p.Statements = map[string]string{}
	for _, entry := range entries {
		if match := statementName().FindStringSubmatch(entry.Name()); match != nil {
			p.Statements[cmp.Or(match[1], "en")] = filepath.Join(p.Dir, entry.Name())
		}
	}
}

var statementName = memo.Regexp(`^statement(?:\.([a-z]{2,3}(?:-[A-Za-z]+)?))?\.md$`)

// SetTitle gives a problem that has no title the one from a file. A title decides
// no result, so one that cannot be read gets only a warning.
func (p *Problem) SetTitle(title, path string) {
	switch {
	case p.Title != "":
	case text.HasStrayBytes(title):
		p.Warnf("%s: the title %v", path, text.EncodingError{Stated: p.Encoding})
	default:
		p.Title = title
	}
}

// StatementStart returns as much of a statement as is searched for a title.
func (p *Problem) StatementStart(path string) string {
	data, _ := userfile.ReadStart(path, int64(config.LargestSettings))
	if len(data) == int(config.LargestSettings) {
		data = data[:bytes.LastIndexByte(data, '\n')+1] // half a character would not be UTF-8
	}
	start, _ := p.Encoding.Decode(data)
	return string(start)
}

// headingOf returns the heading that a statement opens with, or "".
func headingOf(statement string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(statement), "\n")
	if title, ok := strings.CutPrefix(first, "# "); ok {
		return strings.TrimSpace(title)
	}
	return ""
}

func (p *Problem) needsAnswers() bool {
	return p.Interactor == nil || p.Checker != nil && p.Interactor.Convention == runner.Testlib
}
