package inputspec_test

import (
	"bytes"
	"slices"
	"testing"

	"cairn/judge/internal/inputspec"
	"cairn/judge/internal/inputspec/infer"
)

func TestInferredShapesFitTheirSamples(t *testing.T) {
	for _, source := range inputspec.Sources {
		var samples [][]byte
		for seed := range uint64(20) {
			samples = append(samples, inputspec.MustGenerate(t, inputspec.MustParse(t, source), seed, 15))
		}
		shape := infer.From(samples)
		if shape.String() == "" {
			continue
		}
		inferred := inputspec.MustParse(t, shape.String())
		for _, sample := range samples {
			inputspec.MustValidate(t, inferred, sample)
		}
		inputspec.CheckedShrink(t, inferred, samples[0], inputspec.ArbitraryFault(3))
	}
}

// The rules come from the samples, so they must admit each one, whatever its spec.
func TestRulesAdmitTheirSamples(t *testing.T) {
	t.Parallel()
	sources := slices.Clone(inputspec.SomeSources())
	for seed := range uint64(inputspec.Rounds(3, 25)) {
		sources = append(sources, inputspec.RandomSource(seed))
	}
	for _, source := range sources {
		f, err := inputspec.Parse(source)
		var samples [][]byte
		for seed := uint64(0); err == nil && seed < 20; seed++ {
			var sample []byte
			sample, err = f.Generate(seed, inputspec.Size{Lengths: 12, Values: 20})
			samples = append(samples, sample)
		}
		if err != nil {
			continue
		}
		shape := infer.From(samples)
		if shape.String() != "" {
			if sample := inputspec.RefusedByOwnRules(inputspec.MustParse(t, shape.String()), samples); sample != nil {
				t.Fatalf("the rules of %q refuse their sample %q", shape, sample)
			}
		}
		ctx, fails, cancel := inputspec.Briefly(inputspec.ArbitraryFault(3))
		if _, err := shape.Shrink(ctx, samples[0], fails); err != nil {
			t.Errorf("%q: %v", shape, err)
		}
		cancel()
	}
}

func FuzzInfer(f *testing.F) {
	for _, source := range inputspec.Sources {
		spec := inputspec.MustParse(f, source)
		f.Add(inputspec.MustGenerate(f, spec, 1, 5), inputspec.MustGenerate(f, spec, 2, 5))
	}
	f.Fuzz(func(t *testing.T, a, b []byte) {
		shape := infer.From([][]byte{a, b})
		if source := shape.String(); source != "" {
			inputspec.MustValidate(t, inputspec.MustParse(t, source), a)
			inputspec.MustValidate(t, inputspec.MustParse(t, source), b)
		}
		faulty := inputspec.ArbitraryFault(3)
		ctx, fails, cancel := inputspec.Briefly(faulty)
		defer cancel()
		if got, err := shape.Shrink(ctx, a, fails); err != nil || !bytes.Equal(got, a) && !faulty(got) {
			t.Fatalf("got %q, %v; want an input that fails", got, err)
		}
	})
}
