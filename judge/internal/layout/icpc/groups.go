package icpc

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"cairn/judge/internal/fault"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/problem"
)

// This file turns the folders of data/ into groups that give a score.

// fullScore is what a problem is worth unless it says otherwise.
const fullScore = 100

var unbounded = math.Inf(1)

func (l *loader) makeGroups(root *folder) {
	states := func(keys ...string) bool {
		return root.some(func(f *folder) bool { return f.settings.get(keys...).stated() })
	}
	// Some packages of the later versions keep the legacy graders.
	graded := l.legacy || states("grading", "grader_flags", "accept_score", "reject_score", "range", "on_reject")
	switch data := l.path("data"); {
	case !states("max_score", "score_aggregation", "require_pass", "scoring"):
	case !l.scoring:
		l.fail(fault.About(data, "the scores in %s are not used, as problem.yaml does not say type: scoring: "+
			"add that line, or remove them", data))
	case graded:
		l.fail(fault.Of(data, "has the scoring keys of 2025-09 in a legacy package, or beside legacy ones").
			WithFix("state the problem_format_version, and keep to its keys"))
	}
	overlooksFailures := func(f *folder) bool {
		return f.settings.get("grading").text() == "custom" ||
			slices.ContainsFunc(f.settings.get("grader_flags").words(), func(flag string) bool {
				return flag == "always_accept" || flag == "accept_if_any_accepted" || flag == "ignore_sample"
			})
	}
	switch {
	case l.scoring && graded:
		l.Groups = l.gradedGroup(root)
		l.Groups.NothingIfRejected = true
	case l.scoring:
		l.Groups = l.scoredRoot(root)
	case root.some(overlooksFailures):
		members := []problem.Member{{Group: l.gradedGroup(root)}}
		l.Groups = &problem.Group{Points: fullScore, Combine: problem.Whole, Members: members}
	}
}

// newGroup names a group for reports, which show neither the root nor a secret
// that only holds the others.
func (l *loader) newGroup(f *folder, members []member) *problem.Group {
	g := &problem.Group{Name: f.name}
	if f.name == "secret" && !slices.ContainsFunc(members, func(m member) bool { return m.folder == nil }) {
		g.Name = ""
	}
	l.groups[f.name] = g
	return g
}

// gradedGroup follows the legacy rules, in which each folder has a grader.
func (l *loader) gradedGroup(f *folder) *problem.Group {
	g := l.newGroup(f, f.members)
	g.StopAtFailure = f.inherited("on_reject").choice("break", "continue") == "break"
	accept, reject := f.inherited("accept_score").number(1), f.inherited("reject_score").number(0)
	for _, m := range f.members {
		if m.folder != nil {
			g.Members = append(g.Members, problem.Member{Group: l.gradedGroup(m.folder)})
		} else {
			g.Members = append(g.Members, problem.Member{Test: m.test, Points: accept, Consolation: reject})
		}
	}
	if grading := f.inherited("grading"); grading.choice("default", "custom") == "custom" {
		g.Grader, g.GraderArgs = l.grader(grading), f.inherited("grader_flags").words()
	} else {
		l.applyGraderFlags(g, f)
	}
	// A range that is inherited is often far above what the group can give.
	lowest, highest := rangeOf(f.inherited("range"))
	g.Points, g.Penalises = highest, lowest < 0
	if !f.settings.get("range").stated() || g.Points == unbounded {
		g.Points = min(g.Points, l.attainable(g))
	}
	return g
}

func (l *loader) grader(asked value) lang.Code {
	programs := l.judgesIn(l.path("graders"))
	l.refuseSeveral(programs, "graders")
	if len(programs) == 0 {
		asked.failf("this needs a grader, and there is none: add it in %s", l.path("graders"))
		return lang.Code{}
	}
	return l.withConstants(programs[0])
}

var scoreModes = map[string]problem.Combine{
	"sum": problem.Sum, "avg": problem.Mean, "min": problem.Min, "max": problem.Max,
}

func (l *loader) applyGraderFlags(g *problem.Group, f *folder) {
	g.WorstVerdict = true
	flags := f.inherited("grader_flags")
	for _, flag := range flags.words() {
		switch flag {
		case "sum", "avg", "min", "max":
			g.Combine = scoreModes[flag]
		case "worst_error", "no_errors", "first_error", "always_accept": // no_errors is the old name of the first
			g.WorstVerdict, g.AcceptAlways = flag != "first_error", flag == "always_accept"
		case "accept_if_any_accepted":
			g.AcceptAny = true
		case "ignore_sample": // unless the samples are all that there is
			if sample := l.groups["sample"]; f.parent == nil && sample != nil && len(g.Members) > 1 {
				sample.Ignored = true
			}
		default:
			flags.failf("the default grader has no flag %q: use sum, avg, min, max, worst_error, "+
				"first_error, always_accept, accept_if_any_accepted or ignore_sample", flag)
		}
	}
}

// rangeOf returns the ends of a range. With none, scores below 0 are not expected.
func rangeOf(v value) (lowest, highest float64) {
	ends := v.words()
	if !v.stated() {
		return 0, unbounded
	}
	if len(ends) == 2 {
		low, lowErr := strconv.ParseFloat(ends[0], 64)
		high, highErr := strconv.ParseFloat(ends[1], 64)
		if lowErr == nil && highErr == nil && low <= high {
			return low, high
		}
	}
	v.failf("give the lowest score and the highest, like 0 100")
	return 0, unbounded
}

