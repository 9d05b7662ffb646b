package grade

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

const resultsKind, checksKind = "results", "checks"

// A testRuns runs one program on a problem's tests, as they are asked for. Results
// are stored by each test's content, so adding a test runs only that test.
type testRuns struct {
	builder  *lang.Builder
	set      *testset.Set
	tests    []testset.Test // the set's, less any limits that the job overrides
	program  evaluate.Program
	outputs  *outputs // if set, there is no program
	rerun    bool     // stored results are ignored
	finished func()   // if set, called as each run ends

	key     cache.Key
	results map[string]runner.Result // by the test's key
	faults  map[string]error         // likewise, for tests that could not be judged
	ran     bool
}

// load takes up the stored results, unless told to ignore them.
func (t *testRuns) load() {
	t.results = map[string]runner.Result{}
	t.faults = map[string]error{}
	job, pool := t.program.Job, t.builder.Pool
	t.key = cache.KeyOf(
		t.program.Built.Key.String(), t.set.Task.ID, t.set.Key, string(pool.Isolation()), testset.Processor(),
		fmt.Sprintf("%q %q %#v %v", job.Program.Args, job.Program.Env, job.Limits, job.Dialogue),
		fmt.Sprintf("%q %q", job.Program.Files, pool.Gaps()))
	if !t.rerun {
		t.builder.Cache.Load(resultsKind, t.key, &t.results)
	}
}

// save stores the results of the tests that the problem still has. If it cannot,
// they are merely run again next time.
func (t *testRuns) save() {
	if !t.ran || t.outputs != nil {
		return
	}
	current := map[string]runner.Result{}
	for i, test := range t.tests {
		if result, ok := t.Known(i); ok {
			current[test.Key] = result
		}
	}
	t.builder.Cache.Store(resultsKind, t.key, current)
}

func (t *testRuns) Known(test int) (runner.Result, bool) {
	result, ok := t.results[t.tests[test].Key]
	return result, ok
}

// describe returns a run of a test as reports have it.
func (t *testRuns) describe(test int, r runner.Result) TestResult {
	result := TestResult{
		Name: t.tests[test].Name, Dialogue: r.Dialogue, Remarks: r.Remarks, Evidence: (*Evidence)(r.Evidence),
		Outcome: Outcome{
			Verdict: r.Verdict, Time: milliseconds(r.Time), Memory: kibibytes(r.Memory),
			Message: r.Message, Retimed: r.Retimed, NearLimit: r.NearLimit,
		},
		Missing: t.outputs.lacks(t.tests[test]),
	}
	if t.outputs == nil {
		result.Message = t.program.Built.Rename(r.Message)
		result.Fault = t.program.Built.Rename(r.Fault)
		result.Snag = t.program.Built.RunSnag(r.Message)
	}
	if own := t.program.On(t.tests[test].TestRules).Job.Limits; own != t.program.Job.Limits {
		result.OwnLimits = OwnLimits{milliseconds(own.Time), kibibytes(own.Memory)}
	}
	if r.Credit != nil {
		result.Points, result.OutOf = &r.Credit.Points, r.Credit.OutOf
	}
	return result
}

// build gives a program that was only recalled its files.
func (t *testRuns) build(ctx context.Context) error {
	if t.program.Built.IsBuilt() {
		return nil
	}
	built, err := t.builder.Build(ctx, t.program.Built.Source)
	if err != nil {
		return err
	}
	if built.Failure != "" {
		return fmt.Errorf("it built before, but now does not; run the command again:\n%s", built.Failure)
	}
	t.program = t.program.Rebuilt(built)
	return nil
}

// run gets the results of the tests that have none, up to the first that fails
// if stopAtFailure is set. With an error, those before its test have results.
func (t *testRuns) run(ctx context.Context, tests []int, stopAtFailure bool) error {
	var pending []testset.Test
	queued := map[string]bool{}
	for _, i := range tests {
		test := t.tests[i]
		if fault := t.faults[test.Key]; fault != nil && len(pending) == 0 {
			return fault
		}
		if result, ok := t.Known(i); !ok && !queued[test.Key] {
			queued[test.Key] = true
			pending = append(pending, test)
		} else if ok && stopAtFailure && result.Verdict != runner.AC {
			break
		}
	}
	if len(pending) == 0 {
		return nil
	}
	if t.outputs != nil {
		fresh, err := t.checkOutputs(ctx, pending)
		return t.record(pending, fresh, err)
	}
	if err := t.build(ctx); err != nil {
		return err
	}
	t.ran = true
	for len(pending) > 0 {
		alike := 1
		for alike < len(pending) && pending[alike].Limits == pending[0].Limits {
			alike++
		}
		if err := t.runAlike(ctx, pending[:alike], stopAtFailure); err != nil {
			return err
		}
		// A test that a failure left out has no result.
		if last, ran := t.results[pending[alike-1].Key]; stopAtFailure && (!ran || last.Verdict != runner.AC) {
			break
		}
		pending = pending[alike:]
	}
	return nil
}

// runAlike runs tests that have the same limits.
func (t *testRuns) runAlike(ctx context.Context, pending []testset.Test, stopAtFailure bool) error {
	program := t.program.On(pending[0].TestRules)
	var toRun []runner.Test
	for _, test := range pending {
		toRun = append(toRun, test.ForRunner())
	}
	options := runner.Options{StopAtFailure: stopAtFailure, Finished: t.finished}
	fresh, err := program.Job.RunAll(ctx, t.builder.Pool, toRun, options)
	for i, result := range fresh {
		if err := program.Confirm(ctx, toRun[i], result); err != nil {
			return cmp.Or(t.record(pending, fresh[:i], nil), err)
		}
	}
	return t.record(pending, fresh, err)
}

// record keeps the results of the first tests, and the error of the next.
func (t *testRuns) record(pending []testset.Test, fresh []runner.Result, err error) error {
	for i, result := range fresh {
		if err := pending[i].Confirm(result); err != nil {
			return err
		}
		t.results[pending[i].Key] = result
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", pending[len(fresh)].Name, err)
		t.faults[pending[len(fresh)].Key] = err
	}
	return err
}

// A scoreSource is a testRuns as a [score.Source].
type scoreSource struct {
	ctx context.Context
	*testRuns
}

func (s scoreSource) Name(test int) string { return s.tests[test].Name }

func (s scoreSource) Run(tests []int, stopAtFailure bool) error {
	return s.run(s.ctx, tests, stopAtFailure)
}

func (s scoreSource) Grade(g *problem.Group, call, input string) (string, error) {
	var output strings.Builder
	test := runner.Test{Input: runner.Bytes([]byte(input)), Output: func() (io.Writer, error) {
		output.Reset()
		return &output, nil
	}}
	err := s.set.Tool(g.Grader).Run(s.ctx, call, test, g.GraderArgs...)
	return output.String(), err
}
