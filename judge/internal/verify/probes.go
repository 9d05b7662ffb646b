package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/inorder"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/text"
	"cairn/runner"
)

// This file gives checkers and interactors what they must reject.

// A probe is an output that no right solution prints.
type probe struct {
	name string
	kind Kind // of the finding if it is accepted; "" if that might be right
	// text makes the output from the start of the answer.
	text func(answer string) string
	// exotic says that few contestants would print it.
	exotic bool
}

func fixed(text string) func(string) string { return func(string) string { return text } }

var integer = memo.Regexp(`\b[0-9]+\b`)

var probes = []probe{
	{name: "empty output", kind: acceptsEmpty, text: fixed("")},
	{name: "junk", kind: acceptsJunk, text: fixed(testset.Junk)},
	{name: "bytes that are not text", exotic: true, text: fixed("\xff\xfe\x00\x80 \xc3\n")},
	{name: "numbers out of range", exotic: true, text: func(answer string) string {
		return integer().ReplaceAllString(answer, "2000000011")
	}},
}

// checkProbes tries them on the checker, or the interactor.
func (v *verification) checkProbes(ctx context.Context) {
	reader := v.kind.Reader.Path
	defer v.Bar.Doing("probing " + v.Names.Path(reader))()
	v.addRemembered(ctx, reader, []string{"probes", v.keyOf(ctx, v.p.Reference)},
		func() (findings []Finding, err error) {
			for _, p := range probes {
				if p.exotic && (!v.standard.advises || v.kind.Transcript) {
					continue
				}
				f, err := v.tryProbe(ctx, p)
				if err != nil {
					return nil, err
				}
				if f != nil &&
					!slices.ContainsFunc(findings, func(earlier Finding) bool { return earlier.Kind == f.Kind }) {
					f.File = reader
					findings = append(findings, *f)
				}
			}
			return findings, nil
		})
}

// probedTests returns small tests with different answers. A checker that reads a
// failed number as 0 shows that only where the answer is 0.
func (v *verification) probedTests() (tests []testset.Test) {
	const most = 24
	seen := map[string]bool{}
	for _, test := range v.set.Tests {
		if key := test.Answer.Hash; !seen[key] || v.kind.Dialogue || test.Answer.IsBlank() {
			seen[key] = true
			tests = append(tests, test)
		}
	}
	slices.SortStableFunc(tests, func(x, y testset.Test) int {
		return cmp.Or(cmp.Compare(x.Answer.Size, y.Answer.Size), cmp.Compare(x.Input.Size, y.Input.Size))
	})
	return tests[:min(len(tests), most)]
}

// A prober judges a probe on a test.
type prober func(ctx context.Context, test testset.Test) (runner.Result, error)

// proberOf also returns what messages call the probe. In a dialogue, a program must print it.
func (v *verification) proberOf(ctx context.Context, p probe) (_ prober, subject string, err error) {
	if !v.kind.Dialogue {
		return func(ctx context.Context, test testset.Test) (runner.Result, error) {
			answer, _ := test.Answer.Start(1 << 20)
			return v.set.Judging().Check(ctx, v.Builder.Pool, test.ForRunner(),
				strings.NewReader(p.text(string(answer))))
		}, p.name, nil
	}
	source, err := v.readText(ctx, "probe", "#!/bin/sh\nprintf '%s' '"+p.text("")+"'\n", lang.Code{})
	if err != nil {
		return nil, "", err
	}
	built, err := v.Builder.Build(ctx, source)
	if err != nil {
		return nil, "", err
	} else if built.Failure != "" {
		return nil, "", fmt.Errorf("prepare a program to try the interactor with: %s", built.Failure)
	}
	subject = "a solution that prints junk"
	if p.kind == acceptsEmpty {
		subject = "a solution that prints nothing"
	}
	solution := v.set.Solution(built, "", v.limits)
	return func(ctx context.Context, test testset.Test) (runner.Result, error) {
		return solution.On(test.TestRules).Job.Run(ctx, v.Builder.Pool, test.ForRunner())
	}, subject, nil
}

func (v *verification) tryProbe(ctx context.Context, p probe) (*Finding, error) {
	try, subject, err := v.proberOf(ctx, p)
	if err != nil {
		return nil, err
	}
	tests := v.probedTests()
	if p.kind == acceptsEmpty && !v.kind.Dialogue {
		tests = slices.DeleteFunc(tests, func(test testset.Test) bool { return test.Answer.IsBlank() })
	}
	accepts := func(test testset.Test, remark string) *Finding {
		return &Finding{Level: Error, Kind: p.kind, Test: test.Name,
			Message: fmt.Sprintf("the %s %s accepts %s on %s%s",
				v.kind.ReaderRole, v.name(v.kind.Reader.Path), subject, test.Name, remark),
			Hint: "reject an output as soon as a read fails, and check all that is read"}
	}
	lenient := v.standard.oneRejectionSuffices
	cleared := new(Finding) // ends the trial with nothing to report
	more := func(i int) bool { return i < len(tests) }
	_, f, err := inorder.First(ctx, v.workers(), 0, more, func(ctx context.Context, i int) (*Finding, error) {
		result, err := try(ctx, tests[i])
		scores := result.Credit != nil && result.Credit.Points > 0
		accepted := result.Verdict == runner.AC && (result.Credit == nil || scores || v.p.PassFail)
		switch {
		case errors.As(err, new(text.EncodingError)):
			return cleared, nil // a checker whose text may be misread gives this in place of every rejection
		case errors.Is(err, runner.ErrChecker):
			f := &Finding{Level: Error, Kind: checkerFails, Test: tests[i].Name,
				Message: fmt.Sprintf("given %s on %s, %v", subject, tests[i].Name, err),
				Hint:    "make it reject whatever it cannot read or use: a contestant who printed that would get a JE"}
			if p.exotic {
				f.Level = Warning
			}
			return f, nil
		case err != nil:
			return nil, err
		case lenient && !accepted:
			return cleared, nil
		case lenient || !accepted && !scores: // testlib's partial scores are WA, but they count
			return nil, nil
		case p.kind == "" || p.kind == acceptsEmpty && v.silenceIsRight(ctx, tests[i]):
			return nil, nil
		case result.Message != "":
			return accepts(tests[i], ": "+result.Message), nil
		}
		return accepts(tests[i], ""), nil
	})
	switch {
	case f == cleared:
		return nil, err
	case f == nil && err == nil && lenient && len(tests) > 0:
		return accepts(tests[0], ", and on every other test that was tried"), nil
	}
	return f, err
}

// readText returns the source of a program that is in no file of the user's. It
// is otherwise like another.
func (v *verification) readText(ctx context.Context, name, text string, like lang.Code) (*lang.Source, error) {
	dir, err := v.Builder.Cache.TempDir()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	like.Path = filepath.Join(dir, name)
	if err := os.WriteFile(like.Path, []byte(text), 0o755); err != nil {
		return nil, err
	}
	return v.Builder.Read(ctx, like)
}

// silenceIsRight reports whether the reference says nothing to the interactor either.
func (v *verification) silenceIsRight(ctx context.Context, test testset.Test) bool {
	if !v.kind.Transcript || !v.p.Reference.Exists() {
		return false
	}
	reference, err := v.buildSolution(ctx, v.p.Reference)
	if err != nil {
		return false
	}
	reference.Job.Dialogue = true
	result, err := reference.Run(ctx, test.ForRunner())
	return err == nil && result.Verdict == runner.AC && !strings.Contains("\n"+result.Dialogue, "\n> ")
}
