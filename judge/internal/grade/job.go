package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"syscall"

	"cairn/judge/internal/config"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/score"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/text"
	"cairn/runner"
	"cairn/runner/sandbox"
)

// Judge grades one program, which the user knows by name. Its error is a
// [lang.MissingError], the reason to skip it; any other fault is a JE.
func (g *Grader) Judge(ctx context.Context, p *problem.Problem, code lang.Code, name string) (Result, error) {
	return g.jobOn(p, code, name).result(ctx, p.Solution(code))
}

// JudgeOn is [Grader.Judge] for tests that were made elsewhere, and final limits.
func (g *Grader) JudgeOn(ctx context.Context, set *testset.Set, code lang.Code, name string) (Result, error) {
	j := &job{Grader: g, task: set.Task, stepsLeft: len(set.Tests), found: newResult(set.Task.ID, code, name)}
	j.tests = func(context.Context) (*testset.Set, config.Limits, error) { return set, g.Limits, nil }
	return j.result(ctx, set.Task.Solution(code))
}

// judgeBroken gives the JE of a program that cause keeps from being judged, or
// else the error that [Grader.Judge] would. It builds nothing.
func (g *Grader) judgeBroken(
	ctx context.Context, task *problem.Task, code lang.Code, name string, cause error,
) (Result, error) {
	j := &job{Grader: g, task: task, found: newResult(task.ID, code, name)}
	code = task.Solution(code)
	code.PreferPyPy = false // the choice is made by running both Pythons
	_, err := j.read(ctx, code)
	return j.end(cmp.Or(err, cause))
}

// A job is one submission on one task.
type job struct {
	*Grader
	task *problem.Task
	// tests waits for them to be made, and gives the limits with them.
	tests     func(context.Context) (*testset.Set, config.Limits, error)
	found     Result
	stepsLeft int // of the progress bar
	patience  int // see [score.Rules]
}

func (g *Grader) jobOn(p *problem.Problem, code lang.Code, name string) *job {
	j := &job{Grader: g, task: &p.Task, stepsLeft: len(p.Tests), found: newResult(p.ID, code, name)}
	j.tests = func(ctx context.Context) (*testset.Set, config.Limits, error) {
		prepared, limits, err := g.Prepare(ctx, p)
		if err != nil {
			return nil, limits, err
		}
		return prepared.Set, limits, nil
	}
	return j
}

func newResult(id string, code lang.Code, name string) Result {
	return Result{Problem: id, Source: name, Code: code, Language: code.Language, Tests: []TestResult{}}
}

// result does the whole job, on code as the task builds it.
func (j *job) result(ctx context.Context, code lang.Code) (Result, error) {
	defer func() { j.Bar.Advance(j.stepsLeft) }()
	return j.end(j.run(ctx, code))
}

// end makes an error a JE, which outranks whatever the tests gave, unless it is a
// reason to skip the job.
func (j *job) end(err error) (Result, error) {
	if missing, ok := errors.AsType[*lang.MissingError](err); ok {
		return Result{}, missing
	}
	if err != nil {
		j.found.Verdict, j.found.Message, j.found.FailedTest = runner.JE, j.explain(err), ""
	}
	return j.found, nil
}

func (j *job) read(ctx context.Context, code lang.Code) (*lang.Source, error) {
	source, err := j.Builder.Read(ctx, code)
	if err != nil {
		return nil, err
	}
	j.found.Language, j.found.Toolchain = source.Toolchain.ID, source.Toolchain.Version
	j.found.SourceHash, j.found.Files = source.Hash, source.Listings()
	return source, nil
}

func (j *job) run(ctx context.Context, code lang.Code) error {
	t, err := j.open(ctx, code, config.Limits{})
	if err != nil || j.found.Verdict == runner.CE {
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
	source, err := j.read(ctx, code)
	if err != nil {
		return nil, err
	}
	if refusal := j.task.Conditions.Refusal(source); refusal != "" {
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
	preparing.Go(func() { j.tests(ctx) })
	done := j.Bar.Doing("building " + j.found.Source)
	program, err := j.Builder.Build(ctx, source)
	done()
	if err != nil {
		return nil, err
	}
	return j.newTrial(ctx, program, over)
}

func (j *job) newTrial(ctx context.Context, program lang.Program, over config.Limits) (*trial, error) {
	set, limits, err := j.tests(ctx)
	if err != nil {
		return nil, err
	}
	t := &trial{builder: j.Builder, set: set, program: set.Solution(program, j.found.Source, over.Over(limits))}
	t.finished = func() {
		j.stepsLeft--
		j.Bar.Advance(1)
	}
	applied := t.program.Job.Limits
	j.found.TimeLimit, j.found.MemoryLimit = milliseconds(applied.Time), kibibytes(applied.Memory)
	if program.Failure != "" {
		j.found.Verdict, j.found.Message = runner.CE, program.Failure
		return t, nil
	}
	t.program.Job.Dialogue = j.Dialogue
	t.load(j.Rerun)
	return t, nil
}

func (j *job) judge(ctx context.Context, t *trial) error {
	defer j.Bar.Doing("running " + j.found.Source)()
	err := j.score(ctx, t)
	if errors.Is(err, sandbox.ErrNotExecutable) && t.program.Built.Toolchain.Kind == config.ExecutableKind {
		j.found.Verdict, j.found.Message = runner.CE, "the file cannot be started: its interpreter or loader is not among this machine's system programs"
		return j.Builder.Check(ctx, t.program.Built.Toolchain)
	}
	return err
}

// score fills in the result. The score and the verdict are the same whether or
// not all tests are run.
func (j *job) score(ctx context.Context, t *trial) (err error) {
	count := len(t.set.Tests)
	if j.AllTests {
		err = t.run(ctx, score.EveryTest(count), false)
	}
	var sheet score.Sheet
	if err == nil {
		rules := score.Rules{Task: j.task, Root: j.root(j.task, count), Patience: j.patience}
		sheet, err = rules.Score(scoreSource{ctx, t})
	}
	r := &j.found
	r.Verdict, r.Cached, r.Overall = runner.AC, !t.ran, sheet.Overall
	for i, test := range t.set.Tests {
		counts, listed := sheet.Counted[i]
		if run, known := t.Known(i); known && (listed || j.AllTests) {
			r.add(newTestResult(test.Name, run, t.program.Built.Source), counts)
		}
	}
	r.Tests = slices.Clone(r.Tests) // without room to grow, as a batch keeps them all
	if err != nil {
		return err
	}
	r.Score, r.Groups, r.CutShort = r.Overall.Score, sheet.Groups, sheet.CutShort
	switch {
	case r.Overall.Verdict == runner.AC && r.Score == r.Overall.Group.Points && r.FailedTest != "":
		// The problem's own rules overlook the failure.
		r.Verdict, r.Message, r.FailedTest = runner.AC, "", ""
	case r.Overall.Verdict != runner.AC && r.Verdict == runner.AC:
		r.Verdict, r.Message = r.Overall.Verdict, "every test passed, but the problem's grader did not accept the results"
	}
	return nil
}

// explain words an error for a report. A full disk fails every job on a
// different temporary file, and is said once, with the fix.
func (g *Grader) explain(err error) string {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return text.Safe(fmt.Sprintf("there is no room left for the cache in %s: free some space, run 'judge cache clear', or set JUDGE_CACHE to a folder on another disk", g.Builder.Cache.Root()))
	}
	return text.SafeLines(err.Error())
}
