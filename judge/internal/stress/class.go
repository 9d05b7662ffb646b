package stress

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/search"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/text"
	"cairn/judge/internal/userfile"
	"cairn/runner"
)

// A class is the stressing of all the accepted submissions to one problem.
type class struct {
	*tester
	id string
	accepted
	unvalidated map[*search.Case]bool // the shrunk inputs that only an inferred shape vouches for
}

// accepted has submissions, and the different programs among them.
type accepted struct {
	submissions []grade.Result
	programOf   []int // by submission
	programs    []lang.Code
}

func acceptedOf(results []grade.Result, problemID string) (a accepted) {
	type source struct{ language, hash string }
	programOf := map[source]int{}
	for _, result := range results {
		if result.Problem != problemID || result.Verdict != runner.AC {
			continue
		}
		key := source{result.Language, result.SourceHash}
		if _, seen := programOf[key]; !seen {
			programOf[key] = len(a.programs)
			a.programs = append(a.programs, result.Code)
		}
		a.submissions = append(a.submissions, result)
		a.programOf = append(a.programOf, programOf[key])
	}
	return a
}

// Accepted stresses the accepted submissions among the grader's results, and returns an
// entry for each problem that has any. A failure of a problem's own programs is a warning there.
//
// The budget covers shrinking too. An input that is begun goes to all programs, and one
// that fails is always shrunk a little, so the time can be overrun.
func Accepted(ctx context.Context, grader *grade.Grader, problems []problem.Entry, results []grade.Result,
	budget time.Duration, show Progress) (reports []grade.Stress) {
	var classes []*class
	var needsTime []bool
	for _, entry := range problems {
		accepted := acceptedOf(results, entry.ID)
		if entry.Err != nil || len(accepted.programs) == 0 {
			continue
		}
		c := &class{tester: newTester(grader.Builder, forProblem(entry.Problem)), id: entry.ID, accepted: accepted}
		c.Names = grader.Names
		// This has already succeeded, or nothing would be accepted.
		c.set, c.Limits, _ = grader.Prepare(ctx, entry.Problem)
		classes = append(classes, c)
		needsTime = append(needsTime, c.makesInputs() && !c.kind.TakesOutputs)
	}
	if len(classes) == 0 {
		return nil
	}
	var current atomic.Int64
	defer show.start(func() string {
		c := classes[current.Load()]
		return "stressing " + c.id + ", " + c.status()
	})()
	shareTime(budget, needsTime, func(i int, share time.Duration) {
		current.Store(int64(i))
		reports = append(reports, classes[i].run(ctx, share))
	})
	return reports
}

// shareTime takes steps in order. Those that need time get equal shares of the budget,
// and what one leaves or overruns is spread over those after it.
func shareTime(budget time.Duration, needsTime []bool, step func(i int, share time.Duration)) {
	sharers := 0
	for _, needs := range needsTime {
		if needs {
			sharers++
		}
	}
	deadline := time.Now().Add(budget)
	for i, needs := range needsTime {
		var share time.Duration
		if needs {
			share = time.Until(deadline) / time.Duration(sharers)
			sharers--
		}
		step(i, share)
	}
}

func (c *class) run(ctx context.Context, share time.Duration) grade.Stress {
	began := time.Now()
	report := grade.Stress{
		Problem: c.id, Submissions: len(c.submissions), Programs: len(c.programs), Findings: []grade.Finding{},
	}
	findings, inputs, err := c.search(ctx, began.Add(share))
	report.Inputs = inputs
	exposed := map[int]bool{}
	exposesAll := false
	for _, found := range findings {
		finding, failure := c.describe(context.WithoutCancel(ctx), found)
		if failure != nil {
			err = failure
			break
		}
		report.Findings = append(report.Findings, finding)
		for _, f := range found.Failures() {
			exposed[f.Program] = true
		}
		exposesAll = exposesAll || len(found.Failures()) == len(c.programs)
	}
	slices.SortStableFunc(report.Findings, func(a, b grade.Finding) int { return len(b.Exposed) - len(a.Exposed) })

	if ctx.Err() != nil {
		c.warn("stressing was interrupted")
	} else if err != nil {
		c.warn("stressing stopped: %v", err)
	}
	if exposesAll && len(c.programs) > 2 {
		c.warn("every program fails on one input: check the reference, and that the statement allows the input")
	}
	took := time.Since(began)
	if inputs > 0 && inputs < search.SizeCycle && took >= share && len(exposed) < len(c.programs) {
		needed := (took * search.SizeCycle / time.Duration(inputs)).Truncate(time.Second) + time.Second
		c.warn("the search was thin, so wrong programs may remain: time ran out after %d of the %d inputs that cover "+
			"every size; this problem alone needs about --stress %v", inputs, search.SizeCycle, needed)
	}
	report.Warnings = slices.Compact(c.warnings)
	return report
}

