package workspace

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/layout/cairn"
	"cairn/judge/internal/layout/listing"
	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/problem"
	"cairn/runner"
	"cairn/runner/compare"
)

// Judging is how a command line asks for outputs to be judged. Any part may be empty.
type Judging struct {
	Compare             compare.Mode
	Tolerance           *float64
	IgnoreCase          bool
	Checker, Interactor string
}

// Compares reports whether it says anything about a comparison.
func (j Judging) Compares() bool { return j.Compare != "" || j.Tolerance != nil || j.IgnoreCase }

// Judged returns a problem as it is judged under the user's flags.
func (w *Workspace) Judged(original *problem.Problem, j Judging) (_ *problem.Problem, err error) {
	p := *original
	switch own, loose := evaluate.KindOf(&p.Task).Decider, cmp.Or(p.Loose, &problem.Loose{}); {
	case loose.WantsInteractor != "" && j.Interactor == "":
		return nil, fault.Of(loose.WantsInteractor, "says that the problem is interactive").
			WithFix("write the judge's side, and give it as --interactor FILE")
	case loose.WantsChecker != "" && j.Checker == "" && !j.Compares():
		return nil, fault.Of(loose.WantsChecker, "names a checker in CPH's own convention, which is not supported").
			WithFix("give a testlib or ICPC one as --checker FILE, or compare outputs with --compare tokens")
	case j == Judging{}:
		return original, nil
	case own != nil:
		return nil, fmt.Errorf("--compare, --tolerance, --ignore-case, --checker and --interactor have no effect, "+
			"as %s judges the output: leave them out", own.Path)
	case j.Interactor != "" && (p.InputFile+p.OutputFile != "" || p.OutputOnly):
		return nil, fmt.Errorf("--interactor needs standard input and output, which %s does not use", p.ID)
	}
	if p.Checker, err = w.judgeAt(j.Checker, "checker"); err != nil {
		return nil, err
	}
	if p.Interactor, err = w.judgeAt(j.Interactor, "interactor"); err != nil {
		return nil, err
	}
	kind := evaluate.KindOf(&p.Task)
	if p.Checker != nil && !kind.NeedsAnswers {
		return nil, fault.Of(p.Checker.Path, "would never run, as an interactor in the ICPC convention decides alone").
			WithFix("leave out --checker")
	}
	p.Rule = j.over(p.Rule)
	p.Tests = slices.Clone(p.Tests)
	for i := range p.Tests {
		test := &p.Tests[i]
		test.Unanswered = test.Unanswered && kind.NeedsAnswers
		if test.Rule != nil {
			test.Rule = new(j.over(*test.Rule))
		}
		if !kind.Compares() && kind.Decider.Convention != runner.ICPC {
			test.OutOf = 1
		}
	}
	return &p, nil
}

// over returns the comparison that replaces one of a problem's.
func (j Judging) over(rule compare.Rule) compare.Rule {
	switch {
	case j.Tolerance != nil:
		mode := compare.Floats
		if rule.Mode == compare.Numbers {
			mode = rule.Mode
		}
		rule = compare.Rule{Mode: cmp.Or(j.Compare, mode), Absolute: *j.Tolerance, Relative: *j.Tolerance}
	case j.Compare == "", j.Compare == rule.Mode:
	case j.Compare == compare.Floats:
		rule = compare.Rule{Mode: j.Compare, Absolute: problem.DefaultTolerance, Relative: problem.DefaultTolerance}
	default:
		rule = compare.Rule{Mode: j.Compare}
	}
	rule.IgnoreCase = rule.IgnoreCase || j.IgnoreCase
	return rule
}

// judgeAt returns the checker or interactor that a flag names, if it names any.
func (w *Workspace) judgeAt(name, role string) (*problem.Checker, error) {
	if name == "" {
		return nil, nil
	}
	path, err := w.Source(name)
	if err != nil {
		return nil, fmt.Errorf("--%s: %w", role, err)
	}
	code := lang.Code{Path: path, BuildTime: loading.BuildTime}
	names, _ := listing.Names(filepath.Dir(path))
	for _, name := range names {
		if lang.IsHeader(name) {
			code.Beside = append(code.Beside, filepath.Join(filepath.Dir(path), name))
		}
	}
	return &problem.Checker{Code: code, Convention: cairn.ConventionOf(code),
		HowToState: "make it take testlib's arguments (input, output, answer) and reject with exit status 1"}, nil
}
