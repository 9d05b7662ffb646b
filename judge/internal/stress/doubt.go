package stress

import (
	"bytes"
	"cmp"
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
	if found.result.Verdict != runner.WA || h.judgedByProgram() || len(trimEnd(found.expected)) > 0 {
		return nil
	}
	for i := range uint64(others) {
		other := &finding{origin: h.inputs.origin(found.origin.seed + 1 + 2*i), like: h.model}
		var err error
		if other.input, err = h.inputs.make(ctx, other.origin); err != nil {
			return nil
		}
		if h.runReference(ctx, other, patience(found.referenceTime)); !other.answered || len(trimEnd(other.expected)) > 0 {
			return nil
		}
	}
	return fmt.Errorf("the reference %s printed nothing for any of %d inputs: it must write each answer to standard output", h.Reference.Path, others+1)
}

func (h *Hunt) judgedByProgram() bool {
	return h.solution.job.Checker != nil || h.solution.job.Interactor != nil
}

// checkReferencePasses returns an error if the checker behind a WA would not
// accept the reference either.
func (h *Hunt) checkReferencePasses(ctx context.Context, f *finding) error {
	if f.result.Verdict != runner.WA || h.solution.job.Checker == nil || !f.answered || h.selfJudging() {
		return nil
	}
	result, err := h.solution.job.Check(ctx, h.Builder.Pool, f.like.Like(runner.Bytes(f.input), runner.Bytes(f.expected)), bytes.NewReader(f.expected))
	if err != nil || result.Verdict == runner.AC {
		return err
	}
	return h.withInput(ctx, fmt.Sprintf("the checker %s rejects the output of the reference %s: %s; correct one of the two",
		h.solution.job.Checker.Name, h.Reference.Path, result.Message), f.input)
}

// advise warns about a finding that the user may not count as a failure.
func (h *Hunt) advise(f *finding) {
	if f.result.NearLimit && f.result.Verdict != runner.WA && f.result.Verdict != runner.RE {
		h.warn("the solution is within a tenth of the limit on this input, so it may pass another time")
	}
	if f.result.Verdict != runner.WA || h.judgedByProgram() || cmp.Or(f.like.Like(nil, nil).Rule, &h.solution.job.Rule).Mode == compare.Floats || !bytes.Contains(f.expected, []byte(".")) && !bytes.Contains(f.got, []byte(".")) {
		return
	}
	tolerant := compare.Rule{Mode: compare.Floats, Absolute: 1e-6, Relative: 1e-6}
	if mismatch, err := tolerant.Compare(bytes.NewReader(f.got), bytes.NewReader(f.expected)); mismatch == nil && err == nil {
		h.warn("the two outputs agree to within 1e-6; if that is close enough, add --tolerance 1e-6")
	}
}
