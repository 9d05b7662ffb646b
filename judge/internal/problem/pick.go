package problem

import (
	"fmt"
	"strings"

	"cairn/judge/internal/text"
)

// TestCalled returns the full name of the test that a user means: by that name, by its
// last parts, or by its input's file.
func (p *Problem) TestCalled(name string) (string, error) {
	const mostListed = 10
	var all, fitting []string
	for _, test := range p.Tests {
		if test.Name == name {
			return name, nil
		}
		all = append(all, test.Name)
		if strings.HasSuffix(test.Name, "/"+name) || strings.HasSuffix("/"+test.Input, "/"+name) {
			fitting = append(fitting, test.Name)
		}
	}
	switch {
	case len(fitting) == 1:
		return fitting[0], nil
	case len(fitting) > 1:
		return "", fmt.Errorf("%q may be %s or %s: give the whole name", name, fitting[0], fitting[1])
	case len(all) > mostListed:
		all = append(all[:mostListed], fmt.Sprintf("... (%s)", text.Count(len(all), "test")))
	}
	return "", fmt.Errorf("there is no test %q: the tests are %s", name, strings.Join(all, ", "))
}
