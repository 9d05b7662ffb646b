package grade

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// This file walks a problem's groups, running the tests that the score needs.

// A scorer holds one walk.
type scorer struct {
	*trial
	groups  map[*problem.Group]GroupResult
	shown   []GroupResult
	counted map[int]bool // tests; false for one that only ignored groups have

	patience, timeouts int
	cutShort           bool
}

// groupsOf returns the tree that gives a problem's score.
func (g *Grader) groupsOf(p *problem.Problem) *problem.Group {
	if p.Groups != nil && g.Scoring.Mode == "" {
		return p.Groups
	}
	scoring := g.Scoring.Over(p.Scoring).Over(g.Builder.Config.Scoring)
	total := float64(scoring.Total)
	if p.Groups != nil && !math.IsInf(p.Groups.Points, 0) {
		total = p.Groups.Points
	}
	flat, _ := g.flat.Get(context.Background(), p, func() (*problem.Group, error) {
		return problem.Flat("", everyTest(p), total, scoring.Mode == config.Share), nil
	})
	return flat
}

func everyTest(p *problem.Problem) []int {
	tests := make([]int, len(p.Tests))
	for i := range tests {
		tests[i] = i
	}
	return tests
}

// bounded returns a number of points for JSON, which has no infinity.
func bounded(points float64) float64 {
	if math.IsInf(points, 0) {
		return 0
	}
	return points
}

func (s *scorer) group(ctx context.Context, g *problem.Group, ignored bool) (result GroupResult, err error) {
	ignored = ignored || g.Ignored
	result = GroupResult{Name: g.Name, Total: bounded(g.Points), Group: g}
	place := len(s.shown)
	if g.Name != "" {
		s.shown = append(s.shown, result)
	}
	defer func() {
		if s.groups[g] = result; g.Name != "" {
			s.shown[place] = result
		}
	}()
	for _, needed := range g.Needs {
		// One that was never reached is not accepted either.
		if earlier := s.groups[needed]; earlier.Verdict != runner.AC {
			result.Verdict, result.Needs = cmp.Or(earlier.Verdict, runner.WA), needed.Name
			return result, nil
		}
	}

	var parts []GroupResult
	for i, member := range g.Members {
		var part GroupResult
		if member.Group != nil {
			part, err = s.group(ctx, member.Group, ignored)
		} else {
			part, err = s.test(ctx, g, i, ignored)
		}
		if err != nil {
			return result, err
		}
		if member.Group != nil && member.Group.Ignored {
			continue
		}
		parts = append(parts, part)
		if g.StopAtFailure && part.Verdict != runner.AC && (member.Group != nil || part.Score <= member.Consolation) {
			break
		}
		if g.StopAtFull && part.Score >= g.Points {
			break
		}
	}
	if g.Grader.Exists() {
		result.Verdict, result.Score, err = s.askGrader(ctx, g, parts)
	} else {
		result.Verdict = verdictOf(g, parts)
		result.Score = scoreOf(g, result.Verdict, parts)
	}
	if g.NothingIfRejected && result.Verdict != runner.AC {
		result.Score = 0
	}
	result.Score = problem.Tidy(result.Score)
	most := g.Points
	if result.Verdict != runner.AC {
		most = max(most, 0) // a failure scores 0 even where a range lies below that
	}
	if err == nil && result.Score > problem.Tidy(most) {
		err = fmt.Errorf("%s gives %s a score of %g, where at most %g is allowed: correct the checker or the scores",
			s.set.Problem.Dir, cmp.Or(g.Name, "the submission"), result.Score, g.Points)
	}
	return result, err
}

