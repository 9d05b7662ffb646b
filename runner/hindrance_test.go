package runner

import (
	"testing"

	"cairn/runner/compare"
	"cairn/runner/sandbox"
)

func TestAHinderedRunCountsOnlyIfItIsKnownToBeRight(t *testing.T) {
	const hindrance = "the disk is full"
	hindered := sandbox.Result{Hindrance: hindrance}
	for name, c := range map[string]struct {
		test   Test
		run    outcome
		judged bool
	}{
		"right":     {Test{Answer: Bytes(nil)}, outcome{Result: hindered}, true},
		"wrong":     {Test{Answer: Bytes(nil)}, outcome{Result: hindered, mismatch: new(compare.Mismatch)}, false},
		"no file":   {Test{Answer: Bytes(nil)}, outcome{Result: hindered, noOutputFile: true}, false},
		"scored":    {Test{Answer: Bytes(nil)}, outcome{Result: hindered, ruling: ruling{credit: new(Credit)}}, false},
		"unchecked": {Test{}, outcome{Result: hindered, unjudged: true}, false},
	} {
		result, err := Job{}.conclude(t.Context(), nil, c.test, c.run)
		if c.judged && (err != nil || result.Verdict != AC) || !c.judged && (err == nil || err.Error() != hindrance) {
			t.Errorf("%s: got %+v, %v", name, result, err)
		}
	}
}
