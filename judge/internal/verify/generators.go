package verify

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"cairn/judge/internal/problem"
	"cairn/judge/internal/testset"
)

// checkGenerators makes the generated inputs again, and compares.
func (a *audit) checkGenerators(ctx context.Context) {
	type call struct {
		spec  *problem.Test
		input testset.Data
	}
	var calls []call
	perGenerator := map[string]int{}
	for i := range a.p.Tests {
		// Another tool has already checked its own generators.
		const fewForReviewed = 2
		if spec := &a.p.Tests[i]; spec.Input == "" && a.inputs[i].Hash != "" && (!a.p.Policy.SparesAdvice || perGenerator[a.sourceOf(i)] < fewForReviewed) {
			perGenerator[a.sourceOf(i)]++
			calls = append(calls, call{spec, a.inputs[i]})
		}
	}
	planned := slices.ContainsFunc(a.p.Tests, func(test problem.Test) bool { return test.Input == "" })
	if a.p.Generator.Exists() && !planned && !a.p.Policy.SparesAdvice {
		// It makes no test, but judge stress will use it.
		spec := &problem.Test{TestRules: problem.TestRules{Name: "an input"}, GeneratorArgs: []string{"1"}}
		if input, err := a.set.Input(ctx, spec); err != nil {
			a.add(a.fault(err, a.p.Generator.Path))
		} else {
			calls = append(calls, call{spec, input})
		}
	}

	found := make([]*Finding, len(calls))
	each(ctx, a.workers(), len(calls), func(i int) {
		spec, code := calls[i].spec, a.set.Generator(calls[i].spec).Code
		same, err := remember(a, []string{"generator", a.keyOf(ctx, code), fmt.Sprintf("%q", spec.GeneratorArgs), calls[i].input.Hash},
			func() (bool, error) { return a.regenerates(ctx, spec, calls[i].input) })
		if err != nil {
			found[i] = new(a.fault(err, code.Path))
		} else if !same {
			found[i] = &Finding{Level: Error, Kind: unstableGenerator, File: code.Path,
				Message: fmt.Sprintf("the generator is not deterministic: two runs of '%s' printed different inputs", a.command(code.Path, spec.GeneratorArgs)),
				Hint:    "seed its random numbers with its first argument, and depend on neither the clock nor the order of a hash table"}
			if planned {
				found[i].Test = spec.Name
			}
		}
	})
	blamed := map[string]bool{}
	for _, f := range found {
		if f != nil && !blamed[f.File] {
			blamed[f.File] = true
			a.add(*f)
		}
	}
}

func (a *audit) regenerates(ctx context.Context, spec *problem.Test, input testset.Data) (bool, error) {
	defer a.Bar.Doing("making " + a.p.ID + "/" + spec.Name + " again")()
	// One that is seeded by the clock differs only once the second has changed.
	if info, err := os.Stat(input.File); err == nil {
		const coarseClock = 20 * time.Millisecond
		select {
		case <-ctx.Done():
		case <-time.After(min(time.Until(info.ModTime().Truncate(time.Second).Add(time.Second)), time.Second) + coarseClock):
		}
	}
	hash := sha256.New()
	err := a.set.Generate(ctx, spec, func() (io.Writer, error) {
		hash.Reset()
		return hash, nil
	})
	return hex.EncodeToString(hash.Sum(nil)) == input.Hash, err
}
