// Package score turns the results of tests into a verdict and a score, by a task's
// groups. It runs nothing: it asks a [Source] for just the results that it needs.
package score

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/inorder"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// Rules say how one submission is scored.
type Rules struct {
	Task *problem.Task
	Root *problem.Group // see [Root]
	// Patience, if not 0, gives up on groups that go on past a failure after that
	// many TLEs. The rest of their tests count as TLEs too.
	Patience int
}

// A Source has one submission's results. Tests are known by their indexes.
type Source interface {
	Name(test int) string
	// Known returns a test's result, if there is one yet.
	Known(test int) (runner.Result, bool)
	// Run makes the results of tests known, up to the first that fails if
	// stopAtFailure is set. With an error, those before its test are known.
	Run(tests []int, stopAtFailure bool) error
	// Grade returns what a group's grader prints for an input. Call says what for.
	Grade(g *problem.Group, call, input string) (string, error)
}

// A Result is the judgement on a group of tests.
type Result struct {
	Name    string         `json:"name"`
	Verdict runner.Verdict `json:"verdict"`
	Score   float64        `json:"score"`
	Total   float64        `json:"total"` // 0 if there is no bound
	// Needs names the group whose failure kept this one from being judged.
	Needs string         `json:"needs,omitempty"`
	Group *problem.Group `json:"-"`
}

// A Sheet is all that scoring found.
type Sheet struct {
	Overall Result
	// Groups has the named ones that were reached, parents first.
	Groups []Result
	// Counted has the tests that were looked at, with false for one that only
	// ignored groups have.
	Counted map[int]bool
	// CutShort reports that the patience ran out, so that the score may be too low.
	CutShort bool
}

// Root returns the tree that gives the score of a task with so many tests. The
// command's scoring overrides the task's, and that the workspace's.
func Root(task *problem.Task, tests int, command, workspace config.Scoring) *problem.Group {
	if task.Groups != nil && command.Mode == "" {
		return task.Groups
	}
	scoring := command.Over(task.Scoring).Over(workspace)
	total := float64(scoring.Total)
	if task.Groups != nil && !math.IsInf(task.Groups.Points, 0) {
		total = task.Groups.Points
	}
	return problem.Flat("", inorder.Indexes(tests), total, scoring.Mode == config.Share)
}

// Total returns a group's points, or 0 if it has no bound: JSON has no infinity.
func Total(g *problem.Group) float64 {
	if math.IsInf(g.Points, 0) {
		return 0
	}
	return g.Points
}

// Score walks the groups. With an error comes what was found before it.
func (r Rules) Score(source Source) (Sheet, error) {
	w := &walk{Rules: r, source: source, results: map[*problem.Group]Result{}}
	w.sheet.Counted = map[int]bool{}
	overall, err := w.group(r.Root, false)
	w.sheet.Overall = overall
	return w.sheet, err
}

// A walk is one call of Score.
type walk struct {
	Rules
	source   Source
	sheet    Sheet
	results  map[*problem.Group]Result
	timeouts int
}

func (w *walk) group(g *problem.Group, ignored bool) (Result, error) {
	result := Result{Name: g.Name, Total: Total(g), Group: g}
	place := len(w.sheet.Groups) // a parent stands before its members
	if g.Name != "" {
		w.sheet.Groups = append(w.sheet.Groups, result)
	}
	var err error
	if needed := w.unmetNeed(g); needed != nil {
		result.Verdict, result.Needs = cmp.Or(w.results[needed].Verdict, runner.WA), needed.Name
	} else {
		result.Verdict, result.Score, err = w.judge(g, ignored || g.Ignored)
	}
	w.results[g] = result
	if g.Name != "" {
		w.sheet.Groups[place] = result
	}
	return result, err
}

// unmetNeed returns the first group that g needs and that was rejected or never reached.
func (w *walk) unmetNeed(g *problem.Group) *problem.Group {
	for _, needed := range g.Needs {
		if w.results[needed].Verdict != runner.AC {
			return needed
		}
	}
	return nil
}

func (w *walk) judge(g *problem.Group, ignored bool) (verdict runner.Verdict, score float64, err error) {
	parts, err := w.members(g, ignored)
	if err != nil {
		return runner.JE, 0, err
	}
	if g.Grader.Exists() {
		if verdict, score, err = w.askGrader(g, parts); err != nil {
			return runner.JE, 0, err
		}
	} else {
		verdict = verdictOf(g, parts)
		score = scoreOf(g, verdict, parts)
	}
	most := g.Points
	if verdict != runner.AC {
		most = max(most, 0) // a failure scores 0 even where a range lies below that
		if g.NothingIfRejected {
			score = 0
		}
	}
	score = problem.Tidy(score)
	if g.RoundsDown {
		score = math.Floor(score)
	}
	if g.Rounds && score < most {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(score, 'f', g.Decimals, 64), 64)
		score = min(rounded, problem.Tidy(most))
	}
	if score > problem.Tidy(most) {
		err = fault.Of(w.Task.Dir, "gives %s a score of %g, where at most %g is allowed", nameOf(g), score, g.Points).
			WithFix("correct the checker or the scores")
	}
	return verdict, score, err
}

func nameOf(g *problem.Group) string { return cmp.Or(g.Name, "the submission") }

// members returns the results of those that count, up to where the group stops.
func (w *walk) members(g *problem.Group, ignored bool) (parts []Result, err error) {
	for i, member := range g.Members {
		var part Result
		if member.Group != nil {
			part, err = w.group(member.Group, ignored)
		} else {
			part, err = w.test(g, i, ignored)
		}
		if err != nil {
			return nil, err
		}
		if member.Group != nil && member.Group.Ignored {
			continue
		}
		parts = append(parts, part)
		failed := part.Verdict != runner.AC && (member.Group != nil || part.Score <= member.Consolation)
		if g.StopAtFailure && failed || g.StopAtFull && part.Score >= g.Points {
			break
		}
	}
	return parts, nil
}

// test returns the result of a group's member that is a test. The tests that
// follow it are asked for too, so that they can share the cores.
func (w *walk) test(g *problem.Group, at int, ignored bool) (Result, error) {
	member := g.Members[at]
	impatient := w.Patience > 0 && !g.StopAtFailure
	if impatient && w.timeouts >= w.Patience {
		w.sheet.CutShort = true
		return Result{Verdict: runner.TLE, Score: member.Consolation}, nil
	}
	run, known := w.source.Known(member.Test)
	if !known {
		var tests []int
		for ; at < len(g.Members) && g.Members[at].Group == nil; at++ {
			tests = append(tests, g.Members[at].Test)
		}
		err := w.source.Run(tests, g.StopAtFailure || impatient)
		run, known = w.source.Known(member.Test)
		if !known {
			return Result{}, err
		}
	}
	if impatient && run.Verdict == runner.TLE {
		w.timeouts++
	}
	w.sheet.Counted[member.Test] = w.sheet.Counted[member.Test] || !ignored
	if err := checkCredit(g, run); err != nil {
		return Result{}, fmt.Errorf("%s: %w", w.source.Name(member.Test), err)
	}
	return Result{Verdict: run.Verdict, Score: pointsOf(g, member, run, w.Task.PassFail)}, nil
}
