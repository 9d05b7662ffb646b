package stress

import (
	"bytes"
	"context"
	"fmt"

	"cairn/runner"
	"cairn/runner/compare"
)

// This file looks for signs that a finding is not the solution's fault.

// checkReferenceSpeaks returns an error if the empty answer behind a WA is all
// that the reference ever gives.
func (h *Hunt) checkReferenceSpeaks(ctx context.Context, found *finding) error {
	const others = 20
	if found.result.Verdict != runner.WA || len(trimEnd(found.expected)) > 0 {
		return nil
	}
	for i := range uint64(others) {
		other := &finding{origin: h.inputs.origin(found.origin.seed + 1 + 2*i)}
		var err error
		if other.input, err = h.inputs.make(ctx, other.origin); err != nil {
			return nil
		}
		if h.runReference(ctx, other, patience(found.referenceTime)); !other.answered || len(trimEnd(other.expected)) > 0 {
			return nil
		}
	}
	return fmt.Errorf("the reference %s printed nothing for any of %d inputs: it must write each answer to standard output", h.Reference, others+1)
}

// advise warns about a finding that the user may not count as a failure.
func (h *Hunt) advise(f *finding) {
	if f.result.NearLimit && f.result.Verdict != runner.WA && f.result.Verdict != runner.RE {
		h.warn("the solution is within a tenth of the limit on this input, so it may pass another time")
	}
	if f.result.Verdict != runner.WA || h.Rule.Mode == compare.Floats || !bytes.Contains(f.expected, []byte(".")) && !bytes.Contains(f.got, []byte(".")) {
		return
	}
	tolerant := compare.Rule{Mode: compare.Floats, Absolute: 1e-6, Relative: 1e-6}
	if mismatch, err := tolerant.Compare(bytes.NewReader(f.got), bytes.NewReader(f.expected)); mismatch == nil && err == nil {
		h.warn("the two outputs agree to within 1e-6; if that is close enough, add --tolerance 1e-6")
	}
}
