package grade

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"cairn/judge/internal/config"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/inorder"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/score"
	"cairn/judge/internal/testset"
	"cairn/runner"
	"cairn/runner/sandbox"
)

// A Job is one submission on one problem. It is not safe for concurrent use.
type Job struct {
	grader *Grader
	task   *problem.Task
	// tests waits for them to be made, and gives the limits with them.
	tests  func(context.Context) (*testset.Set, config.Limits, error)
	runs   *testRuns // once the job is open
	result Result
	exempt bool // from the conditions on a submission's source, as the reference is
}

func (g *Grader) newJob(task *problem.Task, code lang.Code, name string) *Job {
	result := Result{Problem: task.ID, Source: name, Code: code, Language: code.Language, Tests: []TestResult{}}
	return &Job{grader: g, task: task, result: result}
}

func (g *Grader) jobOn(p *problem.Problem, code lang.Code, name string) *Job {
	j := g.newJob(&p.Task, code, name)
	j.tests = func(ctx context.Context) (*testset.Set, config.Limits, error) {
		prepared, limits, err := g.Prepare(ctx, p)
		if err != nil {
			return nil, limits, err
		}
		return prepared.Set, limits, nil
	}
	return j
}

// Judge grades one program, which the user knows by name. Its error is a
// [lang.MissingError], the reason to skip it; any other fault is a JE.
func (g *Grader) Judge(ctx context.Context, p *problem.Problem, code lang.Code, name string) (Result, error) {
	j := g.jobOn(p, code, name)
	return j.end(j.do(ctx, p.Solution(code), len(p.Tests)))
}

// judgeBroken gives the JE of a program that cause keeps from being judged, or
// else the error that [Grader.Judge] would. It builds nothing.
func (g *Grader) judgeBroken(
	ctx context.Context, task *problem.Task, code lang.Code, name string, cause error,
) (Result, error) {
	j := g.newJob(task, code, name)
	if code.Language == evaluate.Outputs {
		return j.end(cause)
	}
	code = task.Solution(code)
	code.PreferPyPy = false // the choice is made by running both Pythons
	_, err := j.read(ctx, code)
	return j.end(cmp.Or(err, cause))
}

// OpenJob builds a program, for a caller that chooses which tests to run. The limits
// lie over all others. Faults are errors here and not JEs, and the progress bar's
// count is left alone.
func (g *Grader) OpenJob(
	ctx context.Context, p *problem.Problem, code lang.Code, name string, limits config.Limits,
) (*Job, error) {
	j := g.jobOn(p, code, name)
	isLabelled := slices.ContainsFunc(p.Solutions, func(s problem.Solution) bool { return s.Path == code.Path })
	j.exempt = code.Path == p.Reference.Path && !isLabelled
	if err := j.open(ctx, p.Solution(code), limits); err != nil {
		return nil, err
	}
	return j, nil
}

// Close stores the results, which all jobs with the same program and tests share.
func (j *Job) Close() { j.runs.save() }

// do does the whole job, which is so many steps of the progress bar.
func (j *Job) do(ctx context.Context, code lang.Code, steps int) error {
	g := j.grader
	defer func() { g.Bar.Advance(steps) }()
	if err := j.open(ctx, code, config.Limits{}); err != nil || j.result.Verdict == runner.CE {
		return err
	}
	defer j.Close()
	j.runs.finished = func() {
		steps--
		g.Bar.Advance(1)
	}
	if g.running != nil {
		if err := g.running.Acquire(ctx, 1); err != nil {
			return err
		}
		defer g.running.Release(1)
	}
	if _, err := j.Judge(ctx, 0); err != nil {
		return err
	}
	j.sayWhy(ctx)
	return nil
}

// end makes an error a JE, which outranks whatever the tests gave, unless it is a
// reason to skip the job.
func (j *Job) end(err error) (Result, error) {
	if missing, ok := errors.AsType[*lang.MissingError](err); ok {
		return Result{}, missing
	}
	if err != nil {
		j.result.overrule(runner.JE, j.grader.explain(err))
	}
	return j.result, nil
}

