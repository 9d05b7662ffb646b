package intake

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cairn/judge/internal/text"
)

// This file settles which of a person's programs for one problem are judged. Only
// a fact puts one out; docs/submissions.md lists them.

// mostRivals is how many programs are judged for one person and problem.
const mostRivals = 8

// A program is the files that are built together, the one that starts it first.
type program struct {
	members []member
	named   *file // the file that tells it from its rivals
}

// settle returns the programs to judge for a problem, and the files that might do
// better but cannot be judged. It gives the others their outcomes.
func (w *work) settle(id string, all claims) (programs []program, doubts []*file) {
	field := slices.DeleteFunc(slices.Clone(all.programs[id]), func(f *file) bool {
		if w.isStarter(id, f) {
			f.outcome = "it is a starter file, unchanged"
			return true
		}
		return false
	})
	slices.SortFunc(field, func(a, b *file) int {
		return cmp.Or(likelierFirst(a, b), text.NaturalCompare(a.shown, b.shown))
	})
	readable := map[*file]bool{}
	for _, f := range field {
		readable[f] = true
	}
	field = slices.Concat(field, all.unread[id], all.unread[""], all.laterAnswers(id, field))

	var losers []*file
	// A fact that holds for all, or for none, tells nothing.
	apply := func(why string, loses func(*file) bool) {
		if len(field) < 2 || !slices.ContainsFunc(field, func(f *file) bool { return !loses(f) }) {
			return
		}
		field = slices.DeleteFunc(field, func(f *file) bool {
			lost := loses(f)
			if lost && readable[f] {
				f.outcome, losers = why, append(losers, f)
			}
			return lost
		})
	}
	apply("is empty", func(f *file) bool { return readable[f] && f.isBlank() })
	// A later program that is named after the problem counts even if it cannot start.
	apply(fromEarlierAttempt, w.superseded(field, named))
	apply("has no main", func(f *file) bool { return readable[f] && !w.includesCode(id) && f.lacksMain() })
	apply("is named like a test or a tool", func(f *file) bool { return f.tooling })
	apply("is a built executable", (*file).isBuilt)
	apply(fromEarlierAttempt, w.superseded(field, anyName))
	if len(field) > 1 {
		apply("is an earlier copy", w.replaced(field))
	}

	var entries []*file
	for _, f := range field {
		if readable[f] {
			entries = append(entries, f)
		} else {
			doubts = append(doubts, f)
		}
	}
	for _, f := range losers {
		fate := "is graded instead"
		if entries == nil {
			fate = "may be the answer"
		}
		f.outcome = fmt.Sprintf("%s %s, as this one %s", field[0].shown, fate, f.outcome)
	}
	programs, excess := w.programs(entries)
	for _, f := range excess {
		f.outcome = fmt.Sprintf("only %d programs are judged for one problem; remove the spare ones", mostRivals)
	}
	standIns := slices.DeleteFunc(all.standIns(id, entries), func(f *file) bool { return slices.Contains(doubts, f) })
	return programs, slices.Concat(doubts, excess, standIns)
}

// likelierFirst decides no mark: it says which of equal results is shown, and which
// programs are tried where there are too many.
func likelierFirst(a, b *file) int {
	return cmp.Or(falseFirst(a.aside, b.aside), falseFirst(a.used, b.used), cmp.Compare(b.match.fit, a.match.fit),
		falseFirst(a.isSpare(), b.isSpare()))
}

// replaced returns a test of whether a file, or a folder or zip around it, has a
// later upload or copy of the same name among the files.
func (w *work) replaced(files []*file) func(*file) bool {
	type place struct {
		parent *node
		name   string
	}
	placeOf := func(f *file, i int) (at place) {
		if i > 0 {
			at.parent = f.chain[i-1]
		}
		at.name = strings.ToLower(w.without(numberMark(), f.chain[i]))
		return at
	}
	isLater := func(a, b *node) bool {
		return b == nil || cmp.Or(cmp.Compare(a.upload, b.upload), cmp.Compare(a.copyNumber(), b.copyNumber())) > 0
	}
	latest := map[place]*node{}
	for _, f := range files {
		for i, n := range f.chain {
			if at := placeOf(f, i); isLater(n, latest[at]) {
				latest[at] = n
			}
		}
	}
	return func(f *file) bool {
		for i, n := range f.chain {
			if isLater(latest[placeOf(f, i)], n) {
				return true
			}
		}
		return false
	}
}

// programs returns what starts from each entry, and the files that tell apart those
// beyond the limit. Where two helpers offer the same thing, each makes a program.
func (w *work) programs(entries []*file) (programs []program, excess []*file) {
	taken := map[*file]bool{}
	add := func(p program) {
		programs = append(programs, p)
		for _, m := range p.members {
			taken[m.file] = true
		}
	}
	for _, f := range entries[:min(len(entries), mostRivals)] {
		add(program{w.members(f), f})
	}
	for _, first := range programs {
		for _, helper := range first.members[1:] {
			withheld := []*file{helper.file}
			for w.hasUnusedNeighbour(helper.file, taken) && len(programs) <= mostRivals {
				other := w.programWithout(first.named, withheld, taken)
				if other.named == nil {
					break
				}
				add(other)
				withheld = append(withheld, other.named)
			}
		}
	}
	if len(programs) > mostRivals {
		programs, excess = programs[:mostRivals], []*file{programs[mostRivals].named}
	}
	return programs, append(excess, entries[min(len(entries), mostRivals):]...)
}

// mayReplace reports whether a source could be linked in place of a helper. Copies
// of one name are not rivals: the newest is used.
func (w *work) mayReplace(other, helper *file) bool {
	return helper.together() && other.together() && other.dir == helper.dir && other.handed == nil &&
		!helper.isAfter(other) && (other.base != helper.base || other.isSpare()) &&
		overlap(other.outline().Defines(), helper.outline().Defines())
}

func (w *work) hasUnusedNeighbour(helper *file, taken map[*file]bool) bool {
	return slices.ContainsFunc(w.files[:min(len(w.files), mostCompared)], func(other *file) bool {
		return !taken[other] && w.mayReplace(other, helper)
	})
}

// programWithout returns what starts from an entry when some helpers are withheld.
// It is named only if a source that is not yet taken replaces the first of them.
func (w *work) programWithout(entry *file, withheld []*file, taken map[*file]bool) (p program) {
	for _, f := range withheld {
		f.withheld = true
	}
	p.members = w.members(entry)
	for _, f := range withheld {
		f.withheld = false
	}
	for _, m := range p.members {
		if !taken[m.file] && w.mayReplace(m.file, withheld[0]) {
			p.named = m.file
		}
	}
	return p
}