// attainable returns a bound on a graded group's score, where its settings give one.
func (l *loader) attainable(g *problem.Group) float64 {
	var best []float64
	sum := 0.0
	for _, m := range g.Members {
		switch {
		case g.Grader.Exists(), m.Group == nil && l.validatorScores():
			return unbounded
		case m.Group == nil:
			best = append(best, max(m.Points, m.Consolation))
		case m.Group.Ignored:
			continue
		default:
			best = append(best, m.Group.Points)
		}
		sum += max(best[len(best)-1], 0)
	}
	switch {
	case g.Combine == problem.Sum:
		return problem.Tidy(sum)
	case g.Combine == problem.Min && !g.StopAtFailure:
		return slices.Min(best)
	}
	return slices.Max(best)
}

func (l *loader) hasValidator() bool { return l.Checker != nil || l.Interactor != nil }

// validatorScores reports whether an output validator may give scores.
func (l *loader) validatorScores() bool {
	return slices.Contains(l.custom.words(), "score") || !l.legacy && l.hasValidator()
}

// scoredRoot follows the rules of 2025-09, in which secret gives the score.
func (l *loader) scoredRoot(root *folder) *problem.Group {
	g := l.newGroup(root, root.members)
	for _, m := range root.members {
		if m.folder.name == "sample" {
			sample := l.newGroup(m.folder, m.folder.members)
			sample.Ignored, sample.Combine = true, problem.Whole
			for _, test := range l.scoredMembers(m.folder, false) {
				sample.Members = append(sample.Members, problem.Member{Test: test.test})
			}
			g.Members = append(g.Members, problem.Member{Group: sample})
			continue
		}
		g.Points = maxScore(m.folder, fullScore)
		g.Members = append(g.Members, problem.Member{Group: l.scoredGroup(m.folder, g.Points, Summed)})
	}
	return g
}

// scoringKey returns a key of 2025-09, or what the drafts had under scoring.
func scoringKey(f *folder, key string, inDrafts ...string) value {
	return cmp.Or(f.settings.get(key), f.settings.get("scoring").get(inDrafts...))
}

func maxScore(f *folder, otherwise float64) float64 {
	v := scoringKey(f, "max_score", "max_score", "score")
	if v.text() == "unbounded" {
		return unbounded
	}
	points := v.number(otherwise)
	if v.stated() && points < 0 {
		v.failf("give a score of 0 or more, or unbounded")
	}
	return points
}

// scoredMembers returns a folder's members, with the tests of subfolders that are
// not groups in their place.
func (l *loader) scoredMembers(f *folder, groups bool) (members []member) {
	for _, m := range f.members {
		if m.folder == nil || groups && (m.folder.file != "" || l.draftVersion) {
			members = append(members, m)
		} else {
			members = append(members, l.scoredMembers(m.folder, groups)...)
		}
	}
	return members
}

func (l *loader) scoredGroup(f *folder, points float64, usual string) *problem.Group {
	members := l.scoredMembers(f, true)
	g := l.newGroup(f, members)
	place := cmp.Or(f.file, l.path("data", f.name))
	aggregation := scoringKey(f, "score_aggregation", "aggregation").choice(usual, AllOrNothing, Summed, Least)
	g.Points, g.Combine = points, aggregations[aggregation]
	g.StopAtFailure = g.Combine != problem.Sum && !slices.ContainsFunc(members, member.isFolder)
	g.Needs = l.required(f)
	g.NeedsCredit = points == unbounded
	g.NoCredit = g.Combine == problem.Whole && points > 0 && !l.draftVersion
	if points == unbounded && g.Combine == problem.Whole {
		l.fail(fault.In(place, "a pass-fail group cannot be unbounded: give it a max_score"))
	}

	// What the groups with a stated score leave is shared by the other members.
	share, left, sharing := points, points, 0
	for _, m := range members {
		if m.folder == nil || maxScore(m.folder, -1) < 0 {
			sharing++
		} else if points != unbounded {
			left -= maxScore(m.folder, 0)
		}
	}
	if g.Combine == problem.Sum {
		share = left / float64(max(sharing, 1))
		if left < -1e-9 {
			l.fail(fault.In(place, "its groups are worth more than its max_score of %g: "+
				"correct one or the other", points))
		}
	}
	for _, m := range members {
		switch {
		case m.folder == nil && share < 1e-9 && points > 0:
			l.fail(fault.Of(l.Tests[m.test].Input, "is in no group, and the groups leave it no points").
				WithFix("move it into one, or give its folder a test_group.yaml"))
		case m.folder != nil:
			if maxScore(m.folder, -1) < 0 && share != unbounded && g.Combine != problem.Whole && !l.draftVersion {
				l.fail(fault.In(m.folder.file, "a group needs a max_score, unless that of secret is unbounded: add it"))
			}
			below := l.scoredGroup(m.folder, maxScore(m.folder, share), AllOrNothing)
			g.Members = append(g.Members, problem.Member{Group: below})
		case share == unbounded:
			if !l.hasValidator() {
				l.fail(fault.In(place, "an unbounded group needs an output validator to score its tests: "+
					"add one, or give a max_score"))
			}
			g.Members = append(g.Members, problem.Member{Test: m.test})
		default:
			g.Members = append(g.Members, problem.Member{Test: m.test, Points: share})
			if g.Combine != problem.Whole {
				l.Tests[m.test].OutOf = share
			}
		}
	}
	return g
}

// required returns the groups that a folder's require_pass names.
func (l *loader) required(f *folder) (needs []*problem.Group) {
	v := scoringKey(f, "require_pass", "require_pass", "require-pass")
	for _, name := range v.words() {
		needed := cmp.Or(l.groups[name], l.groups["secret/"+name])
		switch {
		case needed == nil && name == "sample": // there are no samples to fail
		case needed == nil || name == "secret" || needed.Name == f.name || strings.HasPrefix(f.name, needed.Name+"/"):
			v.failf("%s is not an earlier group: name sample, or a group such as secret/group1", name)
		default:
			needs = append(needs, needed)
		}
	}
	return needs
}
