package inputspec

import (
	"bytes"
	"context"
	"testing"
)

// briefly wraps a fault so that a shrink ends after a few calls.
func briefly(fails func([]byte) bool) (context.Context, func([]byte) bool, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.Background())
	calls := 0
	return ctx, func(candidate []byte) bool {
		if calls++; calls == 30 {
			cancel()
		}
		return fails(candidate)
	}, cancel
}

func shrinkBriefly(t *testing.T, f *Spec, input []byte) {
	ctx, fails, cancel := briefly(func(candidate []byte) bool {
		mustValidate(t, f, candidate)
		return arbitraryFault(3)(candidate)
	})
	defer cancel()
	if _, err := f.Shrink(ctx, input, fails); err != nil {
		t.Fatalf("%q: shrinking %q: %v", f, input, err)
	}
}

func FuzzParse(f *testing.F) {
	for i, source := range formats {
		f.Add(source, uint64(i))
	}
	f.Fuzz(func(t *testing.T, source string, seed uint64) {
		format, err := Parse(source)
		if err != nil {
			checkError(t, err)
			return
		}
		input, err := format.Generate(seed, Size{int(seed % 40), int(seed % 101)})
		if err != nil {
			checkError(t, err)
			return
		}
		if mustValidate(t, format, input); len(input) < 10_000 {
			shrinkBriefly(t, format, input)
		}
	})
}

func FuzzValidate(f *testing.F) {
	for _, source := range formats {
		f.Add(source, mustGenerate(f, mustParse(f, source), 1, 5))
	}
	f.Fuzz(func(t *testing.T, source string, input []byte) {
		format, err := Parse(source)
		if err != nil {
			return
		}
		if err := format.Validate(bytes.NewReader(input)); err != nil {
			checkError(t, err)
			return
		}
		shrinkBriefly(t, format, input)
	})
}
