package verify

import (
	"context"
	"fmt"
	"slices"

	"cairn/judge/internal/grade"
	"cairn/runner"
)

// This file deals with labels that were given by a judge which lets a program run
// on past the output limit. There, one that prints for ever gets TLE.

// admitFlood lets OLE stand for TLE in a solution's promises, if the test that
// gave OLE does give TLE once the program is allowed to go on.
func (a *audit) admitFlood(ctx context.Context, r *row, q *grade.Inquiry) error {
	if !r.TimeBeforeOutput || r.result.Verdict != runner.OLE {
		return nil
	}
	promises, widened := slices.Clone(r.Expect), false
	for i := range promises {
		e := &promises[i]
		for _, verdicts := range []*[]runner.Verdict{&e.Verdict, &e.Permitted, &e.Required, &e.GroupVerdict} {
			if slices.Contains(*verdicts, runner.TLE) && !slices.Contains(*verdicts, runner.OLE) {
				*verdicts, widened = append(slices.Clone(*verdicts), runner.OLE), true
			}
		}
	}
	if !widened {
		return nil
	}
	late, err := q.RunsOutOfTime(ctx, slices.Index(a.report.Tests, r.result.FailedTest))
	if r.floods = late; late {
		r.Expect = promises
	}
	return err
}

func (a *audit) floodFinding(r *row) Finding {
	return Finding{Level: Warning, Kind: floodsOutput, File: r.Path, Test: r.result.FailedTest,
		Message: fmt.Sprintf("%s gets OLE on %s here, and TLE from a judge that lets it run on past the output limit, as its label assumes",
			a.name(r.Path), r.result.FailedTest),
		Hint: "make it print less if the label must hold on every judge"}
}
