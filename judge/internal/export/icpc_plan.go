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
	"cairn/judge/internal/layout/icpc"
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
	// inputFlag is what a legacy package gives its input validators.
	inputFlag string
}

// takesScores reports whether a validator may give its tests partial scores.
func (p *part) takesScores() bool { return p.aggregation == icpc.Summed || p.aggregation == icpc.Least }

const usualTotal = 100

func (w *icpcWriter) makePlan() {
	var all, samples, others []int
	for i, test := range w.problem.Tests {
		all = append(all, i)
		if test.Sample {
			samples = append(samples, i)
		} else {
			others = append(others, i)
		}
	}
	scoring, root := w.problem.Scoring.Over(w.Builder.Config.Scoring), w.problem.Groups
	if root == nil {
		// The samples count here but not in the format, so secret has them too.
		root = problem.Flat("", all, float64(scoring.Total), scoring.Mode == config.Share)
	}
	w.plan = plan{sample: &part{dir: "sample", tests: samples}, total: root.Points, parts: map[*problem.Group][]*part{}}
	w.Package.Type = cmp.Or(w.Exporter.Type, Scoring)
	isAllOrNothing := w.problem.Groups == nil && scoring.Mode != config.Share && !w.judges.mayScore
	if w.Exporter.Type == "" && isAllOrNothing && root.Points == usualTotal {
		w.Package.Type = PassFail
	}
	switch {
	case w.Package.Type == Scoring:
		w.planScores(root)
	case len(others) == 0:
		w.plan.secret = []*part{{tests: samples}}
	default:
		w.plan.secret = []*part{{tests: others}}
	}
	w.nameParts()
}

// nameParts gives the folders and their tests names that sort in judging order.
func (w *icpcWriter) nameParts() {
	first := 1
	if len(w.plan.secret) > 1 && w.isSamples(w.plan.secret[0]) {
		first = 0
	}
	for i, p := range w.plan.secret {
		p.dir = "secret"
		if len(w.plan.secret) > 1 || p.name != "" && p.name != "secret" {
			p.dir += "/" + numbered(first+i, len(w.plan.secret), path.Base(p.name))
			w.Groups++
		}
		w.Secret += len(p.tests)
	}
	w.Samples = len(w.plan.sample.tests)
	for _, p := range w.plan.folders() {
		for i, test := range p.tests {
			name := w.problem.Tests[test].Name
			if !w.problem.Tests[test].Sample || p == w.plan.sample {
				name = name[strings.Index(name, "/")+1:]
			}
			name = strings.TrimPrefix(name, path.Base(p.name)+"/")
			p.paths = append(p.paths, p.dir+"/"+numbered(i+1, len(p.tests), name))
		}
	}
}

func (p plan) folders() []*part { return append([]*part{p.sample}, p.secret...) }

