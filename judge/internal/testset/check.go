package testset

import (
	"cmp"
	"slices"
	"strings"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/runner/compare"
)

// comparesText reports whether outputs must match answers that nobody has proved.
func comparesText(p *problem.Problem) bool {
	return evaluate.KindOf(&p.Task).Compares() && !p.Policy.TrustsFiles
}

// checkTest refuses a test that right programs would fail.
func checkTest(b *lang.Builder, p *problem.Problem, test Test) error {
	spec := test.Origin
	if spec.Input != "" && p.Format != nil && test.Input.IsBlank() && p.Format.Validate(strings.NewReader("")) != nil {
		return fault.Of(spec.Input, "is empty, which the input format in problem.toml does not allow").
			WithFix("fill it in, or remove the test")
	}
	// A file for a checker or an interactor need not be anything that a program prints.
	if kind := evaluate.KindOf(&p.Task); kind.Transcript || !kind.Compares() && spec.Answer != "" {
		return nil
	}
	if limit := p.Limits.Over(b.Config.Limits).Output; test.Answer.Size > int64(limit) {
		return fault.In(cmp.Or(spec.Answer, p.Reference.Path),
			"the answer to %s is larger than the %s that a program may print", spec.Name, limit).
			WithFix("raise limits.output in problem.toml")
	}
	if spec.Answer == "" || !comparesText(p) || p.Rule.Mode == compare.Exact {
		return nil
	}
	inAnswer, err := straysIn(b, test.Answer)
	if len(inAnswer) == 0 || err != nil {
		return err
	}
	// A program can be expected to repeat what it was given.
	inInput, err := straysIn(b, test.Input)
	if err != nil {
		return err
	}
	for _, s := range inAnswer {
		if !slices.ContainsFunc(inInput, func(given stray) bool { return given.Fault == s.Fault }) {
			return fault.At(fault.Place{File: spec.Answer, Line: s.Line}, "%s", s.Fault).
				WithFix(`if programs must print that, set compare = "exact" under [checker] in problem.toml`)
		}
	}
	return nil
}