func (j *Job) read(ctx context.Context, code lang.Code) (*lang.Source, error) {
	source, err := j.grader.Builder.Read(ctx, code)
	if err != nil {
		return nil, err
	}
	j.result.Language, j.result.Toolchain = source.Toolchain.ID, source.Toolchain.Version
	j.result.SourceHash, j.result.Files = source.Hash, source.Listings()
	return source, nil
}

// open builds the program and takes up its stored results.
func (j *Job) open(ctx context.Context, code lang.Code, over config.Limits) error {
	if code.Language == evaluate.Outputs {
		return j.openOutputs(ctx, code)
	}
	g := j.grader
	source, err := j.read(ctx, code)
	if err != nil {
		return err
	}
	if refusal := j.task.Conditions.Refusal(source); refusal != "" && !j.exempt {
		return j.use(ctx, lang.Program{Source: source, Failure: refusal}, over)
	}
	// With stored results, the program itself may never be needed.
	if program, known := g.Builder.Recall(source); known && !g.Rerun {
		if err := j.use(ctx, program, over); err != nil || len(j.runs.results) > 0 {
			return err
		}
	}
	// The tests are made meanwhile.
	var preparing sync.WaitGroup
	defer preparing.Wait()
	preparing.Go(func() { j.tests(ctx) })
	done := g.Bar.Doing("building " + j.result.Source)
	program, err := g.Builder.Build(ctx, source)
	done()
	if err != nil {
		return err
	}
	return j.use(ctx, program, over)
}

// use makes a program the one to run on the tests.
func (j *Job) use(ctx context.Context, program lang.Program, over config.Limits) error {
	set, limits, err := j.tests(ctx)
	if err != nil {
		return err
	}
	solution := set.Solution(program, j.result.Source, over.Over(limits))
	solution.Job.Dialogue = j.grader.Dialogue
	j.runs = &testRuns{builder: j.grader.Builder, set: set, program: solution, rerun: j.grader.Rerun}
	j.runs.tests = testset.Overridden(set.Tests, over)
	j.result.TimeLimit = milliseconds(solution.Job.Limits.Time)
	j.result.MemoryLimit = kibibytes(solution.Job.Limits.Memory)
	if program.Failure != "" {
		j.result.overrule(runner.CE, program.Failure)
		j.result.Snag = program.Snag
	} else {
		j.runs.load()
	}
	return nil
}

// Judge grades the program, once. With a patience other than 0, groups that go
// on past a failure are given up after that many TLEs, and the rest of their
// tests count as TLEs too. With an error comes what was found before it.
func (j *Job) Judge(ctx context.Context, patience int) (Result, error) {
	if j.runs.program.Built.Failure != "" {
		return j.result, nil
	}
	defer j.grader.Bar.Doing("running " + j.result.Source)()
	err := j.score(ctx, patience)
	built := j.runs.program.Built
	unstarted := j.runs.outputs == nil && errors.Is(err, sandbox.ErrNotExecutable)
	if unstarted && built.Toolchain.Kind == config.ExecutableKind {
		j.result.Verdict = runner.CE
		j.result.Message = "the file cannot be started: " +
			"its interpreter or loader is not among this machine's system programs"
		err = j.grader.Builder.Check(ctx, built.Toolchain)
	}
	return j.result, err
}

// begin runs [Grader.First], and returns the tests in the order that they are listed in.
func (j *Job) begin(ctx context.Context) (order []int, err error) {
	g := j.grader
	order = inorder.Indexes(len(j.runs.tests))
	name := cmp.Or(g.Only, g.First)
	i := slices.IndexFunc(j.runs.tests, func(test testset.Test) bool { return test.Name == name })
	switch {
	case i < 0:
		return order, nil
	case g.Only != "":
		return []int{i}, nil
	}
	if err := j.runs.run(ctx, []int{i}, false); err != nil {
		return order, err
	}
	if run, _ := j.runs.Known(i); run.Verdict != runner.AC || !j.runs.tests[i].Unanswered {
		g.OnFirst(j.runs.describe(i, run))
	}
	return slices.Concat([]int{i}, order[:i], order[i+1:]), nil
}

