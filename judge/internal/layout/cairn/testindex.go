package cairn

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
)

// The bounds on all the groups of a problem together.
const (
	mostMembers = 1_000_000
	mostWork    = 400_000_000 // in bytes that are matched against a pattern
	parsingCost = 50          // of a byte of the input spec, counted as that many
)

// A testIndex finds the tests that groups name, without a pass over them all.
type testIndex struct {
	tests   []problem.Test
	byName  map[string][]int // by a test's name, its folders' and its series'
	names   []string         // in order
	members int
	work    int
}

var serial = memo.Regexp(`-[0-9]+$`)

func newTestIndex(tests []problem.Test) *testIndex {
	x := &testIndex{tests: tests, byName: map[string][]int{}}
	for i, test := range tests {
		whole := []string{test.Name}
		// Only samples must be named in full.
		if _, short, found := strings.Cut(test.Name, "/"); found && !test.Sample {
			whole = append(whole, short)
		}
		for _, name := range whole {
			if series := serial().ReplaceAllString(name, ""); series != name {
				x.byName[series] = append(x.byName[series], i)
			}
			for ; name != "."; name = path.Dir(name) {
				x.byName[name] = append(x.byName[name], i)
			}
		}
	}
	x.names = slices.Sorted(maps.Keys(x.byName))
	return x
}

// spend counts work against the bound.
func (x *testIndex) spend(work int) error {
	x.work += work
	if x.work > mostWork {
		return errors.New("the groups are too many to load with such patterns and bounds: " +
			"start each pattern with a name, or use fewer groups")
	}
	return nil
}

// selectTests returns the tests in a group's folder, and those that it lists
// or else those named after it.
func (x *testIndex) selectTests(s groupSettings) ([]int, error) {
	patterns := s.Tests
	if len(patterns) == 0 {
		patterns = []string{s.Name}
	}
	var chosen []int
	for _, i := range x.byName["tests/"+s.Name] {
		if strings.HasPrefix(x.tests[i].Name, "tests/"+s.Name+"/") {
			chosen = append(chosen, i)
		}
	}
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, fmt.Errorf(`%q is not a pattern, like "tests/small-*"`, pattern)
		}
		matched, err := x.matching(strings.TrimSuffix(strings.TrimSuffix(pattern, "/"), ".in"))
		if err != nil {
			return nil, err
		}
		if len(matched) == 0 {
			return nil, fmt.Errorf(`%q matches no test: put tests in tests/%[2]s/, `+
				`name an entry of [[tests]] %[2]q, or list them, like tests = [%[3]q]`,
				pattern, s.Name, x.tests[len(x.tests)-1].Name)
		}
		x.members += len(matched)
		if x.members > mostMembers {
			return nil, fmt.Errorf("the groups list more than %d tests in all: use needs in place of repeating tests",
				mostMembers)
		}
		chosen = append(chosen, matched...)
	}
	slices.Sort(chosen)
	return slices.Compact(chosen), nil
}

// matching returns the tests with a name that matches a pattern, once each.
func (x *testIndex) matching(pattern string) (tests []int, err error) {
	names := []string{pattern}
	if wild := strings.IndexAny(pattern, `*?[\`); wild >= 0 {
		first, _ := slices.BinarySearch(x.names, pattern[:wild])
		ending := pattern[strings.LastIndexAny(pattern, `*?]\`)+1:]
		names = nil
		for _, name := range x.names[first:] {
			if !strings.HasPrefix(name, pattern[:wild]) {
				break
			}
			work := 1
			if strings.HasSuffix(name, ending) {
				work += len(name) + len(pattern)
				if matched, _ := path.Match(pattern, name); matched {
					names = append(names, name)
				}
			}
			if err := x.spend(work); err != nil {
				return nil, err
			}
		}
	}
	for _, name := range names {
		for _, i := range x.byName[name] {
			if !x.tests[i].Sample || strings.HasPrefix(pattern, "samples") || pattern == x.tests[i].Name {
				tests = append(tests, i)
			}
		}
	}
	slices.Sort(tests)
	return slices.Compact(tests), nil
}