// search also returns how many different inputs were passed by each program that no finding exposes.
func (c *class) search(ctx context.Context, deadline time.Time) (findings []search.Finding, inputs int, err error) {
	if c.kind.TakesOutputs {
		c.warn("nothing was stressed, as the problem is output-only")
		return nil, 0, nil
	}
	if !c.makesInputs() {
		c.warn("nothing was stressed, as there is no way to make inputs: " +
			"give the problem a generator or an input format")
		return nil, 0, nil
	}
	if err := c.prepare(ctx, c.programs...); err != nil {
		return nil, 0, err
	}
	if !c.findsWrongAnswers() {
		c.warn(noReference)
	}
	loop := c.newLoop(c.origin)
	loop.Recheck = true
	loop.Seen = map[string]bool{}
	for _, test := range c.tests {
		loop.Seen[test.Input.Hash] = true
	}
	loop.More = func(int) bool { return loop.Tried() == 0 || time.Now().Before(deadline) }
	loop.Shrink = func(ctx context.Context, f *search.Failure) (*search.Failure, error) {
		return c.shrinkFailure(ctx, f, time.Until(deadline))
	}
	c.unvalidated = map[*search.Case]bool{}
	c.show(func() string { return fmt.Sprintf("%d programs, %d inputs each", len(c.programs), loop.Tried()) })
	findings, err = loop.Run(ctx)
	switch {
	case err != nil || len(loop.Passing()) == 0:
	case loop.Tried() == 0:
		c.warn("nothing was stressed, as no valid input was made that is not already a test")
	case c.reference.skipped > 0:
		c.warn("the reference %s is too slow for %d of the inputs, which could show crashes and overruns "+
			"but no wrong answer", c.Reference.Path, c.reference.skipped)
	}
	return findings, loop.Tried(), err
}

// origin brings large inputs early, as a large class gets few. But a brute force must
// meet the sizes in rising order, to show how far it can follow.
func (c *class) origin(turn int) search.Origin {
	const firstSeed = 1
	if c.Reference.Exists() && !c.reference.trusted {
		return c.inputs.Origin(uint64(firstSeed + turn))
	}
	o := c.inputs.Origin(uint64(firstSeed + search.Spread(turn)))
	if c.Spec != nil {
		turn /= 2
	}
	// The generator is first called once in each mode, from the last, which is usually the largest.
	if modes := c.inputs.Modes; !o.FromSpec && c.reference.trusted && turn < len(modes) {
		o.Mode = modes[len(modes)-1-turn]
	}
	return o
}

func (c *class) shrinkFailure(ctx context.Context, f *search.Failure, left time.Duration) (*search.Failure, error) {
	const least, most, overtime = time.Second, 6 * time.Second, 10 * time.Second
	if err := c.checkReference(ctx, f); err != nil {
		return nil, err
	}
	allowed := min(max(left/3, least), most)
	if left < -overtime {
		allowed = 0
		c.warn("time ran out before every input was shrunk")
	}
	best, how := c.shrink(ctx, f, allowed)
	c.unvalidated[best.Case] = !how.Validated
	return best, nil
}

func (c *class) describe(ctx context.Context, found search.Finding) (f grade.Finding, err error) {
	best := found.Shrunk.Case
	f = grade.Finding{
		Input: string(best.Input), Expected: string(best.Answer),
		Answered: best.Answered && c.kind.NeedsAnswers, Validated: !c.unvalidated[best],
	}
	results := map[int]runner.Result{}
	for _, failure := range found.Failures() {
		results[failure.Program] = failure.Result
	}
	for i, submission := range c.submissions {
		if result, fails := results[c.programOf[i]]; fails {
			f.Exposed = append(f.Exposed, grade.Exposed{
				Contestant: submission.Contestant, Source: submission.Source,
				Verdict: result.Verdict, Message: c.Names.Text(result.Message),
			})
		}
	}
	if f.InputFile, err = search.Keep(ctx, c.builder.Cache, best.Input); err != nil {
		return f, err
	}
	storesAnswer := testset.StoresAnswers(c.Problem)
	if c.Problem.SaveDir == "" || storesAnswer && c.kind.NeedsAnswers && !best.Answered {
		return f, nil
	}
	var answerFile string
	if storesAnswer {
		answerFile, err = search.Keep(ctx, c.builder.Cache, best.Answer)
	}
	f.Save = c.Names.Text(saveCommand(c.Problem.SaveDir, best.Input, f.InputFile, answerFile, best.Like.Origin.Extras))
	return f, err
}

// saveCommand names the test after its input, so that it replaces no other, and running
// the command twice does no harm. The answer's file may be "", and extras are [problem.Test.Extras].
func saveCommand(dir string, input []byte, inputFile, answerFile string, extras []string) string {
	stem := filepath.Join(dir, fmt.Sprintf("stress-%.4x", sha256.Sum256(input)))
	word := func(path string) string {
		if path[0] == '-' {
			path = "./" + path
		}
		return text.ShellWord(path)
	}
	command := "cp " + word(inputFile) + " " + word(stem+".in")
	if answerFile != "" {
		command += " && cp " + word(answerFile) + " " + word(stem+".ans")
	}
	for _, path := range extras {
		if userfile.IsFolder(path) {
			command += " && cp -R " + word(path+"/.") + " " + word(stem+".files")
		} else {
			command += " && cp " + word(path) + " " + word(stem+".args")
		}
	}
	if !userfile.Exists(dir) {
		command = "mkdir -p " + word(dir) + " && " + command
	}
	return command
}