// score fills in the result. The score and the verdict are the same whether or
// not all tests are run.
func (j *Job) score(ctx context.Context, patience int) (err error) {
	g, r, count := j.grader, &j.result, len(j.runs.set.Tests)
	order, err := j.begin(ctx)
	if err == nil && g.AllTests {
		err = j.runs.run(ctx, order, false)
	}
	var sheet score.Sheet
	if err == nil && g.Only == "" {
		rules := score.Rules{Task: j.task, Root: g.root(j.task, count), Patience: patience}
		sheet, err = rules.Score(scoreSource{ctx, j.runs})
	}
	r.Verdict = runner.AC
	r.Cached = !j.runs.ran
	r.Overall = sheet.Overall
	for _, i := range order {
		counts, listed := sheet.Counted[i]
		switch run, known := j.runs.Known(i); {
		case known && run.Verdict == runner.AC && j.runs.tests[i].Unanswered:
			test := j.runs.describe(i, run)
			r.Unchecked = append(r.Unchecked, Unchecked{test.Name, test.Time, test.Memory, test.Evidence})
		case known && (listed || g.AllTests):
			r.add(j.runs.describe(i, run), counts || g.Only != "")
		}
	}
	r.Tests = slices.Clone(r.Tests) // without room to grow, as a batch keeps them all
	if err != nil {
		return err
	}
	if len(r.Tests) == 0 && len(r.Unchecked) > 0 {
		r.overrule(runner.JE, nothingChecked)
	}
	if g.Only != "" || r.Verdict == runner.JE {
		return nil
	}
	r.Score, r.Groups, r.CutShort = sheet.Overall.Score, sheet.Groups, sheet.CutShort
	switch {
	case r.Overall.Verdict == runner.AC && r.Score == r.Overall.Group.Points && r.FailedTest != "":
		r.overrule(runner.AC, "") // the problem's own rules overlook the failure
	case r.Overall.Verdict != runner.AC && r.Verdict == runner.AC:
		r.overrule(r.Overall.Verdict, "every test passed, but the problem's grader did not accept the results")
	}
	return nil
}

// Run returns the results of tests, up to and including the first that fails.
// The program must have built. With an error come the results before it.
func (j *Job) Run(ctx context.Context, tests []int) (results []TestResult, err error) {
	defer j.grader.Bar.Doing("running " + j.result.Source)()
	err = j.runs.run(ctx, tests, true)
	for _, i := range tests {
		run, known := j.runs.Known(i)
		if !known {
			return results, err
		}
		results = append(results, j.runs.describe(i, run))
		if run.Verdict != runner.AC {
			break
		}
	}
	return results, nil
}

// RunsOutOfTime reports whether a test gives TLE when the output is thrown away
// and has no limit. An output that is part of a dialogue, or goes to a file, cannot be.
func (j *Job) RunsOutOfTime(ctx context.Context, test int) (bool, error) {
	if j.runs.outputs != nil || j.runs.set.Kind.Dialogue || j.runs.program.Job.OutputFile != "" {
		return false, nil
	}
	if err := j.runs.build(ctx); err != nil {
		return false, err
	}
	unlimited := j.runs.program.On(j.runs.tests[test].TestRules).Job
	unlimited.Limits.Output = math.MaxInt64
	unchecked := j.runs.set.Tests[test].ForRunner()
	unchecked.Answer = nil
	result, err := unlimited.Run(ctx, j.grader.Builder.Pool, unchecked)
	return result.Verdict == runner.TLE, err
}
