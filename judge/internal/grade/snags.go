package grade

import (
	"context"
	"path/filepath"
	"slices"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

// This file decides whose fault a [lang.Snag] is, by how other programs in its language do.

// building stands for a test's name where the snag is in the build.
const building = ""

// snags yields a result's in order, each with its test.
func (r *Result) snags(yield func(string, lang.Snag) bool) {
	if r.Snag.File != "" && !yield(building, r.Snag) {
		return
	}
	for _, test := range r.Tests {
		if test.Snag.File != "" && !yield(test.Name, test.Snag) {
			return
		}
	}
}

// blameIncluded makes a JE of each of a problem's results that its included code may have spoilt.
func (g *Grader) blameIncluded(ctx context.Context, p *problem.Problem, results []*Result) {
	byLanguage := map[string][]*Result{}
	for _, r := range results {
		if language := g.Builder.Config.Languages[r.Language]; language != nil && r.Verdict != runner.JE {
			byLanguage[extensionOf(language)] = append(byLanguage[extensionOf(language)], r)
		}
	}
	for extension, class := range byLanguage {
		tests := map[string]bool{}
		for _, r := range class {
			for test := range r.snags {
				tests[test] = true
			}
		}
		if len(tests) == 0 {
			continue
		}
		faults, settled := g.tryRightSolutions(ctx, p, extension, tests)
		if !settled {
			faults = faultsByClass(p, class)
		}
		for _, r := range class {
			for test := range r.snags {
				if faults[test] != nil && r.Verdict != runner.JE && r.Verdict != runner.AC {
					r.overrule(runner.JE, g.explain(faults[test]))
					r.Score, r.Groups, r.Hints = 0, nil, nil
				}
			}
		}
	}
}

// extensionOf is the same for dialects, like PyPy, as they share included code.
func extensionOf(language *config.Language) string { return filepath.Ext(language.Source) }

// tryRightSolutions returns the faults, by test, that the first right solution to tell anything shows.
func (g *Grader) tryRightSolutions(
	ctx context.Context, p *problem.Problem, extension string, tests map[string]bool,
) (faults map[string]error, settled bool) {
	for _, right := range append([]problem.Solution{{Code: p.Reference, Label: "AC"}}, p.Solutions...) {
		if right.Label != "AC" || !right.Exists() {
			continue
		}
		language, err := p.Solution(right.Code).Identify(g.Builder.Config.Languages)
		if err != nil || extensionOf(language) != extension {
			continue
		}
		if faults, settled = g.tryRightSolution(ctx, p, right.Code, tests); settled {
			return faults, true
		}
	}
	return nil, false
}

func (g *Grader) tryRightSolution(
	ctx context.Context, p *problem.Problem, code lang.Code, tests map[string]bool,
) (faults map[string]error, settled bool) {
	j, err := g.OpenJob(ctx, p, code, code.Path, config.Limits{})
	if err != nil {
		return nil, false
	}
	defer j.Close()
	faults = map[string]error{}
	for test := range tests {
		snag, passed := j.result.Snag, j.result.Verdict != runner.CE
		if i := slices.IndexFunc(j.runs.tests, func(t testset.Test) bool { return t.Name == test }); passed && i >= 0 {
			runs, err := j.Run(ctx, []int{i})
			if err != nil {
				return nil, false
			}
			snag, passed = runs[0].Snag, runs[0].Verdict == runner.AC
		}
		if snag.File != "" {
			faults[test] = snagFault(p, snag, "even with "+code.Path).WithFix("correct the one that is wrong")
		} else if !passed {
			return nil, false
		}
	}
	return faults, true
}

// faultsByClass doubts included code where no program gets past it, if two different ones fail alike.
func faultsByClass(p *problem.Problem, class []*Result) map[string]error {
	passed := map[string]bool{}
	for _, r := range class {
		for _, test := range r.Tests {
			if test.Verdict == runner.AC {
				passed[building], passed[test.Name] = true, true
			}
		}
	}
	var doubt error
	faults, sources := map[string]error{}, map[lang.Snag]string{}
	for _, r := range class {
		for test, snag := range r.snags {
			if passed[test] {
				continue
			}
			faults[test] = nil
			if other, seen := sources[snag]; seen && other != r.SourceHash && doubt == nil {
				doubt = snagFault(p, snag, "and no submission gets past that").
					WithFix("correct it, or give the problem a right solution in its language to show that it works")
			}
			sources[snag] = r.SourceHash
		}
	}
	for test := range faults {
		faults[test] = doubt
	}
	return faults
}

func snagFault(p *problem.Problem, snag lang.Snag, evidence string) *fault.Error {
	return fault.Of(p.Included.PathOf(snag), "fails on %q, %s", snag.Sign, evidence)
}
