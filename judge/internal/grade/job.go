package grade

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"syscall"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/text"
	"cairn/runner"
	"cairn/runner/sandbox"
)

// A job is one submission on one problem.
type job struct {
	*Grader
	problem   *problem.Problem
	result    Result
	stepsLeft int // of the progress bar
	patience  int // see [Inquiry.Judge]
}

func (j *job) run(ctx context.Context, code lang.Code) error {
	t, err := j.open(ctx, code, config.Limits{})
	if err != nil || j.result.Verdict == runner.CE {
		return err
	}
	defer t.save()
	if j.running != nil {
		if err := j.running.Acquire(ctx, 1); err != nil {
			return err
		}
		defer j.running.Release(1)
	}
	return j.judge(ctx, t)
}

// open builds the program and takes up its stored results. The limits lie over
// the usual ones.
func (j *job) open(ctx context.Context, code lang.Code, over config.Limits) (*trial, error) {
	code = testset.Solution(j.problem, code)
	if j.problem.Broken != nil {
		code.PreferPyPy = false // the choice is made by running both Pythons
	}
	source, err := j.Builder.Read(ctx, code)
	if err != nil {
		return nil, err
	}
	j.result.Language, j.result.Toolchain, j.result.SourceHash = source.Toolchain.ID, source.Toolchain.Version, source.Hash
	j.result.Files = source.Listings()
	if j.problem.Broken != nil {
		return nil, j.problem.Broken
	}
	if refusal := j.problem.Conditions.Refusal(source); refusal != "" {
		return j.newTrial(ctx, lang.Program{Source: source, Failure: refusal}, over)
	}
	// With stored results, the program itself may never be needed.
	if program, known := j.Builder.Recall(source); known && !j.Rerun {
		if t, err := j.newTrial(ctx, program, over); err != nil || len(t.results) > 0 {
			return t, err
		}
	}
	// The tests are made meanwhile.
	var preparing sync.WaitGroup
	defer preparing.Wait()
	preparing.Go(func() { j.Prepare(ctx, j.problem) })
	done := j.Bar.Doing("building " + j.result.Source)
	program, err := j.Builder.Build(ctx, source)
	done()
	if err != nil {
		return nil, err
	}
	return j.newTrial(ctx, program, over)
}

func (j *job) newTrial(ctx context.Context, program lang.Program, over config.Limits) (*trial, error) {
	set, limits, err := j.Prepare(ctx, j.problem)
	if err != nil {
		return nil, err
	}
	t := &trial{builder: j.Builder, set: set, program: program, terms: set.Job(program, over.Over(limits)), finished: func() { j.stepsLeft--; j.Bar.Advance(1) }}
	j.result.TimeLimit, j.result.MemoryLimit = milliseconds(t.terms.Limits.Time), kibibytes(t.terms.Limits.Memory)
	if program.Failure != "" {
		j.result.Verdict, j.result.Message = runner.CE, program.Failure
		return t, nil
	}
	t.terms.Dialogue = j.Dialogue
	t.load(j.Rerun)
	return t, nil
}

func (j *job) judge(ctx context.Context, t *trial) error {
	defer j.Bar.Doing("running " + j.result.Source)()
	err := j.score(ctx, t)
	if errors.Is(err, sandbox.ErrNotExecutable) && t.program.Toolchain.Kind == config.ExecutableKind {
		j.result.Verdict, j.result.Message = runner.CE, "the file cannot be started: its interpreter or loader is not among this machine's system programs"
		return j.Builder.Check(ctx, t.program.Toolchain)
	}
	return err
}

// score fills in the result. The score and the verdict are the same whether or
// not all tests are run.
func (j *job) score(ctx context.Context, t *trial) (err error) {
	if j.AllTests {
		err = t.run(ctx, everyTest(j.problem), false)
	}
	s := scorer{trial: t, groups: map[*problem.Group]GroupResult{}, counted: map[int]bool{}, patience: j.patience}
	r := &j.result
	if err == nil {
		r.Overall, err = s.group(ctx, j.groupsOf(j.problem), false)
	}
	r.Verdict, r.Cached = runner.AC, !t.ran
	for i, test := range t.set.Tests {
		counts, listed := s.counted[i]
		if run, known := t.known(i); known && (listed || j.AllTests) {
			r.add(newTestResult(test.Name, run, t.program.Source), counts)
		}
	}
	r.Tests = slices.Clone(r.Tests) // without room to grow, as a batch keeps them all
	if err != nil {
		return err
	}
	r.Score, r.Groups, r.CutShort = r.Overall.Score, s.shown, s.cutShort
	switch {
	case r.Overall.Verdict == runner.AC && r.Score == r.Overall.Group.Points && r.FailedTest != "":
		// The problem's own rules overlook the failure.
		r.Verdict, r.Message, r.FailedTest = runner.AC, "", ""
	case r.Overall.Verdict != runner.AC && r.Verdict == runner.AC:
		r.Verdict, r.Message = r.Overall.Verdict, "every test passed, but the problem's grader did not accept the results"
	}
	return nil
}

// fail makes the job a JE, which outranks whatever its tests gave.
func (j *job) fail(err error) {
	j.result.Verdict, j.result.Message, j.result.FailedTest = runner.JE, j.explain(err), ""
}

// explain words an error for a report. A full disk fails every job on a
// different temporary file, and is said once, with the fix.
func (g *Grader) explain(err error) string {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return text.Safe(fmt.Sprintf("there is no room left for the cache in %s: free some space, run 'judge cache clear', or set JUDGE_CACHE to a folder on another disk", g.Builder.Cache.Root()))
	}
	return text.SafeLines(err.Error())
}
