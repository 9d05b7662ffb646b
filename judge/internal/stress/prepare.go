package stress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"cairn/judge/internal/evaluate"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
	"cairn/runner"
)

// prepare builds the programs and makes the problem's tests.
func (h *Hunt) prepare(ctx context.Context) error {
	parties := []*party{&h.solution, &h.reference, &h.generator}
	// Each reports its own error, so that the same one is shown every time.
	var failures [4]error
	var group errgroup.Group
	for i, code := range []lang.Code{h.Solution, h.Reference, h.Generator} {
		if !code.Exists() {
			continue
		}
		if h.Problem != nil && parties[i] != &h.generator {
			code = h.Problem.Solution(code)
		}
		if h.Problem != nil {
			code.Encoding = cmp.Or(code.Encoding, h.Problem.Encoding)
		}
		group.Go(func() error {
			parties[i].path = code.Path
			parties[i].program, failures[i] = (&testset.Tool{Builder: h.Builder, Code: code}).Build(ctx)
			return nil
		})
	}
	if h.Problem != nil {
		failures[3] = h.prepareProblem(ctx)
	}
	group.Wait()
	if err := cmp.Or(failures[:]...); err != nil {
		return err
	}

	for _, p := range []*party{&h.reference, &h.generator} {
		if p.path != "" && p.program.Doubt != nil {
			return fmt.Errorf("%s: %w", p.path, p.program.Doubt)
		}
	}

	h.Limits = h.Limits.Over(h.Builder.Config.Limits)
	for _, p := range parties {
		limits := testset.SetterLimits(h.Builder.Config, h.Limits)
		if p == &h.solution {
			limits = h.Limits
		}
		switch {
		case p.path == "":
		case h.Set == nil || p == &h.generator:
			p.job = p.program.Job(limits)
		default:
			p.job = h.Set.Solution(p.program, p.path, limits).Job
		}
	}
	if h.solution.job.Dialogue = true; h.Rule != nil {
		h.solution.job.Rule = *h.Rule
	}
	h.inputs = newInputs(h)
	h.reach = newReach(h)
	return nil
}

func (h *Hunt) prepareProblem(ctx context.Context) (err error) {
	if h.Set == nil {
		if h.Set, err = testset.Prepare(ctx, h.Builder, h.Problem, nil); err != nil {
			return err
		}
	}
	if h.Limits, err = h.Set.Limits(ctx, h.Limits); err != nil {
		return err
	}
	h.tests = slices.Clone(h.Set.Tests)
	if at := slices.IndexFunc(h.tests, func(t testset.Test) bool { return !t.Answer.IsBlank() }); at >= 0 && h.Set.Kind.FixedAnswers {
		return fmt.Errorf("%s is a multi-pass problem whose validator is given answers, such as %s, and no program can make those for new inputs: use 'judge run'",
			h.Problem.Dir, h.tests[at].Origin.Answer)
	}
	for i := range h.tests {
		if h.Rule != nil {
			h.tests[i].Rule = nil
		}
	}
	// The last test is the likeliest to be of the most general kind.
	h.model = h.tests[len(h.tests)-1]
	for _, validator := range h.Problem.Validators {
		_, err := h.Set.Tool(validator.Code).Build(ctx)
		if unavailable := new(testset.Unavailable); errors.As(err, &unavailable) {
			h.warn("inputs are not held to %v", unavailable)
		} else if err != nil {
			return err
		} else {
			h.validators = append(h.validators, validator)
		}
	}
	return nil
}

// selfJudging reports whether a solution can be judged with no answer, as
// against an interactor that decides alone.
func (h *Hunt) selfJudging() bool {
	return h.Problem != nil && !evaluate.KindOf(&h.Problem.Task).NeedsAnswers
}

func (h *Hunt) hasDialogue() bool {
	return h.Problem != nil && evaluate.KindOf(&h.Problem.Task).Dialogue
}

func (h *Hunt) findsWrongAnswers() bool { return h.Reference.Exists() || h.selfJudging() }

// validate returns a [testset.Invalid] if one of the problem's validators refuses
// an input that is meant to be like a test.
func (h *Hunt) validate(ctx context.Context, input []byte, like testset.Test) error {
	// A group of Cairn's own only narrows what is valid, but a validator from
	// elsewhere may need some group's arguments.
	var bounds problem.Bounds
	if all := testset.BoundsOf(like.Origin); h.Problem != nil && h.Problem.Policy.ValidatesByGroup {
		bounds = all[len(all)-1]
	}
	for _, validator := range h.validators {
		if err := h.Set.Validate(ctx, validator, bounds, runner.Bytes(input)); err != nil {
			return err
		}
	}
	return nil
}
