// Package export writes problems for other systems, as ICPC packages of version
// 2025-09 or legacy, and for students, as a copy with nothing hidden in it.
//
// A package grades as its problem does. What the format cannot express is an
// error that names it and the fix; where a result must differ, or DOMjudge would
// go wrong, the package comes with a warning. Its bytes depend on the problem and
// the options alone, never on the machine or the clock, but for the folder of a
// legacy submission whose label leaves that open.
//
// A target is one function that fills a draft: writeICPC, with the files named
// icpc*.go and legacy*.go, or writeSamples. The other files serve any target:
// drafts, programs, scripts, contests and the disk.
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

// A Target is a form in which problems are written.
type Target string

// The targets.
const (
	ICPC    Target = "icpc"
	Legacy  Target = "legacy"
	Samples Target = "samples"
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
	Target  Target
	// Limits override the problem's and the workspace's.
	Limits config.Limits
	// Type is chosen to keep the scores, unless it is set.
	Type Type
}

// A Package is ready to be written, for as long as the cache is open.
type Package struct {
	// ID and Title are the problem's.
	ID, Title string
	Type      Type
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
	write := writeICPC
	if e.Target == Samples {
		var err error
		if p, err = samplesOf(p); err != nil {
			return nil, err
		}
		write = writeSamples
	}
	e.Bar.Expect(len(p.Tests))
	set, err := testset.Prepare(ctx, e.Builder, p, e.Bar)
	if err != nil {
		return nil, err
	}
	d := newDraft(e, p, set)
	write(ctx, d)
	if len(d.errs) > 0 {
		lines := strings.ReplaceAll(errors.Join(d.errs...).Error(), "\n", "\n  ")
		return nil, fmt.Errorf("%s cannot be exported:\n  %s", p.ID, lines)
	}
	return d.Package, ctx.Err()
}
