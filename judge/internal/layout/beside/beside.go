// Package beside makes a problem of what lies beside a contestant's source: tests as
// oj, CP Editor, CPH and people keep them, and the limits that came with them.
//
// The folder is the user's own, and may hold several problems and anything else. So
// nothing in it is refused for being there, and a test is taken only if it may be the source's.
package beside

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/config"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/userfile"
)

// generous are the limits where nobody states any.
var generous = config.Limits{Time: config.Duration(2 * time.Second), Memory: 1 << 30}

type loader struct {
	loading.Draft
	source    string
	languages config.Languages
	// base is the source's name in lower case, less any ending that marks another attempt.
	base string
	// owners are the names of the folder's sources, and rivals those of its sources
	// that seem to be for other problems.
	owners, rivals []string
	found          []candidate
}

// Place returns the folder in which a source's tests are looked for, and the name
// that marks them as its own. A program that is a folder holds its tests.
func Place(source string) (dir, name string) {
	if userfile.IsFolder(source) {
		return source, problem.IDOf(source)
	}
	return filepath.Dir(source), userfile.Stem(source)
}

// OwnFolder returns where tests belong that are for one source alone.
func OwnFolder(source string) string {
	dir, name := Place(source)
	return filepath.Join(dir, Home, strings.ToLower(name))
}

// Load returns the problem of a source, which may have no tests. The cache takes
// those that are not files.
func Load(ctx context.Context, source string, settings config.Config, store *cache.Cache) (*problem.Problem, error) {
	dir, name := Place(source)
	l := &loader{Draft: loading.NewDraft(dir, settings.Encoding), source: source, languages: settings.Languages}
	l.ID, l.Loose = name, new(problem.Loose)
	l.Policy.TrustsFiles = true
	p, err := l.Complete(l.findSources, l.findTests, func() error { return l.readCPH(ctx, store) })
	if err != nil {
		return nil, err
	}
	l.chooseTests()
	// A site's limits are the same for every language.
	p.Unscaled = p.Limits.Time != 0
	stated := p.Limits.Over(settings.StatedLimits)
	p.Limits = stated.Over(generous)
	p.Loose.Stated = stated
	return p, nil
}

// chooseTests takes the tests that are surely the source's or, where nothing says
// which problem that is for, the ones that may be. It warns of all that are in doubt.
func (l *loader) chooseTests() {
	isKnown := l.Title != l.ID || slices.ContainsFunc(l.found, func(c candidate) bool { return c.claim == sure })
	var taken, left []string
	for _, c := range l.found {
		switch {
		case c.claim == sure:
			l.Tests = append(l.Tests, c.Test)
		case c.claim == maybe && !isKnown:
			l.Tests, taken = append(l.Tests, c.Test), append(taken, c.Input)
		default:
			left = append(left, c.Input)
		}
	}
	warn := func(inputs []string, outcome string) {
		if len(inputs) > 0 {
			l.Warnf("%s may be for %s, and %s; the tests in %s/ are for %s alone", some(inputs),
				cmp.Or(some(l.rivals), "another problem"), outcome, OwnFolder(l.source), l.source)
		}
	}
	warn(taken, "will be run all the same")
	warn(left, "will not be run")
}

// some lists the first of many names.
func some(names []string) string {
	const most = 3
	if len(names) > most {
		names = append(names[:most:most], "...")
	}
	return strings.Join(names, ", ")
}
