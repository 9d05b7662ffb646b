package polygon

import (
	"cmp"
	"math"
	"os"
	"slices"

	"cairn/judge/internal/layout/loading"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/problem"
)

// addGroups says how the problem is scored. Where nothing has points, groups
// serve only the validators and the solutions' tags.
func (l *loader) addGroups() (err error) {
	set := l.testset
	var all []float64
	for _, t := range set.Tests {
		all = append(all, t.Points)
	}
	for _, g := range set.Groups {
		all = append(all, g.Points)
	}
	if at := slices.IndexFunc(all, func(points float64) bool { return !(points >= 0 && points <= 1e9) }); at >= 0 {
		return l.errorf("points=\"%g\" is not a number from 0 to 1e9: correct it", all[at])
	}
	if slices.Max(all) == 0 {
		l.scoreWithoutPoints()
		return nil
	}

	var groups []*problem.Group
	byName := map[string]*problem.Group{}
	for _, t := range set.Tests {
		if byName[t.Group] == nil {
			if byName[t.Group], err = l.newGroup(t.Group); err != nil {
				return err
			}
			groups = append(groups, byName[t.Group])
		}
	}
	for _, written := range set.Groups {
		for _, dependency := range written.Dependencies {
			g, needed := byName[written.Name], byName[dependency.Group]
			switch _, declared := l.groups[dependency.Group]; {
			case g != nil && needed != nil:
				g.Needs = append(g.Needs, needed)
			case g != nil && !declared:
				return l.errorf("the group %s depends on %q, and there is no such group: correct it",
					g.Name, dependency.Group)
			}
		}
	}
	if l.Groups, err = problem.SumOf(groups); err != nil {
		return l.errorf("%v", err)
	}
	return nil
}

// newGroup returns the tests with a group's name, which may be "".
func (l *loader) newGroup(name string) (*problem.Group, error) {
	g, tests := &problem.Group{Name: name}, l.tests[name]
	for _, i := range tests {
		points := l.testset.Tests[i].Points
		g.Members = append(g.Members, problem.Member{Test: i, Points: points})
		g.Points = problem.Tidy(g.Points + points)
	}
	switch written := l.groups[name]; written.Policy {
	case "complete-group":
		g = problem.Flat(name, tests, cmp.Or(written.Points, g.Points), false)
	case "each-test", "":
		if g.Points == 0 && written.Points > 0 {
			g = problem.Flat(name, tests, written.Points, true)
		}
	default:
		return nil, l.errorf("the points policy %q of the group %s is not supported", written.Policy, name)
	}
	for i, member := range g.Members {
		l.Tests[member.Test].OutOf = member.Points
		if l.xml.Judging.Percent {
			l.Tests[member.Test].OutOf = 100
		}
		// A checker's points on a test that is worth nothing would count in full. A group
		// of its own, worth nothing too, keeps them out.
		if !l.xml.Judging.Percent && member.Points == 0 && g.Points > 0 {
			g.Members[i] = problem.Member{Group: &problem.Group{Members: []problem.Member{member}}}
		}
	}
	return g, nil
}

// scoreWithoutPoints makes the problem pass-fail, unless its checker gives
// points: then they are added up, as in an optimisation problem.
func (l *loader) scoreWithoutPoints() {
	l.PassFail = l.xml.Judging.Percent || !l.givesPoints()
	if !l.PassFail {
		l.Groups = &problem.Group{Points: math.Inf(1)}
	}
	for i := range l.Tests {
		if l.PassFail {
			l.Tests[i].OutOf = 100
		} else {
			l.Groups.Members = append(l.Groups.Members, problem.Member{Test: i})
		}
	}
}

var (
	// Literals are matched so that a // within one starts no comment.
	notCode    = memo.Regexp(`//.*|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'`)
	pointsCall = memo.Regexp(`\bquitp\s*\(|\bquit[fs]?\s*\(\s*_points\b`)
)

// givesPoints reports whether the checker or the interactor has a call that does.
func (l *loader) givesPoints() bool {
	return slices.ContainsFunc([]*problem.Checker{l.Checker, l.Interactor}, func(c *problem.Checker) bool {
		if c == nil {
			return false
		}
		data, _ := os.ReadFile(c.Path)
		return pointsCall().Match(notCode().ReplaceAll(loading.OwnText(data), []byte(" ")))
	})
}
