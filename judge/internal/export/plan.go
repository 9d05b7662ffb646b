package export

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/problem"
)

// This file lays the tests out in the format's folders, and says how they score.

// A plan has the folders of data/.
type plan struct {
	sample *part
	secret []*part // its groups, or just itself
	total  float64
	// parts has those that stand for each of the problem's groups.
	parts map[*problem.Group][]*part
	// lenient says that the problem's verdict may be AC despite a failed test.
	lenient bool
}

// A part is a folder of tests.
type part struct {
	name  string // of the group that it comes from
	tests []int
	dir   string   // from data/
	paths []string // of the tests, likewise

	score       float64
	aggregation string // "" in the samples, and in a pass-fail problem
	needs       []*part
	gate        *part // see gateFor
}

// The format's ways to aggregate scores.
const (
	allOrNothing = "pass-fail"
	summed       = "sum"
	least        = "min"
)

// takesScores reports whether a validator may give its tests partial scores.
func (p *part) takesScores() bool { return p.aggregation == summed || p.aggregation == least }

const usualTotal = 100

func (j *job) makePlan() {
	var all, samples, others []int
	for i, test := range j.p.Tests {
		if all = append(all, i); test.Sample {
			samples = append(samples, i)
		} else {
			others = append(others, i)
		}
	}
	scoring, root := j.p.Scoring.Over(j.Builder.Config.Scoring), j.p.Groups
	if root == nil {
		// The samples count here but not in the format, so secret has them too.
		root = problem.Flat("", all, float64(scoring.Total), scoring.Mode == config.Share)
	}
	j.plan = plan{sample: &part{dir: "sample", tests: samples}, total: root.Points, parts: map[*problem.Group][]*part{}}
	j.Package.Type = cmp.Or(j.Exporter.Type, Scoring)
	if j.Exporter.Type == "" && j.p.Groups == nil && scoring.Mode != config.Share && root.Points == usualTotal && !j.judges.mayScore {
		j.Package.Type = PassFail
	}
	if j.Package.Type == Scoring {
		j.planScores(root)
	} else if j.plan.secret = []*part{{tests: others}}; len(others) == 0 {
		j.plan.secret[0].tests = samples
	}

	first := 1
	if len(j.plan.secret) > 1 && j.isSamples(j.plan.secret[0]) {
		first = 0
	}
	for i, p := range j.plan.secret {
		if p.dir = "secret"; len(j.plan.secret) > 1 || p.name != "" && p.name != "secret" {
			p.dir += "/" + numbered(first+i, len(j.plan.secret), path.Base(p.name))
			j.Groups++
		}
		j.Secret += len(p.tests)
	}
	j.Samples = len(samples)
	for _, p := range j.plan.folders() {
		for i, test := range p.tests {
			name := j.p.Tests[test].Name
			if !j.p.Tests[test].Sample || p == j.plan.sample {
				name = name[strings.Index(name, "/")+1:]
			}
			p.paths = append(p.paths, p.dir+"/"+numbered(i+1, len(p.tests), strings.TrimPrefix(name, path.Base(p.name)+"/")))
		}
	}
}

func (p plan) folders() []*part { return append([]*part{p.sample}, p.secret...) }

func (j *job) isSamples(p *part) bool {
	return p.score == 0 && slices.Equal(p.tests, j.plan.sample.tests)
}

// numbered returns a name that sorts as the nth of count.
func numbered(n, count int, name string) string {
	number := fmt.Sprintf("%0*d", len(strconv.Itoa(count)), n)
	if own, err := strconv.Atoi(name); err == nil && own == n {
		return number
	}
	return strings.TrimSuffix(number+"-"+allowedName(name, ""), "-")
}

// refuseScoring is for a way to score that the format lacks.
func (j *job) refuseScoring(name, format string, args ...any) {
	subject := "the problem"
	if name != "" {
		subject = "the group " + name
	}
	j.faultf("%s %s, or give --type pass-fail to export it without scores", subject, fmt.Sprintf(format, args...))
}

func (j *job) planScores(root *problem.Group) {
	j.plan.secret, j.plan.total = j.flatten(root, nil), 0
	if root.NothingIfRejected && !nothingIfRejected(root) {
		j.refuseScoring("", "scores nothing unless its verdict is AC, which the format cannot say: let it accept if any group does")
	}
	for _, p := range slices.Clone(j.plan.secret) {
		if j.plan.total += p.score; p.score != math.Trunc(p.score) {
			j.refuseScoring(p.name, "is worth %g, and the format's scores are whole numbers: make it one", p.score)
		}
		p.needs = slices.Clone(p.needs)
		for i, needed := range p.needs {
			switch {
			case needed.aggregation == summed:
				j.refuseScoring(p.name, `needs %s, whose score is shared among its tests, and the format lets a group need only an all-or-nothing one: give that mode = "all", remove the dependency`, needed.name)
			case needed.aggregation == least:
				p.needs[i] = j.gateFor(needed)
			}
		}
	}
	if j.plan.lenient {
		j.warnf("the problem has its own rules for a verdict, and the format has none: scores are kept, but a submission with a failed test is no longer AC")
	}
}

