package problem

import (
	"fmt"
	"strconv"

	"cairn/judge/internal/lang"
)

// A Group turns the results of its members into one verdict and one score. A
// problem's groups make a tree, in which a test may stand more than once.
type Group struct {
	// Name is "" for a group that reports do not show, such as the root.
	Name    string
	Members []Member // in judging order
	// Points is the most that the group can score; a higher score is the
	// problem's fault. It is +Inf if there is no bound.
	Points float64
	// Penalises says that scores below 0 are meant, so that a group whose Points
	// are 0 still takes a checker's.
	Penalises bool
	Combine   Combine

	// Needs lists groups that must be accepted, or else this one is not judged
	// and scores nothing. Each comes earlier in the tree.
	Needs []*Group
	// StopAtFailure leaves out the members after one that is rejected with no
	// partial credit. A member that is a group stops it whatever it scored.
	StopAtFailure bool
	// StopAtFull leaves out the members after one that scores the group's Points.
	StopAtFull bool
	// Ignored keeps the group's result out of its parent's, and out of the
	// submission's verdict.
	Ignored bool

	// The verdict is the first rejected member's, unless one of these is set.
	WorstVerdict bool // the first of RE, MLE, TLE, OLE and WA that a member has
	AcceptAny    bool // AC if any member is accepted
	AcceptAlways bool

	// NothingIfRejected makes the score 0 unless the verdict is AC.
	NothingIfRejected bool
	// RoundsDown drops the fraction of the score.
	RoundsDown bool
	// Rounds takes a score that is not full to so many Decimals, and a half to the even side.
	Rounds   bool
	Decimals int
	// NeedsCredit makes it the problem's fault if the checker accepts one of the
	// group's own tests and gives it no score.
	NeedsCredit bool
	// NoCredit makes it the problem's fault if the checker gives one of them a
	// score that is not full marks.
	NoCredit bool

	// Grader, if it exists, gives the verdict and the score instead. It reads a
	// line such as "AC 1" for each member, and prints one, as ICPC graders do.
	Grader     lang.Code
	GraderArgs []string
}

// A Member is a group, or else a test.
type Member struct {
	Group *Group
	Test  int // an index into the problem's tests
	// Points are for passing the test, and Consolation for failing it. A
	// checker's credit is a share of Points, or replaces them.
	Points, Consolation float64
}

// Combine says how members' scores become a group's. With no members it is 0.
type Combine int

// The ways to combine.
const (
	Sum Combine = iota
	Min
	Max
	Mean
	Whole // the group's Points if its verdict is AC, else nothing
)

// Tests returns the indexes of the tests in the group and below it, once each,
// in judging order.
func (g *Group) Tests() (tests []int) {
	seen := map[int]bool{}
	for group := range g.All {
		for _, member := range group.Members {
			if member.Group == nil && !seen[member.Test] {
				seen[member.Test] = true
				tests = append(tests, member.Test)
			}
		}
	}
	return tests
}

// All yields the group and those below it, parents first. A nil group has none.
func (g *Group) All(yield func(*Group) bool) { g.walk(yield) }

func (g *Group) walk(yield func(*Group) bool) bool {
	if g == nil {
		return true
	}
	if !yield(g) {
		return false
	}
	for _, member := range g.Members {
		if !member.Group.walk(yield) {
			return false
		}
	}
	return true
}

// Flat returns the group of some tests that are worth points together: for
// passing all of them, or if shared, in equal parts.
func Flat(name string, tests []int, points float64, shared bool) *Group {
	g := &Group{Name: name, Points: points, Combine: Min, StopAtFailure: true}
	if shared {
		g.Combine, g.StopAtFailure = Sum, false
		points /= float64(len(tests))
	}
	for _, test := range tests {
		g.Members = append(g.Members, Member{Test: test, Points: points})
	}
	return g
}

// SumOf returns the root that adds up some groups. They keep their order, except
// that each comes after those that it needs.
func SumOf(groups []*Group) (*Group, error) {
	root := new(Group)
	placed := map[*Group]bool{} // false while those that it needs are being placed
	var place func(*Group) error
	place = func(g *Group) error {
		if done, begun := placed[g]; done {
			return nil
		} else if begun {
			return fmt.Errorf("the group %s depends on itself, directly or through others: remove a dependency", g.Name)
		}
		placed[g] = false
		for _, needed := range g.Needs {
			if err := place(needed); err != nil {
				return err
			}
		}
		placed[g] = true
		root.Members = append(root.Members, Member{Group: g})
		root.Points = Tidy(root.Points + g.Points)
		return nil
	}
	for _, g := range groups {
		if err := place(g); err != nil {
			return nil, err
		}
	}
	return root, nil
}

// Tidy rounds away the error that adding shares of a score leaves.
func Tidy(score float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(score, 'g', 12, 64), 64)
	return rounded
}
