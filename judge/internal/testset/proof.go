package testset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// This file tries a problem's way of judging on outputs whose verdict is known,
// before anyone is marked by it.

// few is how many small tests a trial takes.
const few = 3

// Unsound is the error of a problem whose tests were made, but would give wrong marks.
type Unsound struct {
	File, Fault, Fix string
	// Set has the tests, for looking further into the fault.
	Set *Prepared
}

func (u *Unsound) Error() string { return u.Fault + "; " + u.Fix }

// Where makes it a fault of the file's.
func (u *Unsound) Where() fault.Place { return fault.Place{File: u.File} }

func (s *Prepared) unsound(file, fix, format string, args ...any) error {
	return &Unsound{File: file, Fault: fmt.Sprintf(format, args...), Fix: fix, Set: s}
}

// prove returns an [Unsound] if a trial fails. Only a success is stored.
func (s *Prepared) prove(ctx context.Context) error {
	p := s.Problem
	if err := cmp.Or(s.checkTolerances(), s.checkLenience()); err != nil {
		return err
	}
	guessed, stored, summed := s.guessed(), s.testsForReference(), sumsPoints(p)
	if guessed == nil && len(stored) == 0 && !summed {
		return nil
	}
	parts := []string{s.builder.Judge, s.Key, fmt.Sprint(guessed != nil, summed, p.Limits)}
	for _, test := range s.Tests {
		parts = append(parts, test.Key, fmt.Sprint(test.Sample, test.Origin.Answer == ""))
	}
	if s.hasReference(ctx) {
		source, _ := s.Tool(p.Solution(p.Reference)).source(ctx)
		parts = append(parts, source.Key.String())
	}
	const kind = "proofs"
	key := cache.KeyOf(parts...)
	if s.builder.Cache.Load(kind, key, new(bool)) {
		return nil
	}
	defer s.bar.Doing("trying the judging of " + p.ID)()
	conclusive, err := true, error(nil)
	if guessed != nil {
		conclusive, err = s.proveConvention(ctx, guessed)
	}
	if err == nil {
		err = s.proveReference(ctx, stored)
	}
	if err == nil && summed {
		err = s.proveScores(ctx)
	}
	err = cmp.Or(ctx.Err(), err)
	if err == nil && conclusive {
		s.builder.Cache.Store(kind, key, true) // if it cannot, the trials are merely made again
	}
	return err
}

// hasReference reports whether there is one that this machine can read.
func (s *Prepared) hasReference(ctx context.Context) bool {
	if !s.Problem.Reference.Exists() {
		return false
	}
	_, err := s.Tool(s.Problem.Solution(s.Problem.Reference)).source(ctx)
	return err == nil
}

// bySize returns the tests that keep allows, the smallest input first.
func (s *Prepared) bySize(keep func(Test) bool) []Test {
	tests := slices.DeleteFunc(slices.Clone(s.Tests), func(t Test) bool { return !keep(t) })
	slices.SortStableFunc(tests, func(a, b Test) int { return cmp.Compare(a.Input.Size, b.Input.Size) })
	return tests
}

// testsForReference returns the samples with stored answers, or else a few other such
// tests, if the reference gives the answers of the rest.
func (s *Prepared) testsForReference() []Test {
	if !s.Kind.NeedsAnswers || !slices.ContainsFunc(s.Tests, func(t Test) bool { return t.Origin.Answer == "" }) {
		return nil
	}
	if samples := s.bySize(func(t Test) bool { return t.Origin.Answer != "" && t.Sample }); len(samples) > 0 {
		return samples
	}
	stored := s.bySize(func(t Test) bool { return t.Origin.Answer != "" })
	return stored[:min(len(stored), few)]
}

