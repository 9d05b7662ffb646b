package testset

import (
	"cmp"
	"fmt"

	"cairn/judge/internal/text"
)

// Named returns the test that has a name.
func (s *Set) Named(name string) (Test, error) {
	var names []string
	for _, test := range s.Tests {
		if test.Name == name {
			return test, nil
		}
		names = append(names, test.Name)
	}
	return Test{}, fmt.Errorf("%s has no test %q: give a whole name, such as %s",
		s.Task.ID, name, text.Safe(cmp.Or(text.Closest(name, names), names[0])))
}
