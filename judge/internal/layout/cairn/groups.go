package cairn

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/problem"
)

// groupSettings is one [[groups]] of problem.toml.
type groupSettings struct {
	Name          string   `toml:"name"`
	Score         *float64 `toml:"score"`
	Mode          string   `toml:"mode"`
	Tests         []string `toml:"tests"`
	Needs         []string `toml:"needs"`
	Bounds        string   `toml:"bounds"`
	ValidatorArgs []any    `toml:"validator_args"`

	Time   config.Duration `toml:"time"`
	Memory config.Size     `toml:"memory"`
}

// addGroups makes the tree of groups, and puts the tests in its order: the
// samples, then each group's.
func (l *loader) addGroups() error {
	written := l.settings.Groups
	if len(written) == 0 || len(l.Tests) == 0 {
		return nil
	}
	if l.file.Has("scoring", "mode") {
		return l.file.Errorf("scoring.mode", "has no effect beside [[groups]]: give each group its own mode")
	}
	samples := &problem.Group{Name: "samples", Combine: problem.Whole}
	for i, test := range l.Tests {
		if test.Sample {
			samples.Members = append(samples.Members, problem.Member{Test: i})
		}
	}
	root := new(problem.Group)
	byName := map[string]*problem.Group{samples.Name: samples}
	if len(samples.Members) > 0 {
		root.Members = []problem.Member{{Group: samples}}
	}
	index := newTestIndex(l.Tests)
	for i, s := range written {
		group, err := l.newGroup(s, byName, index)
		if err != nil {
			return l.file.Errorf("groups", "%s: %v", cmp.Or(s.Name, fmt.Sprint("entry ", i+1)), err)
		}
		byName[s.Name] = group
		root.Members = append(root.Members, problem.Member{Group: group})
		root.Points += group.Points
	}
	root.Points = problem.Tidy(root.Points)
	if total := float64(l.Scoring.Total); total != 0 && total != root.Points {
		return l.file.Errorf("scoring.total",
			"the groups' scores add up to %g: change them, or remove the total", root.Points)
	}
	if root.Points == 0 {
		return l.file.Errorf("groups", "no group scores anything: give one a score above 0")
	}
	l.Groups = root
	if err := l.setGroupLimits(); err != nil {
		return err
	}
	// Any valid input belongs in a last group that has no bounds of its own.
	if last := written[len(written)-1]; l.SaveDir != "" && last.Bounds == "" && len(last.ValidatorArgs) == 0 {
		l.SaveDir = filepath.Join(l.SaveDir, last.Name)
	} else {
		l.SaveDir = ""
	}
	return l.orderTests()
}

// setGroupLimits lays each test's own limits over its groups'. A test runs once, so
// they must agree.
func (l *loader) setGroupLimits() error {
	stated := map[string]config.Limits{}
	for _, s := range l.settings.Groups {
		stated[s.Name] = config.Limits{Time: s.Time, Memory: s.Memory}
	}
	first := map[int]string{} // the name of each test's first group
	for _, child := range l.Groups.Members {
		name := child.Group.Name
		for _, member := range child.Group.Members {
			first[member.Test] = cmp.Or(first[member.Test], name)
			test, other := l.Tests[member.Test], first[member.Test]
			if test.Limits.Over(stated[name]).Over(l.Limits) != test.Limits.Over(stated[other]).Over(l.Limits) {
				return fault.At(l.Places.Group(name), "the test %s is in the groups %s and %s, whose limits differ",
					test.Name, other, name).WithFix("take it out of %s, which can have needs = [%q]", name, other)
			}
		}
	}
	for test, group := range first {
		l.Tests[test].Limits = l.Tests[test].Limits.Over(stated[group])
	}
	return nil
}

// orderTests puts the tests in the order of the groups, which must have them all.
func (l *loader) orderTests() error {
	order := l.Groups.Tests()
	place := map[int]int{}
	tests := make([]problem.Test, len(order))
	for at, test := range order {
		place[test], tests[at] = at, l.Tests[test]
	}
	for i, test := range l.Tests {
		if _, ok := place[i]; !ok {
			return l.file.Errorf("groups", "the test %s is in no group: list it under a group's tests", test.Name)
		}
	}
	for _, child := range l.Groups.Members {
		for i := range child.Group.Members {
			child.Group.Members[i].Test = place[child.Group.Members[i].Test]
		}
		slices.SortFunc(child.Group.Members, func(a, b problem.Member) int { return a.Test - b.Test })
	}
	l.Tests = tests
	return nil
}

func (l *loader) newGroup(
	s groupSettings, earlier map[string]*problem.Group, index *testIndex,
) (*problem.Group, error) {
	switch {
	case !planName().MatchString(s.Name):
		return nil, errors.New(`give it a name of letters, digits, _, . and -, like name = "small"`)
	case s.Name == "samples":
		return nil, errors.New("the samples are a group already, which scores nothing: choose another name")
	case earlier[s.Name] != nil:
		return nil, errors.New("an earlier group has that name too: change one")
	case s.Score == nil || !(*s.Score >= 0 && *s.Score <= 1e9):
		return nil, errors.New("give it a score of 0 or more, like score = 30")
	case !slices.Contains([]string{"", "all", "share", "sum"}, s.Mode):
		return nil, fmt.Errorf(`unknown mode %q: `+
			`use "all" (all or nothing) or "share" (an equal part for each test)`, s.Mode)
	}
	tests, err := index.selectTests(s)
	if err != nil {
		return nil, err
	}
	group := problem.Flat(s.Name, tests, *s.Score, s.Mode == "share" || s.Mode == "sum")
	for _, name := range s.Needs {
		if earlier[name] == nil {
			return nil, fmt.Errorf("it needs %q, but no group above it has that name", name)
		}
		if len(earlier[name].Members) > 0 {
			group.Needs = append(group.Needs, earlier[name])
		}
	}

	bounds := problem.Bounds{Group: s.Name}
	if s.Bounds != "" {
		if l.Format == nil {
			return nil, errors.New("bounds narrow the input format, and there is none: " +
				"add input at the top of the file")
		}
		// The input spec is parsed again for each bound.
		if err := index.spend(parsingCost * len(l.Format.String()) * (2 + strings.Count(s.Bounds, ":"))); err != nil {
			return nil, err
		}
		if bounds.Format, err = l.Format.Narrow(s.Bounds); err != nil {
			return nil, fmt.Errorf("bounds: %w", err)
		}
	}
	if len(s.ValidatorArgs) > 0 {
		args, ok := words(s.ValidatorArgs)
		if !ok {
			return nil, errors.New(strings.Replace(wordsHint, "args", "validator_args", 1))
		}
		if len(l.Validators) == 0 {
			return nil, fmt.Errorf("validator_args need a validator: add %s", l.path("validator.go"))
		}
		bounds.Args = map[string][]string{"": args}
	}
	for _, test := range tests {
		l.Tests[test].Bounds = append(l.Tests[test].Bounds, bounds)
	}
	return group, nil
}