// proveReference holds it to every sample, and to half of other tests, as their
// answers may be stored to overrule it.
func (s *Prepared) proveReference(ctx context.Context, tests []Test) error {
	faults := 0
	for _, test := range tests {
		err := s.tryReferenceOn(ctx, test)
		if _, isFault := errors.AsType[*Unsound](err); isFault && !test.Sample {
			if faults++; 2*faults <= len(tests) {
				continue
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Prepared) tryReferenceOn(ctx context.Context, test Test) error {
	reference := s.Problem.Reference.Path
	output, err := s.answered(ctx, test)
	if failure, failed := errors.AsType[*Failure](err); failed {
		return s.unsound(reference, "correct it, or the test",
			"%s gives the answers that tests lack, but fails on %s: %s", reference, test.Name, failure.Result.Message)
	}
	if err != nil {
		return err
	}
	r, err := s.ask(ctx, s.Judging(), test, output)
	if err == nil && (r.kind == refused || r.kind == failed) {
		return s.unsound(test.Origin.Answer, "correct the answer or the reference",
			"%s disagrees with %s, which gives the answers that other tests lack: %s",
			test.Origin.Answer, reference, r.message)
	}
	return err
}

// sumsPoints reports whether the score is nothing but the sum of a checker's points.
func sumsPoints(p *problem.Problem) bool {
	g := p.Groups
	return g != nil && math.IsInf(g.Points, 1) && !g.Grader.Exists() && !evaluate.KindOf(&p.Task).Compares() &&
		!slices.ContainsFunc(g.Members, func(m problem.Member) bool { return m.Group != nil || m.Points != 0 })
}

// proveScores refuses a checker that has points only for outputs that are not right.
func (s *Prepared) proveScores(ctx context.Context) error {
	for _, test := range s.Tests {
		r, err := s.ask(ctx, s.Judging(), test, test.Answer)
		if s.Kind.Dialogue || r.kind == refused {
			r, err = s.askAboutReference(ctx, test)
		}
		if err != nil || r.kind != accepted {
			return err
		}
	}
	judge := s.Kind.Decider.Path
	return s.unsound(judge, `give points for a right output too, or give the tests their points in problem.xml, `+
		`or set treat-points-from-checker-as-percent="true" in its <judging>`,
		"the score is the sum of the points that %s gives, and it gives none to the right answers", judge)
}

// A reply is what the problem's judging made of an output.
type reply struct {
	kind    replyKind
	message string
}

func (r reply) losesMarks() bool { return r.kind == refused || r.kind == scored }

type replyKind int

const (
	failed  replyKind = iota // the checker gave no verdict, or there was nothing to ask about
	refused                  // with no marks
	scored                   // with some points, which are not known to be full marks
	accepted
)

// replyOf returns an error only if it is not the checker's.
func (s *Prepared) replyOf(result runner.Result, err error) (reply, error) {
	for _, judge := range []*runner.Checker{s.Judges.Checker, s.Judges.Interactor} {
		if judge != nil && judge.Doubt != nil && errors.Is(err, judge.Doubt) {
			return reply{refused, err.Error()}, nil
		}
	}
	switch credit := result.Credit; {
	case errors.Is(err, runner.ErrChecker):
		return reply{failed, err.Error()}, nil
	case err != nil:
		return reply{}, err
	case credit != nil && (credit.OutOf == 0 || credit.Points > 0 && credit.Points < credit.OutOf):
		return reply{scored, result.Message}, nil
	case result.Verdict == runner.AC && (credit == nil || credit.Points > 0):
		return reply{accepted, result.Message}, nil
	}
	return reply{refused, result.Message}, nil
}

// ask has a job judge an output for a test.
func (s *Prepared) ask(ctx context.Context, job runner.Job, test Test, output Data) (reply, error) {
	content, err := output.Open()
	if err != nil {
		return reply{}, err
	}
	defer content.Close()
	return s.replyOf(job.Check(ctx, s.builder.Pool, test.ForRunner(), content))
}

// askAboutReference runs the reference as a solution. If there is none, or it does
// not end well, the reply is that of a failure.
func (s *Prepared) askAboutReference(ctx context.Context, test Test) (reply, error) {
	if !s.hasReference(ctx) {
		return reply{}, nil
	}
	tool := s.Tool(s.Problem.Solution(s.Problem.Reference))
	program, err := tool.Build(ctx)
	if err != nil || program.Doubt != nil {
		return reply{}, ctx.Err()
	}
	result, err := s.Solution(program, tool.Code.Path, tool.Limits).Job.Run(ctx, s.builder.Pool, test.ForRunner())
	if err == nil && result.Verdict != runner.AC && result.Verdict != runner.WA {
		return reply{}, nil
	}
	return s.replyOf(result, err)
}
