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
func (v *verification) checkGenerators(ctx context.Context) {
	type call struct {
		spec  *problem.Test
		input testset.Data
	}
	const unplanned = "an input"
	var calls []call
	perGenerator := map[string]int{}
	for i := range v.p.Tests {
		spec := &v.p.Tests[i]
		if spec.Input == "" && v.inputs[i].Hash != "" && perGenerator[v.sourceOf(i)] < v.standard.rerunsPerGenerator {
			perGenerator[v.sourceOf(i)]++
			calls = append(calls, call{spec, v.inputs[i]})
		}
	}
	planned := slices.ContainsFunc(v.p.Tests, func(test problem.Test) bool {
		return test.Input == "" && !test.Generator.Exists()
	})
	if v.p.Generator.Exists() && !planned && v.standard.advises {
		// It makes no test, but judge stress will use it.
		spec := &problem.Test{TestRules: problem.TestRules{Name: unplanned}, GeneratorArgs: []string{"1"}}
		if input, err := v.set.Input(ctx, spec); err != nil {
			v.addError(err, v.p.Generator.Path)
		} else {
			calls = append(calls, call{spec, input})
		}
	}

	found := make([]*Finding, len(calls))
	each(ctx, v.workers(), len(calls), func(i int) {
		spec, code := calls[i].spec, v.set.Generator(calls[i].spec).Code
		key := []string{"generator", v.keyOf(ctx, code), fmt.Sprintf("%q", spec.GeneratorArgs), calls[i].input.Hash}
		same, err := remember(ctx, v, key, func() (bool, error) { return v.regenerates(ctx, spec, calls[i].input) })
		if err != nil {
			found[i] = new(v.findingOf(err, code.Path))
		} else if !same {
			found[i] = &Finding{Level: Error, Kind: unstableGenerator, File: code.Path,
				Message: fmt.Sprintf("the generator is not deterministic: two runs of '%s' printed different inputs",
					v.command(code.Path, spec.GeneratorArgs)),
				Hint: "seed its random numbers with its first argument, " +
					"and depend on neither the clock nor the order of a hash table"}
			if spec.Name != unplanned {
				found[i].Test = spec.Name
			}
		}
	})
	blamed := map[string]bool{}
	for _, f := range found {
		if f != nil && !blamed[f.File] {
			blamed[f.File] = true
			v.add(*f)
		}
	}
}

func (v *verification) regenerates(ctx context.Context, spec *problem.Test, input testset.Data) (bool, error) {
	defer v.Bar.Doing("making " + v.p.ID + "/" + spec.Name + " again")()
	// One that is seeded by the clock differs only once the second has changed.
	if info, err := os.Stat(input.File); err == nil {
		const coarseClock = 20 * time.Millisecond
		nextSecond := info.ModTime().Truncate(time.Second).Add(time.Second)
		select {
		case <-ctx.Done():
		case <-time.After(min(time.Until(nextSecond), time.Second) + coarseClock):
		}
	}
	hash := sha256.New()
	err := v.set.Generate(ctx, spec, func() (io.Writer, error) {
		hash.Reset()
		return hash, nil
	})
	return hex.EncodeToString(hash.Sum(nil)) == input.Hash, err
}
