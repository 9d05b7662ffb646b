package intake

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
)

// This file decides which of the files that are not graded may be a person's
// answer, so that a 0 without them would be a guess.

// claims are a person's files by the problem that they may be for. Those that name
// no problem are under "".
type claims struct {
	programs map[string][]*file // the files that programs start from
	// unread may hold programs, or what programs need, and cannot be judged.
	unread map[string][]*file
	// strays are programs that name no problem.
	strays []*file
	// oddments may be programs in a form that no language takes, like a notebook.
	oddments map[string][]*file
}

// notCode matches the names of files that hold no program in any form.
var notCode = memo.Regexp(`(?i)^[^.]*$|` +
	`\.(in|out|ans|dat|csv|tsv|xlsx?|log|md|json|xml|ya?ml|toml|ini|cfg|lock|mod|sum)$`)

func (w *work) claims() claims {
	all := claims{programs: map[string][]*file{}, unread: map[string][]*file{}, oddments: map[string][]*file{}}
	add := func(to map[string][]*file, f *file) {
		ids := w.problemsOf(f)
		if ids == nil {
			ids = []string{""}
		}
		for _, id := range ids {
			to[id] = append(to[id], f)
		}
	}
	for _, f := range w.entries() {
		ids := w.problemsOf(f)
		f.outcome = w.whyUnplaced(f, ids)
		switch {
		case f.outcome == "":
			add(all.programs, f)
		case f.used || f.isBlank() || f.handed != nil && w.isStarter(f.handed[0], f):
		case ids != nil:
			add(all.unread, f)
		case f.aside || !f.canStart() || w.isIdle(f):
			add(all.oddments, f)
		default:
			all.strays = append(all.strays, f)
		}
	}
	for _, f := range w.files {
		switch {
		case f.fault == "" || f.language == nil || f.used:
		case w.problemsOf(f) == nil:
			all.strays = append(all.strays, f)
		default:
			add(all.unread, f)
		}
	}
	for _, f := range w.others {
		switch {
		case w.isOutput(f):
		case w.brokenProblemOf(f) != "":
			id := w.brokenProblemOf(f)
			f.outcome = fmt.Sprintf("it may be an output for %s, which is broken", id)
			all.oddments[id] = append(all.oddments[id], f)
		case f.handed != nil, strings.HasSuffix(f.fault, "is empty"):
		case f.fault == notAFile:
			add(all.oddments, f)
		case f.holdsFiles(), otherArchive().MatchString(f.name), f.fault != "" && lang.MayBeData(f.name, f.size()):
			add(all.unread, f)
		case document().MatchString(f.name), notCode().MatchString(f.name), !w.mayHoldWork(f):
		case f.isNotebook() && w.problemsOf(f) == nil:
			all.strays = append(all.strays, f)
		default:
			add(all.oddments, f)
		}
	}
	return all
}

func (f *file) isNotebook() bool { return strings.EqualFold(path.Ext(f.name), ".ipynb") }

// standIns returns the files that may be the answer to a problem, given the programs
// that are graded for it. The less like an answer a file is, the less it takes to
// rule it out.
func (c claims) standIns(id string, entries []*file) (doubts []*file) {
	entries = slices.DeleteFunc(slices.Clone(entries), (*file).isBlank)
	if !slices.ContainsFunc(entries, func(f *file) bool { return f.match.fit == named }) {
		doubts = append(doubts, c.strays...)
	}
	if len(entries) == 0 {
		doubts = append(doubts, c.oddments[id]...)
	}
	if len(c.programs) == 0 {
		doubts = append(doubts, c.oddments[""]...)
	}
	if len(entries) == 0 {
		return doubts
	}
	// Only the latest attempt can be the answer, whatever it is called.
	doubts = slices.DeleteFunc(doubts, func(f *file) bool { return entries[0].isAfter(f) || f.isAfter(entries[0]) })
	for _, f := range slices.Concat(c.strays, c.oddments[id], c.oddments[""]) {
		if f.isAfter(entries[0]) {
			doubts = append(doubts, f)
		}
	}
	return doubts
}

// dropUnassigned keeps a file that names no problem from putting in doubt those
// that the class was not set: nobody picked them, and nobody has work for them.
func (s *search) dropUnassigned() {
	assigned := map[string]bool{}
	for _, p := range s.people {
		for _, found := range p.found {
			assigned[found.Problem] = assigned[found.Problem] || !found.unplaced
		}
	}
	for _, p := range s.people {
		p.found = slices.DeleteFunc(p.found, func(found Submission) bool {
			return !assigned[found.Problem] && !s.Picked && len(s.Selected) > 1
		})
	}
}