// gateFor returns a copy of a part that is worth nothing. The format lets a group
// need only an all-or-nothing one, and the part itself takes partial scores.
func (j *job) gateFor(p *part) *part {
	if p.gate == nil {
		p.gate = &part{name: p.name + "-passed", tests: p.tests, needs: p.needs, aggregation: allOrNothing}
		j.plan.secret = slices.Insert(j.plan.secret, slices.Index(j.plan.secret, p)+1, p.gate)
	}
	return p.gate
}

// flatten returns the parts that add up to a group's score.
func (j *job) flatten(g *problem.Group, needs []*part) (parts []*part) {
	defer func() { j.plan.parts[g] = parts }()
	for _, needed := range g.Needs {
		needs = append(slices.Clip(needs), j.plan.parts[needed]...)
	}
	j.plan.lenient = j.plan.lenient || g.AcceptAny || g.AcceptAlways
	members := counted(g)
	hasGroups := slices.ContainsFunc(g.Members, func(m problem.Member) bool { return m.Group != nil })
	switch {
	case g.Grader.Exists():
		j.refuseScoring(g.Name, "is scored by %s, and the format has no graders: use a sum or a minimum", g.Grader.Path)
		return nil
	case slices.ContainsFunc(members, func(m problem.Member) bool { return m.Consolation != 0 }):
		j.refuseScoring(g.Name, "gives points for a failed test, which the format cannot: give none")
		return nil
	case !hasGroups && g.Combine != problem.Sum:
		return j.leaf(g, members, needs)
	case g.Combine == problem.Whole || g.Combine != problem.Sum && len(members) > 1:
		j.refuseScoring(g.Name, "is not scored by the sum of its groups: make it so")
		return nil
	}
	for _, m := range g.Members {
		if m.Group != nil && m.Group.Ignored {
			// Others may need it, though it does not count.
			ignored := &part{name: m.Group.Name, tests: m.Group.Tests(), aggregation: allOrNothing}
			if j.plan.parts[m.Group] = []*part{ignored}; !j.isSamples(ignored) {
				parts = append(parts, ignored)
			}
		}
	}
	for len(members) > 0 {
		// The tests of a folder are worth the same, so each run of such is one.
		n := 1
		for members[0].Group == nil && n < len(members) && members[n].Group == nil && members[n].Points == members[0].Points {
			n++
		}
		var next []*part
		if members[0].Group != nil {
			next = j.flatten(members[0].Group, needs)
		} else {
			next = j.leaf(g, members[:n], needs)
		}
		if parts, members = append(parts, next...), members[n:]; g.StopAtFailure {
			needs = append(slices.Clip(needs), next...)
		}
	}
	return parts
}

func counted(g *problem.Group) []problem.Member {
	return slices.DeleteFunc(slices.Clone(g.Members), func(m problem.Member) bool { return m.Group != nil && m.Group.Ignored })
}

// leaf returns the part for some tests of a group, or none after a fault.
func (j *job) leaf(g *problem.Group, members []problem.Member, needs []*part) []*part {
	if len(members) == 0 {
		return nil
	}
	each := members[0].Points
	p := &part{name: g.Name, needs: needs, score: each, aggregation: least}
	for _, m := range members {
		if p.tests = append(p.tests, m.Test); m.Points != each && g.Combine != problem.Whole {
			j.refuseScoring(g.Name, "has tests of unequal worth, which the format cannot combine: make them equal")
			return nil
		}
	}
	switch {
	case g.Combine == problem.Whole:
		p.score, p.aggregation = g.Points, allOrNothing
	case len(members) == 1 || g.Combine == problem.Min:
	case g.Combine == problem.Max:
		j.refuseScoring(g.Name, "is scored by its best test, which the format cannot do: use a sum or a minimum")
	case g.StopAtFailure && each > 0:
		j.refuseScoring(g.Name, "adds up its tests only as far as the first failure, which the format cannot do: let it go on")
	case g.Combine == problem.Sum:
		p.score, p.aggregation = problem.Tidy(each*float64(len(members))), summed
	default:
		p.aggregation = summed
	}
	absolute := j.judges.mayScore && p.aggregation != allOrNothing && j.p.Tests[p.tests[0]].OutOf == 0
	if g.NeedsCredit || math.IsInf(p.score, 0) || absolute && len(members) == len(g.Members) && p.score < problem.Tidy(g.Points) {
		j.refuseScoring(g.Name, "has tests with no stated highest score, which is not supported: state what each is worth")
	}
	if p.score == 0 || p.aggregation == least && !j.judges.mayScore {
		p.aggregation = allOrNothing
	}
	return []*part{p}
}

// nothingIfRejected reports whether a group's own rules leave it no score whenever
// its verdict is not AC.
func nothingIfRejected(g *problem.Group) bool {
	if g.AcceptAlways || g.Points == 0 || g.Combine == problem.Whole {
		return true
	}
	members := counted(g)
	for g.StopAtFailure && len(members) > 1 && members[0].Group != nil && members[0].Group.Points == 0 {
		members = members[1:]
	}
	return (g.AcceptAny || g.Combine == problem.Min || len(members) == 1) &&
		!slices.ContainsFunc(members, func(m problem.Member) bool { return m.Group != nil && !nothingIfRejected(m.Group) })
}
