package grade

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/intake"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// This file makes one result of all that a contestant has for a problem.

// A Rival is a program that is not counted. It has no score if it could not be
// judged, which only full marks for another make harmless.
type Rival struct {
	Source string `json:"source"`
	Mark
}

// Remarks says what is unusual about the program that is counted.
func (r Result) Remarks() (remarks []string) {
	if len(r.Rivals) > 0 && r.Verdict != runner.JE {
		remarks = append(remarks, r.choice())
	}
	if r.NoSource {
		remarks = append(remarks, "a built executable, with no source to read")
	}
	return remarks
}

func (r Result) choice() string {
	// Programs may differ only in their folders, and those above are the teacher's.
	top := filepath.Dir(r.Source)
	for _, rival := range r.Rivals {
		for top != filepath.Dir(top) && !strings.HasPrefix(rival.Source, top+"/") {
			top = filepath.Dir(top)
		}
	}
	var others []string
	for _, rival := range r.Rivals {
		others = append(others, strings.TrimPrefix(rival.Source, top+"/")+": "+rival.Verdict)
	}
	return fmt.Sprintf("the best of %d programs counts, %s (%s)",
		len(r.Rivals)+1, strings.TrimPrefix(r.Source, top+"/"), strings.Join(others, ", "))
}

// An attempt is one program's result, or the reason that it has none.
type attempt struct {
	intake.Submission
	result Result
	skip   error
}

func (a attempt) isKnown() bool { return a.skip == nil && a.result.Verdict != runner.JE }

func (a attempt) mark() Mark {
	if a.skip != nil {
		return *Cell{Unjudged: new(Unjudged)}.mark()
	}
	return *Cell{Result: &a.result}.mark()
}

// compare is positive if a did better than b. Both must be known.
func (a attempt) compare(b attempt) int {
	rank := func(r Result) int {
		switch r.Verdict {
		case runner.AC:
			return 1
		case runner.CE:
			return -1
		}
		return 0
	}
	return cmp.Or(cmp.Compare(a.result.Score, b.result.Score), cmp.Compare(rank(a.result), rank(b.result)),
		cmp.Compare(a.result.Passed(), b.result.Passed()))
}

// A contest is one contestant's programs on one problem.
type contest struct {
	*Grader
	judge judgeFunc
	entry problem.Entry
	begun bool                          // the progress bar expects only the first attempt
	tried *memo.Map[[2]string, attempt] // by problem and path, for the whole batch
}

func (g *Grader) codeOf(s intake.Submission) lang.Code {
	return lang.Code{Path: s.Path, Language: s.Language.ID, Entry: s.Entry, Encoding: g.Encoding}
}

func (c *contest) isFull(a attempt) bool {
	if !a.isKnown() || a.result.Verdict != runner.AC {
		return false
	}
	total := c.root(&c.entry.Problem.Task, testCount(c.entry)).Points
	return problem.Tidy(a.result.Score) >= problem.Tidy(total)
}

func (c *contest) judgeCode(ctx context.Context, code lang.Code, name string) (Result, error) {
	if c.entry.Err != nil {
		return c.judgeBroken(ctx, &problem.Task{ID: c.entry.ID}, code, name, c.entry.Err)
	}
	return c.judge(ctx, c.entry.Problem, c.entry.Problem.Dialect(code), name)
}

// tryOnce gives the members of a group one result, even of a program that is random.
func (c *contest) tryOnce(ctx context.Context, program intake.Submission) attempt {
	key := [2]string{c.entry.ID, program.Path}
	a, _ := c.tried.Get(ctx, key, func() (attempt, error) { return c.try(ctx, program), nil })
	if !c.begun {
		c.begun = true
		c.Bar.Advance(testCount(c.entry))
	}
	a.result.Tests, a.result.Sources = slices.Clone(a.result.Tests), slices.Clone(a.result.Sources)
	return a
}

