package web

import (
	"strings"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/report"
	"cairn/judge/internal/testset"
	"cairn/judge/internal/text"
)

// This file adds what --since and --stress found, and the advice on comparisons.

func (b *builder) nameOf(contestant string) string {
	if i := indexIn(b.students, contestant); i >= 0 {
		return b.Students[i].Name
	}
	return text.Safe(contestant)
}

func each(list []string, show func(string) string) (shown []string) {
	for _, s := range list {
		shown = append(shown, show(s))
	}
	return shown
}

func (b *builder) addChanges(since *grade.Comparison) {
	if since == nil {
		return
	}
	c := &comparison{File: text.Safe(since.File), Remarks: each(since.Terms, text.Safe), Unchanged: since.Unchanged}
	if len(since.Joined) > 0 {
		c.Remarks = append(c.Remarks, "Only in this report: "+strings.Join(each(since.Joined, b.nameOf), "; "))
	}
	if len(since.Left) > 0 {
		c.Remarks = append(c.Remarks, "Only in the earlier report: "+strings.Join(each(since.Left, b.nameOf), "; "))
	}
	for _, changed := range since.Changes {
		c.Changes = append(c.Changes, change{
			Name: b.nameOf(changed.Contestant), Problem: text.Safe(changed.Problem),
			Result: b.resultOf(changed.Contestant, changed.Problem),
			Before: (*mark)(changed.Before), After: (*mark)(changed.After), Causes: strings.Join(changed.Causes, ", "),
		})
	}
	b.Since = c
}

func (b *builder) addStress(s grade.Stress) {
	shown := stress{
		Problem: text.Safe(s.Problem), Submissions: s.Submissions, Inputs: s.Inputs,
		Warnings: each(s.Warnings, text.Safe),
	}
	for _, found := range s.Findings {
		f := finding{
			Input: b.store.add(allOf(found.Input)), Validated: found.Validated, Save: lossless(found.Save),
			Exposed: []exposed{},
		}
		command := "cat " + text.ShellWord(found.InputFile)
		f.Wholes = []whole{b.whole("input", "stress.in", testset.DataOf(found.Input), true, command)}
		if found.Answered {
			f.Expected = b.store.add(allOf(found.Expected))
		}
		for _, e := range found.Exposed {
			if i := b.resultOf(e.Contestant, s.Problem); i >= 0 {
				f.Exposed = append(f.Exposed, exposed{i, e.Verdict, message(e.Message)})
			}
		}
		shown.Findings = append(shown.Findings, f)
	}
	b.Stress = append(b.Stress, shown)
}

func (b *builder) addAdvice(all []grade.Advice) {
	for _, a := range all {
		shown := advice{Lead: text.Safe(report.AdviceLine(a)), Lines: strings.Join(a.Lines, "\n"), Results: []int{}}
		for _, contestant := range a.Contestants {
			if i := b.resultOf(contestant, a.Problem); i >= 0 {
				shown.Results = append(shown.Results, i)
			}
		}
		b.Advice, b.AfterAdvice = append(b.Advice, shown), report.AfterAdvice(all)
	}
}
