package testset

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/runner/compare"
)

// comparesText reports whether outputs must match answers that nobody has proved.
func comparesText(p *problem.Problem) bool {
	return p.Checker == nil && p.Interactor == nil && !p.Reviewed
}

// checkTest refuses a test that right programs would fail.
func checkTest(b *lang.Builder, p *problem.Problem, test Test) error {
	spec := test.Spec
	if spec.Input != "" && p.Format != nil && test.Input.IsBlank() && p.Format.Validate(strings.NewReader("")) != nil {
		return fmt.Errorf("%s is empty, which the input format in problem.toml does not allow: fill it in, or remove the test", spec.Input)
	}
	// A file for a checker or an interactor need not be anything that a program prints.
	if p.Interactor != nil || p.Checker != nil && spec.Answer != "" {
		return nil
	}
	if limit := p.Limits.Over(b.Config.Limits).Output; test.Answer.Size > int64(limit) {
		return fmt.Errorf("%s: the answer to %s is larger than the %s that a program may print; raise limits.output in problem.toml",
			cmp.Or(spec.Answer, p.Reference.Path), spec.Name, limit)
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
			return fmt.Errorf(`%s:%d: %s; if programs must print that, set compare = "exact" under [checker] in problem.toml`, spec.Answer, s.Line, s.Fault)
		}
	}
	return nil
}
