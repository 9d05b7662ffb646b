// Package cairn loads a problem in Cairn's own layout: a folder whose parts are known
// by their names, with an optional problem.toml.
package cairn

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
)

const settingsName = "problem.toml"

// Layout is Cairn's own.
var Layout = &loading.Layout{
	Marks:         func(dir string) bool { return listing.Has(dir, settingsName) },
	Resembles:     hasTests,
	Load:          load,
	Native:        true,
	TestsSuffice:  true,
	Reads:         []string{settingsName},
	Settings:      settingsName,
	AddChecker:    "name it checker, as in checker.cpp, at the top of the problem",
	AddInteractor: "name it interactor, as in interactor.cpp, at the top of the problem",
}

// hasTests reports whether dir has any of the parts that give a problem its tests.
func hasTests(dir string) bool {
	names, _ := listing.Names(dir)
	return slices.ContainsFunc(names, func(name string) bool {
		stem, _, _ := strings.Cut(name, ".")
		return name == "samples" || name == "tests" || strings.EqualFold(stem, "generator")
	})
}

type loader struct {
	loading.Draft
	languages config.Languages
	top       []fs.DirEntry // what the folder holds, without clutter
	file      *config.File  // problem.toml, even if there is none
	settings  settings
}

func load(dir string, settings config.Config) (*problem.Problem, error) {
	l := &loader{Draft: loading.NewDraft(dir, settings.Encoding), languages: settings.Languages}
	l.SaveDir = l.path("tests")
	return l.Complete(l.listTop, l.findPrograms, l.readSettings, l.addTestFiles, l.checkNames, l.parseInputSpec,
		l.addPlan, l.setKind, l.setRule, l.setJudges, l.setValidator, l.setFiles, l.addSharedFiles, l.addGroups,
		l.addSolutions, l.findStatements, l.addIncluded, l.checkAnswers)
}

func (l *loader) path(name string) string { return filepath.Join(l.Dir, name) }

func (l *loader) listTop() error {
	entries, err := os.ReadDir(l.Dir)
	l.top = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return listing.IsClutter(entry.Name()) })
	return userfile.Unreadable(l.Dir, err)
}

var (
	statementName    = memo.Regexp(`^statement(?:\.([a-z]{2,3}(?:-[A-Za-z]+)?))?\.md$`)
	statementComment = memo.Regexp(`(?s)<!--.*?(?:-->|\z)`)
)

// findStatements notes statement.md, statement.zh.md and the like. The heading that
// the English one opens with serves as a title.
func (l *loader) findStatements() error {
	for _, entry := range l.top {
		if match := statementName().FindStringSubmatch(entry.Name()); match != nil {
			l.Statements[cmp.Or(match[1], "en")] = l.path(entry.Name())
		}
	}
	start := statementComment().ReplaceAllString(l.StatementStart(l.Statements["en"]), "")
	first, _, _ := strings.Cut(strings.TrimSpace(start), "\n")
	if title, ok := strings.CutPrefix(first, "# "); ok {
		l.SetTitle(strings.TrimSpace(title), l.Statements["en"])
	}
	return nil
}

// checkAnswers requires some tests, and a way to each answer that judging needs.
func (l *loader) checkAnswers() error {
	if len(l.Tests) == 0 {
		return fault.Of(l.Dir, "has no tests").
			WithFix("add tests/1.in with tests/1.ans, or generator.go with reference.go")
	}
	if l.Reference.Exists() || !evaluate.KindOf(&l.Task).NeedsAnswers {
		return nil
	}
	for _, test := range l.Tests {
		if test.Input == "" {
			return fault.Of(cmp.Or(test.Generator.Path, l.Generator.Path), "makes inputs, but nothing answers them").
				WithFix("add %s", l.path("reference.go"))
		}
		if test.Answer == "" {
			return fault.Of(test.Input, "has no answer").
				WithFix("add %s.ans, or %s to compute it", filepath.Base(test.Name), l.path("reference.go"))
		}
	}
	return nil
}
