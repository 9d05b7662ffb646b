package fault

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"
)

func TestWordingAndPlace(t *testing.T) {
	for _, c := range []struct {
		err   error
		text  string
		place Place
	}{
		{Of("1.in", "has no answer").WithFix("add %s", "1.ans"), "1.in has no answer: add 1.ans", Place{"1.in", 0}},
		{In("a.xml", "no tests").WithFix("add one"), "a.xml: no tests; add one", Place{"a.xml", 0}},
		{At(Place{"a:1.toml", 3}, "bad key"), "a:1.toml:3: bad key", Place{"a:1.toml", 3}},
		{About("b", "the name b is odd"), "the name b is odd", Place{"b", 0}},
		{fmt.Errorf("--roster: %w", Of("100%.csv", "is empty")), "--roster: 100%.csv is empty", Place{"100%.csv", 0}},
		{In("outer", "%w", Of("inner", "is bad")), "outer: inner is bad", Place{"outer", 0}},
		{errors.New("x.go:3: only text"), "x.go:3: only text", Place{}},
	} {
		place, found := PlaceOf(c.err)
		if c.err.Error() != c.text || place != c.place || found != (c.place != Place{}) {
			t.Errorf("got %q at %v, want %q at %v", c.err, place, c.text, c.place)
		}
	}
}

func TestTheCauseIsKept(t *testing.T) {
	if err := Of("a", "cannot be read (%w)", fs.ErrPermission); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("%v lost its cause", err)
	}
}
