// Package export writes a problem as an ICPC package of version 2025-09, which
// DOMjudge's importer reads too.
//
// A package grades as its problem does. What the format cannot express is an
// error that names it and the fix; where a result must differ, or DOMjudge would
// go wrong, the package comes with a warning. Its bytes depend on the problem and
// the options alone: never on the machine, the clock or a measured time.
//
// A target is one function that fills a draft, as writeICPC does with the files
// named icpc*.go. Another target is another such function, for [Exporter.Export] to
// choose. The other files serve any target: drafts, programs, scripts and the disk.
package export

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/progress"
	"cairn/judge/internal/testset"
)

// A Type is one of the format's types of problem.
type Type string

// The types.
const (
	PassFail Type = "pass-fail"
	Scoring  Type = "scoring"
)

// An Exporter makes packages.
type Exporter struct {
	Builder *lang.Builder
	Bar     *progress.Bar
	// Limits override the problem's and the workspace's.
	Limits config.Limits
	// Type is chosen to keep the scores, unless it is set.
	Type Type
}

// A Package is ready to be written, for as long as the cache is open.
type Package struct {
	Type Type
	// Limits have no time if that is to be derived from the submissions.
	Limits                               config.Limits
	Samples, Secret, Groups, Submissions int
	// Favours says that in Cairn some languages have more than the limits.
	Favours  bool
	Warnings []string

	files map[string]file
}

// A file has data, or else a path.
type file struct {
	data       []byte
	path       string
	hash       string
	executable bool
}

// Export makes the problem's tests, and returns its package.
func (e *Exporter) Export(ctx context.Context, p *problem.Problem) (*Package, error) {
	e.Bar.Expect(len(p.Tests))
	set, err := testset.Prepare(ctx, e.Builder, p, e.Bar)
	if err != nil {
		return nil, err
	}
	d := newDraft(e, p, set)
	writeICPC(ctx, d)
	if len(d.errs) > 0 {
		lines := strings.ReplaceAll(errors.Join(d.errs...).Error(), "\n", "\n  ")
		return nil, fmt.Errorf("%s cannot be exported:\n  %s", p.ID, lines)
	}
	return d.Package, ctx.Err()
}
