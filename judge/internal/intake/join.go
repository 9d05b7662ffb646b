package intake

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"cairn/judge/internal/text"
)

// This file finds who is one person under several paths, and gives each contestant the
// work that counts: their own or their group's, from the last path that has any.

func (s *search) joinOrigins() {
	first := map[string]*person{}
	for _, p := range s.people {
		p.same = first[p.origin]
		first[p.origin] = cmp.Or(p.same, p)
	}
}

// joinNames takes people whom no roster places for one, if they have one name under
// different paths and nothing says that they are two.
func (s *search) joinNames() {
	var names []string
	byName := map[string][]*person{}
	for _, p := range s.people {
		name := joined(wordsOf(p.name))
		if name == "" || !isReadable(p.name) {
			name = p.name
		}
		if byName[name] = append(byName[name], p); len(byName[name]) == 2 {
			names = append(names, name)
		}
	}
	for _, name := range names {
		namesakes := byName[name]
		if !s.mayBeOne(namesakes) {
			continue
		}
		first := namesakes[max(0, slices.IndexFunc(namesakes, func(p *person) bool { return p.id() != "" }))].first()
		for _, p := range namesakes {
			if p.first() != first {
				p.first().same = first
			}
		}
	}
}

func (s *search) mayBeOne(namesakes []*person) bool {
	origins := map[string]string{} // by what two people do not have in common
	for _, p := range namesakes {
		// Folders called src or hw1 are everyone's.
		if len(p.Places) > 0 || p.Disputed || p.loose && s.problems.personIn(p.name) == "" || p.name == "" {
			return false
		}
		own := []string{fmt.Sprint("turn ", p.turn), "folder " + p.download}
		if p.id() != "" {
			own = append(own, "a number")
		}
		if sectionWord().MatchString(path.Base(p.download)) {
			own = append(own, "a section")
		}
		for _, key := range own {
			if origin, taken := origins[key]; taken && origin != p.origin {
				return false
			}
			origins[key] = p.origin
		}
	}
	return true
}

// A seat is a contestant's place in the batch, and a problem.
type seat struct {
	place   int
	problem string
}

// collect fills the batch with the named people's work.
func (s *search) collect() {
	s.batch.Aliases, s.batch.Receipts = map[string][]string{}, map[string][]Receipt{}
	work := map[seat]*Submission{}
	latestFirst := slices.Clone(s.people)
	slices.SortStableFunc(latestFirst, func(a, b *person) int { return cmp.Compare(b.turn, a.turn) })
	for _, p := range latestFirst {
		s.explainNames(p)
		for _, place := range p.Places {
			c := &s.batch.Contestants[place]
			c.Late, s.batch.Aliases[c.Key] = c.Late || p.late, append(s.batch.Aliases[c.Key], p.aliases...)
			if p.receipts != nil {
				s.batch.Receipts[c.Key] = slices.Compact(append(s.batch.Receipts[c.Key], p.receipts...))
			}
			s.addSkipped(c.Key, p.skipped...)
			for _, found := range p.found {
				found.Contestant = c.Key
				at := seat{place, found.Problem}
				work[at] = s.replace(found, work[at])
			}
		}
		if s.Roster == nil && p.folder == "" && p.seemsAGroup() {
			s.warn("the download seems to be of groups, and does not tell their members: " +
				"give --roster a list with a column headed Group")
		}
	}
	s.addSkipped("", s.nobody.skipped...)
	s.withhold(work)
	for place := range s.batch.Contestants {
		for _, id := range slices.SortedFunc(slices.Values(s.Selected), text.NaturalCompare) {
			if found := work[seat{place, id}]; found != nil {
				s.batch.Submissions = append(s.batch.Submissions, *found)
			}
		}
	}
	slices.SortStableFunc(s.batch.Skipped, func(a, b Skipped) int { return text.NaturalCompare(a.Path, b.Path) })
}

func (s *search) addSkipped(contestant string, files ...Skipped) {
	for _, file := range files {
		file.Contestant = contestant
		s.batch.Skipped = append(s.batch.Skipped, file)
	}
}

// replace returns what counts of a contestant's work for a problem under two paths.
func (s *search) replace(earlier Submission, later *Submission) *Submission {
	switch {
	case later == nil:
		return &earlier
	case later.slight:
		// What cannot be read may be for another problem, so it only might do better.
		earlier.Doubts = slices.Concat(earlier.Doubts, later.Doubts)
		s.setAside(*later, "it is empty, a test or a tool, and does not replace earlier work for "+later.Problem)
		return &earlier
	}
	s.setAside(earlier, Replaced(later.Problem))
	if later.Path != "" {
		later.Receipt = cmp.Or(later.Receipt, earlier.Receipt, earlier.doubted)
	}
	return later
}

// Replaced is the reason given for work on a problem that a later path has too.
func Replaced(problem string) string { return "later work for " + problem + " takes its place" }

// setAside lists the files of a submission's programs as skipped.
func (s *search) setAside(found Submission, reason string) {
	var files []string
	for _, program := range append([]Submission{found}, found.Rivals...) {
		if program.Path != "" {
			files = append(append(files, program.Name), program.Files...)
		}
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		s.addSkipped(found.Contestant, Skipped{Path: file, Reason: reason})
	}
}

// withhold leaves a problem not judged for those on the roster who have no work for it,
// or only earlier work, where work that is matched to nobody may be theirs.
func (s *search) withhold(work map[seat]*Submission) {
	if s.Roster == nil {
		return
	}
	var everyone []int
	for place := range s.Roster.People {
		everyone = append(everyone, place)
	}
	var attempted []string
	for at := range work {
		if !slices.Contains(attempted, at.problem) {
			attempted = append(attempted, at.problem)
		}
	}
	done := map[string]bool{} // for everyone
	for _, p := range s.people {
		problems := attempted
		if len(p.found) > 0 {
			problems = nil
			for _, found := range p.found {
				problems = append(problems, found.Problem)
			}
		} else if p.loose {
			continue // a list or a note beside the class's work
		}
		if p.turn > 0 && p.Doubt != "" {
			s.warn(p.Doubt) // it may be meant to replace someone's work
		}
		for _, id := range problems {
			places := p.Maybe
			if p.Anyone && !done[id] {
				places, done[id] = everyone, true
			}
			for _, place := range places {
				s.doubt(work, seat{place, id}, p)
			}
		}
	}
}

func (s *search) doubt(work map[seat]*Submission, at seat, other *person) {
	source, replaces := other.key, false
	if i := slices.IndexFunc(other.found, func(found Submission) bool { return found.Problem == at.problem }); i >= 0 {
		source, replaces = other.found[i].Name, !other.found[i].slight && !other.Anyone
	}
	if own := work[at]; own != nil {
		if !replaces || own.turn >= other.turn {
			return
		}
		s.setAside(*own, "later work that is matched to nobody may take its place")
	}
	work[at] = &Submission{
		Contestant: s.batch.Contestants[at.place].Key, Problem: at.problem, Name: source, turn: other.turn,
		Doubts: []Skipped{{Path: source, Reason: other.Doubt, Contestant: other.key}},
	}
	s.warn(other.Doubt)
}
