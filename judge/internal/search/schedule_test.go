package search

import (
	"fmt"
	"slices"
	"testing"

	"cairn/judge/internal/inputspec"
)

// Users replay seeds, so these values must not change.
func TestASeedKeepsItsOrigin(t *testing.T) {
	spec := new(inputspec.Spec)
	generator := &Generator{}
	modes := []Mode{{generator, []string{"tiny"}}, {generator, []string{"small"}}, {generator, []string{"large"}}}
	for _, c := range []struct {
		inputs Inputs
		seeds  []uint64
		want   string
	}{
		{Inputs{Spec: spec, MaxSize: 100}, []uint64{1, 13, 48, 55, 70, 99, 101},
			"[{0 0} {5 100} {10 57} {22 5} {30 30} {100 100} {0 0}]"},
		{Inputs{Spec: spec, MaxSize: 20}, []uint64{13, 99}, "[{5 20} {20 20}]"},
		{Inputs{Modes: modes, SmallModes: modes[:2]}, []uint64{1, 2, 4, 5, 14},
			"[[1 small] [2 tiny] [4 tiny] [5 tiny] [14 large]]"},
		{Inputs{Spec: spec, MaxSize: 100, Modes: modes}, []uint64{1, 2, 3, 4},
			"[{0 0} [2 small] {1 1} [4 large]]"},
	} {
		var got []any
		for _, seed := range c.seeds {
			if o := c.inputs.Origin(seed); o.FromSpec {
				got = append(got, o.Size)
			} else {
				got = append(got, o.Args())
			}
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("the seeds %v give %v, want %s", c.seeds, got, c.want)
		}
	}
}

func TestAHuntMeetsWorstInputsEarlyAndSkipsNoSeed(t *testing.T) {
	var seeds []uint64
	for turn := range 200 {
		seeds = append(seeds, HuntingSeed(1, turn))
	}
	if want := []uint64{1, 9000000001, 2, 9000000002}; !slices.Equal(seeds[:4], want) {
		t.Errorf("it starts with %v, want %v", seeds[:4], want)
	}
	if slices.Sort(seeds); len(slices.Compact(seeds)) != 200 || seeds[162] != 163 || seeds[199] != 9000000037 {
		t.Errorf("got the seeds %v", seeds)
	}
	if got := HuntingSeed(9000000005, 0); got != 9000000005 {
		t.Errorf("a replay starts with %d", got)
	}
}

func TestSpreadReordersEachCycle(t *testing.T) {
	var turns, spread []int
	for turn := SizeCycle; turn < 2*SizeCycle; turn++ {
		turns, spread = append(turns, turn), append(spread, Spread(turn))
	}
	if slices.Max(spread[:10]) < 2*SizeCycle-10 {
		t.Errorf("the first ten turns reach no large size: %v", spread[:10])
	}
	if slices.Sort(spread); !slices.Equal(spread, turns) {
		t.Errorf("got the turns %v", spread)
	}
}