// try judges a program, and then its fuller forms for as long as marks are missing.
// A fuller one counts unless it does worse, or fails in the same way.
func (c *contest) try(ctx context.Context, program intake.Submission) attempt {
	var best attempt
	for form := &program; form != nil && ctx.Err() == nil; form = form.Whole {
		if c.begun {
			c.Bar.Expect(testCount(c.entry))
		}
		c.begun = true
		a := attempt{Submission: program}
		a.result, a.skip = c.judgeCode(ctx, c.codeOf(*form), program.Name)
		a.result.Sources, a.result.NoSource = slices.Clone(form.Files), program.Built
		switch {
		case form == &program, !a.isKnown(), c.isFull(a):
			best = a
		case !best.isKnown():
		case a.compare(best) > 0:
			best = a
		case a.compare(best) == 0 && a.result.Verdict != runner.CE && a.result.Message != best.result.Message:
			best = a
		}
		if c.isFull(best) || best.skip != nil {
			break
		}
	}
	return best
}

// An outcome is what a submission adds to a report: a result or its lack, and the
// files that were left out in judging.
type outcome struct {
	result   *Result
	unjudged *Unjudged
	skipped  []intake.Skipped
}

// decide judges each of a submission's programs, and counts the best. Short of full
// marks, the best is known only if nothing else might do better.
func (c *contest) decide(ctx context.Context, s intake.Submission) (o outcome) {
	var attempts []attempt
	if s.Path == "" {
		c.Bar.Advance(testCount(c.entry))
	} else {
		for _, program := range append([]intake.Submission{s}, s.Rivals...) {
			attempts = append(attempts, c.tryOnce(ctx, program))
		}
	}
	if ctx.Err() != nil {
		return o
	}
	best := -1
	for i, a := range attempts {
		if a.isKnown() && (best < 0 || a.compare(attempts[best]) > 0) {
			best = i
		}
	}
	if best < 0 || !c.isFull(attempts[best]) {
		if unknown := slices.IndexFunc(attempts, func(a attempt) bool { return !a.isKnown() }); unknown >= 0 {
			best = unknown
		} else if len(s.Doubts) > 0 {
			best = -1
		}
	}
	switch {
	case best < 0:
		doubt := s.Doubts[0]
		unmatched := doubt.Contestant != ""
		o.unjudged = &Unjudged{s.Contestant, s.Problem, doubt.Path, doubt.Reason, !unmatched, unmatched}
	case attempts[best].skip != nil:
		o.unjudged = &Unjudged{s.Contestant, s.Problem, attempts[best].Name, attempts[best].skip.Error(), false, false}
	default:
		o.result = new(attempts[best].result)
		o.result.Contestant = s.Contestant
	}
	for i, a := range attempts {
		if o.result != nil && i == best {
			continue
		}
		if o.result != nil {
			o.result.Rivals = append(o.result.Rivals, Rival{a.Name, a.mark()})
		}
		why := o.whyNot(a)
		for _, path := range append([]string{a.Name}, a.Files...) {
			o.skipped = append(o.skipped, intake.Skipped{Path: path, Reason: why, Contestant: s.Contestant})
			why = "no graded program uses it"
		}
	}
	return o
}

// whyNot says why an attempt is not counted. Students read it, so it has no message.
func (o outcome) whyNot(a attempt) string {
	if a.skip != nil {
		return a.skip.Error()
	}
	got := "it could not be judged"
	if a.isKnown() {
		got = fmt.Sprintf("it got %s and a score of %.6g", a.result.Verdict, a.result.Score)
	}
	switch {
	case o.unjudged != nil:
		return fmt.Sprintf("%s, but %s is not judged and might do better", got, o.unjudged.Source)
	case o.result.Verdict == runner.JE:
		return fmt.Sprintf("%s, but %s is not judged and might do better", got, o.result.Source)
	}
	return fmt.Sprintf("%s; %s is graded instead, as the best program counts", got, o.result.Source)
}

// take adds the outcomes to a report. It leaves each file listed once: in a result,
// or as skipped.
func (r *Report) take(outcomes []outcome) {
	listed := map[string]bool{}
	var skipped []intake.Skipped
	for _, o := range outcomes {
		skipped = append(skipped, o.skipped...)
		if o.unjudged != nil {
			r.Unjudged = append(r.Unjudged, *o.unjudged)
			continue
		}
		r.Results, listed[o.result.Source] = append(r.Results, *o.result), true
		for _, path := range o.result.Sources {
			listed[path] = true
		}
	}
	r.Skipped = slices.DeleteFunc(r.Skipped, func(file intake.Skipped) bool { return listed[file.Path] })
	for _, file := range skipped {
		if !listed[file.Path] {
			r.Skipped, listed[file.Path] = append(r.Skipped, file), true
		}
	}
}