// test returns the result of a group's member that is a test. The tests that
// follow it are run too, so that they can share the cores.
func (s *scorer) test(ctx context.Context, g *problem.Group, at int, ignored bool) (GroupResult, error) {
	member := g.Members[at]
	impatient := s.patience > 0 && !g.StopAtFailure
	if impatient && s.timeouts >= s.patience {
		s.cutShort = true
		return GroupResult{Verdict: runner.TLE, Score: member.Consolation}, nil
	}
	if _, known := s.known(member.Test); !known {
		var tests []int
		for ; at < len(g.Members) && g.Members[at].Group == nil; at++ {
			tests = append(tests, g.Members[at].Test)
		}
		if err := s.run(ctx, tests, g.StopAtFailure || impatient); err != nil {
			if _, known := s.known(member.Test); !known {
				return GroupResult{}, err
			}
		}
	}
	run, _ := s.known(member.Test)
	if impatient && run.Verdict == runner.TLE {
		s.timeouts++
	}
	s.counted[member.Test] = s.counted[member.Test] || !ignored
	part := GroupResult{Verdict: run.Verdict, Score: member.Consolation}
	switch credit := run.Credit; {
	case credit != nil && credit.OutOf > 0 && g.NeedsCredit:
		return part, fmt.Errorf("%s: the checker gave a share of the points, but the group has no bound to take it of: write score.txt, or bound the group", s.set.Tests[member.Test].Name)
	case credit != nil && g.NoCredit && (credit.OutOf == 0 || credit.Points < credit.OutOf):
		return part, fmt.Errorf("%s: the checker gave a score, but the group is pass-fail: correct the checker, or set the group's score_aggregation to min or sum", s.set.Tests[member.Test].Name)
	case credit != nil && !s.set.Problem.PassFail:
		if part.Score = credit.Points; credit.OutOf > 0 {
			part.Score = member.Points * credit.Points / credit.OutOf
		} else if g.Points == 0 && !g.Penalises {
			part.Score = 0 // as for the samples
		}
	case run.Verdict == runner.AC && g.NeedsCredit:
		return part, fmt.Errorf("%s: the checker accepted the output but gave no score, which a group with no bound needs: correct the checker, or bound the group", s.set.Tests[member.Test].Name)
	case run.Verdict == runner.AC:
		part.Score = member.Points
	}
	return part, nil
}

var worstFirst = []runner.Verdict{runner.RE, runner.MLE, runner.TLE, runner.OLE, runner.WA, runner.AC}

func verdictOf(g *problem.Group, parts []GroupResult) runner.Verdict {
	verdict := runner.AC
	for _, part := range parts {
		if g.AcceptAlways || g.AcceptAny && part.Verdict == runner.AC {
			return runner.AC
		}
		if verdict == runner.AC || g.WorstVerdict && slices.Index(worstFirst, part.Verdict) < slices.Index(worstFirst, verdict) {
			verdict = part.Verdict
		}
	}
	return verdict
}

func scoreOf(g *problem.Group, verdict runner.Verdict, parts []GroupResult) float64 {
	scores, sum := make([]float64, len(parts)), 0.0
	for i, part := range parts {
		scores[i], sum = part.Score, sum+part.Score
	}
	switch {
	case g.Combine == problem.Whole && verdict == runner.AC:
		return g.Points
	case g.Combine == problem.Whole || len(parts) == 0:
		return 0
	case g.Combine == problem.Min:
		return slices.Min(scores)
	case g.Combine == problem.Max:
		return slices.Max(scores)
	case g.Combine == problem.Mean:
		return sum / float64(len(parts))
	}
	return sum
}

// graderWords are the verdicts of a grader's input and output.
var graderWords = map[string]runner.Verdict{"AC": runner.AC, "WA": runner.WA, "TLE": runner.TLE, "RTE": runner.RE, "MLE": runner.MLE, "OLE": runner.OLE}

func (s *scorer) askGrader(ctx context.Context, g *problem.Group, parts []GroupResult) (runner.Verdict, float64, error) {
	var input, output bytes.Buffer
	for _, part := range parts {
		word := part.Verdict.String()
		if part.Verdict == runner.RE || part.Verdict == runner.MLE || part.Verdict == runner.OLE {
			word = "RTE"
		}
		fmt.Fprintln(&input, word, strconv.FormatFloat(part.Score, 'f', -1, 64))
	}
	test := runner.Test{Input: runner.Bytes(input.Bytes()), Output: func() (io.Writer, error) {
		output.Reset()
		return &output, nil
	}}
	call := "grading " + cmp.Or(g.Name, "the submission")
	if err := s.set.Tool(g.Grader).Run(ctx, call, test, g.GraderArgs...); err != nil {
		return runner.JE, 0, err
	}
	if words := strings.Fields(output.String()); len(words) == 2 && graderWords[words[0]] != runner.JE {
		if score, err := strconv.ParseFloat(words[1], 64); err == nil && !math.IsNaN(score) && !math.IsInf(score, 0) {
			return graderWords[words[0]], score, nil
		}
	}
	return runner.JE, 0, fmt.Errorf(`%s printed %.60q when %s: it must print a verdict and a score, like "AC 10"`, g.Grader.Path, output.String(), call)
}
