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
	{name: "numbers out of range", exotic: true, text: func(answer string) string { return integer().ReplaceAllString(answer, "2000000011") }},
}

// checkChecker tries the probes on the checker, or the interactor.
func (a *audit) checkChecker(ctx context.Context) {
	judge := cmp.Or(a.p.Interactor, a.p.Checker)
	if judge == nil {
		return
	}
	defer a.Bar.Doing("probing " + a.Display(judge.Path))()
	a.addRemembered(ctx, judge.Path, []string{"probes", a.keyOf(ctx, a.p.Reference)}, func() (findings []Finding, err error) {
		for _, p := range probes {
			if p.exotic && (a.p.Policy.SparesAdvice || a.p.Interactor != nil) {
				continue
			}
			f, err := a.tryProbe(ctx, p)
			if err != nil {
				return nil, err
			}
			if f != nil && !slices.ContainsFunc(findings, func(earlier Finding) bool { return earlier.Kind == f.Kind }) {
				f.File = judge.Path
				findings = append(findings, *f)
			}
		}
		return findings, nil
	})
}

// probedTests returns small tests with different answers. A checker that reads a
// failed number as 0 shows that only where the answer is 0.
func (a *audit) probedTests() (tests []testset.Test) {
	const most = 24
	seen := map[string]bool{}
	for _, test := range a.set.Tests {
		if key := test.Answer.Hash; !seen[key] || a.kind.Dialogue || test.Answer.IsBlank() {
			seen[key], tests = true, append(tests, test)
		}
	}
	slices.SortStableFunc(tests, func(x, y testset.Test) int {
		return cmp.Or(cmp.Compare(x.Answer.Size, y.Answer.Size), cmp.Compare(x.Input.Size, y.Input.Size))
	})
	return tests[:min(len(tests), most)]
}

func (a *audit) tryProbe(ctx context.Context, p probe) (*Finding, error) {
	role, judge, subject := "checker", a.p.Checker, p.name
	try := func(ctx context.Context, test testset.Test) (runner.Result, error) {
		return a.check(ctx, test.ForRunner(), strings.NewReader(p.text(readStart(test.Answer, 1<<20))))
	}
	if a.p.Interactor != nil {
		role, judge = "interactor", a.p.Interactor
	}
	if a.kind.Dialogue {
		if subject = "a solution that prints junk"; p.kind == acceptsEmpty {
			subject = "a solution that prints nothing"
		}
		job, err := a.parrot(ctx, p.text(""))
		if err != nil {
			return nil, err
		}
		try = func(ctx context.Context, test testset.Test) (runner.Result, error) {
			return job.Run(ctx, a.Builder.Pool, test.ForRunner())
		}
	}
	tests := a.probedTests()
	if p.kind == acceptsEmpty && !a.kind.Dialogue {
		tests = slices.DeleteFunc(tests, func(test testset.Test) bool { return test.Answer.IsBlank() })
	}
	accepts := func(test testset.Test) *Finding {
		return &Finding{Level: Error, Kind: p.kind, Test: test.Name, Hint: "reject an output as soon as a read fails, and check all that is read",
			Message: fmt.Sprintf("the %s %s accepts %s on %s", role, a.name(judge.Path), subject, test.Name)}
	}
	// Elsewhere an answer need not be an output, so it cannot show where an odd
	// output is right. There, rejecting it on one test is enough.
	innocent := new(Finding)
	_, f, err := inorder.First(ctx, a.workers(), 0, func(i int) bool { return i < len(tests) }, func(ctx context.Context, i int) (*Finding, error) {
		result, err := try(ctx, tests[i])
		accepted := result.Verdict == runner.AC && (result.Credit == nil || result.Credit.Points > 0 || a.p.PassFail)
		// Testlib's partial scores are WA, but they count.
		accepted = accepted || !a.p.Policy.SparesAdvice && result.Credit != nil && result.Credit.Points > 0
		switch {
		case errors.As(err, new(text.EncodingError)):
			return innocent, nil // it rejected the probe, and an error stands for each of its rejections
		case err != nil && !errors.Is(err, runner.ErrChecker):
			return nil, err
		case err != nil:
			f := &Finding{Level: Error, Kind: checkerFails, Test: tests[i].Name, Message: fmt.Sprintf("given %s on %s, %v", subject, tests[i].Name, err),
				Hint: "make it reject whatever it cannot read or use: a contestant who printed that would get a JE"}
			if p.exotic {
				f.Level = Warning
			}
			return f, nil
		case a.p.Policy.SparesAdvice && !accepted:
			return innocent, nil
		case a.p.Policy.SparesAdvice || !accepted || p.kind == "" || p.kind == acceptsEmpty && a.silenceIsRight(ctx, tests[i]):
			return nil, nil
		}
		f := accepts(tests[i])
		if result.Message != "" {
			f.Message += ": " + result.Message
		}
		return f, nil
	})
	switch {
	case f == innocent:
		f = nil
	case f == nil && err == nil && a.p.Policy.SparesAdvice && len(tests) > 0:
		f = accepts(tests[0])
		f.Message += ", and on every other test that was tried"
	}
	return f, err
}

// parrot returns a job whose program prints text and ends.
func (a *audit) parrot(ctx context.Context, text string) (runner.Job, error) {
	program, err := a.buildText(ctx, "probe", "#!/bin/sh\nprintf '%s' '"+text+"'\n", lang.Code{})
	if err == nil && program.Failure != "" {
		err = fmt.Errorf("prepare a program to try the interactor with: %s", program.Failure)
	}
	if err != nil {
		return runner.Job{}, err
	}
	return a.set.Solution(program, "", a.limits).Job, nil
}

// readText returns the source of a program that is in no file of the user's. It
// is otherwise like another.
func (a *audit) readText(ctx context.Context, name, text string, like lang.Code) (*lang.Source, error) {
	dir, err := a.Builder.Cache.TempDir()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	like.Path = filepath.Join(dir, name)
	if err := os.WriteFile(like.Path, []byte(text), 0o755); err != nil {
		return nil, err
	}
	return a.Builder.Read(ctx, like)
}

func (a *audit) buildText(ctx context.Context, name, text string, like lang.Code) (lang.Program, error) {
	source, err := a.readText(ctx, name, text, like)
	if err != nil {
		return lang.Program{}, err
	}
	return a.Builder.Build(ctx, source)
}

// silenceIsRight reports whether the reference says nothing to the interactor either.
func (a *audit) silenceIsRight(ctx context.Context, test testset.Test) bool {
	if a.p.Interactor == nil || !a.p.Reference.Exists() {
		return false
	}
	reference, err := a.party(ctx, a.p.Reference)
	if err != nil {
		return false
	}
	reference.job.Dialogue = true
	result, err := reference.run(ctx, test.ForRunner(), 0)
	return err == nil && result.Verdict == runner.AC && !strings.Contains("\n"+result.Dialogue, "\n> ")
}