func (w *icpcWriter) isSamples(p *part) bool {
	return p.score == 0 && slices.Equal(p.tests, w.plan.sample.tests)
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
func (w *icpcWriter) refuseScoring(name, format string, args ...any) {
	subject := "the problem"
	if name != "" {
		subject = "the group " + name
	}
	w.failf("%s %s, or give --type pass-fail to export it without scores", subject, fmt.Sprintf(format, args...))
}

func (w *icpcWriter) planScores(root *problem.Group) {
	w.plan.secret = w.flatten(root, nil)
	w.plan.total = 0
	if root.NothingIfRejected && !nothingIfRejected(root) {
		w.refuseScoring("", "scores nothing unless its verdict is AC, which the format cannot say: "+
			"let it accept if any group does")
	}
	for _, p := range slices.Clone(w.plan.secret) {
		w.plan.total += p.score
		if w.Target == Legacy { // it has fractions, and its own way to depend on a group
			continue
		}
		if p.score != math.Trunc(p.score) {
			w.refuseScoring(p.name, "is worth %g, and the format's scores are whole numbers: make it one", p.score)
		}
		p.needs = slices.Clone(p.needs)
		for i, needed := range p.needs {
			switch {
			case needed.aggregation == icpc.Summed:
				w.refuseScoring(p.name, `needs %s, whose score is shared among its tests, `+
					`and the format lets a group need only an all-or-nothing one: `+
					`give that mode = "all", remove the dependency`, needed.name)
			case needed.aggregation == icpc.Least:
				p.needs[i] = w.gateFor(needed)
			}
		}
	}
	if w.Target == Legacy {
		w.plan.total = problem.Tidy(w.plan.total)
		// To pass a copy of the samples would be to pass a group, and so to be accepted.
		if others := slices.DeleteFunc(slices.Clone(w.plan.secret), w.isSamples); len(others) > 0 {
			w.plan.secret = others
		}
	} else if w.plan.lenient {
		w.warnf("the problem has its own rules for a verdict, and the format has none: " +
			"scores are kept, but a submission with a failed test is no longer AC")
	}
}

// gateFor returns a copy of a part that is worth nothing. The format lets a group
// need only an all-or-nothing one, and the part itself takes partial scores.
func (w *icpcWriter) gateFor(p *part) *part {
	if p.gate == nil {
		p.gate = &part{name: p.name + "-passed", tests: p.tests, needs: p.needs, aggregation: icpc.AllOrNothing}
		w.plan.secret = slices.Insert(w.plan.secret, slices.Index(w.plan.secret, p)+1, p.gate)
	}
	return p.gate
}

// flatten returns the parts that add up to a group's score.
func (w *icpcWriter) flatten(g *problem.Group, needs []*part) (parts []*part) {
	defer func() { w.plan.parts[g] = parts }()
	for _, needed := range g.Needs {
		needs = append(slices.Clip(needs), w.plan.parts[needed]...)
	}
	w.plan.lenient = w.plan.lenient || g.AcceptAny || g.AcceptAlways
	members := counted(g)
	hasGroups := slices.ContainsFunc(g.Members, func(m problem.Member) bool { return m.Group != nil })
	switch {
	case g.Grader.Exists():
		w.refuseScoring(g.Name, "is scored by %s, and the format has no graders: use a sum or a minimum", g.Grader.Path)
		return nil
	case slices.ContainsFunc(members, func(m problem.Member) bool { return m.Consolation != 0 }):
		w.refuseScoring(g.Name, "gives points for a failed test, which the format cannot: give none")
		return nil
	case !hasGroups && g.Combine != problem.Sum:
		return w.leaf(g, members, needs)
	case g.Combine == problem.Whole || g.Combine != problem.Sum && len(members) > 1:
		w.refuseScoring(g.Name, "is not scored by the sum of its groups: make it so")
		return nil
	}
	for _, m := range g.Members {
		if m.Group != nil && m.Group.Ignored {
			// Others may need it, though it does not count.
			ignored := &part{name: m.Group.Name, tests: m.Group.Tests(), aggregation: icpc.AllOrNothing}
			w.plan.parts[m.Group] = []*part{ignored}
			if !w.isSamples(ignored) {
				parts = append(parts, ignored)
			}
		}
	}
	for len(members) > 0 {
		// A folder's tests are all worth the same, so each run of equal tests gets a folder.
		n := 1
		var next []*part
		if members[0].Group != nil {
			next = w.flatten(members[0].Group, needs)
		} else {
			for n < len(members) && members[n].Group == nil && members[n].Points == members[0].Points {
				n++
			}
			next = w.leaf(g, members[:n], needs)
		}
		parts = append(parts, next...)
		members = members[n:]
		if g.StopAtFailure {
			needs = append(slices.Clip(needs), next...)
		}
	}
	return parts
}

func counted(g *problem.Group) []problem.Member {
	return slices.DeleteFunc(slices.Clone(g.Members), func(m problem.Member) bool {
		return m.Group != nil && m.Group.Ignored
	})
}

// leaf returns the part for some tests of a group, or none after a fault.
func (w *icpcWriter) leaf(g *problem.Group, members []problem.Member, needs []*part) []*part {
	if len(members) == 0 {
		return nil
	}
	each := members[0].Points
	p := &part{name: g.Name, needs: needs, score: each, aggregation: icpc.Least}
	for _, m := range members {
		p.tests = append(p.tests, m.Test)
		if m.Points != each && g.Combine != problem.Whole {
			w.refuseScoring(g.Name, "has tests of unequal worth, which the format cannot combine: make them equal")
			return nil
		}
	}
	switch {
	case g.Combine == problem.Whole:
		p.score, p.aggregation = g.Points, icpc.AllOrNothing
	case len(members) == 1 || g.Combine == problem.Min:
	case g.Combine == problem.Max:
		w.refuseScoring(g.Name, "is scored by its best test, which the format cannot do: use a sum or a minimum")
	case g.StopAtFailure && each > 0:
		w.refuseScoring(g.Name, "adds up its tests only as far as the first failure, "+
			"which the format cannot do: let it go on")
	case g.Combine == problem.Sum:
		p.score, p.aggregation = problem.Tidy(each*float64(len(members))), icpc.Summed
	default:
		p.aggregation = icpc.Summed
	}
	absolute := w.judges.mayScore && p.aggregation != icpc.AllOrNothing && w.problem.Tests[p.tests[0]].OutOf == 0
	mayScoreMore := absolute && len(members) == len(g.Members) && p.score < problem.Tidy(g.Points)
	if g.NeedsCredit || math.IsInf(p.score, 0) || mayScoreMore {
		w.refuseScoring(g.Name, "has tests with no stated highest score, which is not supported: "+
			"state what each is worth")
	}
	if p.score == 0 || p.aggregation == icpc.Least && !w.judges.mayScore {
		p.aggregation = icpc.AllOrNothing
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
		!slices.ContainsFunc(members, func(m problem.Member) bool {
			return m.Group != nil && !nothingIfRejected(m.Group)
		})
}
