package score

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/problem"
	"cairn/runner"
)

// checkCredit returns an error if a checker's score, or the lack of one, does not suit the group.
func checkCredit(g *problem.Group, run runner.Result) error {
	switch credit := run.Credit; {
	case credit != nil && credit.OutOf > 0 && g.NeedsCredit:
		return errors.New("the checker gave a share of the points, but the group has no bound to take it of: " +
			"write score.txt, or bound the group")
	case credit != nil && g.NoCredit && (credit.OutOf == 0 || credit.Points < credit.OutOf):
		return errors.New("the checker gave a score, but the group is pass-fail: " +
			"correct the checker, or set the group's score_aggregation to min or sum")
	case credit == nil && run.Verdict == runner.AC && g.NeedsCredit:
		return errors.New("the checker accepted the output but gave no score, which a group with no bound needs: " +
			"correct the checker, or bound the group")
	}
	return nil
}

// pointsOf returns what a member that is a test scores. With passFail, its verdict alone decides.
func pointsOf(g *problem.Group, member problem.Member, run runner.Result, passFail bool) float64 {
	credit := run.Credit
	if passFail {
		credit = nil
	}
	switch {
	case credit == nil && run.Verdict == runner.AC:
		return member.Points
	case credit == nil:
		return member.Consolation
	case credit.OutOf > 0:
		return member.Points * credit.Points / credit.OutOf
	case g.Points == 0 && !g.Penalises:
		return 0 // as for the samples
	}
	return credit.Points
}

var worstFirst = []runner.Verdict{runner.RE, runner.MLE, runner.TLE, runner.OLE, runner.WA, runner.AC}

func verdictOf(g *problem.Group, parts []Result) runner.Verdict {
	verdict := runner.AC
	for _, part := range parts {
		if g.AcceptAlways || g.AcceptAny && part.Verdict == runner.AC {
			return runner.AC
		}
		isWorse := slices.Index(worstFirst, part.Verdict) < slices.Index(worstFirst, verdict)
		if verdict == runner.AC || g.WorstVerdict && isWorse {
			verdict = part.Verdict
		}
	}
	return verdict
}

func scoreOf(g *problem.Group, verdict runner.Verdict, parts []Result) float64 {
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

// graderWords are the verdicts of a grader's output.
var graderWords = map[string]runner.Verdict{
	"AC": runner.AC, "WA": runner.WA, "TLE": runner.TLE, "RTE": runner.RE, "MLE": runner.MLE, "OLE": runner.OLE,
}

func (w *walk) askGrader(g *problem.Group, parts []Result) (runner.Verdict, float64, error) {
	var input strings.Builder
	for _, part := range parts {
		word := part.Verdict.String()
		if part.Verdict == runner.RE || part.Verdict == runner.MLE || part.Verdict == runner.OLE {
			word = "RTE"
		}
		fmt.Fprintln(&input, word, strconv.FormatFloat(part.Score, 'f', -1, 64))
	}
	call := "grading " + nameOf(g)
	output, err := w.source.Grade(g, call, input.String())
	if err != nil {
		return runner.JE, 0, err
	}
	if words := strings.Fields(output); len(words) == 2 && graderWords[words[0]] != runner.JE {
		if score, err := strconv.ParseFloat(words[1], 64); err == nil && !math.IsNaN(score) && !math.IsInf(score, 0) {
			return graderWords[words[0]], score, nil
		}
	}
	return runner.JE, 0, fault.Of(g.Grader.Path, "printed %.60q when %s", output, call).
		WithFix(`it must print a verdict and a score, like "AC 10"`)
}
